"""Sets up a shot: its two ends, the frame that all between them is measured in, and the heights of its sight lines.

The frame has the source at its origin. `ahead` runs towards the target's centre, which lies at `length`, and `aside`
runs across the shot, to the attacker's right. Heights are the scene's own elevations.
"""

from dataclasses import dataclass
from math import hypot, inf

from oslona_rules.errors import RulesError
from oslona_rules.geometry.grid import cells_along
from oslona_rules.geometry.plane import EPSILON, Point
from oslona_rules.scene.obstacles import Level, Solid
from oslona_rules.scene.question import AreaOrigin, CoverQuestion
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import EYE, Token
from oslona_rules.sight.own_cover import OwnCover

ORIGIN_HEIGHT = 5.0
"""An area looks out from this far above its origin."""
CROUCH = 0.8
"""Half and three-quarters cover are measured on this much of the body, from the feet."""
HEADROOM = 5.0
"""A floor that cuts a body this high above its feet is its ceiling. A lower one is a step that it stands on."""
OFF_WALL = 0.01
"""An origin that lies on a wall is moved this far off it."""
MOST_SPACES_AWAY = 5_000


@dataclass(slots=True)
class Shot:
    """Who looks at whom. Nothing changes it once it is made."""

    x: float
    y: float
    """Where the source is on the map."""
    dx: float
    dy: float
    """The unit vector from the source towards the target."""
    length: float
    source_feet: float
    eye: float
    viewer: Token | None
    """The token that looks, and may lean. An area has none."""
    lean_reach: float
    """No vantage is farther than this from the source."""
    own_cover: OwnCover
    target: Token
    target_feet: float
    target_head: float
    """The top of the target, or the ceiling over it if that is lower."""
    lowest: float
    highest: float
    """Every sight line stays between these two heights."""
    level: Level | None
    """The level that both ends are on, if they share one."""
    floors: list[Solid]
    """The floors, decks and roofs that a sight line may meet."""

    @property
    def target_crouch(self) -> float:
        """The top of the target when it crouches."""
        return self.target_feet + CROUCH * (self.target_head - self.target_feet)

    @property
    def target_eye(self) -> float:
        return self.target_feet + EYE * (self.target_head - self.target_feet)

    def is_parted_by(self, height: float) -> bool:
        """Whether the eye is on one side of this height and the whole target on the other."""
        return self.eye < height <= self.target_feet or self.target_head <= height < self.eye

    def to_frame(self, x: float, y: float) -> Point:
        """Return how far ahead and how far aside a point of the map lies."""
        x, y = x - self.x, y - self.y
        return x * self.dx + y * self.dy, y * self.dx - x * self.dy

    def to_map(self, ahead: float, aside: float) -> Point:
        return self.x + ahead * self.dx - aside * self.dy, self.y + ahead * self.dy + aside * self.dx


def shot_of(scene: Scene, question: CoverQuestion) -> Shot:
    """A target straight above or below the source gives a shot of no length, which is taken to face east."""
    source, target = question.source, question.target
    if isinstance(source, Token):
        viewer: Token | None = source
        owner, x, y = viewer, source.x, source.y
        eye = source.eye
    else:
        viewer, owner = None, question.attacker if source.from_caster else None
        x, y = _off_wall(scene, source, question.attacker)
        eye = source.elevation + ORIGIN_HEIGHT
    length = hypot(target.x - x, target.y - y)
    if length > MOST_SPACES_AWAY * scene.grid.space:
        raise RulesError("target_too_far", name=target.name or target.id, most=MOST_SPACES_AWAY)
    dx, dy = ((target.x - x) / length, (target.y - y) / length) if length > EPSILON else (1.0, 0.0)

    head = target.elevation + target.height
    bottom, top = min(source.elevation, target.elevation), max(eye + EPSILON, head)
    floors = [floor for floor in scene.floors if bottom < floor.top < top]
    if not scene.slab_index.is_empty:
        margin = 1.5 * max(target.footprint.reach, viewer.footprint.reach if viewer else 0.0)
        slabs = scene.slab_index.in_cells(cells_along(scene.slab_index.size, x, y, target.x, target.y, margin))
        is_shared = target.level is not None and source.level == target.level
        floors += [
            it
            for it in slabs
            if bottom < it.top and it.bottom < top and not (is_shared and it.level not in (None, target.level))
        ]
    if floors:
        looker = _UprightEnd(x, y, source.elevation, eye + EPSILON)
        body = _UprightEnd(target.x, target.y, target.elevation, head)
        floors = [floor for floor in floors if not (looker.stands_on(floor) or body.stands_on(floor))]
        if (ceiling := looker.ceiling(floors)) is not None:
            eye = source.elevation + EYE * (ceiling - source.elevation)
        if (ceiling := body.ceiling(floors)) is not None:
            head = ceiling
    lowest, highest = min(eye, target.elevation), max(eye, head)
    return Shot(
        x=x,
        y=y,
        dx=dx,
        dy=dy,
        length=length,
        source_feet=source.elevation,
        eye=eye,
        viewer=viewer,
        lean_reach=viewer.footprint.reach if viewer else 0.0,
        own_cover=OwnCover(owner, target),
        target=target,
        target_feet=target.elevation,
        target_head=head,
        lowest=lowest,
        highest=highest,
        level=target.level if source.level == target.level else None,
        floors=[floor for floor in floors if lowest < floor.top and floor.bottom < highest],
    )


