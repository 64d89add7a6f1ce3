"""The review page's calls, each with the types of its parameters and its result."""

from typing import Literal

from pydantic import Base64Bytes, Field

from oslona_bridge.basics.fields import Count, Id, Json, Model, Text
from oslona_bridge.basics.limits import MAX_OUTLINES
from oslona_bridge.engine.protocol.methods import CALLS as MODULE_CALLS
from oslona_bridge.engine.protocol.tactics import CoverMap, MapCall, Plan, PlanCall, SideMove
from oslona_bridge.engine.rulings.accounts import Account
from oslona_bridge.engine.rulings.asking import Case
from oslona_bridge.engine.tactics.saves import AreaCall, AreaSaves
from oslona_bridge.foundry.backdrops import PictureHash, StoreyName
from oslona_bridge.log.exports import Format, Separator
from oslona_bridge.log.reading import Filter
from oslona_bridge.log.schema import Verdict
from oslona_bridge.log.summary import Summary
from oslona_bridge.pictures.previews import Preview
from oslona_bridge.server.drafts.drafts import ListedDraft
from oslona_bridge.server.drafts.stored import DraftKey, FileHash, SourceKind
from oslona_bridge.server.review import edit_calls
from oslona_bridge.server.review.cover_edits import CoverOutline
from oslona_bridge.server.review.replies import (
    Changed,
    Choices,
    DecisionInFull,
    LiveScene,
    Opened,
    Packages,
    Row,
    StoreyPicture,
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
    source: SourceKind | Literal["draft"]
    id: Text = ""
    """The id of a decision or a live scene, or the key of an offered scene. With no key, the likeliest one opens."""
    game: Text = ""
    package: Text = ""
    """The kind of a world or module and its folder, such as `worlds/strahd`."""
    name: Text = ""
    """The name of a file."""
    data: Base64Bytes | None = None
    file: FileHash | None = None
    """It stands for the `data` of a file that has been sent before."""
    draft: DraftKey | None = None
    storey: StoreyName | None = None
    """By default the scene opens on the storey of its decision's target, or on the one that was last worked on."""


class OneDraft(Model):
    key: DraftKey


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


class EditCover(Model):
    """An outline that is in both lists is one whose kind has changed."""

    removed: tuple[CoverOutline, ...] = Field(max_length=MAX_OUTLINES)
    added: tuple[CoverOutline, ...] = Field(max_length=MAX_OUTLINES)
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
    "drafts": Signature(Model, list[ListedDraft]),
    "drafts.discard": Signature(OneDraft, None),
    "bench.undo": Signature(Model, Changed),
    "bench.redo": Signature(Model, Changed),
    "bench.rule": Signature(Try, Account),
    "bench.map": Signature(MapCall, CoverMap),
    "bench.plan": Signature(PlanCall, Plan),
    "bench.plan_side": Signature(PlanCall, list[SideMove]),
    "bench.area": Signature(AreaCall, AreaSaves),
    "bench.cancel": Signature(Model, None),
    "bench.storey": Signature(StoreyName, Changed),
    "bench.storey_picture": Signature(Model, StoreyPicture),
    "bench.picture": Signature(FilePart, Changed | None),
    "bench.cover": Signature(EditCover, Changed),
    "bench.save": Signature(Model, Json),
    "picture": Signature(PictureName, Preview | None),
    "find.cancel": Signature(One, None),
    **edit_calls.CALLS,
    **{name: Signature(*MODULE_CALLS[name]) for name in _AS_THE_MODULE_CALLS_THEM},
}
