"""Foundry's documents, cut down to what cover needs. Every older layout is read into today's."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from oslona_bridge.basics.fields import Id, Model, Number, Text
from oslona_bridge.basics.limits import MAX_POINTS, MAX_TOKEN_SPACES
from oslona_bridge.foundry.actors import ActorFacts
from oslona_bridge.foundry.deltas import actor_of_export
from oslona_bridge.foundry.flags import Flags, SceneFlags
from oslona_bridge.foundry.lenient import Blank, Height, Optional, dig

LIMITED, NORMAL = 10, 20


def _restriction(value: int) -> int:
    """Before version 9, 1 was normal and 2 was limited."""
    value = {1: NORMAL, 2: LIMITED}.get(value, value)
    if value not in (0, 10, 20, 30, 40):
        raise ValueError("should be 0, 10, 20, 30 or 40")
    return value


Restriction = Blank[Annotated[int, AfterValidator(_restriction)]]
Choice = Blank[Annotated[int, Field(ge=0, le=2)]]
Spaces = Blank[Annotated[float, Field(ge=0.01, le=MAX_TOKEN_SPACES)]]
Name = Optional[Text]
LevelIds = Optional[tuple[str, ...]]


class Document(Model):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Id = Field(alias="_id")
    flags: Optional[Flags] = Flags()

    @cached_property
    def json_text(self) -> bytes:
        """In Foundry's own fields, without a door's state. Kept, because the log asks for it at every roll."""
        return self.model_dump_json(by_alias=True, exclude_defaults=True, exclude={"ds"}).encode()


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
    elevation: Blank[Number] = 0
    shape: Optional[int | None] = None
    hexagonal_shape: Optional[int] = Field(0, alias="hexagonalShape")
    level: Optional[str | None] = None
    hidden: Blank[bool] = False
    disposition: Optional[Annotated[int, Field(ge=-2, le=1)]] = -1
    display_name: Optional[Annotated[int, Field(ge=0, le=50)]] = Field(0, alias="displayName")
    actor_id: Optional[str | None] = Field(None, alias="actorId")
    actor: Optional[ActorFacts | None] = None

    @model_validator(mode="before")
    @classmethod
    def _exported_actor(cls, token: Any) -> Any:
        if isinstance(token, dict) and token.get("actorId") and not token.get("actor"):
            return {**token, "actor": actor_of_export(token)}
        return token


class Texture(Model):
    anchor_x: Blank[Number] = Field(0.5, alias="anchorX")
    anchor_y: Blank[Number] = Field(0.5, alias="anchorY")


class TileDocument(Document):
    x: Number
    y: Number
    width: Number
    height: Number
    rotation: Blank[Number] = 0
    elevation: Height = None
    overhead: Optional[bool] = True
    hidden: Blank[bool] = False
    levels: LevelIds = ()
    texture: Optional[Texture] = Texture()


class Band(Model):
    bottom: Height = None
    top: Height = None


class Offset(Model):
    i: Number
    j: Number


class RegionShape(Model):
    type: Text = "token"
    hole: Blank[bool] = False
    x: Blank[Number] = 0
    y: Blank[Number] = 0
    width: Blank[Number] = 0
    height: Blank[Number] = 0
    length: Blank[Number] = 0
    rotation: Blank[Number] = 0
    angle: Blank[Number] = 0
    radius: Blank[Number] = 0
    radius_x: Blank[Number] = Field(0, alias="radiusX")
    radius_y: Blank[Number] = Field(0, alias="radiusY")
    inner_width: Blank[Number] = Field(0, alias="innerWidth")
    outer_width: Blank[Number] = Field(0, alias="outerWidth")
    anchor_x: Number | None = Field(None, alias="anchorX")
    anchor_y: Number | None = Field(None, alias="anchorY")
    points: Blank[tuple[Number, ...]] = Field((), max_length=2 * MAX_POINTS)
    offsets: Blank[tuple[Offset, ...]] = Field((), max_length=MAX_POINTS)
    base: "RegionShape | None" = None


class Surface(Model):
    placement: Optional[str] = "bottom"
    sight: Optional[bool] = True
    move: Optional[bool] = True


class Behavior(Model):
    type: Name = ""
    disabled: Optional[bool] = False
    system: Optional[Surface] = Surface()


class Outline(Model):
    """The part of a region that an area of effect needs."""

    shapes: Blank[tuple[RegionShape, ...]] = Field((), max_length=1000)
    elevation: Optional[Band] = Band()


class RegionDocument(Document, Outline):
    name: Name = ""
    hidden: Blank[bool] = False
    levels: LevelIds = ()
    behaviors: Optional[tuple[Behavior, ...]] = ()


class LevelDocument(Model):
    id: Id = Field(alias="_id")
    name: Name = ""
    elevation: Optional[Band] = Band(bottom=0, top=20)


class GridDocument(Model):
    type: Blank[Annotated[int, Field(ge=0, le=5)]] = 1
    size: Blank[Annotated[float, Field(ge=1, le=100_000)]] = 100
    distance: Blank[Annotated[float, Field(ge=0.001, le=100_000)]] = 5
    units: Text | None = "ft"


class SceneDocument(Model):
    """A scene without its walls, tokens, tiles and regions."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Optional[Text] = Field("", alias="_id")
    name: Name = ""
    grid: Blank[GridDocument] = GridDocument()
    width: Optional[Number | None] = None
    height: Optional[Number | None] = None
    padding: Optional[Annotated[float, Field(ge=0, le=1)]] = 0.25
    levels: Optional[tuple[LevelDocument, ...] | None] = None
    """None before version 14."""
    flags: Optional[SceneFlags] = SceneFlags()

    @model_validator(mode="before")
    @classmethod
    def _flat_grid(cls, scene: Any) -> Any:
        """Up to version 9 the grid's fields stood on the scene, and a hex was measured from point to point."""
        if not isinstance(scene, dict) or isinstance(scene.get("grid"), dict):
            return scene
        keys = {"size": "grid", "type": "gridType", "distance": "gridDistance", "units": "gridUnits"}
        grid = {new: scene[old] for new, old in keys.items() if old in scene}
        flags = {scope: dig(scene, "flags", scope) for scope in ("oslona", "wall-height")}
        return {**scene, "grid": grid, "flags": {**flags, "core": {"legacyHex": True}}}
