"""What a program with no console needs of the desktop: its language, a message box, and the browser."""

import ctypes
import os
import sys
from pathlib import Path

from oslona_bridge.text.catalogue import say

assert sys.platform == "win32"

_PRIMARY_LANGUAGE_BITS, _POLISH = 0x3FF, 0x15
_MB_ICONERROR, _MB_SETFOREGROUND = 0x10, 0x10000


def language() -> str:
    """Returns the language that Windows speaks to this user, if Oslona has it, and otherwise English."""
    primary = ctypes.windll.kernel32.GetUserDefaultUILanguage() & _PRIMARY_LANGUAGE_BITS
    return "pl" if primary == _POLISH else "en"


def words(key: str, /, **values: object) -> str:
    return say(f"tray.{key}", language(), **values)


def show_problem(text: str) -> None:
    """Returns once the user has closed the message. Ctrl-C copies its text, as in any message box."""
    ctypes.windll.user32.MessageBoxW(None, text, "Oslona", _MB_ICONERROR | _MB_SETFOREGROUND)


def open_in_browser(address: str) -> None:
    try:
        # A browser that began in Oslona's folder would keep that from being moved or deleted.
        os.startfile(address, cwd=Path.home())
    except OSError:
        show_problem(words("no_browser", address=address))
