"""The ways to stop a running bridge so that it closes its log: from another thread, or by closing its terminal."""

import asyncio
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import ExitStack, contextmanager, suppress

_STOPPING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")
"""Each system has only some of these. Ctrl-C needs no handler, because asyncio unwinds the bridge for it."""
_CONSOLE_CLOSING_EVENTS = (2, 5, 6)
"""Windows' CTRL_CLOSE_EVENT, CTRL_LOGOFF_EVENT and CTRL_SHUTDOWN_EVENT."""


class Stop:
    """The switch that ends one run of the bridge."""

    def __init__(self) -> None:
        self._requested: Future[None] = Future()

    def request(self) -> None:
        """Returns at once. Any thread may call it, any number of times, and even before the bridge has started."""
        with suppress(InvalidStateError):
            self._requested.set_result(None)

    async def wait(self) -> None:
        await asyncio.wrap_future(self._requested)


@contextmanager
def stopped_by_the_system() -> Iterator[Stop]:
    """Yields a switch that is thrown when the terminal closes or the process is told to end. Main thread only."""
    stop = Stop()
    with ExitStack() as undo:
        for name in _STOPPING_SIGNALS:
            number = getattr(signal, name, None)
            # Under `nohup` the hang-up is ignored on purpose.
            if number is not None and signal.getsignal(number) != signal.SIG_IGN:
                undo.callback(signal.signal, number, signal.signal(number, lambda *_: stop.request()))
        if sys.platform == "win32":
            undo.callback(_hold_console_open(stop).set)
        yield stop


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _console_handlers: list[object] = []
    """Windows may call a handler until the process ends, so none may be collected."""

    def _hold_console_open(stop: Stop) -> threading.Event:
        """Returns the event to set once the bridge has stopped.

        Windows reports a closing console on a thread of its own, and ends the process as soon as the handler returns,
        or after five seconds. The handler therefore waits.
        """
        has_stopped = threading.Event()

        def handle(event: int) -> bool:
            if event not in _CONSOLE_CLOSING_EVENTS:
                return False
            stop.request()
            return has_stopped.wait()

        handler = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)(handle)
        _console_handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        return has_stopped
