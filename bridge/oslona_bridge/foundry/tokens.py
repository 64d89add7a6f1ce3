"""A token document as the rules see it, in the space that Foundry gives its size and shape on each grid."""

from dataclasses import replace
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from oslona_bridge.basics.fields import DEGREES
from oslona_bridge.foundry.actors import ActorFacts, ItemFacts
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import TokenDocument
from oslona_bridge.foundry.flags import declared_degree, preset_height
from oslona_bridge.foundry.neighbours.tags import features_of_actor
from oslona_bridge.foundry.tagged import hides_the_small
from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL
from oslona_rules.geometry import footprint
from oslona_rules.geometry.footprint import Footprint, SpaceRow
from oslona_rules.geometry.grid import ROW_STEP, Grid
from oslona_rules.geometry.plane import Point, placed
from oslona_rules.geometry.shapes import polygon
from oslona_rules.scene.features import KNOWN, Feature, Trait
from oslona_rules.scene.obstacles import Solid
from oslona_rules.scene.tokens import BULKY, EYE, HEIGHTS, PRONE, Token, creature_degree, size_by_width

ELLIPSE_1, ELLIPSE_2, TRAPEZOID_1, TRAPEZOID_2, RECTANGLE_1, RECTANGLE_2 = range(6)


class TokenSpace(NamedTuple):
    footprint: Footprint
    centre: Point
    """The footprint's centre, in feet from the top-left corner of the token's box."""


