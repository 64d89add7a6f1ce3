"""Foundry's documents, cut down to what cover needs, and reading them from a scene's raw JSON.

Every older layout is read into today's. A document that cannot be read is left out, with a warning that names it.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, ConfigDict, Discriminator, Field, Tag, ValidationError, model_validator
from pydantic_core import PydanticKnownError

from oslona_bridge.basics.errors import Phrase, UserError, first_problem, phrase
from oslona_bridge.basics.fields import Count, Id, Json, Model, Number, Pixel, Text
from oslona_bridge.basics.limits import (
    MAX_DOCUMENTS,
    MAX_MASK_CELLS,
    MAX_MASK_RUNS,
    MAX_POINTS,
    MAX_TOKEN_SPACES,
    MAX_TRAIL,
)
from oslona_bridge.foundry.actors import ActorFacts, actor_of_export
from oslona_bridge.foundry.flags import Flags, SceneFlags
from oslona_bridge.foundry.lenient import Height, OrDefault, OrWarn, dig
from oslona_bridge.foundry.neighbours.fields import (
    BLOCKING_WALLS,
    SET_COVER,
    BlockingWallsBehavior,
    SetCoverBehavior,
    TerrainTypes,
)

LIMITED, NORMAL = 10, 20


def _restriction(value: int) -> int:
    """Before version 9, 1 was normal and 2 was limited."""
    value = {1: NORMAL, 2: LIMITED}.get(value, value)
    if value not in (0, 10, 20, 30, 40):
        raise PydanticKnownError("literal_error", {"expected": "0, 10, 20, 30, 40"})
    return value


Restriction = OrDefault[Annotated[int, AfterValidator(_restriction)]]
Choice = OrDefault[Annotated[int, Field(ge=0, le=2)]]
Spaces = OrDefault[Annotated[float, Field(ge=0.01, le=MAX_TOKEN_SPACES)]]
Name = OrWarn[Text]
LevelIds = OrWarn[tuple[str, ...]]


class Document(Model):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Id = Field(alias="_id")
    flags: OrWarn[Flags] = Flags()

    @cached_property
    def json_text(self) -> bytes:
        """The document in Foundry's own fields, without a door's state. The log asks for it at every roll."""
        return self.model_dump_json(by_alias=True, exclude_defaults=True, exclude={"ds"}).encode()

    def source_with(self, **fields: object) -> Json:
        """Returns the document in Foundry's own fields, with these in place of its own."""
        return self.model_dump(by_alias=True, exclude_defaults=True) | fields


class WallDocument(Document):
    c: tuple[Number, Number, Number, Number]
    move: Restriction = NORMAL
    sight: Restriction = NORMAL
    dir: Choice = 0
    door: Choice = 0
    ds: Choice = 0
    levels: LevelIds = ()

    @model_validator(mode="before")
    @classmethod
    def _sense(cls, wall: Any) -> Any:
        return {"sight": wall["sense"], **wall} if isinstance(wall, dict) and "sense" in wall else wall


class TokenDocument(Document):
    name: Name = ""
    x: Number
    y: Number
    width: Spaces = 1
    height: Spaces = 1
    depth: Height = None
    elevation: OrDefault[Number] = 0
    shape: OrWarn[int | None] = None
    hexagonal_shape: OrWarn[int] = Field(0, alias="hexagonalShape")
    level: OrWarn[str | None] = None
    hidden: OrDefault[bool] = False
    disposition: OrWarn[Annotated[int, Field(ge=-2, le=1)]] = -1
    display_name: OrWarn[Annotated[int, Field(ge=0, le=50)]] = Field(0, alias="displayName")
    actor_id: OrWarn[str | None] = Field(None, alias="actorId")
    actor: OrWarn[ActorFacts | None] = None
    trail: OrWarn[Annotated[tuple[Pixel, ...], Field(max_length=MAX_TRAIL)]] = ()
    """Its earlier `x` and `y`, the latest first. The module adds this, as it does `actor`."""

    @model_validator(mode="before")
    @classmethod
    def _exported_actor(cls, token: Any) -> Any:
        if isinstance(token, dict) and token.get("actorId") and not token.get("actor"):
            return {**token, "actor": actor_of_export(token)}
        return token


class Texture(Model):
    anchor_x: OrDefault[Number] = Field(0.5, alias="anchorX")
    anchor_y: OrDefault[Number] = Field(0.5, alias="anchorY")
    scale_x: OrDefault[Number] = Field(1, alias="scaleX")
    scale_y: OrDefault[Number] = Field(1, alias="scaleY")


class TileMask(Model):
    """Where a tile's picture is opaque, on a grid of cells that is stretched over the tile before it is turned."""

    columns: Annotated[int, Field(ge=1, le=MAX_MASK_CELLS)]
    rows: tuple[tuple[tuple[Count, Count], ...], ...] = Field(min_length=1, max_length=MAX_MASK_CELLS)
    """For each row from the top, its runs of opaque cells. A run is its first column, and the one after its last."""

    @model_validator(mode="after")
    def _runs_fit(self) -> Self:
        runs = [run for row in self.rows for run in row]
        if len(runs) > MAX_MASK_RUNS or not all(start < end <= self.columns for start, end in runs):
            raise ValueError("the runs do not fit the mask")
        return self


