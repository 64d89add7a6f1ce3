"""Gathers what stands between the two ends of a shot, and stands the target at the far end as a panel.

The corridor is the strip of the map that sight lines stay in. Its walls, solids and creatures are put into the shot's
frame, with the heights that they have for this shot. Some of them will turn out to hide nothing.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import hypot

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.errors import CrowdedShotError, RulesError
from oslona_rules.geometry.grid import cells_along
from oslona_rules.geometry.plane import EPSILON, Point, crossing, distance_to_segment
from oslona_rules.scene.index import count_drawn
from oslona_rules.scene.obstacles import TALL, Footing, Solid, Wall, span
from oslona_rules.scene.question import CoverQuestion, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import STANDING_ON_FROM
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.as_met import raised_with_creatures, solids_as_met
from oslona_rules.sight.shot import Shot, sight_heights_between

MOST_WALLS = 2_000
MOST_QUICKLY_SIFTED = 500
"""It takes a millisecond to find which of this many walls stand in the corridor."""


@dataclass(slots=True, eq=False)
class Segment:
    """A straight line in the shot's frame. Its near end is the one that lies less far ahead."""

    near_ahead: float
    near_aside: float
    far_ahead: float
    far_aside: float

    def at(self, along: float) -> Point:
        """Return the point that lies this share of the way from the near end to the far one."""
        return (
            self.near_ahead + (self.far_ahead - self.near_ahead) * along,
            self.near_aside + (self.far_aside - self.near_aside) * along,
        )

    def aside_at(self, ahead: float) -> float:
        """Return where its line lies at this distance ahead. It must not run straight across the shot."""
        run = self.far_ahead - self.near_ahead
        return self.near_aside + (self.far_aside - self.near_aside) * (ahead - self.near_ahead) / run

    def is_crossed_by(self, ahead0: float, aside0: float, ahead1: float, aside1: float) -> bool:
        ends = self.near_ahead, self.near_aside, self.far_ahead, self.far_aside
        return crossing(ahead0, aside0, ahead1, aside1, *ends) is not None

    def passes_through(self, ahead: float, aside: float) -> bool:
        ends = self.near_ahead, self.near_aside, self.far_ahead, self.far_aside
        return distance_to_segment(ahead, aside, *ends) < EPSILON


@dataclass(slots=True, eq=False)
class CorridorWall(Segment):
    """A wall, with the heights that it has for this shot."""

    wall: Wall
    bottom: float
    top: float

    def is_solid_at(self, height: float) -> bool:
        """Whether it parts a creature whose eye is at this height from whatever lies beyond."""
        return self.wall.highest_degree is TOTAL and self.bottom <= height <= self.top


@dataclass(slots=True)
class CorridorSolid:
    """A solid, with the heights that it has for this shot and the centre of its circle in the shot's frame."""

    solid: Solid
    bottom: float
    top: float
    ahead: float
    aside: float


@dataclass(slots=True)
class Bystander:
    """A creature that is neither end of the shot, with its centre in the shot's frame."""

    token: Token
    ahead: float
    aside: float


@dataclass
class Corridor:
    half_width: float
    """No sight line strays farther than this to either side."""
    walls: list[CorridorWall]
    solids: list[CorridorSolid]
    """The solids that may cast a shadow, floors among them."""
    around_target: list[CorridorSolid]
    beside_target: list[CorridorSolid]
    """These two hold the target's centre, and cast no shadow. It is inside the first kind, and next to the second."""
    bystanders: list[Bystander]
    has_wall_through_centre: bool
    """Some wall runs right through the centre of an end. It is not among `walls`."""

    @cached_property
    def by_wall(self) -> dict[Wall, CorridorWall]:
        return {it.wall: it for it in self.walls}

    def without(self, is_doubted: Callable[[Wall | Solid, float], bool]) -> "Corridor":
        """Return the corridor without some walls and solids, or itself if it has none such. The test is given a top."""
        walls = [it for it in self.walls if not is_doubted(it.wall, it.top)]
        solids = [it for it in self.solids if not is_doubted(it.solid, it.top)]
        is_same = len(walls) == len(self.walls) and len(solids) == len(self.solids)
        return self if is_same else replace(self, walls=walls, solids=solids)


