"""Walls as they lie in a shot's frame."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import hypot, inf

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.errors import RulesError
from oslona_rules.geometry.grid import cells_along
from oslona_rules.geometry.plane import EPSILON, Point, crossing, distance_to_segment
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.index import count_drawn
from oslona_rules.scene.obstacles import Footing, Solid, Wall, span
from oslona_rules.scene.question import CoverQuestion, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.shot import Shot, sight_heights_between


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


def without_walls_through_centres(stretches: list[CorridorWall], length: float) -> list[CorridorWall]:
    """Drop each wall through the centre of either end, and the walls that carry its line on."""
    dropped = [
        it
        for it in stretches
        # Only a wall that meets the line between the centres, and reaches one of its ends, is worth measuring.
        if it.near_aside * it.far_aside < 1e-4 and (it.near_ahead < EPSILON or it.far_ahead > length - EPSILON)
        if it.passes_through(0, 0) or it.passes_through(length, 0)
    ]
    if not dropped:
        return stretches
    kept = [it for it in stretches if it not in dropped]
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


# The strip of the map that a shot's sight lines stay in, and everything that stands in it.

MOST_WALLS = 2_000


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


@dataclass(slots=True)
class Corridor:
    half_width: float
    """No sight line strays farther than this to either side."""
    walls: list[CorridorWall]
    blocks: list[CorridorSolid]
    """The solids that may cast a shadow, floors among them."""
    around_target: list[CorridorSolid]
    beside_target: list[CorridorSolid]
    """These two hold the target's centre, and cast no shadow. It is inside the first kind, and next to the second."""
    bystanders: list[Bystander]
    has_wall_through_centre: bool
    """Some wall runs right through the centre of an end. It is not among `walls`."""

    @property
    def is_empty(self) -> bool:
        return not (self.walls or self.bystanders or self.blocks or self.around_target or self.beside_target)

    @property
    def has_unknown_heights(self) -> bool:
        return any(it.top == inf for it in self.walls) or any(it.top == inf for it in self.blocks)

    def with_known_heights(self) -> "Corridor":
        """Return the corridor without the walls and solids that have no top."""
        walls, blocks = [it for it in self.walls if it.top < inf], [it for it in self.blocks if it.top < inf]
        return replace(self, walls=walls, blocks=blocks)


def corridor_of(
    scene: Scene, shot: Shot, question: CoverQuestion, settings: Settings, creatures_count: bool
) -> Corridor:
    """Gather what may lie between the two ends. Some of it will turn out to hide nothing."""
    if settings.method == "corners":
        # Lines end at the far corners of the target's space, and a square's corner is less than 1.5 radii away.
        half_width = beyond = 1.5 * max(shot.lean_reach, shot.target.footprint.reach)
    else:
        half_width, beyond = _widest_end(shot) + 10 * EPSILON, EPSILON
    target, behind = shot.target, max(shot.lean_reach, half_width)
    cells = cells_along(scene.wall_index.size, shot.x, shot.y, target.x, target.y, behind)

    stretches = stretches_in(scene.wall_index.in_cells(cells), shot, half_width, beyond)
    if len(stretches) > MOST_WALLS and count_drawn(it.wall for it in stretches) > MOST_WALLS:
        raise RulesError("too_many_walls_between", most=MOST_WALLS)
    walls = without_walls_through_centres(stretches, shot.length)

    blocks, around_target, beside_target = [], [], []
    for block in (
        _blocks([*scene.solid_index.in_cells(cells), *shot.floors], shot, half_width, beyond) if scene.solids else ()
    ):
        match _footing_of_target(block, shot):
            case Footing.CLEAR:
                blocks.append(block)
            case Footing.INSIDE:
                around_target.append(block)
            case Footing.BESIDE:
                beside_target.append(block)
            case Footing.ON:
                pass  # A creature gains nothing from what it stands on.

    bystanders = [
        it
        for it in _bystanders(scene, shot, half_width)
        if may_give_cover(it.token, shot, question, settings, creatures_count)
    ]
    return Corridor(
        half_width=half_width,
        walls=walls,
        blocks=blocks,
        around_target=around_target,
        beside_target=beside_target,
        bystanders=bystanders,
        has_wall_through_centre=len(walls) < len(stretches),
    )


