"""A file that starts the bridge with a double click."""

import shlex
from pathlib import Path


def write_launcher(folder: Path, platform: str, python: str) -> Path:
    if platform == "win32":
        # The code page is set before the line that may hold a Polish user name.
        command = f'"{python.replace("%", "%%")}" -m oslona_bridge serve'
        name, text = "Oslona.bat", "\r\n".join(["@echo off", "chcp 65001 >nul", "title Oslona", command, "pause", ""])
    elif platform == "darwin":
        name, text = "Oslona.command", f"#!/bin/sh\nexec {shlex.quote(python)} -m oslona_bridge serve\n"
    else:
        quoted = "".join(f"\\\\{char}" if char in '"`$' else char for char in python).replace("%", "%%")
        name = "Oslona.desktop"
        text = (
            f'[Desktop Entry]\nType=Application\nName=Oslona\nTerminal=true\nExec="{quoted}" -m oslona_bridge serve\n'
        )
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    path.write_bytes(text.encode())
    path.chmod(0o755)
    return path
