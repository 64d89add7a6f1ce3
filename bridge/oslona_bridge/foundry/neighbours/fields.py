"""The fields that are read of each other module. The module's client/documents.mjs streams these and no others."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo, WrapValidator, model_validator
from pydantic import ValidatorFunctionWrapHandler as Handler
from pydantic_core import PydanticKnownError

from oslona_bridge.basics.errors import Phrase, first_problem, phrase
from oslona_bridge.basics.fields import Model, Number, Text
from oslona_bridge.basics.limits import MAX_PAINTED_CORNERS, MAX_PAINTED_SHAPES, MAX_PAINTED_SPACES, MAX_POINTS
from oslona_bridge.foundry.lenient import Height, OrDefault, OrWarn, dig, listed

T = TypeVar("T")

SIMBULS = "Simbul's Cover Calculator"
HELPERS = "DnD5e Helpers"
TOKEN_COVER = "Alternative Token Cover"
SIMPLE_COVER = "Simple Cover 5e"
TERRAIN_MAPPER = "Terrain Mapper"
HEIGHT_TOOLS = "Terrain Height Tools"
LEVELS = "Levels"
AUTO_COVER = "Levels Automatic Cover Calculator"
ITEM_PILES = "Item Piles"


def _or_none(value: Any, handler: Handler, info: ValidationInfo) -> Any:
    """The validation context, if there is one, is a list of warnings."""
    try:
        return handler(None if value == "" else value)
    except ValidationError as error:
        if info.context is not None:
            info.context.append(phrase("data_skipped", cause=first_problem(error)))
        return None


OrSkipped = Annotated[T | None, WrapValidator(_or_none)]
"""What cannot be read is None, and brings a warning."""


def of_module(module: str) -> WrapValidator:
    """Marks a field as this module's. It is None if it cannot be read, and each warning about it names the module."""

    def read(value: Any, handler: Handler, info: ValidationInfo) -> Any:
        warnings = info.context if info.context is not None else []
        first = len(warnings)
        result = _or_none(value, handler, info)
        warnings[first:] = [phrase("in_module", module=module, cause=it) for it in warnings[first:]]
        return result

    return WrapValidator(read)


def skipped_data(module: str, cause: Phrase) -> Phrase:
    """Returns the warning for data that was found unusable after it had been read."""
    return phrase("in_module", module=module, cause=phrase("data_skipped", cause=cause))


def _number_of_switch(value: Any) -> Any:
    """An active effect leaves its value as text."""
    return {"true": True, "false": False}.get(value.strip().lower(), value) if isinstance(value, str) else value


def _whole_number(value: Any) -> Any:
    return int(value) if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 5 else value


Numbered = Annotated[T, BeforeValidator(_whole_number)]
"""A choice among numbers, which a form may have left as text."""
Amount = OrWarn[Annotated[float, BeforeValidator(_number_of_switch), Field(ge=0, le=100)]]
"""A count of steps, a share, or a switch that is on unless it is 0."""
CoverLevel = OrWarn[Annotated[int, Field(ge=0, le=3)] | None]
"""From none to total. A level that the GM has added to those means something that only their world knows."""


# Simbul's Cover Calculator, and its ancestor DnD5e Helpers


class CoverLevels(Model):
    """Of a wall, a tile or a token."""

    level: CoverLevel = Field(None, alias="coverLevel")
    dead: CoverLevel = Field(None, alias="coverLevelDead")
    prone: CoverLevel = Field(None, alias="coverLevelProne")


class SpecialTraits(Model):
    """Of an actor, under dnd5e's own scope."""

    ignores: Amount = Field(0, alias="helpersIgnoreCover")
    reduces: Amount = Field(0, alias="helpersReduceCover")

    @model_validator(mode="before")
    @classmethod
    def _old_checkbox(cls, flags: Any) -> Any:
        """It stood for half and three-quarters cover."""
        is_ticked = _number_of_switch(dig(flags, "helpersIgnoreCover")) is True
        return {**flags, "helpersIgnoreCover": 2} if is_ticked else flags


# Alternative Token Cover


class CoverGrant(Model):
    """Of a token."""

    most: Amount = Field(1, alias="maximumCoverGrant")
    """The share of a body that it may hide. The kinds 2 to 4 of early versions all leave a creature its half."""


class IgnoredShares(Model):
    """Of an actor: the share of a body up to which it ignores cover, on every attack and on each kind."""

    all: Amount = Field(0, alias="ignoreCoverAll")
    mwak: Amount = Field(0, alias="ignoreCoverMWAK")
    rwak: Amount = Field(0, alias="ignoreCoverRWAK")
    msak: Amount = Field(0, alias="ignoreCoverMSAK")
    rsak: Amount = Field(0, alias="ignoreCoverRSAK")


SET_COVER = "tokencover.setCover"
CoverId = Literal["Cover_half", "Cover_half-token", "Cover_three-quarters", "Cover_full"]


