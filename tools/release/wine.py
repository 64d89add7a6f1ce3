"""Wine, made fit to run Windows' Python and its libraries.

Wine 8 lacks two things that every Windows 10 has. They are added to Wine's own system folder, where a build never
looks, so the download holds neither of them.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tools.release.tools import BuildError, require, run

_LINKER = "x86_64-w64-mingw32-ld"
_RANDOM_BYTES_LIBRARY = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


@dataclass(frozen=True)
class Wine:
    prefix: Path
    """The folder that holds this pretended computer's drive C and registry."""
    environment: Mapping[str, str]


def windows_path(path: Path) -> str:
    """Returns a path as a program under Wine sees it."""
    return "Z:" + str(path.absolute()).replace("/", "\\")


def require_wine() -> None:
    remedy = "On Debian, install wine, wine64, wine64-preloader and binutils-mingw-w64-x86-64."
    for program in ("wine", "wineserver", _LINKER):
        require(program, remedy)


@contextmanager
def running_wine(prefix: Path, c_runtime: Path, variables: Mapping[str, str]) -> Iterator[Wine]:
    """Starts Wine in a prefix, which is made if it is new. At the end, every program in that prefix is stopped.

    `c_runtime` is Microsoft's ucrtbase.dll. Programs can open windows only if the `variables` name a DISPLAY.
    """
    require_wine()
    inherited = {name: value for name, value in os.environ.items() if not _would_mislead(name)}
    environment = {
        **inherited,
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        # The empty entries keep Wine from offering to download .NET and a browser, and from writing desktop menus.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        # Wine can name a file with Polish letters only in a UTF-8 locale.
        "LC_ALL": "C.UTF-8",
        **variables,
    }
    prefix.mkdir(parents=True, exist_ok=True)
    try:
        # Wine's services inherit the streams of the first program, so that must not be one whose pipe is read.
        for command in (["wineserver", "--persistent"], ["wine", "winecfg", "-v", "win10"]):
            if _quietly(command, environment):
                raise BuildError(f"Wine did not start: `{' '.join(command)}` failed. Is wine64 installed?")
        _add_missing_libraries(prefix / "drive_c" / "windows" / "system32", c_runtime)
        yield Wine(prefix, environment)
    finally:
        _stop(environment)


def _would_mislead(variable: str) -> bool:
    """Returns whether a variable describes this computer in a way that a Windows program would take as its own."""
    return variable.startswith(("WINE", "PYTHON", "PIP_")) or variable in ("DISPLAY", "TMPDIR", "VIRTUAL_ENV")


def _quietly(command: list[str], environment: Mapping[str, str]) -> int:
    nowhere = subprocess.DEVNULL
    return subprocess.call(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere)


def _stop(environment: Mapping[str, str]) -> None:
    _quietly(["wineserver", "--kill"], environment)
    _quietly(["wineserver", "--wait"], environment)


def _add_missing_libraries(system: Path, c_runtime: Path) -> None:
    # numpy calls functions for complex numbers that Wine's C runtime does not have. Running services have the old
    # file mapped, so it is replaced and not written over.
    (system / "ucrtbase.dll").unlink(missing_ok=True)
    shutil.copyfile(c_runtime, system / "ucrtbase.dll")
    # Libraries that are written in Rust take their random bytes from ProcessPrng. An older function does the same.
    with tempfile.TemporaryDirectory() as scratch:
        definition = Path(scratch, "library.def")
        definition.write_text(_RANDOM_BYTES_LIBRARY)
        run([_LINKER, "--shared", "--entry=0", definition, "-o", system / "bcryptprimitives.dll"])
