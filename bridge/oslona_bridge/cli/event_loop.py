"""The event loop that the bridge and the commands run on. On Windows it is asyncio's own, with some faults mended."""

import asyncio
import socket
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def run_on_event_loop(main: Coroutine[Any, Any, T]) -> T:
    """Does what `asyncio.run` does."""
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        return runner.run(main)


if sys.platform == "win32":
    _RETRY_SECONDS = 0.01
    _LONGEST_WAIT_SECONDS = 0.2

    def _new_loop() -> asyncio.AbstractEventLoop:
        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(_report_fault)
        return loop

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[tuple[socket.socket, Any]]:
            """It fails only once the port is closed, since asyncio closes it at any failure (CPython's issue 93821)."""
            return asyncio.create_task(self._next_connection(listener))

        async def _next_connection(self, listener: socket.socket) -> tuple[socket.socket, Any]:
            """A connection that is reset before it has been accepted is passed over."""
            while True:
                try:
                    accepted, address = await super().accept(listener)
                    return _Connection(accepted.family, accepted.type, accepted.proto, accepted.detach()), address
                except OSError:
                    if listener.fileno() == -1:
                        raise
                    await asyncio.sleep(_RETRY_SECONDS)

        def select(self, timeout: float | None = None) -> list[asyncio.Future[Any]]:
            """No wait is endless, since Wine drops a thread's wake-up if another thread is just sending its own."""
            seconds = _LONGEST_WAIT_SECONDS if timeout is None else min(timeout, _LONGEST_WAIT_SECONDS)
            return super().select(seconds)  # type: ignore[arg-type]  # The stub says `int`, but asyncio passes floats.

    class _Connection(socket.socket):
        def shutdown(self, how: int, /) -> None:
            """This fails once the other end has been reset, and asyncio would then never finish closing the socket."""
            with suppress(OSError):
                super().shutdown(how)

    def _report_fault(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """A task of asyncio's reports each connection that was passed over, which is nothing for a GM to read."""
        if "IocpProactor.accept" not in repr(context.get("future")):
            loop.default_exception_handler(context)

else:
    _new_loop = None  # The runner then makes asyncio's usual loop.
