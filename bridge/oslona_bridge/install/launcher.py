"""Writing the file that starts the bridge with a double click."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from oslona_bridge.basics.about import PACKAGE
from oslona_bridge.install.desktop_entries import exec_line
from oslona_bridge.install.module import explained_install
from oslona_bridge.storage.whole_files import write_whole
from oslona_bridge.text.catalogue import LANGUAGES, say

_SHELL_SCRIPT = 'if [ -e "$1" ]; then shift 2; "$@"; else printf %s "$2"; false; fi || read -r line'
"""Its arguments are Oslona's file, what to say if that is gone, and the command.

A terminal closes with its program, so after a failure the shell waits until the cause has been read.
"""


class Installation(NamedTuple):
    file: Path
    """A file that is gone once Oslona has been moved or deleted."""
    command: Sequence[str]
    """What stands for `oslona` on a command line."""


def this_installation() -> Installation:
    run_script = PACKAGE.parents[1] / "run.py"
    if getattr(sys, "frozen", False):
        return Installation(Path(sys.executable), [sys.executable])
    if run_script.is_file():
        # run.py may make its environment anew, so it is run by the Python that the environment was made from.
        return Installation(run_script, [getattr(sys, "_base_executable", sys.executable), str(run_script)])
    return Installation(PACKAGE, [sys.executable, "-m", "oslona_bridge"])


def write_launcher(folder: Path, platform: str, oslona: Installation, options: Sequence[str] = ()) -> Path:
    """Writes a launcher that serves with these options. If Oslona has moved, it says how to make a new launcher."""
    command = [*oslona.command, "serve", "--open", *options]
    moved = [say("terminal.launcher_lost", language, path=oslona.file.parent) for language in LANGUAGES]
    in_shell = ["sh", "-c", _SHELL_SCRIPT, "sh", str(oslona.file), "".join(f"{it}\n" for it in moved), *command]
    if platform == "win32":
        name, text = "Oslona.bat", _batch_file(oslona.file, moved, command)
    elif platform == "darwin":
        name, text = "Oslona.command", f"#!/bin/sh\nexec {shlex.join(in_shell)}\n"
    else:
        line = exec_line(in_shell)
        name, text = "Oslona.desktop", f"[Desktop Entry]\nType=Application\nName=Oslona\nTerminal=true\nExec={line}\n"
    with explained_install(path := folder / name):
        write_whole(path, text.encode(errors="surrogateescape"))
        path.chmod(0o755)
    return path


def _batch_file(file: Path, moved: Sequence[str], command: Sequence[str]) -> str:
    """The code page is set before any line that may hold Polish letters. A message has its path in quotes."""
    start = " ".join(f'"{word}"' for word in command)
    lines = [*(f'if not exist "{file}" echo {message}' for message in moved), f'if exist "{file}" {start}']
    return "\r\n".join(["@echo off", "chcp 65001 >nul", "title Oslona", *lines, "pause", ""]).replace("%", "%%")
