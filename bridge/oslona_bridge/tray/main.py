"""Oslona.exe: its options, its life from start to Quit, and the one place where its errors become a message."""

import argparse
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path

from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.cli.arguments import Parser
from oslona_bridge.cli.bridge import Options, Started, run_bridge
from oslona_bridge.cli.main import tune_garbage_collector
from oslona_bridge.cli.serve import port_number
from oslona_bridge.cli.stopping import Stop
from oslona_bridge.server.listener import DEFAULT_PORT, Address
from oslona_bridge.text.catalogue import in_words
from oslona_bridge.tray import autostart, desktop, icon, instance

assert sys.platform == "win32"

_LOGOFF_SECONDS = 4
"""Windows gives a program five seconds to finish."""
_SAME_GESTURE_SECONDS = 1
"""A double click on the icon arrives as two clicks, and should open one page."""
_FRAMES_SHOWN = 6


def main() -> int:
    tune_garbage_collector()
    try:
        arguments = _parse_options()
        only_one = instance.Instance(arguments.data_dir)
        claim = only_one.claim(wants_page=not arguments.background)
        if claim is instance.Claim.UNANSWERED:
            desktop.show_problem(desktop.words("unanswered"))
            return 2
        if claim is instance.Claim.GRANTED:
            try:
                _Program(arguments, only_one).run()
            finally:
                # A message may stay open for long, and must not keep Oslona from being started again.
                only_one.release()
    except UserError as error:
        desktop.show_problem(_explain(error))
        return 2
    except Exception:
        desktop.show_problem(desktop.words("fault", details=traceback.format_exc(-_FRAMES_SHOWN)))
        return 1
    return 0


class _Program:
    def __init__(self, arguments: argparse.Namespace, only_one: instance.Instance) -> None:
        self._arguments, self._instance = arguments, only_one
        self._stop = Stop()
        self._ready, self._ended = threading.Event(), threading.Event()
        self._page = ""
        self._last_asked = -float("inf")

    def run(self) -> None:
        self._instance.answer_with(self._show_page)
        with suppress(OSError):
            autostart.follow_move()
        if not self._arguments.background:
            self._show_page()
        tray = icon.TrayIcon(_options_to_repeat(self._arguments), self._show_page, self._quit, self._log_off)
        tray.show_during(self._serve)

    def _serve(self) -> None:
        given = self._arguments
        try:
            options = Options(given.data_dir, Address(port=given.port), foundry_data=given.foundry_data)
            run_bridge(options, self._note_start, self._stop)
        finally:
            self._instance.stop_answering()
            self._ended.set()

    def _note_start(self, started: Started) -> None:
        self._page = started.page
        self._ready.set()

    def _show_page(self) -> None:
        """Returns at once. The page opens when the bridge holds the port, since its address carries the key."""

        def show() -> None:
            self._ready.wait()
            if not self._ended.is_set():
                desktop.open_in_browser(self._page)

        if time.monotonic() - self._last_asked > _SAME_GESTURE_SECONDS:
            self._last_asked = time.monotonic()
            threading.Thread(target=show, name="page", daemon=True).start()

    def _quit(self) -> None:
        self._instance.stop_answering()
        self._stop.request()

    def _log_off(self) -> None:
        self._quit()
        self._ended.wait(_LOGOFF_SECONDS)


def _parse_options() -> argparse.Namespace:
    parser = Parser(prog="Oslona.exe", add_help=False, allow_abbrev=False)
    parser.add_argument("--port", type=port_number, default=DEFAULT_PORT)
    parser.add_argument("--data-dir", type=Path, default=default_data_dir())
    parser.add_argument("--foundry-data", type=Path)
    parser.add_argument("--background", action="store_true")
    return parser.parse_args()


def _options_to_repeat(arguments: argparse.Namespace) -> list[str]:
    """Returns the options with which Windows is to start the same bridge, with no page, from any current folder."""
    options = ["--background"]
    if arguments.port != DEFAULT_PORT:
        options += ["--port", str(arguments.port)]
    if arguments.data_dir != default_data_dir():
        options += ["--data-dir", str(arguments.data_dir.absolute())]
    if arguments.foundry_data:
        options += ["--foundry-data", str(arguments.foundry_data.absolute())]
    return options


def _explain(error: UserError) -> str:
    """The catalogue's words for two of the errors give advice for a terminal, so the tray has its own."""
    if error.code == "usage":
        return desktop.words("options", **error.values)
    if error.code == "port_in_use":
        return desktop.words("failed", cause=desktop.words("port_in_use", **error.values))
    cause = in_words(phrase_of(error), desktop.language())
    return desktop.words("failed", cause=cause[0].upper() + cause[1:])