class SetCover(Model):
    cover: OrDefault[CoverId | None] = None
    distance: OrDefault[Number] = 0
    applies_to_attackers: OrDefault[bool] = Field(False, alias="appliesToAttackers")
    exclusive: OrDefault[bool] = False


class SetCoverBehavior(Model):
    type: str
    disabled: OrWarn[bool] = False
    system: Annotated[SetCover | None, of_module(TOKEN_COVER)] = None


# Simple Cover 5e


IGNORING_PROPERTY = "ignoreCover"
"""Among the `system.properties` of an item."""


class Upgrades(Model):
    all: Amount = 0
    attack: Amount = 0
    save: Amount = 0


class SimpleCover(Model):
    """Of an actor."""

    ignores_half: Amount = Field(0, alias="ignoreHalfCover")
    ignores_three_quarters: Amount = Field(0, alias="ignoreThreeQuartersCover")
    ignores_all: Amount = Field(0, alias="ignoreAllCover")
    upgrades: OrWarn[Upgrades] = Field(Upgrades(), alias="upgradeCover")


# Levels Automatic Cover Calculator


class AutoCover(Model):
    ducking: OrWarn[bool] = False
    """Of a token."""
    ignores: Amount = Field(0, alias="noae")
    """Of an actor."""


# Item Piles


class Pile(Model):
    enabled: OrWarn[bool] = False
    type: OrWarn[Text] = "pile"


class ItemPiles(Model):
    """Of a token, or of its actor."""

    data: OrWarn[Pile | None] = None


# Terrain Mapper


class TerrainMapper(Model):
    """Of a region, but for the last two. Its heights are elevations."""

    algorithm: OrWarn[Literal["none", "plateau", "ramp"]] = Field("none", alias="elevationAlgorithm")
    top: OrDefault[Number] = Field(0, alias="plateauElevation")
    foot: OrDefault[Number] = Field(0, alias="rampFloor")
    direction: OrDefault[Number] = Field(0, alias="rampDirection")
    """The degrees, clockwise from down the screen, towards which a ramp rises."""
    step: Height = Field(None, alias="rampStepSize")
    is_split: OrWarn[bool] = Field(False, alias="splitPolygons")
    """Each piece of the region is a whole ramp."""
    restrictions: OrWarn[Annotated[tuple[Text, ...], Field(max_length=10)]] = Field((), alias="wallRestrictions")
    """What the outline blocked, before there was a behaviour for that."""
    is_floor: OrWarn[bool] = Field(False, alias="isFloor")
    """Of a tile."""
    background: Height = Field(None, alias="backgroundElevation")
    """Of a scene."""


BLOCKING_WALLS = "terrainmapper.blockingWalls"


class Blocked(Model):
    sight: OrDefault[Numbered[Literal[0, 10, 20]]] = 0
    move: OrDefault[Numbered[Literal[0, 20]]] = 0
    cover: OrDefault[bool] = False


class BlockingWalls(Model):
    types: OrDefault[Blocked] = Blocked()


class BlockingWallsBehavior(Model):
    type: str
    disabled: OrWarn[bool] = False
    system: Annotated[BlockingWalls | None, of_module(TERRAIN_MAPPER)] = None


# Terrain Height Tools


