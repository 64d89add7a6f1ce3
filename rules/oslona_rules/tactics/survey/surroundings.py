"""What stands round an attacker, as arrays."""

from dataclasses import dataclass
from itertools import chain
from math import hypot, inf, nan

import numpy as np

from oslona_rules.degree import THREE_QUARTERS, TOTAL
from oslona_rules.geometry.grid import cells_under
from oslona_rules.geometry.plane import Bounds, Point, corners_of, edges, placed
from oslona_rules.scene.obstacles import TALL, Solid, Wall, span
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.as_met import RAISED_WITH_A_CREATURE, without_space
from oslona_rules.sight.measure import is_high_for
from oslona_rules.sight.own_cover import OwnCover
from oslona_rules.sight.shot import Shot
from oslona_rules.tactics.survey.horizon import FARTHEST, Bools, Floats, SurveyedLines

_LineFields = tuple[float, float, float, float, int, bool, bool, float]
"""The fields of one of the `Lines`, in their order."""


@dataclass(frozen=True, slots=True)
class Surroundings:
    walls: list[Wall]
    solid_at_the_eye: list[Wall]
    """Those that are near the attacker, and that it cannot lean through."""
    solids: list[Solid]
    skyline: list[Solid]
    """The ground and the tall things whose sides have a top. They are not among `solids`."""
    at_the_attacker: list[Solid]
    """Those of them that rise above the attacker's feet, and may reach into its space."""
    creatures: list[Token]
    lines: SurveyedLines
    """The walls and the solids' sides, less the attacker's own cover."""
    one_way: Floats
    """For each line, the normal and offset of the half-plane that it blocks from. Zeros block from everywhere."""

    def lines_facing(self, point: Point) -> SurveyedLines:
        x, y = point
        normal_x, normal_y, offset = self.one_way.T
        facing: Bools = normal_x * x + normal_y * y <= offset
        return self.lines.only(facing)


def surroundings_of(
    scene: Scene, shot: Shot, attacker: Token, creatures: list[Token], bounds: Bounds, *, is_uneven: bool
) -> Surroundings:
    """Gather what lies within the bounds.

    The shot's target is the body at its lowest, and its `lowest` and `highest` hold for every place. On ground that is
    uneven, walls with a top are part of the skyline too.
    """
    cells = cells_under(scene.wall_index.size, bounds)
    walls, solid_at_the_eye, solids, skyline = [], [], [], []
    rows: list[_LineFields] = []
    one_way = []
    own_cover, around = OwnCover(attacker, target=None), attacker.footprint.near_reach * 1.5
    close = scene.wall_index.along(attacker.x, attacker.y, attacker.x, attacker.y, around)
    lift = _greatest_lift(attacker, shot.target)

    def may_be_met(thing: Wall | Solid, bottom: float, top: float) -> bool:
        return bottom < shot.highest and (top > shot.lowest or (thing.kind in RAISED_WITH_A_CREATURE and lift > 0))

    def may_give_more(thing: Wall | Solid, top: float) -> bool:
        return thing.hides_the_small and is_high_for(top + lift, shot.target_feet, shot.target_head)

    for wall in scene.wall_index.in_cells(cells):
        heights = span(wall.bottom, wall.top, wall.level, shot.level) if wall.level else (wall.bottom, wall.top)
        if heights is None or not may_be_met(wall, *heights):
            continue
        walls.append(wall)
        bottom, top = heights
        # A patch of terrain pairs by rules of its own, and one between one-way walls blocks from two sides at once.
        is_sure = (
            bottom <= shot.lowest and top >= shot.highest and not (wall.patch and (wall.limited or wall.blocks_from))
        )
        has_top = is_uneven and not is_sure and bottom <= shot.lowest and wall.is_opaque and not wall.blocks_from
        parts = [(wall.ax, wall.ay, wall.bx, wall.by)]
        if wall in close and wall.distance_to(attacker.x, attacker.y) < around:
            if own_cover.owner_of(wall):
                parts = [(*wall.at(start), *wall.at(end)) for start, end in own_cover.rest_of_wall(wall, *wall.ends)]
            elif bottom <= shot.eye <= top:
                solid_at_the_eye.append(wall)
        for part in parts:
            rows.append((*part, wall.highest_degree, is_sure, wall.limited, top if has_top else nan))
            side = wall.blocks_from[0] if wall.blocks_from else None
            one_way.append((side.normal_x, side.normal_y, side.offset) if side else (0.0, 0.0, 0.0))
            if has_top:
                rows.append((*part[2:], *part[:2], TOTAL, False, False, top))
                one_way.append(one_way[-1])
            if may_give_more(wall, top):
                rows.append((*part, THREE_QUARTERS, False, False, nan))
                one_way.append(one_way[-1])
    for given in scene.solid_index.in_cells(cells):
        heights = span(given.bottom, given.top, given.level, shot.level)
        if not heights or not may_be_met(given, *heights) or given.id in (attacker.id, shot.target.id):
            continue
        is_cut = attacker.stance and given in attacker.stance.overlaps
        if not (solid := without_space(given, attacker.footprint, attacker.x, attacker.y) if is_cut else given):
            continue
        (bottom, top), sides = heights, [(*start, *end) for ring in solid.outline.rings for start, end in edges(ring)]
        if solid.highest_degree is TOTAL and bottom <= shot.lowest and (solid.kind in TALL or not solid.is_thing):
            skyline.append(solid)
            rows += [(*side, TOTAL, False, False, min(top, FARTHEST)) for side in sides]
        else:
            solids.append(solid)
            is_clear = hypot(solid.circle.x - attacker.x, solid.circle.y - attacker.y) > solid.circle.radius + around
            is_sure = is_clear and bottom <= shot.lowest and top >= shot.highest
            rows += [(*side, solid.highest_degree, is_sure, False, inf if is_clear else nan) for side in sides]
            if may_give_more(solid, top):
                rows += [(*side, THREE_QUARTERS, False, False, nan) for side in sides]
    one_way += [(0.0, 0.0, 0.0)] * (len(rows) - len(one_way))
    return Surroundings(
        walls,
        solid_at_the_eye,
        solids,
        skyline,
        [it for it in skyline if it.top > attacker.elevation and it.bounds.meets(attacker.bounds.grown(around))],
        [it for it in creatures if bounds.grown(it.footprint.reach).holds(it.x, it.y)],
        _lines(rows),
        np.array(one_way).reshape(-1, 3),
    )


