"""What stands round an attacker, as arrays."""

from dataclasses import dataclass
from itertools import chain
from math import hypot

import numpy as np

from oslona_rules.geometry.grid import cells_under
from oslona_rules.geometry.plane import Bounds, Point, corners_of, edges, placed
from oslona_rules.scene.obstacles import Solid, Wall, span
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.own_cover import OwnCover
from oslona_rules.sight.shot import Shot
from oslona_rules.tactics.survey.horizon import Bools, Floats, SurveyedLines

_LineFields = tuple[float, float, float, float, int, bool, bool]
"""The fields of one of the `Lines`, in their order."""


@dataclass(frozen=True, slots=True)
class Surroundings:
    walls: list[Wall]
    solid_at_the_eye: list[Wall]
    """Those that are near the attacker, and that it cannot lean through."""
    solids: list[Solid]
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


def surroundings_of(scene: Scene, shot: Shot, attacker: Token, creatures: list[Token], bounds: Bounds) -> Surroundings:
    """Gather what lies within the bounds. The shot is any one from the attacker to the body, and gives the heights."""
    cells = cells_under(scene.wall_index.size, bounds)
    walls, solid_at_the_eye, solids = [], [], []
    rows: list[_LineFields] = []
    one_way = []
    own_cover, around = OwnCover(attacker, target=None), attacker.footprint.near_reach * 1.5
    close = scene.wall_index.along(attacker.x, attacker.y, attacker.x, attacker.y, around)
    for wall in scene.wall_index.in_cells(cells):
        bottom, top = wall.bottom, wall.top
        if wall.level:
            bottom, top = span(bottom, top, wall.level, shot.level) or (0.0, shot.lowest)
        if top <= shot.lowest or bottom >= shot.highest:
            continue
        walls.append(wall)
        # A patch of terrain pairs by rules of its own, and one between one-way walls blocks from two sides at once.
        is_sure = (
            bottom <= shot.lowest and top >= shot.highest and not (wall.patch and (wall.limited or wall.blocks_from))
        )
        parts = [(wall.ax, wall.ay, wall.bx, wall.by)]
        if wall in close and wall.distance_to(attacker.x, attacker.y) < around:
            if own_cover.owner_of(wall):
                parts = [(*wall.at(start), *wall.at(end)) for start, end in own_cover.rest_of_wall(wall, *wall.ends)]
            elif bottom <= shot.eye <= top:
                solid_at_the_eye.append(wall)
        for part in parts:
            rows.append((*part, wall.highest_degree, is_sure, wall.limited))
            side = wall.blocks_from[0] if wall.blocks_from else None
            one_way.append((side.normal_x, side.normal_y, side.offset) if side else (0.0, 0.0, 0.0))
    for solid in scene.solid_index.in_cells(cells):
        heights = span(solid.bottom, solid.top, solid.level, shot.level)
        if (
            heights
            and heights.top > shot.lowest
            and heights.bottom < shot.highest
            and solid.id not in (attacker.id, shot.target.id)
        ):
            solids.append(solid)
            is_clear = hypot(solid.circle.x - attacker.x, solid.circle.y - attacker.y) > solid.circle.radius + around
            is_sure = is_clear and heights.bottom <= shot.lowest and heights.top >= shot.highest
            sides = [side for ring in solid.outline.rings for side in edges(ring)]
            rows += [(*start, *end, solid.highest_degree, is_sure, False) for start, end in sides]
            one_way += [(0.0, 0.0, 0.0)] * len(sides)
    in_range = [it for it in creatures if bounds.grown(it.footprint.reach).holds(it.x, it.y)]
    return Surroundings(walls, solid_at_the_eye, solids, in_range, _lines(rows), np.array(one_way).reshape(-1, 3))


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
            rows.append((*ends, token.highest_degree, is_sure, False))
    return _lines(rows)


def spaces_of(shot: Shot, creatures: list[Token]) -> SurveyedLines:
    """Return the sides of each creature's space, which is what it blocks with in the corners method."""
    return _lines(
        [
            (*start, *end, token.highest_degree, _is_tall(token, shot), False)
            for token in creatures
            for start, end in edges(placed(corners_of(token.footprint.block_planes), token.x, token.y))
        ]
    )


def _is_tall(token: Token, shot: Shot) -> bool:
    return token.elevation <= shot.lowest and token.elevation + token.height >= shot.highest


def _lines(rows: list[_LineFields]) -> SurveyedLines:
    ax, ay, bx, by, degree, is_sure, is_terrain = np.fromiter(chain.from_iterable(rows), float).reshape(-1, 7).T
    return SurveyedLines(ax, ay, bx, by, degree.astype(np.intp), is_sure > 0, is_terrain > 0)
