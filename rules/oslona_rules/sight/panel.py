"""The target as an upright panel through its centre, and the pieces of obstacle that can hide it."""

from math import inf

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import EPSILON, Ring, box, clip, edges, inside, oval, placed
from oslona_rules.geometry.shapes import Shape, polygon, rings_of
from oslona_rules.scene.patches import sealed
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import EYE, Token
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.shot import CROUCH, Shot

MOST_PIECES = 2_000

Heights = tuple[float, float, float] | None
"""Bottom, top, and the height that a crouching target is hidden up to. None: every sight line meets it."""
Piece = tuple[float, float, float, float, Heights, Wall]
"""d and v of the nearer end, then of the farther one."""
Cylinder = tuple[float, float, float, Heights, Token]
"""d, v and radius."""
Prism = tuple[list[tuple[float, float, float, float]], Heights, Obstacle]
"""Its edges, as for a Piece."""


class Panel:
    __slots__ = ("crouch", "cylinders", "highest", "left", "lowest", "pieces", "prisms", "right", "shot")

    def __init__(self, shot: Shot, *, known_heights_only: bool = False) -> None:
        self.shot = shot
        self.crouch = shot.bottom + CROUCH * (shot.top - shot.bottom)
        self.lowest, self.highest = min(shot.eye, shot.bottom), max(shot.eye, shot.top)
        self.right = shot.target.footprint.half_width(shot.dx, shot.dy)
        self.left = -self.right
        self.pieces: list[Piece] = []
        self.cylinders: list[Cylinder] = []
        self.prisms: list[Prism] = []
        if len(shot.walls) > MOST_PIECES:
            raise RulesError("too_many_walls_between", most=MOST_PIECES)
        self._add_walls(known_heights_only)
        for d, v, token in shot.creatures:
            self._add_creature(d, v, token)
        for bottom, top, solid in shot.solids:
            if not (known_heights_only and top == inf):
                self._add_solid(solid.shape, bottom, top, solid)

    def _heights(self, bottom: float, top: float, near_target: bool) -> Heights:
        if bottom <= self.lowest and top >= self.highest:
            return None
        lift = top if near_target and self.shot.feet < top else -inf
        return max(bottom, self.lowest - 1), min(top, self.highest + 1), min(lift, self.highest + 1)

    def _add_walls(self, known_heights_only: bool) -> None:
        shot, lowest, highest, pieces = self.shot, self.lowest, self.highest, self.pieces
        length, owner = shot.length, shot.owner
        target_eye = shot.bottom + EYE * (shot.top - shot.bottom)
        near_target = length - shot.target.footprint.near_reach
        near_owner = shot.to_frame(owner.x, owner.y)[0] + owner.footprint.near_reach if owner else -inf
        for d1, v1, d2, v2, bottom, top, wall in shot.walls:
            if d2 > length - EPSILON and wall.highest_degree is TOTAL and bottom <= target_eye <= top:
                self._end_at(d1, v1, d2, v2)
            if d1 > length - EPSILON or (known_heights_only and top == inf):
                continue
            whole = bottom <= lowest and top >= highest
            if (wall.highest_degree is not TOTAL and d1 < near_owner) or (not whole and d2 > near_target):
                self._add_in_parts(d1, v1, d2, v2, bottom, top, wall)
                continue
            if d2 > length:
                d2, v2 = length, v1 + (v2 - v1) * (length - d1) / (d2 - d1)
            pieces.append((d1, v1, d2, v2, None if whole else self._heights(bottom, top, False), wall))

    def _end_at(self, d1: float, v1: float, d2: float, v2: float) -> None:
        """The part of the target beyond a solid wall is not there at all."""
        length = self.shot.length
        if d1 > length + EPSILON:
            return
        v = min(v1, v2, key=abs) if d2 - d1 < 2 * EPSILON else v1 + (v2 - v1) * (length - d1) / (d2 - d1)
        if 0 < v < self.right:
            self.right = v
        elif self.left < v < 0:
            self.left = v

    def _add_in_parts(self, d1: float, v1: float, d2: float, v2: float, bottom: float, top: float, wall: Wall) -> None:
        """Cut a wall where it comes near either token: the attacker's own cover goes, and the target's is marked."""
        shot = self.shot
        (ax, ay), (bx, by) = shot.to_map(d1, v1), shot.to_map(d2, v2)
        own, near = (
            clip(ax - token.x, ay - token.y, bx - token.x, by - token.y, token.footprint.near_planes) if token else None
            for token in (shot.owner if wall.highest_degree is not TOTAL else None, shot.target)
        )
        end = (shot.length - d1) / (d2 - d1) if d2 > shot.length else 1.0
        start = 0.0
        for stop in sorted({*(own or ()), *(near or ()), end}):
            if start < stop <= end:
                middle = (start + stop) / 2
                is_near = near is not None and near[0] < middle < near[1]
                if is_near or own is None or not own[0] < middle < own[1]:
                    dd, dv, heights = d2 - d1, v2 - v1, self._heights(bottom, top, is_near)
                    self.pieces.append(
                        (d1 + dd * start, v1 + dv * start, d1 + dd * stop, v1 + dv * stop, heights, wall)
                    )
                start = stop

    def _add_creature(self, d: float, v: float, token: Token) -> None:
        bottom, top, target = token.elevation, token.elevation + token.height, self.shot.target
        if top <= self.lowest or bottom >= self.highest:
            return
        rx, ry = token.footprint.radii
        if rx != ry:
            self._add_solid(polygon(placed(oval(rx, ry, 24), token.x, token.y)), bottom, top, token)
        elif abs(v) - rx < self.shot.margin:
            heights = self._heights(bottom, top, False)
            if heights:
                reach = [(nx, ny, offset + rx) for nx, ny, offset in target.footprint.near_planes]
                heights = self._heights(bottom, top, inside(token.x - target.x, token.y - target.y, reach))
            self.cylinders.append((d, v, rx, heights, token))

    def _add_solid(self, shape: Shape, bottom: float, top: float, source: Obstacle) -> None:
        shot = self.shot
        corridor = box(-max(shot.front, shot.margin), -shot.margin, shot.length, shot.margin)
        window = shapely.Polygon([shot.to_map(d, v) for d, v in corridor])
        if source.kind == "floor" and source.highest_degree is TOTAL:
            walls = [wall for *_, foot, head, wall in shot.walls if foot <= top <= head and not wall.limited]
            shape = sealed(shape, walls, window)
        shape = shape.intersection(window)
        if shape.is_empty:
            return
        if source.kind == "floor":
            self._add_prism(shape, (bottom, top, -inf), source)
            return
        near = _near(shot.target)
        rest = shape.difference(near)
        if shot.owner and source.highest_degree is not TOTAL and not isinstance(source, Token):
            rest = rest.difference(_near(shot.owner))
        self._add_prism(rest, self._heights(bottom, top, False), source)
        self._add_prism(shape.intersection(near), self._heights(bottom, top, True), source)

    def _add_prism(self, shape: Shape, heights: Heights, source: Obstacle) -> None:
        sides = []
        for ring in rings_of(shape):
            corners: Ring = tuple(self.shot.to_frame(x, y) for x, y in ring)
            sides += [(*a, *b) if a <= b else (*b, *a) for a, b in edges(corners)]
        if len(sides) > MOST_PIECES:
            raise RulesError("too_many_corners_between", id=source.id, most=MOST_PIECES)
        if sides:
            self.prisms.append((sides, heights, source))


def _near(token: Token) -> Shape:
    return shapely.Polygon(placed(token.footprint.near_outline, token.x, token.y))
