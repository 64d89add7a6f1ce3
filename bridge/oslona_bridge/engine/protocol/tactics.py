"""Calls that draw on the canvas: cover maps, move plans, places to hide and the GM's overlay."""

from typing import Literal

from pydantic import Field

from oslona_bridge.basics.fields import DegreeName, Id, Model, Number, Pixel
from oslona_bridge.basics.limits import MAX_MAP_SPACES
from oslona_bridge.engine.protocol.questions import Length, SceneCall
from oslona_bridge.engine.protocol.session import Asking
from oslona_rules.scene.features import Action


class MapCall(SceneCall, Asking):
    scene: Id
    enemies: tuple[Id, ...]
    """With several, each space has the least cover that any of them leaves."""
    token: Id | None = None
    """The token that is centred on each space. By default it is a Medium creature at the first enemy's elevation."""
    walks: bool = False
    """The token comes straight from where it stands, as in Foundry, and so is on that side of a wall through it."""
    radius: Number | None = None
    """The map holds only spaces within this many feet of `token`, or else of the first enemy."""
    spaces: tuple[Pixel, ...] | None = Field(None, max_length=MAX_MAP_SPACES)
    """The map holds only the spaces with these centres, which are those that a player can see."""
    action: Action | None = "rwak"
    """What the enemies attack with, so that their feats apply. With null none does, so a player learns of none."""


class Space(Model):
    """A patch of the size of a grid space, with the token's centre in its middle.

    The centre of a Large token lies where grid lines meet, so its patches lie across them.
    """

    x: float
    y: float
    """The centre, in canvas pixels."""
    degree: DegreeName


class CoverMap(Model):
    outline: list[Pixel]
    """The corners of one space, from its centre."""
    spaces: list[Space]
    is_large: bool
    """The token is more than one space wide, so the user must be told that a shade is for its centre."""


class PlanCall(SceneCall, Asking):
    scene: Id
    token: Id
    speed: Number = 30
    """How far the token may move, in feet."""


class Facing(Model):
    """How a space stands towards one enemy."""

    enemy: str
    name: str
    cover: DegreeName
    """The mover's cover against this enemy."""
    shot: DegreeName
    """The enemy's cover against the mover."""
    obstacle: str | None
    """The kind of obstacle that gives the cover, as in SeenObstacle."""
    obstacle_name: str | None


class Move(Model):
    x: float
    y: float
    """The centre of the token there, in canvas pixels."""
    feet: float
    """The movement that it uses up, which in difficult terrain is more than the distance."""
    path: list[Pixel]
    facings: list[Facing]
    provokes: list[str]
    """The names of the enemies who may make an opportunity attack on the way."""
    reason: str
    """The facings as one English sentence."""


class Plan(Model):
    moves: list[Move]
    """The best move comes first."""


class SideMove(Model):
    """One creature's part in a plan for its whole side."""

    token: str
    move: Move


class HidingCall(PlanCall):
    spaces: tuple[Pixel, ...] | None = Field(None, max_length=MAX_MAP_SPACES)
    """The token's centre walks only through these places, which are those that a player can see."""
    for_player: bool = False
    """Hidden tokens are then not there at all, like the `unseen` ones, and a Secret one is no enemy."""
    defeated: tuple[Id, ...] = Field((), max_length=2000)
    """The tokens that are out of the fight, whatever their actors say."""
    kept: dict[Id, DegreeName] = Field({}, max_length=2000)
    """The degrees that the GM keeps for the token where it stands, by the enemy's id."""


class HidingSpace(Space):
    needs_prone: bool
    """The token has this degree there while it is prone, and too little on its feet."""


class Exposure(Model):
    enemy: str
    cover: DegreeName
    """What this enemy leaves the token as it is now."""


class HidingMap(Model):
    outline: list[Pixel]
    """The corners of one space, from its centre."""
    spaces: list[HidingSpace]
    """Those within the token's speed that have three-quarters or total cover from every enemy."""
    is_large: bool
    """The token is more than one space wide, so the user must be told that a shade is for its centre."""
    enemies: list[Exposure]
    """All that count, the nearest first."""


class OverlayCall(Model):
    scene: Id
    tagged_only: bool = False
    """Leave out the walls and tokens that the GM has not tagged. A player may be shown the rest."""


class GroundLabel(Model):
    at: Pixel
    heights: list[Length]
    """From its storey's floor. A ramp has two."""


class Landscape(Model):
    """A piece of ground, or foliage or a crown. What these give depends on the shot, so they have no degree."""

    kind: Literal["ground", "woods"]
    rings: list[list[Pixel]]
    level: str | None
    label: GroundLabel | None


class Overlay(Model):
    """The highest degree that each document can give, by id. Those that give none are left out."""

    walls: dict[str, DegreeName]
    tokens: dict[str, DegreeName]
    tiles: dict[str, DegreeName]
    regions: dict[str, DegreeName]
    obstacles: dict[str, DegreeName]
    landscape: list[Landscape]
