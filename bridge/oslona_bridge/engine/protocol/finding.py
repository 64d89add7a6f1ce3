"""Calls that bring a map's picture to the bridge, and find the cover that is painted on it."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from oslona_bridge.basics.fields import Count, Id, Json, Model, Number, Pixel, Text
from oslona_bridge.basics.limits import MAX_DOCUMENTS, MAX_POINTS, MAX_SENT_PICTURE_BYTES
from oslona_bridge.engine.protocol.session import Asking, Notice, SceneId
from oslona_bridge.foundry.board import PictureHash, PlacedPicture, StoreyName
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.flags import PresetName


class PlacePicture(StoreyName):
    """Says which picture a storey shows. Say it again after each `scene.put`, as the bridge may have restarted."""

    scene: Id
    picture: PlacedPicture | None
    """It is null if the storey no longer has a picture."""


class PictureState(Model):
    missing: bool
    """Whether the bridge still lacks the picture. If it does, send the picture, or its rest, with `picture.put`."""


class PicturePart(Model):
    """A part of a PNG, JPEG or WebP file. A connection sends one file at a time, in order, and offset 0 begins one."""

    hash: PictureHash
    size: Annotated[int, Field(ge=1, le=MAX_SENT_PICTURE_BYTES)]
    """The length of the whole file in bytes."""
    offset: Count = 0
    data: Base64Bytes
    """Keep it to 256 KB, and await each reply, so that questions pass between the parts."""


class ModelState(Model):
    ready: bool
    download_bytes: int
    """About how much `model.set_up` would download."""
    source: str
    """The address of the publisher's page, which the weights come from. The libraries that run them come from PyPI."""


class SetUpModel(Asking):
    agreed: Literal[True]
    """The user was told the download's size and source, and agreed to it."""


class Search(StoreyName, Asking):
    """A call about the picture that was last placed on a storey."""

    scene: Id
    seq: Count | None = None
    """The number of the scene's last change. If the bridge has another, the call fails with RESEND."""
    into_draft: bool = False
    """What is found is also added to the proposals of the scene's draft."""


class Find(Search):
    tile_files: dict[Id, Text] = Field(default_factory=dict, max_length=MAX_DOCUMENTS["tiles"])
    """The file name or address of each tile's picture, by the tile's id. Nothing is fetched from it."""


class Pointing(Search):
    replaces: Id | None = None
    """A proposal of the draft, whose place the result takes."""


class FindAt(Pointing):
    point: Pixel


class Amend(Search):
    """A further click, which adds what is at a point to an outline, or takes it away."""

    outline: tuple[Pixel, ...] = Field(min_length=3, max_length=MAX_POINTS)
    point: Pixel
    adds: bool


class Outlines(Model):
    outlines: list[tuple[Pixel, ...]]
    """The likeliest is first. There are none if nothing at the point touches the outline, or nothing would be left."""


class FindInBox(Pointing):
    box: tuple[Number, Number, Number, Number]
    """The x and y of one corner, and of the opposite one."""


class Proposal(Model):
    """An obstacle that the GM may accept. Until then it counts for nothing."""

    preset: PresetName | None
    """It is the model's guess, or null if the model cannot name the thing."""
    outline: tuple[Pixel, ...] = Field(min_length=3, max_length=MAX_POINTS)
    """A polygon in canvas pixels, without its first corner repeated. A tree's outline is that of its trunk."""
    confidence: Annotated[float, Field(ge=0, le=1)] = 1
    group: Count = 0
    """Like things of one search share a number. The group that matters most has the lowest."""
    height: Number | None = None
    """What its preset makes it, in feet. It is null for a trunk, a pillar and what is unnamed."""
    crown: "Proposal | None" = None
    """A tree's crown, which is an obstacle of its own."""
    tile: Id | None = None
    """The tile that shows it, if one does."""

    @property
    def parts(self) -> list["Proposal"]:
        """A tree's trunk and its crown, or else the thing itself."""
        return [self, self.crown] if self.crown else [self]

    @property
    def tag(self) -> Json:
        """The keys of the obstacle that it becomes."""
        return {"preset": self.preset, "guessed": True} if self.preset else {}


class FindLike(Search):
    example: Proposal


class Proposals(Model):
    proposals: list[Proposal]
    """The best comes first."""
    ids: list[str] = Field(default_factory=list)
    """With `into_draft`, those of the draft's proposals that stand for them."""


class SceneProposals(Notice):
    """The proposals of the scene that the tab last asked about have changed."""

    name = "proposals"

    scene: Id
    changed: dict[str, Json | None]
    """They go by their ids, with null for one that is gone."""
    is_whole: bool
    """These are all of them, which is so in the first notice."""


class ChangeProposals(SceneId):
    changes: tuple[Change, ...] = Field(max_length=MAX_DOCUMENTS["obstacles"])
