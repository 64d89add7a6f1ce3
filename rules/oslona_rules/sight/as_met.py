"""Gives the obstacles of a shot the outlines, heights and degrees that depend on where its two ends stand."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from math import hypot

import shapely

from oslona_rules.degree import THREE_QUARTERS
from oslona_rules.geometry.footprint import NEAR, Footprint, rectangle
from oslona_rules.geometry.plane import placed
from oslona_rules.geometry.shapes import Shape, without_slivers
from oslona_rules.scene.ground import Ground
from oslona_rules.scene.obstacles import MASSES, Solid, Wall
from oslona_rules.scene.question import AreaOrigin
from oslona_rules.scene.resting import Thing
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.shot import Shot

RAISED_WITH_A_CREATURE = frozenset({"furniture", "low_wall", "bush"})


def solids_as_met(solids: Iterable[Solid], shot: Shot, source: Token | AreaOrigin) -> list[Solid]:
    """Return the solids that count for a shot, and as much of each as does.

    The table that an end stands on does not count, and no edge cuts into a creature's space. Ground never gives total
    cover between neighbours.
    """
    ends, found = (source, shot.target), []
    owner = shot.own_cover.owner
    are_adjacent = owner is not None and _are_adjacent(owner, shot.target)
    supports = (end.stance.support for end in ends if end.stance)
    furniture_underfoot = [it for it in supports if it and it.is_thing and it.kind not in MASSES]
    for given in solids:
        if is_overhead(given, ends) or given in furniture_underfoot:
            continue
        solid: Solid | None = given
        for end in ends:
            if solid and end.stance and given in end.stance.overlaps:
                solid = without_space(solid, end.footprint if isinstance(end, Token) else _about(shot), end.x, end.y)
        if solid and are_adjacent and isinstance(solid, Ground) and not solid.slab:
            solid = as_three_quarters(solid)
        if solid:
            found.append(solid)
    return raised_with_creatures(found, shot)


def is_overhead(solid: Solid, ends: Iterable[Token | AreaOrigin]) -> bool:
    """Whether it is the ground of a storey above both ends. The sides of a pit do not reach into the cellar."""
    return isinstance(solid, Ground) and all(end.stance and end.stance.floor < solid.floor for end in ends)


@lru_cache(256)
def without_space(solid: Solid, space: Footprint, x: float, y: float) -> Solid | None:
    """Return what is left of a solid outside a space, or None if nothing is."""
    rest = without_slivers(solid.shape.difference(shapely.Polygon(placed(space.outline, x, y))))
    return None if rest.is_empty else replace(solid, shape=rest)


@lru_cache(256)
def as_three_quarters(thing: Thing) -> Thing:
    return replace(thing, highest_degree=THREE_QUARTERS)


def _about(shot: Shot) -> Footprint:
    """Return the space about an area's origin."""
    return rectangle(1, 1, shot.target.footprint.space)


def _are_adjacent(one: Token, other: Token) -> bool:
    within = NEAR * one.footprint.space
    if hypot(one.x - other.x, one.y - other.y) >= one.footprint.reach + other.footprint.reach + within:
        return False
    return bool(shapely.Polygon(one.outline).distance(shapely.Polygon(other.outline)) < within)


def raised_with_creatures(things: Iterable[Thing], shot: Shot) -> list[Thing]:
    """A creature that cannot fly stands on something that is not drawn, and so do the low things beside it."""
    ends = [it for it in (shot.target, shot.viewer) if it]
    if not any(it.stance and it.stance.is_perched for it in ends):
        return list(things)
    return [_raised(it, ends) if it.kind in RAISED_WITH_A_CREATURE and it.floor is not None else it for it in things]


def _raised(thing: Thing, ends: list[Token]) -> Thing:
    """One that is beside both ends goes with the target, which comes first."""
    shape = shapely.LineString(thing.ends) if isinstance(thing, Wall) else thing.shape
    for end in ends:
        if is_within_a_space(end, shape):
            stance = end.stance
            is_under = isinstance(thing, Solid) and thing.holds(end.x, end.y)
            if stance and stance.is_perched and stance.floor == thing.floor and not (is_under or thing.lift):
                lift = end.elevation - stance.floor
                return replace(thing, top=thing.top + lift, lift=lift)
            break
    return thing


def is_within_a_space(token: Token, shape: Shape) -> bool:
    """Whether any of a shape lies in the token's space or in one next to it, be that diagonally."""
    around = shapely.Polygon(placed(token.footprint.next_outline, token.x, token.y))
    return bool(around.intersects(shape))
