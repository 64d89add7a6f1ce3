"""The browsers that the GM has allowed on the page. Each has a token of its own, which works from one origin only."""

import asyncio
import hashlib
import hmac
import secrets
import time
from pathlib import Path
from typing import Literal

from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.basics.fields import Model
from oslona_bridge.server.failures import warn_of
from oslona_bridge.storage.whole_files import read_state, write_state

FILE_NAME = "allowances.json"


class Allowance(Model):
    """It holds no secret. A token is too long to be guessed from its hash."""

    id: str
    origin: str
    game: str
    """The name of the game from which the browser asked, as it claimed. The token serves every game at the origin."""
    time: int
    """When the GM allowed it, in milliseconds since 1970."""
    token_hash: str
    review_key_hash: str


class _StoredAllowances(Model):
    format: Literal[1]
    allowances: list[Allowance]


def review_key_of(token: str) -> str:
    """Returns the key in this browser's links to the page.

    The page's own key is never given to it, because that would outlast the allowance and could allow others.
    """
    return hmac.new(token.encode(), b"review page", "sha256").hexdigest()[:32]


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Allowances:
    def __init__(self, folder: Path) -> None:
        """It reads the disk."""
        self._path = folder / FILE_NAME
        self._saving = asyncio.Lock()
        self._by_id: dict[str, Allowance] = {}
        try:
            if stored := read_state(self._path, _StoredAllowances):
                self._by_id = {it.id: it for it in stored.allowances}
        except UserError as error:
            warn_of(error)

    def all(self) -> list[Allowance]:
        return list(self._by_id.values())

    def for_token(self, token: str, origin: str | None) -> Allowance | None:
        given = _hash(token)
        return next((it for it in self.all() if it.token_hash == given and it.origin == origin), None)

    def for_review_key(self, key: str) -> Allowance | None:
        given = _hash(key)
        return next((it for it in self.all() if it.review_key_hash == given), None)

    def add(self, origin: str, game: str) -> str:
        """Returns the new allowance's token, which is kept nowhere. It lasts beyond this run once it is saved."""
        token = secrets.token_urlsafe(32)
        allowance = Allowance(
            id=secrets.token_hex(6),
            origin=origin,
            game=game,
            time=int(time.time() * 1000),
            token_hash=_hash(token),
            review_key_hash=_hash(review_key_of(token)),
        )
        self._by_id[allowance.id] = allowance
        return token

    def remove(self, key: str) -> Allowance:
        if key not in self._by_id:
            raise NotFoundError("allowance_gone")
        return self._by_id.pop(key)

    async def save(self) -> None:
        async with self._saving:
            await asyncio.to_thread(write_state, self._path, _StoredAllowances(format=1, allowances=self.all()))
