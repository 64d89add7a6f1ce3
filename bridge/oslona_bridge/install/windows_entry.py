"""The entry on Windows: a value in the user's own part of the registry, which needs no administrator."""

import ctypes
import subprocess
import sys
import winreg
from collections.abc import Sequence
from contextlib import suppress

from oslona_bridge.basics.errors import UserError
from oslona_bridge.install.login_entries import NotOursError, Written

assert sys.platform == "win32"

_VALUE_NAME = "Oslona"
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_APPROVED_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
"""Task Manager switches a program off here, with a value whose first byte is odd, and leaves the other key alone."""
_MOST_CHARACTERS = 260
"""Windows promises to run no longer command from there."""


class RunValue:
    place = rf"HKEY_CURRENT_USER\{_RUN_KEY}\{_VALUE_NAME}"

    def read(self) -> Written | None:
        if (line := _value(_RUN_KEY)) is None:
            return None
        command = _words_of(line) if isinstance(line, str) and line.startswith('"') else []
        if command[1:2] != ["--background"] and "oslona_bridge" not in command:
            raise NotOursError
        approval = _value(_APPROVED_KEY)
        return Written(command, isinstance(approval, bytes) and approval != b"" and approval[0] % 2 == 1)

    def write(self, command: Sequence[str]) -> None:
        line = f'"{command[0]}" {subprocess.list2cmdline(command[1:])}'
        if len(line) > _MOST_CHARACTERS:
            raise UserError("autostart_too_long", most=_MOST_CHARACTERS)
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            winreg.SetValueEx(key, _VALUE_NAME, 0, winreg.REG_SZ, line)
        _delete_value(_APPROVED_KEY)

    def remove(self) -> None:
        _delete_value(_RUN_KEY)
        _delete_value(_APPROVED_KEY)


def _words_of(line: str) -> list[str]:
    """Splits a command line as Windows does."""
    split, count = ctypes.WinDLL("shell32").CommandLineToArgvW, ctypes.c_int()
    split.restype = ctypes.POINTER(ctypes.c_wchar_p)
    words = split(line, ctypes.byref(count))
    try:
        return [words[index] for index in range(count.value)]
    finally:
        ctypes.windll.kernel32.LocalFree(words)


def _value(path: str) -> object:
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        return winreg.QueryValueEx(key, _VALUE_NAME)[0]
    return None


def _delete_value(path: str) -> None:
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, 0, winreg.KEY_SET_VALUE) as key:
        winreg.DeleteValue(key, _VALUE_NAME)