@dataclass(slots=True)
class _UprightEnd:
    """One end of a shot as an upright line, which a floor may cut."""

    x: float
    y: float
    bottom: float
    top: float

    def stands_on(self, floor: Solid) -> bool:
        return floor.top < self.bottom + HEADROOM and self._is_cut_by(floor)

    def ceiling(self, floors: list[Solid]) -> float | None:
        """Return the height of the lowest floor that cuts it, or None if it stands clear of them all."""
        return min((floor.top for floor in floors if self._is_cut_by(floor)), default=None)

    def _is_cut_by(self, floor: Solid) -> bool:
        return self.bottom < floor.top < self.top and floor.holds(self.x, self.y)


def _off_wall(scene: Scene, origin: AreaOrigin, caster: Token | None) -> Point:
    """Return the origin, moved to the caster's side if it lies on a wall."""
    x, y = origin.x, origin.y
    if caster is None or (away := hypot(caster.x - x, caster.y - y)) < OFF_WALL:
        return x, y
    for wall in scene.wall_index.along(x, y, x, y, OFF_WALL):
        if wall.distance_to(x, y) < OFF_WALL / 10:
            return x + (caster.x - x) / away * OFF_WALL, y + (caster.y - y) / away * OFF_WALL
    return x, y


@dataclass(slots=True)
class ScreenHeights:
    """The heights of a screen that some sight lines pass over or under. One that meets them all has None instead."""

    bottom: float
    top: float
    shelter: float = -inf
    """A target that crouches behind the screen is hidden up to this height, whatever the sight lines do."""


@dataclass(slots=True)
class SightHeights:
    """The heights that sight lines can have over some part of the corridor, from any vantage."""

    lowest: float
    highest: float

    def misses(self, bottom: float, top: float) -> bool:
        return top <= self.lowest or bottom >= self.highest

    def heights(self, bottom: float, top: float) -> ScreenHeights | None:
        """Return an obstacle's heights, or None if it meets every sight line."""
        if bottom <= self.lowest and top >= self.highest:
            return None
        # Endless heights are cut to just outside the sight lines, so that they can be calculated with.
        return ScreenHeights(max(bottom, self.lowest - 1), min(top, self.highest + 1))


def sight_heights_between(shot: Shot, near_ahead: float, far_ahead: float) -> SightHeights:
    """Return the heights of sight lines between two distances ahead.

    A sight line that has come a share of its way has made the same share of its rise or fall. That share is least for
    the near place seen from the foremost vantage, and greatest for the far place seen from the hindmost one.
    """
    reach, length, eye = shot.lean_reach, shot.length, shot.eye
    least = (near_ahead - reach) / (length - reach) if reach < near_ahead < length else 0.0
    most = (far_ahead + reach) / (length + reach) if far_ahead < length else 1.0
    to_feet, to_head = shot.target_feet - eye, shot.target_head - eye
    return SightHeights(
        eye + to_feet * (most if to_feet < 0 else least), eye + to_head * (most if to_head > 0 else least)
    )


def level_with(shot: Shot, height: float) -> tuple[float, float]:
    """Return the least and the greatest distance ahead at which a sight line is at this height.

    The height must be between the shot's lowest and its highest. The line to a point at height z comes to it at
    (height - eye) / (z - eye) of its way, which is least for the end of the body farthest from the eye's height.
    """
    rise, reach, length = height - shot.eye, shot.lean_reach, shot.length
    if rise == 0:
        return -reach, length
    farthest, nearest = (shot.target_head, shot.target_feet) if rise > 0 else (shot.target_feet, shot.target_head)
    least = rise / (farthest - shot.eye)
    most = rise / (nearest - shot.eye) if shot.is_parted_by(height) else 1.0
    return least * (length + reach) - reach, min(length, most * (length - reach) + reach)


def shelter_of(shot: Shot, bottom: float, top: float) -> ScreenHeights | None:
    """Return the heights of an obstacle near the target as a shelter, or None if crouching behind it adds nothing.

    It adds nothing against an attacker who stands as high as its top. Nor does it where the top is above the eye, since
    sight lines alone then hide the target that far up.
    """
    if max(shot.source_feet, shot.target_feet) < top < shot.eye:
        return ScreenHeights(max(bottom, shot.lowest - 1), top, shelter=top)
    return None
