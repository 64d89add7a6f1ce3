"""The review page's calls, each with the types of its parameters and its result."""

from typing import Literal

from pydantic import Base64Bytes, Field

from oslona_bridge.basics.fields import Count, Id, Json, Model, Number, Text
from oslona_bridge.basics.limits import MAX_OUTLINES
from oslona_bridge.engine.protocol.methods import CALLS as MODULE_CALLS
from oslona_bridge.engine.protocol.questions import SceneCall
from oslona_bridge.engine.protocol.tactics import CoverMap, MapCall, Plan, PlanCall
from oslona_bridge.engine.rulings.asking import Case
from oslona_bridge.engine.tactics.audits import Audit
from oslona_bridge.foundry.backdrops import PictureHash, PlacedPicture, StoreyName
from oslona_bridge.log.exports import Format, Separator
from oslona_bridge.log.reading import Filter
from oslona_bridge.log.records import Verdict
from oslona_bridge.pictures.drawing import DrawnToken, DrawnWall
from oslona_bridge.pictures.previews import Preview
from oslona_bridge.server.review.cover_edits import CoverOutline
from oslona_bridge.server.review.replies import (
    Choices,
    CoverShown,
    DecisionInFull,
    LiveScene,
    Opened,
    Packages,
    Row,
    StoreyShown,
    Summary,
    Tried,
    Welcome,
)
from oslona_bridge.server.review.signatures import Signature


class Hello(Model):
    key: Text


class Listing(Model):
    filter: Filter = Filter()
    before: tuple[Count, Count] | None = None


class Export(Listing):
    format: Format
    separator: Separator = "comma"


class One(Model):
    id: Id


class Mark(One):
    """What it leaves out stays as it was."""

    verdict: Verdict | None = None
    note: Text = ""


class Open(Model):
    source: Literal["demo", "live", "decision", "file", "package"]
    id: Text = ""
    """The id of a decision or a live scene, or the key of an offered scene. With no key, the likeliest one opens."""
    game: Text = ""
    package: Text = ""
    """The kind of a world or module and its folder, such as `worlds/strahd`."""
    name: Text = ""
    data: Base64Bytes | None = None


class Placement(Model):
    id: Id
    x: Number
    y: Number
    elevation: Number | None = None
    name: Text = ""
    side: Literal[-1, 0, 1] = 0
    """This and `name` matter only for a new token."""


class Door(Model):
    id: Id


class Try(Case):
    log: Literal["ruling", "roll"] | None = None


class PictureName(Model):
    hash: PictureHash


class FilePart(Model):
    """A part of the file that holds a storey's picture. The parts come in order, and offset 0 begins a file."""

    size: Count
    offset: Count
    data: Base64Bytes
    embedded: bool
    """Whether it is a scene file with the picture inside, as Universal VTT is."""


class SetCover(Model):
    outlines: tuple[CoverOutline, ...] = Field(max_length=MAX_OUTLINES)
    language: Literal["en", "pl"]


_AS_THE_MODULE_CALLS_THEM = (
    "model.status", "model.set_up", "find", "find.tiles", "find.prepare", "find.at", "find.box", "find.like",
)  # fmt: skip

CALLS = {
    "hello": Signature(Hello, Welcome),
    "decisions": Signature(Listing, list[Row]),
    "choices": Signature(Model, Choices),
    "summary": Signature(Listing, Summary),
    "decision": Signature(One, DecisionInFull),
    "export": Signature(Export, str),
    "export.scene": Signature(One, Json),
    "mark": Signature(Mark, str),
    "prune": Signature(One, int),
    "scenes": Signature(Model, list[LiveScene]),
    "packages": Signature(Model, Packages),
    "bench.open": Signature(Open, Opened),
    "bench.place": Signature(Placement, DrawnToken),
    "bench.door": Signature(Door, DrawnWall),
    "bench.rule": Signature(Try, Tried),
    "bench.map": Signature(MapCall, CoverMap),
    "bench.plan": Signature(PlanCall, Plan),
    "bench.audit": Signature(SceneCall, Audit),
    "bench.cancel": Signature(Model, None),
    "bench.storey": Signature(StoreyName, StoreyShown),
    "bench.picture": Signature(FilePart, PlacedPicture | None),
    "bench.cover": Signature(SetCover, CoverShown),
    "bench.save": Signature(Model, Json),
    "picture": Signature(PictureName, Preview | None),
    "find.cancel": Signature(One, None),
    **{name: Signature(*MODULE_CALLS[name]) for name in _AS_THE_MODULE_CALLS_THEM},
}
