"""Carries a request from the review page to the GM's tabs, and brings back what the GM answered there."""

import asyncio
import secrets
from collections.abc import Callable

from oslona_bridge.basics.fields import Json

Listener = Callable[[Json], None]
"""It sends a notice to one tab."""


class Courier:
    """Every tab that listens is asked, because the GM may be looking at any of them. The first answer counts."""

    def __init__(self) -> None:
        self._listeners: set[Listener] = set()
        self._answers: dict[str, asyncio.Future[Json | None]] = {}
        self._asked: dict[str, set[Listener]] = {}

    @property
    def has_listeners(self) -> bool:
        return bool(self._listeners)

    def add(self, listener: Listener) -> None:
        self._listeners.add(listener)

    def remove(self, listener: Listener) -> None:
        self._listeners.discard(listener)
        for key, asked in self._asked.items():
            asked.discard(listener)
            if not asked:
                self.answer(key, None)

    async def ask(self, request: Json) -> Json | None:
        """Returns the first answer, or None once every tab that was asked has gone.

        However it ends, the tabs are told that the request is withdrawn, so that none goes on showing it.
        """
        if not self._listeners:
            return None
        key = secrets.token_hex(8)
        self._asked[key] = set(self._listeners)
        self._answers[key] = asyncio.get_running_loop().create_future()
        try:
            for listener in self._asked[key]:
                listener({"id": key, **request})
            return await self._answers[key]
        finally:
            del self._answers[key]
            for listener in self._asked.pop(key):
                listener({"id": key, "action": "withdraw"})

    def answer(self, key: str, answer: Json | None) -> None:
        """An answer that nobody waits for any longer is dropped."""
        if (waiting := self._answers.get(key)) and not waiting.done():
            waiting.set_result(answer)