class TileRestrictions(Model):
    light: OrWarn[bool] = False
    weather: OrWarn[bool] = False


class TileDocument(Document):
    x: Number
    y: Number
    width: Number
    height: Number
    rotation: OrDefault[Number] = 0
    elevation: Height = None
    overhead: OrWarn[bool] = True
    roof: OrWarn[bool] = False
    restrictions: OrWarn[TileRestrictions] = TileRestrictions()
    """From Foundry 12 on, a roof is a tile that restricts both."""
    hidden: OrDefault[bool] = False
    levels: LevelIds = ()
    texture: OrWarn[Texture] = Texture()
    mask: OrWarn[TileMask | None] = None
    """The module adds this to a floor tile once it has read the tile's picture."""


class Band(Model):
    bottom: Height = None
    top: Height = None


class Offset(Model):
    i: Number
    j: Number


class RegionShape(Model):
    type: Text = "token"
    hole: OrDefault[bool] = False
    x: OrDefault[Number] = 0
    y: OrDefault[Number] = 0
    width: OrDefault[Number] = 0
    height: OrDefault[Number] = 0
    length: OrDefault[Number] = 0
    rotation: OrDefault[Number] = 0
    angle: OrDefault[Number] = 0
    radius: OrDefault[Number] = 0
    radius_x: OrDefault[Number] = Field(0, alias="radiusX")
    radius_y: OrDefault[Number] = Field(0, alias="radiusY")
    inner_width: OrDefault[Number] = Field(0, alias="innerWidth")
    outer_width: OrDefault[Number] = Field(0, alias="outerWidth")
    anchor_x: Number | None = Field(None, alias="anchorX")
    anchor_y: Number | None = Field(None, alias="anchorY")
    points: OrDefault[tuple[Number, ...]] = Field((), max_length=2 * MAX_POINTS)
    offsets: OrDefault[tuple[Offset, ...]] = Field((), max_length=MAX_POINTS)
    base: "RegionShape | None" = None


class Difficulties(Model):
    walk: OrDefault[Number] = 1
    """What each foot of walking costs."""


class BehaviorData(Model):
    """The fields that are read of a surface, and of a change to the cost of movement."""

    placement: OrWarn[str] = "bottom"
    sight: OrWarn[bool] = True
    move: OrWarn[bool] = True
    difficulties: OrDefault[Difficulties] = Difficulties()


class Behavior(Model):
    type: Name = ""
    disabled: OrWarn[bool] = False
    system: OrWarn[BehaviorData] = BehaviorData()


def _model_for(behavior: Any) -> str:
    kind = dig(behavior, "type") if isinstance(behavior, dict) else getattr(behavior, "type", None)
    return kind if kind in (SET_COVER, BLOCKING_WALLS) else "other"


AnyBehavior = Annotated[
    Annotated[Behavior, Tag("other")]
    | Annotated[SetCoverBehavior, Tag(SET_COVER)]
    | Annotated[BlockingWallsBehavior, Tag(BLOCKING_WALLS)],
    Discriminator(_model_for),
]


class Outline(Model):
    """The part of a region that an area of effect needs."""

    shapes: OrDefault[tuple[RegionShape, ...]] = Field((), max_length=1000)
    elevation: OrWarn[Band] = Band()


class RegionDocument(Document, Outline):
    name: Name = ""
    color: Name = ""
    hidden: OrDefault[bool] = False
    levels: LevelIds = ()
    behaviors: OrWarn[tuple[AnyBehavior, ...]] = ()


class TemplateDocument(Document):
    """A measured template, which is the area of a spell up to Foundry 13. Its lengths are in the scene's units."""

    t: OrDefault[Text] = "circle"
    x: Number
    y: Number
    elevation: OrDefault[Number] = 0
    distance: OrDefault[Number] = 0
    direction: OrDefault[Number] = 0
    angle: OrDefault[Number] = 0
    width: OrDefault[Number] = 0
    hidden: OrDefault[bool] = False


class LevelDocument(Model):
    id: Id = Field(alias="_id")
    name: Name = ""
    elevation: OrWarn[Band] = Band(bottom=0, top=20)


class GridDocument(Model):
    type: OrDefault[Annotated[int, Field(ge=0, le=5)]] = 1
    size: OrDefault[Annotated[float, Field(ge=1, le=100_000)]] = 100
    distance: OrDefault[Annotated[float, Field(ge=0.001, le=100_000)]] = 5
    units: Text | None = "ft"


