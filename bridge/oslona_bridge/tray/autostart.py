"""Starting with Windows, through a value in the user's own part of the registry, which needs no administrator."""

import subprocess
import sys
import winreg
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

assert sys.platform == "win32"

_NAME = "Oslona"
_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
_APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
"""Task Manager switches a program off here, with a value whose first byte is odd, and leaves the other key alone."""


def is_on() -> bool:
    approval = _read(_APPROVED)
    is_vetoed = isinstance(approval, bytes) and approval != b"" and approval[0] % 2 == 1
    return _read(_RUN) is not None and not is_vetoed


def switch_on(options: Sequence[str]) -> None:
    _write(_this_program(subprocess.list2cmdline(options)))
    _delete(_APPROVED)


def switch_off() -> None:
    _delete(_RUN)
    _delete(_APPROVED)


def follow_move() -> None:
    """If Windows is to start Oslona from another folder, as after a move or an update, makes it start this one."""
    command = _read(_RUN)
    if isinstance(command, str) and command.startswith('"'):
        program, _, options = command[1:].partition('"')
        if Path(program) != Path(sys.executable):
            _write(_this_program(options.strip()))


def _this_program(options: str) -> str:
    return f'"{sys.executable}" {options}'


def _write(command: str) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
        winreg.SetValueEx(key, _NAME, 0, winreg.REG_SZ, command)


def _read(path: str) -> object:
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        return winreg.QueryValueEx(key, _NAME)[0]
    return None


def _delete(path: str) -> None:
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, 0, winreg.KEY_SET_VALUE) as key:
        winreg.DeleteValue(key, _NAME)
