"""The flags that cover reads, which are Oslona's own and those of other modules, and what they declare."""

from functools import cached_property
from math import isfinite, nan
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field, model_validator

from oslona_bridge.basics.fields import DEGREES, DegreeName, Model, Text
from oslona_bridge.foundry.lenient import Cover, Height, Keyword, OrDefault, OrWarn, dig
from oslona_bridge.foundry.neighbours.fields import DocumentScopes, SceneScopes
from oslona_rules.degree import NONE, Degree
from oslona_rules.scene.obstacles import PRESETS


def _known_preset(name: str) -> str:
    if name not in PRESETS:
        raise ValueError("no such preset")
    return name


PresetName = Annotated[str, AfterValidator(_known_preset)]


class Barrier(Model):
    """The wall that a spell makes of its area."""

    cover: Keyword[DegreeName]
    feet: float = Field(gt=0, le=10_000)
    """Its height, in feet whatever the scene's units."""
    form: OrWarn[Literal["wall", "ring", "dome"]] = "wall"
    """A wall stands along a line, and a ring round the area. A dome is a ring with a roof."""
    name: OrWarn[Text] = ""
    secret: OrWarn[bool] = False
    """The players were not told which spell was cast."""
    cast_at: Height = Field(None, alias="castAt")
    """The caster's elevation."""


class Declared(Model):
    """`flags.oslona` of a wall, token, tile or region."""

    cover: Cover = None
    preset: OrWarn[Keyword[PresetName | None]] = None
    bottom: Height = None
    top: Height = None
    height: Height = None
    """Above the ground that it stands on."""
    guessed: OrWarn[bool] = False
    """The model chose its kind or its height, and the GM has not named them."""
    destroyed: OrWarn[bool] = False
    """It gives nothing, and keeps its other keys for when it is restored."""
    ground: Height = None
    """The height of the ground inside a region or an outline, from its storey's floor."""
    ground_to: Height = Field(None, alias="groundTo")
    """A ramp runs from `ground` to this height."""
    direction: Height = None
    """The degrees, clockwise from up the screen, towards which a ramp runs. An outline's runs from its first side."""
    step: Height = None
    """The height of one stair. A ramp with none is smooth."""
    deck: OrWarn[bool] = False
    """The ground is a bridge or a gallery, which is open beneath."""
    barrier: OrWarn[Barrier | None] = None
    """Only the area of a spell has this."""


class WallHeight(Model):
    bottom: Height = None
    top: Height = None
    token_height: Height = Field(None, alias="tokenHeight")
    advanced_vision: OrWarn[bool] = Field(True, alias="advancedVision")


class LevelsModule(Model):
    range_bottom: Height = Field(None, alias="rangeBottom")
    range_top: Height = Field(None, alias="rangeTop")
    no_collision: OrWarn[bool] = Field(False, alias="noCollision")
    block_sight_movement: OrWarn[bool] = Field(False, alias="blockSightMovement")
    token_height: Height = Field(None, alias="tokenHeight")


class Flags(DocumentScopes):
    oslona: OrWarn[Declared] = Declared()
    wall_height: OrWarn[WallHeight] = Field(WallHeight(), alias="wall-height")
    levels: OrWarn[LevelsModule | None] = None

    @model_validator(mode="before")
    @classmethod
    def _old_spelling(cls, flags: Any) -> Any:
        old, new = dig(flags, "wallHeight"), dig(flags, "wall-height")
        if old and not (isinstance(new, dict) and ("top" in new or "bottom" in new)):
            return {**flags, "wall-height": {"top": dig(old, "wallHeightTop"), "bottom": dig(old, "wallHeightBottom")}}
        return flags


class SceneDefaults(Model):
    kinds: OrWarn[dict[str, Keyword[str | None]]] = Field(default_factory=dict)
    wall_height: Height = Field(None, alias="wallHeight")
    received: OrWarn[dict[str, bool | None]] = Field(default_factory=dict)
    """It is true for the id of each part of a draft that the scene has been sent."""


class CoreFlags(Model):
    legacy_hex: OrDefault[bool] = Field(False, alias="legacyHex")


class ListedStorey(NamedTuple):
    bottom: float
    top: float
    name: str


class SceneLevels(Model):
    """The Levels module's storeys."""

    bands: OrWarn[tuple[tuple[str | float | None, ...], ...]] = Field((), alias="sceneLevels")
    """A bottom, a top and a name for each storey, as the module's form left them."""
    ground: Height = Field(None, alias="backgroundElevation")

    @cached_property
    def storeys(self) -> list[ListedStorey]:
        """Those of the bands that can be read."""
        bands = ((*band, None, None, None) for band in self.bands)
        read = (ListedStorey(_number(bottom), _number(top), str(name or "")) for bottom, top, name, *_ in bands)
        return [it for it in read if isfinite(it.bottom) and it.bottom < it.top]


def _number(value: str | float | None) -> float:
    try:
        return nan if value is None else float(value)
    except ValueError:
        return nan


class SceneFlags(SceneScopes):
    oslona: OrWarn[SceneDefaults] = SceneDefaults()
    wall_height: OrWarn[WallHeight] = Field(WallHeight(), alias="wall-height")
    levels: OrWarn[SceneLevels] = SceneLevels()
    core: OrWarn[CoreFlags] = CoreFlags()


def declared_degree(flags: Declared) -> Degree | None:
    if flags.destroyed:
        return NONE
    if flags.cover:
        return DEGREES[flags.cover]
    return PRESETS[flags.preset].highest_degree if flags.preset else None


def preset_height(flags: Declared) -> float | None:
    return PRESETS[flags.preset].height if flags.preset else None
