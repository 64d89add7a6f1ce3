"""Oslona.exe: its options, its life from start to Quit, and the one place where its errors become a message."""

import argparse
import sys
import threading
import time
import traceback
from dataclasses import replace
from functools import partial
from pathlib import Path

from oslona_bridge.api.listener import DEFAULT_PORT, Address
from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.cli.arguments import Parser
from oslona_bridge.cli.autostart import tray_autostart
from oslona_bridge.cli.bridge import Options, Started, run_bridge
from oslona_bridge.cli.main import tune_garbage_collector
from oslona_bridge.cli.serve import port_number
from oslona_bridge.cli.stopping import Stop
from oslona_bridge.text.catalogue import in_words
from oslona_bridge.tray import desktop
from oslona_bridge.tray.second_start import claim_page_opening, run_or_find_page

assert sys.platform == "win32"

_LOGOFF_SECONDS = 4
"""Windows gives a program five seconds to finish."""
_FRAMES_SHOWN = 6


def main() -> int:
    tune_garbage_collector()
    try:
        _Program(_parse_options()).run()
    except UserError as error:
        desktop.show_problem(_explain(error))
        return 2
    except Exception:
        desktop.show_problem(desktop.words("fault", details=traceback.format_exc(-_FRAMES_SHOWN)))
        return 1
    return 0


class _Program:
    def __init__(self, arguments: argparse.Namespace) -> None:
        options = Options(arguments.data_dir, Address(port=arguments.port), foundry_data=arguments.foundry_data)
        self._autostart = tray_autostart(options)
        self._options = replace(options, autostart=self._autostart)
        self._wants_page = not arguments.background
        self._stop, self._ended = Stop(), threading.Event()
        self._page = ""
        self._icon = desktop.TrayIcon(self._autostart, self._on_click, self._stop.request, self._log_off)

    def run(self) -> None:
        self._icon.run_during(self._serve)

    def _serve(self) -> None:
        bridge = partial(run_bridge, self._options, self._on_ready, self._stop)
        try:
            others_page = run_or_find_page(bridge, self._options.data_dir, wants_page=self._wants_page)
        finally:
            self._ended.set()
        if others_page:
            self._open(others_page, desktop.started_at())

    def _on_ready(self, started: Started) -> None:
        """Nothing is shown before the bridge holds the port, since the page's address carries the key."""
        self._page = started.page
        self._icon.show()
        self._autostart.follow_program()
        if self._wants_page:
            self._open(self._page, desktop.started_at())

    def _on_click(self) -> None:
        threading.Thread(target=self._open, args=[self._page, time.time()], name="page", daemon=True).start()

    def _open(self, page: str, asked_at: float) -> None:
        if claim_page_opening(self._options.data_dir, asked_at):
            desktop.open_in_browser(page)

    def _log_off(self) -> None:
        self._stop.request()
        self._ended.wait(_LOGOFF_SECONDS)


def _parse_options() -> argparse.Namespace:
    parser = Parser(prog="Oslona.exe", add_help=False, allow_abbrev=False)
    parser.add_argument("--port", type=port_number, default=DEFAULT_PORT)
    parser.add_argument("--data-dir", type=Path, default=default_data_dir())
    parser.add_argument("--foundry-data", type=Path)
    parser.add_argument("--background", action="store_true")
    return parser.parse_args()


def _explain(error: UserError) -> str:
    """The catalogue's words for two of the errors give advice for a terminal, so the tray has its own."""
    if error.code == "other_oslona_unusable":
        return in_words(phrase_of(error), desktop.language())
    if error.code == "usage":
        return desktop.words("options", **error.values)
    if error.code == "port_in_use":
        return desktop.words("failed", cause=desktop.words("port_in_use", **error.values))
    cause = in_words(phrase_of(error), desktop.language())
    return desktop.words("failed", cause=cause[0].upper() + cause[1:])
