"""The browsers that ask to be paired. Any website can ask, so requests are few, brief, and kept in memory alone."""

import asyncio
import re
import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from oslona_bridge.basics.errors import NotFoundError
from oslona_bridge.engine.protocol.methods import Code
from oslona_bridge.engine.protocol.session import PairingAnswer
from oslona_bridge.server.failures import RpcError

REQUEST_SECONDS = 300
LONGEST_GAME_NAME = 80
_ORIGIN = re.compile(r"https?://[a-z0-9._:\[\]-]{1,260}")
"""An origin as a browser writes it. `null`, which any sandboxed frame sends, tells the GM nothing and is refused."""


class Limit(NamedTuple):
    for_one_origin: int
    in_all: int

    def is_reached(self, origin: str, earlier: list[str]) -> bool:
        return earlier.count(origin) >= self.for_one_origin or len(earlier) >= self.in_all


MOST_WAITING = Limit(for_one_origin=3, in_all=8)
MOST_IN_A_MINUTE = Limit(for_one_origin=10, in_all=30)


@dataclass(frozen=True)
class Request:
    id: str
    code: str
    """Four digits, which the module and the page both show. They are no secret, and open nothing."""
    origin: str
    game: str
    answer: Callable[[PairingAnswer], None]
    """It tells the browser how its request has ended."""
    expiry: asyncio.TimerHandle


class _Asked(NamedTuple):
    time: float
    origin: str


class Requests:
    def __init__(self) -> None:
        self._waiting: dict[str, Request] = {}
        self._last_minute: deque[_Asked] = deque()

    def all(self) -> list[Request]:
        return list(self._waiting.values())

    def add(self, origin: str | None, game: str, answer: Callable[[PairingAnswer], None]) -> Request:
        if origin is None or not _ORIGIN.fullmatch(origin):
            raise RpcError(Code.NOT_PAIRED, "request_without_origin")
        self._count(origin)
        key = secrets.token_hex(8)
        expiry = asyncio.get_running_loop().call_later(REQUEST_SECONDS, self._expire, key)
        self._waiting[key] = Request(key, self._unused_code(), origin, game[:LONGEST_GAME_NAME], answer, expiry)
        return self._waiting[key]

    def take(self, key: str) -> Request:
        """Returns a request for its caller to answer. It no longer waits."""
        if request := self.withdraw(key):
            return request
        raise NotFoundError("request_gone")

    def withdraw(self, key: str) -> Request | None:
        if request := self._waiting.pop(key, None):
            request.expiry.cancel()
        return request

    def _expire(self, key: str) -> None:
        self.take(key).answer(PairingAnswer(outcome="expired"))

    def _count(self, origin: str) -> None:
        now = time.monotonic()
        while self._last_minute and now - self._last_minute[0].time > 60:
            self._last_minute.popleft()
        waiting, recent = [it.origin for it in self.all()], [it.origin for it in self._last_minute]
        if MOST_WAITING.is_reached(origin, waiting) or MOST_IN_A_MINUTE.is_reached(origin, recent):
            raise RpcError(Code.LIMIT, "too_many_requests")
        self._last_minute.append(_Asked(now, origin))

    def _unused_code(self) -> str:
        taken = {it.code for it in self.all()}
        while (code := f"{secrets.randbelow(10_000):04}") in taken:
            pass
        return code