def _greatest_lift(attacker: Token, body: Token) -> float:
    """Return how far a low thing may be raised with an end that cannot fly, and stands where nothing is drawn."""
    return max((it.typed - it.stance.floor for it in (attacker, body) if it.is_flightless and it.stance), default=0.0)


def bodies_from(point: Point, shot: Shot, creatures: list[Token]) -> SurveyedLines | None:
    """Return each creature's body as two lines that fill just its bearings, or None if the point is inside one.

    One joins the points where the tangents touch it, and is sure if the creature is round and tall. The other is the
    same line brought forward to the front of the body.
    """
    x, y = point
    rows: list[_LineFields] = []
    for token in creatures:
        radius, dx, dy = max(token.footprint.radii), token.x - x, token.y - y
        away = hypot(dx, dy)
        if away <= radius * 1.001:
            return None
        # The tangents leave the point at an angle whose tangent is radius / sqrt(away^2 - radius^2).
        spread = radius / (away * away - radius * radius) ** 0.5
        is_round = radius == min(token.footprint.radii)
        for distance, is_sure in (
            (away - radius * radius / away, is_round and _is_tall(token, shot)),
            (away - radius, False),
        ):
            ahead_x, ahead_y = dx * distance / away, dy * distance / away
            ends = (
                x + ahead_x - ahead_y * spread,
                y + ahead_y + ahead_x * spread,
                x + ahead_x + ahead_y * spread,
                y + ahead_y - ahead_x * spread,
            )
            rows.append((*ends, token.highest_degree, is_sure, False, nan))
    return _lines(rows)


def spaces_of(shot: Shot, creatures: list[Token]) -> SurveyedLines:
    """Return the sides of each creature's space, which is what it blocks with in the corners method."""
    return _lines(
        [
            (*start, *end, token.highest_degree, _is_tall(token, shot), False, nan)
            for token in creatures
            for start, end in edges(placed(corners_of(token.footprint.block_planes), token.x, token.y))
        ]
    )


def _is_tall(token: Token, shot: Shot) -> bool:
    return token.elevation <= shot.lowest and token.elevation + token.height >= shot.highest


def _lines(rows: list[_LineFields]) -> SurveyedLines:
    ax, ay, bx, by, degree, is_sure, is_terrain, top = np.fromiter(chain.from_iterable(rows), float).reshape(-1, 8).T
    return SurveyedLines(ax, ay, bx, by, degree.astype(np.intp), is_sure > 0, is_terrain > 0, top)
