"""A file that starts the bridge with a double click."""

import secrets
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from oslona_bridge.basics.about import PACKAGE
from oslona_bridge.install import follow

_SERVE = ("serve", "--open")


def write_launcher(folder: Path, platform: str, command: Sequence[str]) -> Path:
    if platform == "win32":
        # The code page is set before the line that may hold a Polish user name.
        line = " ".join(f'"{word.replace("%", "%%")}"' for word in command)
        name, text = "Oslona.bat", "\r\n".join(["@echo off", "chcp 65001 >nul", "title Oslona", line, "pause", ""])
    elif platform == "darwin":
        name, text = "Oslona.command", f"#!/bin/sh\nexec {shlex.join(command)}\n"
    else:
        # A terminal closes with its program, so after a failure the shell waits until the cause has been read.
        waiting = ["sh", "-c", '"$@" || read -r line', "sh", *command]
        line = " ".join(map(_quoted_for_desktop_entry, waiting))
        name, text = "Oslona.desktop", f"[Desktop Entry]\nType=Application\nName=Oslona\nTerminal=true\nExec={line}\n"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    path.write_bytes(text.encode(errors="surrogateescape"))
    path.chmod(0o755)
    return path


def prepare_command(data_dir: Path) -> list[str]:
    """Returns the command that starts this Oslona's bridge.

    A folder with run.py holds its own environment, so nothing in it can be named: the user may move it. For such a
    folder, a copy of `follow.py` goes into the data folder, and runs on the Python that the environment was made from.
    """
    project = PACKAGE.parents[1]
    if getattr(sys, "frozen", False):
        return [sys.executable, *_SERVE]
    if not (project / "run.py").is_file():
        return [sys.executable, "-m", "oslona_bridge", *_SERVE]
    data_dir.mkdir(parents=True, exist_ok=True)
    script = shutil.copyfile(follow.__file__, data_dir / "launcher.py")
    python = getattr(sys, "_base_executable", sys.executable)
    return [python, str(script), str(project), _mark_of(project), *_SERVE]


def _mark_of(project: Path) -> str:
    """Returns the text by which the folder can be recognised elsewhere, and gives it one if it has none."""
    if mark := follow.mark_in(project):
        return mark
    mark = secrets.token_hex(16)
    try:
        (project / follow.MARK_FILE).write_text(mark)
    except OSError:
        return "unmarked"
    return mark


def _quoted_for_desktop_entry(word: str) -> str:
    """Such a file is unescaped twice, first as a string and then as a command, so each backslash is doubled."""
    quoted = "".join(f"\\{char}" if char in '"`$\\' else char for char in word)
    return '"' + quoted.replace("\\", "\\\\").replace("%", "%%") + '"'
