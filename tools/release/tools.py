"""What every build needs: the project's folder, other programs, and one error for whatever the builder can mend."""

import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parents[2]


class BuildError(Exception):
    """Its message gives the cause and what to do."""


def announce(step: str) -> None:
    print(f"== {step}", file=sys.stderr, flush=True)


def require(program: str, remedy: str) -> None:
    if not shutil.which(program):
        raise BuildError(f"{program} is not on PATH. {remedy}")


def status_of(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> int:
    """Runs a program in the project's folder, passes on what it prints, and returns its exit status.

    All its streams are pipes, because Windows' Python dies under Wine if one of them is a file.
    """
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=ROOT, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    ) as child:
        assert child.stdin and child.stdout
        child.stdin.close()
        for line in child.stdout:
            sys.stderr.buffer.write(line)
            sys.stderr.buffer.flush()
    return child.returncode


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> None:
    if status := status_of(command, environment):
        raise BuildError(f"`{' '.join(map(str, command))}` ended with status {status}. The lines above say why.")


def build_wheel(folder: Path) -> Path:
    """Writes the project's wheel into a folder, and returns its path."""
    return Path(next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])))
