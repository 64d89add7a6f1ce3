"""How little a connection may send before it has paired."""

import asyncio
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode

from oslona_bridge.basics.errors import phrase
from oslona_bridge.basics.limits import MAX_UNPAIRED_BYTES
from oslona_bridge.text.catalogue import in_words

MAX_HANDSHAKE_BYTES = 64 * 2**10
"""A browser's request carries the cookies of every program on the same host, whatever its port."""
GRACE_SECONDS = 1.0


class GatedConnection(ServerConnection):
    """A connection that is read no further than its first 16 kB until the gate is lifted.

    Bytes are counted as they arrive, so the limit holds for half a frame, fragments and pings alike. A client may send
    a scene right behind its `hello`, so one that passes the limit has a moment to turn out paired before it is closed.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._handshake_bytes_left, self._bytes_left = MAX_HANDSHAKE_BYTES, MAX_UNPAIRED_BYTES
        self._held = b""
        self._closing: asyncio.Task[None] | None = None
        # This hides the method until `lift_gate` deletes it, so that a paired connection pays nothing for the gate.
        self.data_received = self._receive_at_gate  # type: ignore[method-assign]

    def lift_gate(self) -> None:
        del self.data_received
        if self._closing:
            self._closing.cancel()
            self.transport.resume_reading()
            self.data_received(self._held)
            self._held = b""

    def _receive_at_gate(self, data: bytes) -> None:
        if self.request is None:
            self._handshake_bytes_left -= len(data)
            if self._handshake_bytes_left < 0:
                self.transport.abort()
            else:
                super().data_received(data)
            return
        allowed, excess = data[: self._bytes_left], data[self._bytes_left :]
        self._bytes_left -= len(allowed)
        if allowed:
            super().data_received(allowed)
        if excess:
            self._held += excess
            self.transport.pause_reading()
            self._closing = self._closing or asyncio.create_task(self._close_soon())

    async def _close_soon(self) -> None:
        await asyncio.sleep(GRACE_SECONDS)
        await self.close(CloseCode.MESSAGE_TOO_BIG, in_words(phrase("too_large_before_pairing")))
