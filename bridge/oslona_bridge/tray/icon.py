"""The icon beside the clock, and its menu."""

import sys
from collections.abc import Callable, Sequence

import pystray

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import system_cause
from oslona_bridge.text.catalogue import in_words
from oslona_bridge.tray import autostart, desktop
from oslona_bridge.tray.picture import shield

assert sys.platform == "win32"

_WM_QUERYENDSESSION, _WM_ENDSESSION = 0x11, 0x16
_PIXELS = 64


class TrayIcon:
    def __init__(
        self,
        autostart_options: Sequence[str],
        on_open: Callable[[], None],
        on_quit: Callable[[], None],
        on_logoff: Callable[[], None],
    ) -> None:
        """Windows ends the process as soon as `on_logoff` returns. The other two must not wait."""
        self._autostart_options = autostart_options
        menu = pystray.Menu(
            pystray.MenuItem(desktop.words("open"), lambda: on_open(), default=True),
            pystray.MenuItem(desktop.words("autostart"), self._switch_autostart, checked=lambda _: autostart.is_on()),
            pystray.Menu.SEPARATOR,
            pystray.MenuItem(desktop.words("quit"), lambda: on_quit()),
        )
        self._icon = pystray.Icon("Oslona", shield(_PIXELS), desktop.words("tooltip", version=VERSION), menu)
        # pystray answers 0 to every message that it does not know, and to this one that means "do not shut down".
        self._icon._message_handlers[_WM_QUERYENDSESSION] = lambda _unused, _reason: True
        self._icon._message_handlers[_WM_ENDSESSION] = lambda is_ending, _reason: on_logoff() if is_ending else None

    def show_during(self, work: Callable[[], None]) -> None:
        """Shows the icon while the work runs on another thread. Whatever the work raises is raised here."""
        failures: list[BaseException] = []

        def work_then_leave(icon: pystray.Icon) -> None:
            try:
                icon.visible = True
                work()
            except BaseException as error:
                failures.append(error)
            finally:
                icon.stop()

        self._icon.run(work_then_leave)
        if failures:
            raise failures[0]

    def _switch_autostart(self) -> None:
        try:
            if autostart.is_on():
                autostart.switch_off()
            else:
                autostart.switch_on(self._autostart_options)
        except OSError as error:
            cause = in_words(system_cause(error), desktop.language())
            desktop.show_problem(desktop.words("autostart_failed", cause=cause))
