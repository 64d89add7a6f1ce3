"""What every connection has: the handshake, errors, notices and jobs. A tab also has the lease, and streams scenes."""

from enum import IntEnum
from typing import ClassVar, Literal

from pydantic import Field

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import Count, DegreeName, Id, Json, Model, Text
from oslona_bridge.foundry.board import Streamed

PROTOCOL = 1


class Code(IntEnum):
    PARSE = -32700
    INVALID_REQUEST = -32600
    NO_SUCH_METHOD = -32601
    INVALID_PARAMS = -32602
    INTERNAL = -32603
    NOT_PAIRED = 1
    WRONG_CODE = 2
    VERSION = 3
    NO_LEASE = 4
    RESEND = 5
    """The bridge lacks the scene, or its latest changes: send it whole and ask again."""
    NOT_FOUND = 6
    LOG_FAILED = 7
    """Nothing was stored: keep it and try later."""
    LIMIT = 8
    CANCELLED = 9
    """The job was cancelled, or a newer one of the same asker took its place."""


class Notice(Model):
    """A message that the bridge sends unasked."""

    name: ClassVar[str]


class Asking(Model):
    """The parameters of a job."""

    asker: Id | None = None
    """Who wants it. Only a job with an asker reports progress and can be cancelled, as their next such call does."""


class Cancel(Model):
    """Give up an asker's job. It is no error if that has ended already."""

    method: Id
    asker: Id


class JobProgress(Notice):
    name = "progress"

    method: str
    asker: str
    done: float
    """The share that is done, from 0 to 1."""


class TableName(Model):
    world: Id
    key: Id
    """A random id kept in a world setting, because copied worlds share every other id."""
    title: Text = ""


class Hello(Model):
    protocol: int
    code: Text = ""
    """The pairing code. Case, spaces and hyphens do not matter."""
    token: Text = ""
    """What `pair.answer` gave this browser. It takes the place of the code, from the origin that asked."""
    table: TableName
    version: Text = ""
    """The module's version, which must be the bridge's. Only a program that sends no `Origin` may leave it out.

    A connection that gives it is sent the notices `sending` and `self_test.run`.
    """


class AskToPair(Model):
    game: Text = ""
    """The game's name, which the page shows as a claim."""


class PairingRequest(Model):
    code: str
    """A few digits for the GM to compare with those on the page."""
    seconds: float
    """How long the request waits. It also ends with its connection."""


class PairingAnswer(Notice):
    name = "pair.answer"

    outcome: Literal["allowed", "denied", "expired"]
    token: str | None = None
    """It comes with "allowed", and is a secret."""


class SelfTestWanted(Notice):
    name = "self_test.run"


class SelfTestReport(Model):
    text: str = Field(max_length=100_000)


class PresetInfo(Model):
    id: str
    degree: DegreeName
    feet: float | None
    """The obstacle's height, or null if it has no top."""


class Welcome(Model):
    protocol: int
    version: str
    lease: bool
    identifiers: list[str]
    """The items that the rules know. Stream these, and those with `flags.oslona`."""
    presets: list[PresetInfo]
    review: str
    """Path and fragment of the review page; add `&decision=ID` to open one. It holds a secret: for GMs only.

    That key can look, mark and prepare. For a tab with a token it is the token's own, and is revoked with it.
    """


class Lease(Notice):
    """This tab now streams and relays. The bridge holds none of the table's scenes until it sends them."""

    name = "lease"

    held: bool


class PutScene(Model):
    scene: Json
    """The scene's source with `_id`, and with its walls, tokens, tiles, regions and levels inline."""
    seq: Count = 0


class DocumentUpdate(Model):
    collection: Streamed
    id: Id
    document: Json | None = None
    """The whole document as it now is, or null if it was deleted."""


class ChangeScene(Model):
    scene: Id
    seq: Count
    """The change's number, which is one more than the last. A repeat is ignored, and a gap brings `scene.resend`."""
    changes: tuple[DocumentUpdate, ...]


class SceneId(Model):
    scene: Id


class SceneWanted(SceneId, Notice):
    name = "scene.resend"


class Accepted(Model):
    coded_warnings: list[Phrase]
    """Documents that were skipped, each by name."""