class Paint(Model):
    """A layer of terrain. Its heights are in grid spaces."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: OrDefault[Text] = Field("", alias="terrainTypeId")
    height: OrDefault[Number] = 0
    elevation: OrDefault[Number] = 0


class Corner(Model):
    x: Number
    y: Number


PaintedRing = Annotated[tuple[Corner, ...], Field(max_length=MAX_POINTS)]


class PaintedShape(Paint):
    polygon: PaintedRing
    holes: OrDefault[tuple[PaintedRing, ...]] = ()


class PaintedShapes(Model):
    shapes: tuple[OrSkipped[PaintedShape], ...] = Field(max_length=MAX_PAINTED_SHAPES)

    @model_validator(mode="before")
    @classmethod
    def _not_too_many_corners(cls, data: Any) -> Any:
        shapes = listed(dig(data, "shapes"))
        _at_most(MAX_PAINTED_SHAPES, len(shapes) + sum(len(listed(dig(it, "holes"))) for it in shapes))
        rings = (ring for it in shapes for ring in (dig(it, "polygon"), *listed(dig(it, "holes"))))
        _at_most(MAX_PAINTED_CORNERS, sum(len(listed(ring)) for ring in rings))
        return data


SpaceKey = Annotated[str, Field(pattern=r"^-?[0-9]{1,5}\|-?[0-9]{1,5}$")]
"""A row and a column."""
Layers = Annotated[tuple[Paint, ...], Field(max_length=50)]


class PaintedSpaces(Model):
    """Formats 0 and 1 are read into format 2."""

    v: Numbered[Literal[2]]
    data: tuple[OrSkipped[tuple[SpaceKey, Layers]], ...]

    @model_validator(mode="before")
    @classmethod
    def _as_format_2(cls, stored: Any) -> Any:
        data = stored if isinstance(stored, list) else dig(stored, "data")
        _at_most(MAX_PAINTED_SPACES, len(data) if isinstance(data, list | dict) else 0)
        if isinstance(stored, list):
            stored = {"v": 2, "data": [["|".join(map(str, listed(dig(it, "position"))[:3])), [it]] for it in data]}
        elif dig(stored, "v") in (1, "1") and isinstance(data, dict):
            stored = {"v": 2, "data": [list(space) for space in data.items()]}
        layers = (part for space in listed(dig(stored, "data")) for part in listed(space))
        _at_most(MAX_PAINTED_SPACES, sum(len(listed(it)) for it in layers))
        return stored


class PaintedOutlines(Model):
    """Format 3, in canvas pixels."""

    v: Numbered[Literal[3]]
    data: PaintedShapes


class HeightTools(Model):
    """Of a scene."""

    painted: PaintedSpaces | PaintedOutlines | None = Field(None, alias="heightData")

    @model_validator(mode="wrap")
    @classmethod
    def _by_format(cls, flags: Any, handler: Handler, info: ValidationInfo) -> Any:
        """The format is chosen first, so that a fault is told in the terms of that format alone."""
        if stored := dig(flags, "heightData"):
            model = PaintedOutlines if dig(stored, "v") in (3, "3") else PaintedSpaces
            return cls.model_construct(painted=model.model_validate(stored, context=info.context))
        return handler({} if isinstance(flags, dict) else flags)


def _at_most(most: int, count: int) -> None:
    if count > most:
        raise PydanticKnownError("too_long", {"field_type": "List", "max_length": most, "actual_length": count})


TERRAIN_TYPES_SETTING = "terrain-height-tools.terrainTypes"


class TerrainType(Model):
    """An entry of that setting of the world."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Text
    name: OrWarn[Text] = ""
    uses_height: OrWarn[bool] = Field(True, alias="usesHeight")
    is_solid: OrWarn[bool | None] = Field(None, alias="isSolid")
    """Early versions did not ask."""


TerrainTypes = Annotated[
    Annotated[tuple[OrSkipped[TerrainType], ...], Field(max_length=1000)] | None, of_module(HEIGHT_TOOLS)
]


# Where each module keeps those fields


class DocumentScopes(Model):
    """Among the flags of a wall, a token, a tile or a region."""

    simbuls: Annotated[CoverLevels | None, of_module(SIMBULS)] = Field(None, alias="simbuls-cover-calculator")
    helpers: Annotated[CoverLevels | None, of_module(HELPERS)] = Field(None, alias="dnd5e-helpers")
    token_cover: Annotated[CoverGrant | None, of_module(TOKEN_COVER)] = Field(None, alias="tokencover")
    auto_cover: Annotated[AutoCover | None, of_module(AUTO_COVER)] = Field(None, alias="levelsautocover")
    item_piles: Annotated[ItemPiles | None, of_module(ITEM_PILES)] = Field(None, alias="item-piles")
    terrain_mapper: Annotated[TerrainMapper | None, of_module(TERRAIN_MAPPER)] = Field(None, alias="terrainmapper")


class SceneScopes(Model):
    terrain_mapper: Annotated[TerrainMapper | None, of_module(TERRAIN_MAPPER)] = Field(None, alias="terrainmapper")
    height_tools: Annotated[HeightTools | None, of_module(HEIGHT_TOOLS)] = Field(None, alias="terrain-height-tools")


class ActorScopes(Model):
    """Among the flags of an actor, with its active effects applied."""

    simbuls: Annotated[SpecialTraits | None, of_module(SIMBULS)] = Field(None, alias="dnd5e")
    token_cover: Annotated[IgnoredShares | None, of_module(TOKEN_COVER)] = Field(None, alias="tokencover")
    simple_cover: Annotated[SimpleCover | None, of_module(SIMPLE_COVER)] = Field(None, alias="simplecover5e")
    auto_cover: Annotated[AutoCover | None, of_module(AUTO_COVER)] = Field(None, alias="levelsautocover")
    item_piles: Annotated[ItemPiles | None, of_module(ITEM_PILES)] = Field(None, alias="item-piles")


def paths_of(model: type[Model]) -> Iterator[str]:
    """Yields the path of each plain field of a model, as Foundry spells it."""
    for name, field in model.model_fields.items():
        kinds = get_args(field.annotation) or (field.annotation,)
        groups = [it for it in kinds if isinstance(it, type) and issubclass(it, Model)]
        key = field.alias or name
        yield from (f"{key}.{path}" for path in paths_of(groups[0])) if len(groups) == 1 else (key,)


ACTOR_PATHS = frozenset(paths_of(ActorScopes))