@dataclass(slots=True)
class Panel:
    """The target as an upright rectangle through its centre. It stands across the shot at `Shot.length`."""

    left: float
    right: float
    """How far aside its two edges are."""
    feet: float
    crouch: float
    head: float

    @property
    def width(self) -> float:
        return self.right - self.left


def corridor_of(
    scene: Scene,
    shot: Shot,
    question: CoverQuestion,
    settings: Settings,
    creatures_count: bool,
    quick_only: bool = False,
) -> Corridor:
    target = shot.target
    if settings.method == "corners":
        # Lines end at the far corners of the target's space, and a square's corner is less than 1.5 radii away.
        half_width = beyond = 1.5 * max(shot.lean_reach, target.footprint.reach)
    else:
        half_width, beyond = _widest_end(shot) + 10 * EPSILON, EPSILON
    cells = cells_along(scene.wall_index.size, shot.x, shot.y, target.x, target.y, max(shot.lean_reach, half_width))

    nearby = scene.wall_index.in_cells(cells)
    if quick_only and len(nearby) > MOST_QUICKLY_SIFTED:
        raise CrowdedShotError
    has_stance = target.stance or question.source.stance
    all_walls = walls_in_frame(raised_with_creatures(nearby, shot) if has_stance else nearby, shot, half_width, beyond)
    if len(all_walls) > MOST_WALLS and count_drawn(it.wall for it in all_walls) > MOST_WALLS:
        raise RulesError("too_many_walls_between", most=MOST_WALLS)
    walls = _without_walls_through_centres(all_walls, shot.length)

    near_solids = [*scene.solid_index.in_cells(cells), *shot.floors]
    if has_stance:
        near_solids = solids_as_met(near_solids, shot, question.source)
    solids = _solids_in_frame(near_solids, shot, half_width, beyond)
    # A creature gains nothing from what it stands on, so those solids are left out.
    footings = [(it, _footing_of_target(it, shot)) for it in solids]
    if target.stance:
        tall = _solids_in_frame([it for it in target.stance.overlaps if it.is_thing], shot, half_width, beyond)
        footings += [(it, Footing.BESIDE) for it in tall]
    bystanders = _bystanders(scene, shot, half_width)
    return Corridor(
        half_width=half_width,
        walls=walls,
        solids=[it for it, footing in footings if footing is Footing.CLEAR],
        around_target=[it for it, footing in footings if footing is Footing.INSIDE],
        beside_target=[it for it, footing in footings if footing is Footing.BESIDE],
        bystanders=[it for it in bystanders if may_give_cover(it.token, shot, question, settings, creatures_count)],
        has_wall_through_centre=len(walls) < len(all_walls),
    )


def panel_of(shot: Shot, corridor: Corridor) -> Panel:
    """The panel is as wide as the target's body, but the part of it beyond a solid wall is not there at all."""
    right = shot.target.footprint.half_width(shot.dx, shot.dy)
    left = -right
    nearest, farthest = shot.length - EPSILON, shot.length + EPSILON
    for wall in corridor.walls:
        if wall.far_ahead > nearest and wall.near_ahead <= farthest and wall.is_solid_at(shot.target_eye):
            aside = _where_it_cuts(wall, shot.length)
            if 0 < aside < right:
                right = aside
            elif left < aside < 0:
                left = aside
    return Panel(left, right, shot.target_feet, shot.target_crouch, shot.target_head)


def _where_it_cuts(wall: CorridorWall, length: float) -> float:
    """A wall that lies in the panel's own plane cuts it with the end that is nearer to the middle."""
    if wall.far_ahead - wall.near_ahead < 2 * EPSILON:
        return min(wall.near_aside, wall.far_aside, key=abs)
    return wall.aside_at(length)


def may_give_cover(
    token: Token, shot: Shot, question: CoverQuestion, settings: Settings, creatures_count: bool
) -> bool:
    """Whether a creature is an obstacle to this shot, if it stands between the two ends."""
    owner = shot.own_cover.owner
    if not token.highest_degree or token.id == shot.target.id or (owner and token.id == owner.id):
        return False
    if shot.level and token.level != shot.level:
        return False
    is_exempt_ally = settings.creatures == "not_allies" and question.actor and question.actor.side == token.side
    return token.declared or (creatures_count and not is_exempt_ally)


