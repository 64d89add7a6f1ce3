"""How high a walking token is from place to place, and which steps the ground lets it take.

It walks up and down steps of 5 ft or less and along ramps, and not up or off a cliff. Rocks and roofs count as ground.
"""

from dataclasses import replace
from math import dist

from oslona_rules.geometry.plane import EPSILON, Bounds, Point, midpoint
from oslona_rules.geometry.shapes import crossings_of
from oslona_rules.scene.ground import Ground
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import standing
from oslona_rules.scene.tokens import Token

HIGHEST_STEP = 5.0 + 1e-6
TOUCH = 1e-4
"""A step that goes no more than this many feet into a patch of ground only touches its corner."""


class Slopes:
    def __init__(self, scene: Scene, token: Token) -> None:
        self._scene = scene
        self.walker = standing(scene, token, on_furniture=False)
        """The token where it starts. One that is on a table is taken to have stepped down from it."""
        self._stance = stance = self.walker.stance
        self._is_flat = not scene.relief.storeys and not (stance and stance.support)
        self._places: dict[Point, Token] = {}

    def at(self, place: Point) -> Token:
        """Return the token as it stands at a place."""
        if self._is_flat:
            return self.walker
        if place not in self._places:
            self._places[place] = standing(self._scene, self.walker.at(*place), on_furniture=False)
        return self._places[place]

    def beside(self, obstacle: Wall | Solid) -> Token:
        """Return the token at the height from which it would meet an obstacle."""
        stance = self._stance
        if self._is_flat or stance is None:
            return self.walker
        support, ground = stance.support, stance.floor if stance.ground is None else stance.ground
        if support and support.is_thing and support.top - ground > HIGHEST_STEP:
            return self.walker
        if obstacle.floor != stance.floor:
            left, top, right, bottom = obstacle.bounds
            return self.at(midpoint((left, top), (right, bottom)))
        feet = stance.floor + obstacle.lift
        follows = stance.typed == stance.floor and not self.walker.is_flying
        return replace(self.walker, elevation=feet if follows else max(feet, stance.typed))

    def allow(self, start: Point, end: Point) -> bool:
        """Whether the token can step from a place to the next."""
        if self._is_flat:
            return True
        one, other = self.at(start), self.at(end)
        heights = self._underfoot(one), self._underfoot(other)
        # A ramp may be steep, so it is compared where it is level with the other place.
        rises = (
            heights[1] - heights[0],
            heights[1] - _on_ramp(one, end, heights[0]),
            heights[0] - _on_ramp(other, start, heights[1]),
        )
        ramp, next_ramp = (patch and patch.ramp for patch in map(_ramp_under, (one, other)))
        is_low = min(map(abs, rises)) <= HIGHEST_STEP or (ramp is not None and ramp is next_ramp)
        return is_low and not self._has_ridge_between(start, end, max(heights) + HIGHEST_STEP)

    def _underfoot(self, there: Token) -> float:
        """A token whose typed elevation kept it on a roof would float off its edge, but a walker would fall."""
        stance = there.stance
        if not (self._stance and self._stance.support) or (stance and stance.support):
            return there.elevation
        return self._stance.floor if stance is None or stance.ground is None else stance.ground

    def _has_ridge_between(self, start: Point, end: Point, above: float) -> bool:
        """Ground that is too narrow to stand on is still in the way."""
        if self._stance is None:
            return False
        (x0, y0), (x1, y1), length = start, end, dist(start, end)
        bounds = Bounds(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
        for patch in self._scene.relief.near(bounds, self.walker.level, self._stance.floor):
            if patch.top > above and not patch.slab:
                alongs = crossings_of(patch.outline, x0, y0, (x1 - x0) / length, (y1 - y0) / length, EPSILON)
                if any(min(length, b) - max(0, a) > TOUCH for a, b in zip(alongs[::2], alongs[1::2], strict=True)):
                    return True
        return False


def _ramp_under(token: Token) -> Ground | None:
    support = token.stance.support if token.stance else None
    return support if isinstance(support, Ground) and support.ramp else None


def _on_ramp(token: Token, level_with: Point, otherwise: float) -> float:
    """Return the height of the ramp that a token stands on, level with another place."""
    patch = _ramp_under(token)
    return patch.height + patch.ramp.rise_at(*level_with) if patch and patch.ramp else otherwise
