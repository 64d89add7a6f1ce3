"""The two ends of a shot, and the obstacles that may lie between them."""

from math import hypot

from oslona_rules.degree import TOTAL
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import EPSILON, crossing, distance_to_segment
from oslona_rules.scene.levels import span
from oslona_rules.scene.question import Origin, Question, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import EYE, Token
from oslona_rules.scene.walls import Wall

ORIGIN_HEIGHT = 5.0
CROUCH = 0.8
"""Half and three-quarters cover are measured on this much of the body, from the feet."""
HEADROOM = 5.0
"""A floor that cuts a body this high above its feet is its ceiling. A lower one is a step that it stands on."""
OFF_WALL = 0.01
FARTHEST = 5_000
"""Spaces."""

Stretch = tuple[float, float, float, float, float, float, Wall]
"""A wall in the shot's frame: d and v of its nearer end, d and v of its farther end, its bottom and its top."""
Block = tuple[float, float, Solid]
"""A solid with its bottom and top."""


class Shot:
    """Its frame has the source at 0, 0: `d` runs towards the target's centre, at `length`, and `v` runs across."""

    __slots__ = (
        "bottom", "creatures", "dx", "dy", "eye", "feet", "front", "length", "level", "margin", "owner", "solids",
        "target", "top", "viewer", "walls", "x", "y",
    )  # fmt: skip

    def __init__(self, scene: Scene, question: Question, settings: Settings, creatures_count: bool) -> None:
        source, target = question.source, question.target
        self.target = target
        self.level = target.level if source.level == target.level else None
        self.feet = source.elevation
        self.bottom = target.elevation
        self.top = target.elevation + target.height
        self.viewer: Token | None
        """The token that looks, and may lean."""
        self.owner: Token | None
        """The token whose own cover is ignored."""
        if isinstance(source, Token):
            self.viewer = self.owner = source
            self.x, self.y = source.x, source.y
            self.eye = self.feet + EYE * source.height
        else:
            self.viewer = None
            self.owner = question.attacker if source.from_caster else None
            self.x, self.y = _off_wall(scene, source, question.attacker)
            self.eye = self.feet + ORIGIN_HEIGHT
        dx, dy = target.x - self.x, target.y - self.y
        self.length = length = hypot(dx, dy)
        if length > FARTHEST * scene.grid.space:
            raise RulesError("target_too_far", name=target.name or target.id, most=FARTHEST)
        self.dx, self.dy = (dx / length, dy / length) if length > EPSILON else (1.0, 0.0)
        self.front = self.viewer.footprint.reach if self.viewer else 0.0
        """No vantage is farther than this from the source."""
        self.margin = self._margin(settings.method == "corners")
        """No sight line strays farther than this to either side."""
        self.solids = self._solids(scene) if scene.solids else []
        self.walls = self._walls(scene, self.margin if settings.method == "corners" else EPSILON)
        self.creatures = self._creatures(scene, question, not creatures_count, settings.creatures == "not_allies")

    def to_frame(self, x: float, y: float) -> tuple[float, float]:
        x, y = x - self.x, y - self.y
        return x * self.dx + y * self.dy, y * self.dx - x * self.dy

    def to_map(self, d: float, v: float) -> tuple[float, float]:
        return self.x + d * self.dx - v * self.dy, self.y + d * self.dy + v * self.dx

    def _margin(self, corners: bool) -> float:
        if corners:
            return 1.5 * max(self.front, self.target.footprint.reach)
        margin = self.target.footprint.half_width(self.dx, self.dy)
        for x, y in self.viewer.footprint.outline if self.viewer else ():
            if (across := abs(y * self.dx - x * self.dy)) > margin:
                margin = across
        return margin + 10 * EPSILON

    def _walls(self, scene: Scene, beyond: float) -> list[Stretch]:
        x, y, dx, dy, margin, shared = self.x, self.y, self.dx, self.dy, self.margin, self.level
        front, length = self.front, self.length
        near, far = -max(front, margin), length + beyond
        lowest, highest = min(self.eye, self.bottom), max(self.eye, self.top)
        across, ahead = y * dx - x * dy, x * dx + y * dy
        left, right = across - margin, across + margin
        stretches: list[Stretch] = []
        through_centre = False
        for wall in scene.index.along(x, y, self.target.x, self.target.y, -near):
            v1 = wall.ay * dx - wall.ax * dy
            v2 = wall.by * dx - wall.bx * dy
            if (v1 < left and v2 < left) or (v1 > right and v2 > right):
                continue
            if wall.blocks_from and wall.highest_degree is not TOTAL:
                nx, ny, offset = wall.blocks_from[0]
                if nx * x + ny * y - offset > front:
                    continue
            d1 = wall.ax * dx + wall.ay * dy - ahead
            d2 = wall.bx * dx + wall.by * dy - ahead
            if d1 > d2:
                d1, v1, d2, v2 = d2, v2, d1, v1
            if d2 < near or d1 > far:
                continue
            bottom, top = wall.bottom, wall.top
            if wall.level is not None and wall.level is not shared:
                if (heights := span(bottom, top, wall.level, shared)) is None:
                    continue
                bottom, top = heights
            if top > lowest and bottom < highest:
                v1 -= across
                v2 -= across
                stretches.append((d1, v1, d2, v2, bottom, top, wall))
                if v1 * v2 < 1e-4 and (d1 < EPSILON or d2 > length - EPSILON):
                    through_centre = True
        return _without_walls_through_centres(stretches, length) if through_centre else stretches

    def _solids(self, scene: Scene) -> list[Block]:
        """Also ends each body at the floor above it."""
        target, viewer, margin = self.target, self.viewer, max(self.front, self.margin)
        west, east = min(self.x, target.x) - margin, max(self.x, target.x) + margin
        north, south = min(self.y, target.y) - margin, max(self.y, target.y) + margin
        head, eye = self.top, self.eye
        blocks: list[Block] = []
        for group in scene.solids.values():
            for solid in group:
                bottom, top = solid.bottom, solid.top
                if solid.level is not None:
                    if (heights := span(bottom, top, solid.level, self.level)) is None:
                        continue
                    bottom, top = heights
                if top <= min(self.feet, self.bottom) or solid.id == target.id or (viewer and solid.id == viewer.id):
                    continue
                left, upper, right, lower = solid.bounds
                if right < west or left > east or lower < north or upper > south:
                    continue
                if solid.kind == "floor":
                    cuts_target = self.bottom < top < head and solid.holds(target.x, target.y)
                    cuts_source = self.feet < top <= eye and solid.holds(self.x, self.y)
                    if (cuts_target and top < self.bottom + HEADROOM) or (cuts_source and top < self.feet + HEADROOM):
                        continue
                    if cuts_target:
                        self.top = min(self.top, top)
                    if cuts_source:
                        self.eye = min(self.eye, self.feet + EYE * (top - self.feet))
                blocks.append((bottom, top, solid))
        lowest, highest = min(self.eye, self.bottom), max(self.eye, self.top)
        return [block for block in blocks if block[1] > lowest and block[0] < highest]

    def _creatures(
        self, scene: Scene, question: Question, absent: bool, not_allies: bool
    ) -> list[tuple[float, float, Token]]:
        x, y, dx, dy, target, viewer = self.x, self.y, self.dx, self.dy, self.target, self.viewer
        actor, margin, across = question.actor, self.margin, y * dx - x * dy
        ends = max(self.front, target.footprint.reach)
        found = []
        for token in scene.tokens.values():
            v = token.y * dx - token.x * dy - across
            reach = token.footprint.reach
            if not -reach - margin < v < reach + margin or not token.highest_degree:
                continue
            reach += ends
            d = (token.x - x) * dx + (token.y - y) * dy
            if not -reach < d < self.length + reach or token.id == target.id:
                continue
            if (self.owner and token.id == self.owner.id) or (self.level and token.level != self.level):
                continue
            if not token.declared and (absent or (not_allies and actor and token.side == actor.side)):
                continue
            # A mount, a rider or a swarm shares a space with one end of the shot.
            if d < reach and (token.holds(x, y) or (viewer and viewer.holds(token.x, token.y))):
                continue
            if d > self.length - reach and (token.holds(target.x, target.y) or target.holds(token.x, token.y)):
                continue
            found.append((d, v, token))
        return found