def _widest_end(shot: Shot) -> float:
    """Return half the width of the target's body or of the attacker's space, whichever is wider across the shot."""
    dx, dy = shot.dx, shot.dy
    widest = shot.target.footprint.half_width(dx, dy)
    for x, y in shot.viewer.footprint.outline if shot.viewer else ():
        if (aside := abs(y * dx - x * dy)) > widest:
            widest = aside
    return widest


def walls_in_frame(nearby: Iterable[Wall], shot: Shot, half_width: float, beyond: float) -> list[CorridorWall]:
    """Return the walls that stand in the corridor, which ends `beyond` the target's centre.

    `Shot.to_frame` is spelled out here and for bystanders, which keeps a cover map within its target.
    """
    x, y, dx, dy, behind = shot.x, shot.y, shot.dx, shot.dy, max(shot.lean_reach, half_width)
    source_ahead, source_aside, found = x * dx + y * dy, y * dx - x * dy, []
    for wall in walls_near_line(nearby, x, y, dx, dy, half_width):
        # A one-way wall may be open from every vantage. If it is solid, it can still cut the panel or stop a lean.
        if wall.blocks_from and wall.highest_degree is not TOTAL and wall.blocks_from[0].beyond(x, y) > shot.lean_reach:
            continue
        heights = span(wall.bottom, wall.top, wall.level, shot.level) if wall.level else (wall.bottom, wall.top)
        if heights is None:
            continue
        bottom, top = heights
        near_ahead, near_aside = wall.ax * dx + wall.ay * dy - source_ahead, wall.ay * dx - wall.ax * dy - source_aside
        far_ahead, far_aside = wall.bx * dx + wall.by * dy - source_ahead, wall.by * dx - wall.bx * dy - source_aside
        if near_ahead > far_ahead:
            near_ahead, near_aside, far_ahead, far_aside = far_ahead, far_aside, near_ahead, near_aside
        if far_ahead >= -behind and near_ahead <= shot.length + beyond and top > shot.lowest and bottom < shot.highest:
            found.append(CorridorWall(near_ahead, near_aside, far_ahead, far_aside, wall, bottom, top))
    return found


def walls_near_line(walls: Iterable[Wall], x: float, y: float, dx: float, dy: float, margin: float) -> list[Wall]:
    """Return the walls that come within the margin of the endless line through x, y.

    The margin is in feet times the length of the direction dx, dy. Most walls that an index offers fail this test.
    """
    aside = y * dx - x * dy
    left, right, found = aside - margin, aside + margin, []
    for wall in walls:
        one_end, other_end = wall.ay * dx - wall.ax * dy, wall.by * dx - wall.bx * dy
        if not ((one_end < left and other_end < left) or (one_end > right and other_end > right)):
            found.append(wall)
    return found


def _without_walls_through_centres(walls: list[CorridorWall], length: float) -> list[CorridorWall]:
    """Drop each wall through the centre of either end, and the walls that carry its line on."""
    dropped = [
        it
        for it in walls
        # Only a wall that meets the line between the centres, and reaches one of its ends, is worth measuring.
        if it.near_aside * it.far_aside < 1e-4 and (it.near_ahead < EPSILON or it.far_ahead > length - EPSILON)
        if it.passes_through(0, 0) or it.passes_through(length, 0)
    ]
    if not dropped:
        return walls
    kept = [it for it in walls if it not in dropped]
    while dropped:
        line = dropped.pop()
        joined = [it for it in kept if _carries_on(line, it)]
        dropped += joined
        kept = [it for it in kept if it not in joined]
    return kept


def _carries_on(line: Segment, other: Segment) -> bool:
    run_ahead, run_aside = line.far_ahead - line.near_ahead, line.far_aside - line.near_aside
    # The cross product of the line's run with the way to a point is that point's distance from it, times its length.
    tolerance = 1e-6 * hypot(run_ahead, run_aside)
    return all(
        abs((ahead - line.near_ahead) * run_aside - (aside - line.near_aside) * run_ahead) < tolerance
        for ahead, aside in (other.at(0), other.at(1))
    ) and other.is_crossed_by(*line.at(0), *line.at(1))


