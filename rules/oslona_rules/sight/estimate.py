"""The least share that tall walls and creatures hide from a vantage.

Most leans show no more of the target than the best one so far. An estimate proves that in a fraction of the time of a
look, because it makes no shadows and leaves out whatever is hard to measure. The formulas are those of shadows/.
"""

from math import sqrt
from operator import itemgetter

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import EPSILON, Point
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens.screens import Screens
from oslona_rules.sight.screens.walls import Piece
from oslona_rules.sight.shadows.terrain import SURELY_APART
from oslona_rules.sight.shot import Shot

_sides_of = itemgetter(0, 1)


class Estimate:
    """It counts only the screens that can give its degree."""

    __slots__ = "_cylinders", "_length", "_panel", "_pieces", "degree"

    def __init__(self, shot: Shot, panel: Panel, tall: Screens, degree: Degree) -> None:
        self.degree, self._length, self._panel = degree, shot.length, panel
        self._cylinders = [it for it in tall.cylinders if it.token.highest_degree >= degree]
        self._pieces: list[Piece] = []
        for piece in tall.pieces:
            wall = piece.wall
            if wall.highest_degree >= degree and not (wall.patch and wall.limited):
                for side in wall.blocks_from:
                    if side.beyond(shot.x, shot.y) >= -shot.lean_reach:
                        break  # This one-way wall may be open from some vantage.
                else:
                    self._pieces.append(piece)

    def least_share(self, vantage: Point) -> float:
        eye_ahead, eye_aside = vantage
        depth = self._length - eye_ahead
        # A strip of the panel is given by the slopes of the sight lines to its two sides.
        first, last = (self._panel.left - eye_aside) / depth, (self._panel.right - eye_aside) / depth
        strips: list[tuple[float, float]] = []
        terrain: list[tuple[float, float, Piece]] = []
        for piece in self._pieces:
            if (near_ahead := piece.near_ahead - eye_ahead) > EPSILON:
                left = (piece.near_aside - eye_aside) / near_ahead
                right = (piece.far_aside - eye_aside) / (piece.far_ahead - eye_ahead)
                if left > right:
                    left, right = right, left
                if left < last and right > first:
                    if piece.wall.limited:
                        terrain.append((left, right, piece))
                    elif left <= first and right >= last:
                        return 1.0
                    else:
                        strips.append((left, right))
        for cylinder in self._cylinders:
            ahead, aside, radius = cylinder.ahead - eye_ahead, cylinder.aside - eye_aside, cylinder.radius
            if radius + EPSILON < ahead < depth - radius:
                square = ahead * ahead - radius * radius
                spread = radius * sqrt(square + aside * aside)
                strips.append(((ahead * aside - spread) / square, (ahead * aside + spread) / square))
        if len(terrain) > 1:
            strips += self._behind_two(sorted(terrain, key=_sides_of), vantage)

        strips.sort()
        hidden, until = 0.0, first
        for left, right in strips:
            if left < until:
                left = until
            if right > last:
                right = last
            if right > left:
                hidden += right - left
                until = right
        return hidden / (last - first)

    def _behind_two(self, terrain: list[tuple[float, float, Piece]], vantage: Point) -> list[tuple[float, float]]:
        """Pair each terrain strip, from left to right, with the earlier one that reaches farthest."""
        strips = []
        (_, reached, partner), *later = terrain
        for left, right, piece in later:
            shared_until = right if right < reached else reached
            if shared_until > left and _are_apart(partner, piece, vantage, left, shared_until):
                strips.append((left, shared_until))
            if right > reached:
                reached, partner = right, piece
        return strips


def _are_apart(one: Piece, other: Piece, vantage: Point, left: float, right: float) -> bool:
    """Whether the sight line midway between two slopes meets the two pieces at surely different places."""
    if one.far_ahead + SURELY_APART < other.near_ahead or other.far_ahead + SURELY_APART < one.near_ahead:
        return True
    slope = (left + right) / 2
    return right - left > EPSILON and abs(_met_at(one, vantage, slope) - _met_at(other, vantage, slope)) > SURELY_APART


def _met_at(piece: Piece, vantage: Point, slope: float) -> float:
    """Return how far ahead of the source a sight line of this slope meets a piece that it crosses."""
    eye_ahead, eye_aside = vantage
    # The crossing divides the piece as its two ends' distances aside of the sight line do.
    near = piece.near_aside - eye_aside - slope * (piece.near_ahead - eye_ahead)
    far = piece.far_aside - eye_aside - slope * (piece.far_ahead - eye_ahead)
    return piece.near_ahead + (piece.far_ahead - piece.near_ahead) * near / (near - far)
