"""The handshake, the lease, and the stream of scenes."""

from typing import Literal

from pydantic import Field

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import Count, DegreeName, Id, Json, Model, Text
from oslona_bridge.foundry.board import Collection

PROTOCOL = 1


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
    can_self_test: bool = False
    """Whether the tab answers the notice `self_test.run`."""


class AskToPair(Model):
    game: Text = ""
    """The game's name, which the page shows as a claim."""


class PairingRequest(Model):
    code: str
    """A few digits for the GM to compare with those on the page."""
    seconds: float
    """How long the request waits. It also ends with its connection."""


class PairingAnswer(Model):
    outcome: Literal["allowed", "denied", "expired"]
    token: str | None = None
    """It comes with "allowed", and is a secret."""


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

    For a tab with a token it holds a key of that token's own, which is revoked with it.
    """


class Lease(Model):
    """This tab now streams and relays. The bridge holds none of the table's scenes until it sends them."""

    held: bool


class PutScene(Model):
    scene: Json
    """The scene's source with `_id`, and with its walls, tokens, tiles, regions and levels inline."""
    seq: Count = 0


class Change(Model):
    collection: Collection
    id: Id
    document: Json | None = None
    """The whole document as it now is, or null if it was deleted."""


class ChangeScene(Model):
    scene: Id
    seq: Count
    """The change's number, which is one more than the last. A repeat is ignored, and a gap brings `scene.resend`."""
    changes: tuple[Change, ...]


class SceneId(Model):
    scene: Id


class Accepted(Model):
    warnings: list[str]
    """Documents that were skipped, each by name, in English."""
    coded_warnings: list[Phrase] = Field(default_factory=list)
    """The same warnings, for a reader of another language. A bridge of version 0.1.0 does not send them."""