class SceneDocument(Model):
    """A scene without its walls, tokens, tiles and regions."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: OrWarn[Text] = Field("", alias="_id")
    name: Name = ""
    grid: OrDefault[GridDocument] = GridDocument()
    width: OrWarn[Number | None] = None
    height: OrWarn[Number | None] = None
    padding: OrWarn[Annotated[float, Field(ge=0, le=1)]] = 0.25
    shift_x: OrWarn[Number] = Field(0, alias="shiftX")
    shift_y: OrWarn[Number] = Field(0, alias="shiftY")
    """The two move the picture up and to the left."""
    picture_at: OrWarn[Pixel | None] = Field(None, alias="pictureAt")
    """The picture's top left corner. The module adds this, because on hexes only Foundry knows it exactly."""
    foreground_elevation: Height = Field(None, alias="foregroundElevation")
    """Up to Foundry 11, that of its roofs."""
    terrain_types: TerrainTypes = Field(None, alias="terrainTypes")
    """Those of Terrain Height Tools. They are a setting of the world, which the module or the world's reader adds."""
    levels: OrWarn[tuple[LevelDocument, ...] | None] = None
    """It is None before Foundry 14."""
    flags: OrWarn[SceneFlags] = SceneFlags()

    @model_validator(mode="before")
    @classmethod
    def _shift_of_background(cls, scene: Any) -> Any:
        """Versions 10 to 13 keep the shift in the background."""
        offsets = {f"shift{axis}": dig(scene, "background", f"offset{axis}") for axis in "XY"}
        shifts = {key: it for key, it in offsets.items() if it and not scene.get(key)}
        return scene | shifts if shifts else scene

    @model_validator(mode="before")
    @classmethod
    def _flat_grid(cls, scene: Any) -> Any:
        """Up to version 9 the grid's fields stood on the scene, and a hex was measured from point to point."""
        if not isinstance(scene, dict) or isinstance(scene.get("grid"), dict):
            return scene
        keys = {"size": "grid", "type": "gridType", "distance": "gridDistance", "units": "gridUnits"}
        grid = {new: scene[old] for new, old in keys.items() if old in scene}
        flags = scene["flags"] if isinstance(scene.get("flags"), dict) else {}
        return {**scene, "grid": grid, "flags": {**flags, "core": {"legacyHex": True}}}


D = TypeVar("D", bound=Model)

LONGEST_NAME = 60
"""A warning shows this many characters of a document's id or name."""
_NOUNS = {
    "walls": phrase("noun_wall"),
    "tokens": phrase("noun_token"),
    "tiles": phrase("noun_tile"),
    "regions": phrase("noun_region"),
    "templates": phrase("noun_template"),
    "obstacles": phrase("noun_obstacle"),
    "levels": phrase("noun_level"),
}


def scene_document(source: Json, warnings: list[Phrase]) -> SceneDocument:
    """Returns the scene's own fields. A scene that cannot be read, or that holds too much, is refused whole."""
    for collection in ("walls", "tokens", "tiles", "regions", "levels"):
        documents = source.get(collection)
        if documents is not None and not isinstance(documents, list):
            raise UserError("collection_not_list", kind=_NOUNS[collection])
        check_count(collection, len(documents or ()))
    remarks: list[Phrase] = []
    try:
        document = SceneDocument.model_validate(source, context=remarks)
    except ValidationError as error:
        raise UserError("scene_unreadable", cause=first_problem(error)) from None
    warnings += (phrase("in_scene", cause=remark) for remark in remarks)
    return document


def check_count(collection: str, count: int) -> None:
    if count > MAX_DOCUMENTS[collection]:
        raise UserError("too_many_documents", kind=_NOUNS[collection], count=count, most=MAX_DOCUMENTS[collection])


def by_id(collection: str, sources: list[Any], warnings: list[Phrase]) -> dict[str, Json]:
    """Returns each document under an id of its own. Map editors leave ids out, or repeat them."""
    found: dict[str, Json] = {}
    for number, source in enumerate(sources, 1):
        if not isinstance(source, dict):
            warnings.append(phrase("not_a_document", kind=_NOUNS[collection], number=number))
            continue
        own = source.get("_id")
        key = str(own) if isinstance(own, str | int) and own != "" else f"{collection[:-1]}-{number}"
        while key in found:
            key += f"-{number}"
        found[key] = source
    return found


def validated(
    model: type[D], collection: str, sources: Mapping[str, Any], warnings: list[Phrase]
) -> dict[str, D | None]:
    """Returns the document for each id, or None where it was deleted or cannot be read."""
    if not sources:
        return {}
    documents: dict[str, D | None] = dict.fromkeys(sources)
    for key, source in sources.items():
        if source is None:
            continue
        remarks: list[Phrase] = []
        try:
            lacks_id = isinstance(source, dict) and source.get("_id") != key
            documents[key] = model.model_validate({**source, "_id": key} if lacks_id else source, context=remarks)
        except ValidationError as error:
            remarks = [phrase("document_skipped", cause=first_problem(error))]
        if remarks:
            label = _label(key, dig(source, "name"))
            warnings += (phrase("in_document", kind=_NOUNS[collection], name=label, cause=it) for it in remarks)
    return documents


def _label(key: str, name: object) -> str:
    return key[:LONGEST_NAME] + (f" ({name[:LONGEST_NAME]})" if isinstance(name, str) and name else "")
