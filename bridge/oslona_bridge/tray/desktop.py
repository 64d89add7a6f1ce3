"""What Oslona.exe needs of Windows: the icon and its menu, message boxes, and the browser."""

import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path

import pystray
from PIL import Image, ImageDraw

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.install.autostart import Autostart
from oslona_bridge.text.catalogue import in_words, say

assert sys.platform == "win32"

_PRIMARY_LANGUAGE_BITS, _POLISH = 0x3FF, 0x15
_MB_ICONERROR, _MB_SETFOREGROUND = 0x10, 0x10000
_THIS_PROCESS = ctypes.c_void_p(-1)
_TICKS_PER_SECOND, _SECONDS_BEFORE_1970 = 10**7, 11_644_473_600
"""Windows counts time in ticks since 1601."""


def language() -> str:
    """Returns the language that Windows speaks to this user, if Oslona has it, and otherwise English."""
    primary = ctypes.windll.kernel32.GetUserDefaultUILanguage() & _PRIMARY_LANGUAGE_BITS
    return "pl" if primary == _POLISH else "en"


def words(key: str, /, **values: object) -> str:
    return say(f"tray.{key}", language(), **values)


def started_at() -> float:
    """Returns the `time.time()` at which the user started this process. Loading the program may take seconds more."""
    created, *others = (ctypes.c_uint64() for _ in range(4))
    ctypes.windll.kernel32.GetProcessTimes(_THIS_PROCESS, *map(ctypes.byref, (created, *others)))
    return created.value / _TICKS_PER_SECOND - _SECONDS_BEFORE_1970


def show_problem(text: str) -> None:
    """Returns once the user has closed the message. Ctrl-C copies its text, as in any message box."""
    ctypes.windll.user32.MessageBoxW(None, text, "Oslona", _MB_ICONERROR | _MB_SETFOREGROUND)


def open_in_browser(address: str) -> None:
    try:
        # A browser that began in Oslona's folder would keep that from being moved or deleted.
        os.startfile(address, cwd=Path.home())
    except OSError:
        show_problem(words("no_browser", address=address))


# The icon beside the clock is a half-dark shield. The review page's icon.svg has the same shape.

_WM_QUERYENDSESSION, _WM_ENDSESSION = 0x11, 0x16
_ICON_PIXELS = 64
_DARK, _LIGHT = "#22252b", "#8fbbdd"
_UNITS = 32
"""The shape is given on a square of this side."""
_PIXELS_PER_UNIT = 32
_LEFT_EDGE = [(16, 2), (4, 6), (4, 16), (4.9, 20.8), (7.5, 24.8), (11.3, 27.9), (16, 30)]


class TrayIcon:
    def __init__(
        self,
        autostart: Autostart,
        on_open: Callable[[], None],
        on_quit: Callable[[], None],
        on_logoff: Callable[[], None],
    ) -> None:
        """Windows ends the process as soon as `on_logoff` returns. The other two must not wait."""
        self._autostart = autostart
        menu = pystray.Menu(
            pystray.MenuItem(words("open"), lambda: on_open(), default=True),
            pystray.MenuItem(words("autostart"), self._switch_autostart, checked=lambda _: self._starts_with_windows()),
            pystray.Menu.SEPARATOR,
            pystray.MenuItem(words("quit"), lambda: on_quit()),
        )
        self._icon = pystray.Icon("Oslona", shield(_ICON_PIXELS), words("tooltip", version=VERSION), menu)
        # The menu is built beforehand, and the page may throw the switch too.
        autostart.on_switch = self._icon.update_menu
        # pystray answers 0 to every message that it does not know, and to this one that means "do not shut down".
        self._icon._message_handlers[_WM_QUERYENDSESSION] = lambda _unused, _reason: True
        self._icon._message_handlers[_WM_ENDSESSION] = lambda is_ending, _reason: on_logoff() if is_ending else None

    def show(self) -> None:
        self._icon.visible = True

    def run_during(self, work: Callable[[], None]) -> None:
        """Answers Windows while the work runs on another thread, which may `show` the icon, and raises its error."""
        failures: list[BaseException] = []

        def work_then_leave(icon: pystray.Icon) -> None:
            try:
                work()
            except BaseException as error:
                failures.append(error)
            finally:
                icon.stop()

        self._icon.run(work_then_leave)
        if failures:
            raise failures[0]

    def _starts_with_windows(self) -> bool:
        return self._autostart.state().starts != "nothing"

    def _switch_autostart(self) -> None:
        try:
            self._autostart.switch(is_on=not self._starts_with_windows())
        except UserError as error:
            show_problem(words("autostart_failed", cause=in_words(phrase_of(error), language())))


def shield(side: int) -> Image.Image:
    """Returns the shield on a clear square. It is drawn large and then shrunk, which smooths its edges."""
    picture = Image.new("RGBA", (_UNITS * _PIXELS_PER_UNIT,) * 2)
    left = [(x * _PIXELS_PER_UNIT, y * _PIXELS_PER_UNIT) for x, y in _LEFT_EDGE]
    right = [(picture.width - x, y) for x, y in reversed(left)]
    pen = ImageDraw.Draw(picture)
    pen.polygon(left, _DARK)
    pen.polygon(right, _LIGHT)
    # A taskbar may be dark or light, so the rim has both colours. It runs past its start, to round that corner too.
    rim = [*left, *right[1:], left[1]]
    pen.line(rim, _LIGHT, 4 * _PIXELS_PER_UNIT, joint="curve")
    pen.line(rim, _DARK, 3 * _PIXELS_PER_UNIT // 2, joint="curve")
    return picture.resize((side, side), Image.Resampling.LANCZOS)
