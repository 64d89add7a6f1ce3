"""Who may come in: the bridge's own secrets, the browsers that ask, and those that the GM has allowed."""

import asyncio
import hashlib
import hmac
import ipaddress
import logging
import re
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from pydantic import Field, ValidationError

from oslona_bridge.basics.errors import NotFoundError, UserError, system_cause
from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.protocol.session import Code, PairingAnswer
from oslona_bridge.server.calls import RpcError
from oslona_bridge.server.messages import warn_of
from oslona_bridge.storage.whole_files import read_state, write_state, write_whole
from oslona_bridge.text.catalogue import in_words, say

PAIRING_FILE, ALLOWANCES_FILE = "pairing.json", "allowances.json"
ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
"""A pairing code has none of the letters and digits that look alike."""

logger = logging.getLogger(__name__)


class Pairing(Model):
    """The code that can be typed into the module, and the page's own key. They last from one run to the next."""

    code: str = Field(pattern=r"^\w{4}-\w{4}-\w{4}$")
    review_key: str = Field(pattern=r"^[\w-]{16,}$")

    def is_code(self, given: str) -> bool:
        return _same(re.sub(r"[\W_]", "", given).upper(), self.code.replace("-", ""))

    def is_review_key(self, given: str) -> bool:
        return _same(given, self.review_key)

    @property
    def link_key(self) -> str:
        """The key in the links of a browser that has the typed code."""
        return link_key_of(self.review_key)

    def is_link_key(self, given: str) -> bool:
        return _same(given, self.link_key)

    def without_secrets(self, text: str) -> str:
        """Returns text that may be pasted in public. It loses the code, however typed, and any key to the page."""
        code = r"[\W_]?".join(self.code.replace("-", ""))
        return re.sub(rf"(?i:{code})|{re.escape(self.review_key)}|(?<=key=)[\w-]+", "[secret]", text)


def review_path(key: str) -> str:
    return f"/review#key={key}"


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def load_pairing(folder: Path) -> Pairing:
    """Returns the folder's secrets. If it has none that can be read, new ones are made and saved."""
    path = folder / PAIRING_FILE
    try:
        return Pairing.model_validate_json(path.read_text("utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValidationError, UnicodeError):
        logger.warning(say("terminal.pairing_unreadable", path=path))
    code = "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(3))
    pairing = Pairing(code=code, review_key=secrets.token_urlsafe(18))
    try:
        write_whole(path, pairing.model_dump_json().encode(), private=True)
    except OSError as error:
        logger.warning(say("terminal.pairing_unsaved", path=folder, cause=in_words(system_cause(error))))
    return pairing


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


def link_key_of(secret: str) -> str:
    """Returns the key in a browser's links to the page, from its token.

    The page's own key is never given to a browser. It would outlast the allowance, allow others, and delete games.
    """
    return hmac.new(secret.encode(), b"review page", "sha256").hexdigest()[:32]


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Allowances:
    """The browsers that the GM has allowed on the page. Each has its own token, which works from one origin only."""

    def __init__(self, folder: Path) -> None:
        """It reads the disk."""
        self._path = folder / ALLOWANCES_FILE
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

    def for_link_key(self, key: str) -> Allowance | None:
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
            review_key_hash=_hash(link_key_of(token)),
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


REQUEST_SECONDS = 300
LONGEST_GAME_NAME = 80
_ORIGIN = re.compile(r"https?://[a-z0-9._:\[\]-]{1,260}")
"""An origin as a browser writes it. `null`, which any sandboxed frame sends, tells the GM nothing and is refused."""


class Quota(NamedTuple):
    """How often browsers may ask. Those on the GM's own network are counted apart, so no website can crowd them out."""

    for_one_site: int
    in_all: int

    def is_used_up(self, site: "_Site", earlier: list["_Site"]) -> bool:
        rivals = [it for it in earlier if it.is_local == site.is_local]
        return rivals.count(site) >= self.for_one_site or len(rivals) >= self.in_all


MOST_WAITING = Quota(for_one_site=3, in_all=8)
MOST_IN_A_MINUTE = Quota(for_one_site=10, in_all=30)


class _Site(NamedTuple):
    """Whoever owns a domain has any number of subdomains and ports, so those count as one."""

    name: str
    is_local: bool

    @classmethod
    def of(cls, origin: str) -> "_Site":
        host = origin
        with suppress(ValueError):
            host = (urlsplit(origin).hostname or "").rstrip(".")
            return cls(host, is_local=not ipaddress.ip_address(host).is_global)
        labels = host.split(".")
        return cls(".".join(labels[-2:]), is_local=len(labels) == 1 or labels[-1] in ("localhost", "local"))


@dataclass(frozen=True)
class WaitingBrowser:
    id: str
    code: str
    """Four digits, which the module and the page both show. They are no secret, and open nothing."""
    origin: str
    game: str
    answer: Callable[[PairingAnswer], None]
    """It tells the browser how its request has ended."""
    expiry: asyncio.TimerHandle


class _RecentRequest(NamedTuple):
    time: float
    site: _Site


class WaitingBrowsers:
    """Any website can ask to be paired, so requests are few, brief, and kept in memory alone."""

    def __init__(self) -> None:
        self._waiting: dict[str, WaitingBrowser] = {}
        self._last_minute: deque[_RecentRequest] = deque()

    def all(self) -> list[WaitingBrowser]:
        return list(self._waiting.values())

    def add(self, origin: str | None, game: str, answer: Callable[[PairingAnswer], None]) -> WaitingBrowser:
        if origin is None or not _ORIGIN.fullmatch(origin):
            raise RpcError(Code.NOT_PAIRED, "request_without_origin")
        self._count(origin)
        key = secrets.token_hex(8)
        expiry = asyncio.get_running_loop().call_later(REQUEST_SECONDS, self._expire, key)
        self._waiting[key] = WaitingBrowser(key, self._unused_code(), origin, game[:LONGEST_GAME_NAME], answer, expiry)
        return self._waiting[key]

    def take(self, key: str) -> WaitingBrowser:
        """Returns a request for its caller to answer. It no longer waits."""
        if request := self.withdraw(key):
            return request
        raise NotFoundError("request_gone")

    def withdraw(self, key: str) -> WaitingBrowser | None:
        if request := self._waiting.pop(key, None):
            request.expiry.cancel()
        return request

    def _expire(self, key: str) -> None:
        self.take(key).answer(PairingAnswer(outcome="expired"))

    def _count(self, origin: str) -> None:
        now = time.monotonic()
        while self._last_minute and now - self._last_minute[0].time > 60:
            self._last_minute.popleft()
        site = _Site.of(origin)
        waiting, recent = [_Site.of(it.origin) for it in self.all()], [it.site for it in self._last_minute]
        if MOST_WAITING.is_used_up(site, waiting) or MOST_IN_A_MINUTE.is_used_up(site, recent):
            raise RpcError(Code.LIMIT, "too_many_requests")
        self._last_minute.append(_RecentRequest(now, site))

    def _unused_code(self) -> str:
        taken = {it.code for it in self.all()}
        while (code := f"{secrets.randbelow(10_000):04}") in taken:
            pass
        return code