@lru_cache(256)
def space_of(grid: Grid, width: float, height: float, shape: int | None) -> TokenSpace:
    """Returns the space of a token whose width and height are given in grid spaces."""
    space = grid.space
    if not grid.hexagonal:
        rounded = grid.kind == "gridless" and shape in (ELLIPSE_1, ELLIPSE_2)
        made = (footprint.ellipse if rounded else footprint.rectangle)(width, height, space)
        return TokenSpace(made, made.radii)

    across, rows = grid.turned(width, height)
    tip_to_tip = space / ROW_STEP
    radii = width * space / 2, height * space / 2
    if width == height < 1:
        cell = tuple((x * width, y * width) for x, y in grid.cell())
        return TokenSpace(
            footprint.of_cells(cell, radii, space), grid.turned(width * space / 2, width * tip_to_tip / 2)
        )
    missing = _missing_from_rows(int(rows), shape or ELLIPSE_1) if across.is_integer() and rows.is_integer() else []
    if across == rows == 1:
        missing = [0]
    if not missing or max(missing) >= across:
        depth = (0.75 * (rows // 1) + 0.5 * (rows % 1) + 0.25) / ROW_STEP
        made = footprint.rectangle(*grid.turned(across, depth), space)
        return TokenSpace(made, made.radii)
    counts = [int(across) - short for short in missing]
    depths = [(0.75 * row + 0.5) * tip_to_tip for row in range(len(counts))]
    middle = fmean(depths, counts)
    lines = tuple(
        SpaceRow(
            grid.turned((1 - count) * space / 2, y - middle), grid.turned((count - 1) * space / 2, y - middle), count
        )
        for count, y in zip(counts, depths, strict=True)
    )
    return TokenSpace(footprint.of_cells(grid.cell(), radii, space, lines), grid.turned(across * space / 2, middle))


def _missing_from_rows(rows: int, shape: int) -> list[int]:
    """Returns how many hexes each row is short of the token's width."""
    if shape in (RECTANGLE_1, RECTANGLE_2):
        return [(row + shape - RECTANGLE_1) % 2 for row in range(rows)]
    widest = {ELLIPSE_2: rows // 2, TRAPEZOID_1: 0, TRAPEZOID_2: rows - 1}.get(shape, (rows - 1) // 2)
    return [abs(row - widest) for row in range(rows)]


SECRET, FRIENDLY = -2, 1
SIDES = {-1: "hostile", 0: "neutral", FRIENDLY: "friendly"}
"""The name of each side, by its tokens' disposition."""
SHOWN_TO_ALL = (30, 50)
"""The name plate modes "hovered by anyone" and "always for everyone"."""
SHORTEST = 0.01
_SIZES = {"tiny": "tiny", "sm": "small", "med": "medium", "lg": "large", "huge": "huge", "grg": "gargantuan"}
_COVER_STATUSES = {"coverHalf": HALF, "coverThreeQuarters": THREE_QUARTERS, "coverTotal": TOTAL}
_NO_ACTOR = ActorFacts()


def space_for(document: TokenDocument, dimensions: Dimensions) -> TokenSpace:
    shape = document.hexagonal_shape if document.shape is None and dimensions.grid.hexagonal else document.shape
    return space_of(dimensions.grid, float(document.width), float(document.height), shape)


def token_of(document: TokenDocument, dimensions: Dimensions) -> Token:
    footprint, (dx, dy) = space_for(document, dimensions)
    actor = document.actor or _NO_ACTOR
    statuses = set(actor.statuses)
    size = _SIZES.get(actor.size or "") or size_by_width(document.width, dimensions.grid.space)
    has_body = document.actor is not None and not actor.is_insubstantial
    active = has_body and not actor.is_dead
    is_bulky_corpse = has_body and not active and size in BULKY
    prone = "prone" in statuses or "unconscious" in statuses or is_bulky_corpse
    is_flying = not statuses.isdisjoint(("flying", "hovering"))
    secret = document.disposition == SECRET
    declared = declared_degree(document.flags.oslona)
    absent = document.hidden or document.actor is None
    elevation = document.elevation * dimensions.feet_per_unit
    return Token(
        document.id,
        document.x * dimensions.feet_per_pixel + dx,
        document.y * dimensions.feet_per_pixel + dy,
        footprint,
        elevation,
        max(SHORTEST, _height(document, size, dimensions) * (PRONE if prone else 1)),
        dimensions.levels.get(document.level or "") or dimensions.level_at(elevation),
        highest_degree=NONE if absent else creature_degree(statuses, declared, has_bulk=active or is_bulky_corpse),
        declared=declared is not None,
        name=document.name,
        known=not (document.hidden or secret) and (actor.player_owned or document.display_name in SHOWN_TO_ALL),
        secret=secret,
        side=max(-1, document.disposition),
        player=document.disposition == FRIENDLY or actor.player_owned,
        prone=prone,
        active=active,
        is_awake=actor.is_awake,
        is_flying=is_flying,
        is_flightless=actor.can_fly is False and not is_flying,
        status=max((_COVER_STATUSES.get(status, NONE) for status in statuses), default=NONE),
        features=(*(feature for item in actor.items for feature in features_of(item)), *features_of_actor(actor)),
        trail=tuple(
            (x * dimensions.feet_per_pixel + dx, y * dimensions.feet_per_pixel + dy) for x, y in document.trail
        ),
    )


def object_of(document: TokenDocument, token: Token) -> tuple[Solid, ...]:
    """Returns the solid of a tagged token that has no actor, which fills its whole space. Other tokens have none."""
    highest_degree = declared_degree(document.flags.oslona)
    if not highest_degree or document.actor or document.hidden:
        return ()
    shape = polygon(placed(token.footprint.outline, token.x, token.y))
    tag, heights = document.flags.oslona, (token.elevation, token.elevation + token.height)
    solid = Solid(token.id, tag.preset or "object", shape, highest_degree, *heights, token.level, token.name)
    return (replace(solid, floor=token.elevation, guessed=tag.guessed, hides_the_small=hides_the_small(tag)),)


def features_of(item: ItemFacts) -> list[Feature]:
    flags = item.flags
    identifier = next((name for name in (flags.feature, *item.identifiers) if name in KNOWN), None)
    traits = [KNOWN[identifier].get(item.edition)] if identifier else []
    if flags.ignores:
        traits.append(Trait(DEGREES[flags.ignores.degree], flags.ignores.actions, flags.ignores.scope == "item"))
    if item.ignores_cover:
        traits.append(Trait(TOTAL))
    if flags.no_clear_path or flags.spreads:
        traits.append(Trait(no_clear_path=flags.no_clear_path, spreads=flags.spreads))
    return [Feature(item.id, item.name, trait) for trait in traits if trait and (item.active or trait.item_only)]


def _height(document: TokenDocument, size: str, dimensions: Dimensions) -> float:
    flags = document.flags
    if flags.oslona.height and flags.oslona.height > 0:
        return flags.oslona.height * dimensions.feet_per_unit
    if low := preset_height(flags.oslona):
        return low
    eye = flags.wall_height.token_height or (flags.levels and flags.levels.token_height)
    if eye and eye > 0:
        return eye * dimensions.feet_per_unit / EYE
    # Foundry sets depth to 1 for a new token and to the smaller side for a migrated one. Any other was set by hand.
    if document.depth and document.depth > 0 and document.depth not in (1, min(document.width, document.height)):
        return document.depth * dimensions.grid.space
    return HEIGHTS[size]