def _solids_in_frame(nearby: list[Solid], shot: Shot, half_width: float, beyond: float) -> list[CorridorSolid]:
    """Return the solids that may matter, in an order that does not depend on how they were filed."""
    behind, ends = max(shot.lean_reach, half_width), (shot.target.id, shot.viewer and shot.viewer.id)
    # From here on, a solid may count even if every sight line clears it, since the target can duck behind it.
    at_the_target = shot.length - shot.target.footprint.next_reach
    found = []
    for solid in nearby:
        x, y, radius = solid.circle
        ahead, aside = shot.to_frame(x, y)
        if abs(aside) > half_width + radius or not -behind - radius < ahead < shot.length + beyond + radius:
            continue
        heights = span(solid.bottom, solid.top, solid.level, shot.level)
        if heights is None or heights.top <= shot.lowest or heights.bottom >= shot.highest or solid.id in ends:
            continue
        sight = sight_heights_between(shot, ahead - radius - beyond, ahead + radius + beyond)
        if sight.misses(*heights) and (ahead + radius < at_the_target or solid.is_flat):
            continue
        it = CorridorSolid(solid, *heights, ahead, aside)
        if ahead > radius + behind or not _is_under_source(it, shot):
            found.append(it)
    return sorted(found, key=lambda it: (it.solid.id, it.ahead, it.aside, it.bottom))


def _is_under_source(it: CorridorSolid, shot: Shot) -> bool:
    """Whether the attacker stands on it, or the source is where it cannot really be: inside a trunk or a pillar."""
    solid = it.solid
    if (
        not solid.is_thing
        or solid.kind in TALL
        or solid.footing is Footing.INSIDE
        or not it.bottom < shot.eye
        or it.top < shot.source_feet
    ):
        return False
    if shot.viewer is None:
        return solid.holds(shot.x, shot.y)
    footing = _footing_of(shot.viewer, solid)
    # What gives less than total cover needs no dropping, since the part of it near the attacker is its own cover.
    return footing is Footing.ON or (footing is Footing.BESIDE and solid.highest_degree is TOTAL)


def _footing_of_target(it: CorridorSolid, shot: Shot) -> Footing:
    """Ground and tall things have already been cut away from a target that overlaps them."""
    if it.bottom >= shot.target_head or it.top <= shot.target_feet or it.solid.kind in TALL or not it.solid.is_thing:
        return Footing.CLEAR
    return _footing_of(shot.target, it.solid.whole)


def _footing_of(token: Token, solid: Solid) -> Footing:
    """Return where a creature is, as seen from above. Outlines follow the picture, so tokens often overlap them."""
    circle = solid.circle
    # Nothing fills two thirds of a space unless its convex hull holds the centre.
    if hypot(circle.x - token.x, circle.y - token.y) > circle.radius:
        return Footing.CLEAR
    holds_centre = solid.holds(token.x, token.y)
    if solid.footing is Footing.ON and (holds_centre or not solid.outline.convex):
        space = shapely.Polygon(token.outline)
        if solid.shape.intersection(space).area >= STANDING_ON_FROM * space.area - 1e-6:
            return Footing.ON
    if not holds_centre:
        return Footing.CLEAR
    return Footing.INSIDE if solid.footing is Footing.INSIDE else Footing.BESIDE


def _bystanders(scene: Scene, shot: Shot, half_width: float) -> list[Bystander]:
    x, y, dx, dy, target, viewer = shot.x, shot.y, shot.dx, shot.dy, shot.target, shot.viewer
    source_aside, larger_end, found = y * dx - x * dy, max(shot.lean_reach, target.footprint.reach), []
    for token in scene.tokens.values():
        aside, reach = token.y * dx - token.x * dy - source_aside, token.footprint.reach
        if not -reach - half_width < aside < reach + half_width or token.id == target.id or token is viewer:
            continue
        ahead, touching = (token.x - x) * dx + (token.y - y) * dy, reach + larger_end
        # A mount, a rider or a swarm shares a space with one end of the shot, and is not between the two.
        if ahead < touching and (token.holds(x, y) or (viewer and viewer.holds(token.x, token.y))):
            continue
        if ahead > shot.length - touching and (token.holds(target.x, target.y) or target.holds(token.x, token.y)):
            continue
        if -touching < ahead < shot.length + touching:
            found.append(Bystander(token, ahead, aside))
    return found