def may_give_cover(
    token: Token, shot: Shot, question: CoverQuestion, settings: Settings, creatures_count: bool
) -> bool:
    """Whether a creature is an obstacle to this shot, if it stands between the two ends."""
    if not token.highest_degree or token.id == shot.target.id or (shot.owner and token.id == shot.owner.id):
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


def stretches_in(nearby: Iterable[Wall], shot: Shot, half_width: float, beyond: float) -> list[CorridorWall]:
    """Return the walls in the corridor, which ends `beyond` the target's centre.

    Most walls that the index offers lie off to one side, so that is tested first and `Shot.to_frame` is spelled out.
    """
    x, y, dx, dy, length, lean_reach = shot.x, shot.y, shot.dx, shot.dy, shot.length, shot.lean_reach
    behind = max(lean_reach, half_width)
    source_ahead, source_aside = x * dx + y * dy, y * dx - x * dy
    left, right = source_aside - half_width, source_aside + half_width
    if (level := shot.level) is not None:
        nearby = [wall for wall in nearby if wall.level is level or wall.level is None or wall.level.id == level.id]
    stretches: list[CorridorWall] = []
    for wall in nearby:
        near_aside = wall.ay * dx - wall.ax * dy
        far_aside = wall.by * dx - wall.bx * dy
        if (near_aside < left and far_aside < left) or (near_aside > right and far_aside > right):
            continue
        if wall.blocks_from and wall.highest_degree is not TOTAL and wall.blocks_from[0].beyond(x, y) > lean_reach:
            continue
        near_ahead = wall.ax * dx + wall.ay * dy - source_ahead
        far_ahead = wall.bx * dx + wall.by * dy - source_ahead
        if near_ahead > far_ahead:
            near_ahead, near_aside, far_ahead, far_aside = far_ahead, far_aside, near_ahead, near_aside
        if far_ahead < -behind or near_ahead > length + beyond:
            continue
        bottom, top = wall.bottom, wall.top
        if level is None and wall.level is not None:
            bottom, top = wall.storey_span
        if top > shot.lowest and bottom < shot.highest:
            near_aside, far_aside = near_aside - source_aside, far_aside - source_aside
            stretches.append(CorridorWall(near_ahead, near_aside, far_ahead, far_aside, wall, bottom, top))
    return stretches


def _blocks(solids: list[Solid], shot: Shot, half_width: float, beyond: float) -> list[CorridorSolid]:
    """Return the solids that may matter, in an order that does not depend on how they were filed."""
    behind, ends = max(shot.lean_reach, half_width), (shot.target.id, shot.viewer and shot.viewer.id)
    # From here on, a solid may count even if every sight line clears it, since the target can duck behind it.
    at_the_target = shot.length - shot.target.footprint.reach - shot.target.footprint.space
    x, y, dx, dy = shot.x, shot.y, shot.dx, shot.dy
    blocks = []
    for solid in solids:
        centre_x, centre_y, radius = solid.circle
        aside = (centre_y - y) * dx - (centre_x - x) * dy
        if abs(aside) > half_width + radius:
            continue
        ahead = (centre_x - x) * dx + (centre_y - y) * dy
        if not -behind - radius < ahead < shot.length + beyond + radius or solid.id in ends:
            continue
        bottom, top = solid.bottom, solid.top
        if solid.level is not None:
            if (heights := span(bottom, top, solid.level, shot.level)) is None:
                continue
            bottom, top = heights
        if top <= shot.lowest or bottom >= shot.highest:
            continue
        may_be_cleared = ahead + radius < at_the_target or solid.kind == "floor"
        if may_be_cleared and sight_heights_between(shot, ahead - radius - beyond, ahead + radius + beyond).misses(
            bottom, top
        ):
            continue
        block = CorridorSolid(solid, bottom, top, ahead, aside)
        if ahead > radius + behind or not _is_under_source(block, shot):
            blocks.append(block)
    return sorted(blocks, key=lambda block: (block.solid.id, block.ahead, block.aside, block.bottom))