def _off_wall(scene: Scene, origin: Origin, caster: Token | None) -> tuple[float, float]:
    """An origin on a wall moves to the caster's side of it."""
    x, y = origin.x, origin.y
    if caster is None or (away := hypot(caster.x - x, caster.y - y)) < OFF_WALL:
        return x, y
    for wall in scene.index.along(x, y, x, y, OFF_WALL):
        if distance_to_segment(x, y, wall.ax, wall.ay, wall.bx, wall.by) < OFF_WALL / 10:
            return x + (caster.x - x) / away * OFF_WALL, y + (caster.y - y) / away * OFF_WALL
    return x, y


def _without_walls_through_centres(stretches: list[Stretch], length: float) -> list[Stretch]:
    """Drop each wall through the centre of either end, and the walls that carry its line on."""
    kept, dropped = [], []
    for stretch in stretches:
        d1, v1, d2, v2 = stretch[:4]
        if (
            distance_to_segment(0, 0, d1, v1, d2, v2) < EPSILON
            or distance_to_segment(length, 0, d1, v1, d2, v2) < EPSILON
        ):
            dropped.append(stretch)
        else:
            kept.append(stretch)
    while dropped:
        line = dropped.pop()
        if joined := [stretch for stretch in kept if _carries_on(line, stretch)]:
            dropped += joined
            kept = [stretch for stretch in kept if stretch not in joined]
    return kept


def _carries_on(line: Stretch, other: Stretch) -> bool:
    d1, v1, d2, v2 = line[:4]
    tolerance = 1e-6 * hypot(d2 - d1, v2 - v1)
    return (
        all(abs((d - d1) * (v2 - v1) - (v - v1) * (d2 - d1)) < tolerance for d, v in (other[:2], other[2:4]))
        and crossing(d1, v1, d2, v2, *other[:4]) is not None
    )