def _is_under_source(block: CorridorSolid, shot: Shot) -> bool:
    """Whether the attacker stands on it, or the source is where it cannot really be: inside a trunk or a pillar."""
    solid = block.solid
    if (
        solid.kind == "floor"
        or solid.footing is Footing.INSIDE
        or not block.bottom < shot.eye
        or block.top < shot.source_feet
    ):
        return False
    if shot.viewer is None:
        return solid.holds(shot.x, shot.y)
    place = footing_of(shot.viewer, solid)
    # What gives less than total cover needs no dropping, since the part of it near the attacker is its own cover.
    return place is Footing.ON or (place is Footing.BESIDE and solid.highest_degree is TOTAL)


def _footing_of_target(block: CorridorSolid, shot: Shot) -> Footing:
    if block.solid.kind == "floor" or block.bottom >= shot.target_head or block.top <= shot.target_feet:
        return Footing.CLEAR
    return footing_of(shot.target, block.solid)


def _bystanders(scene: Scene, shot: Shot, half_width: float) -> list[Bystander]:
    x, y, dx, dy, target, viewer = shot.x, shot.y, shot.dx, shot.dy, shot.target, shot.viewer
    source_aside = y * dx - x * dy
    larger_end = max(shot.lean_reach, target.footprint.reach)
    found = []
    for token in scene.tokens.values():
        aside = token.y * dx - token.x * dy - source_aside
        reach = token.footprint.reach
        if not -reach - half_width < aside < reach + half_width:
            continue
        touching = reach + larger_end
        ahead = (token.x - x) * dx + (token.y - y) * dy
        if not -touching < ahead < shot.length + touching or token.id == target.id or token is viewer:
            continue
        # A mount, a rider or a swarm shares a space with one end of the shot, and is not between the two.
        if ahead < touching and (token.holds(x, y) or (viewer and viewer.holds(token.x, token.y))):
            continue
        if ahead > shot.length - touching and (token.holds(target.x, target.y) or target.holds(token.x, token.y)):
            continue
        found.append(Bystander(token, ahead, aside))
    return found


# Where a creature is, when its token lies on a tagged outline.
#
# Outlines follow the picture and tokens follow the grid, so the two often overlap.

STANDING_ON_FROM = 2 / 3
"""A creature stands on an obstacle that fills this share of its space."""


def footing_of(token: Token, solid: Solid) -> Footing:
    """This looks only at the map from above. The caller sees to it that the two share some height."""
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


def shared_ground(token: Token, solid: Solid) -> Shape:
    return solid.shape.intersection(shapely.Polygon(token.outline))


# The target as an upright panel through its centre, facing the attacker.


@dataclass(slots=True)
class Panel:
    """It stands across the shot at `Shot.length`."""

    left: float
    right: float
    """How far aside its two edges are."""
    feet: float
    crouch: float
    head: float

    @property
    def width(self) -> float:
        return self.right - self.left


def panel_of(shot: Shot, corridor: Corridor) -> Panel:
    """The panel is as wide as the target's body, but the part of it beyond a solid wall is not there at all."""
    right = shot.target.footprint.half_width(shot.dx, shot.dy)
    left = -right
    nearest, farthest = shot.length - EPSILON, shot.length + EPSILON
    for stretch in corridor.walls:
        if stretch.far_ahead > nearest and stretch.near_ahead <= farthest and stretch.is_solid_at(shot.target_eye):
            aside = _where_it_cuts(stretch, shot.length)
            if 0 < aside < right:
                right = aside
            elif left < aside < 0:
                left = aside
    return Panel(left, right, shot.target_feet, shot.target_crouch, shot.target_head)


def _where_it_cuts(stretch: CorridorWall, length: float) -> float:
    """A wall that lies in the panel's own plane cuts it with the end that is nearer to the middle."""
    if stretch.far_ahead - stretch.near_ahead < 2 * EPSILON:
        return min(stretch.near_aside, stretch.far_aside, key=abs)
    return stretch.aside_at(length)
