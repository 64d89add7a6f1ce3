"""The strip of the map that a shot's sight lines stay in, and everything that stands in it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf

from oslona_rules.degree import TOTAL
from oslona_rules.errors import RulesError
from oslona_rules.geometry.cells import cells_along
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.scene.levels import span
from oslona_rules.scene.presets import Sharing
from oslona_rules.scene.question import Question, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.wall_index import count_drawn
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.heights import sheaf_between
from oslona_rules.sight.sharing import Place, place_of
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.stretches import Stretch, without_walls_through_centres

MOST_WALLS = 2_000


@dataclass(slots=True)
class Block:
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
    walls: list[Stretch]
    blocks: list[Block]
    """The solids that may cast a shadow, floors among them."""
    around_target: list[Block]
    beside_target: list[Block]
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


def corridor_of(scene: Scene, shot: Shot, question: Question, settings: Settings, creatures_count: bool) -> Corridor:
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
        match _place_of_target(block, shot):
            case Place.CLEAR:
                blocks.append(block)
            case Place.INSIDE:
                around_target.append(block)
            case Place.BESIDE:
                beside_target.append(block)
            case Place.ON:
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


def may_give_cover(token: Token, shot: Shot, question: Question, settings: Settings, creatures_count: bool) -> bool:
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


def stretches_in(nearby: Iterable[Wall], shot: Shot, half_width: float, beyond: float) -> list[Stretch]:
    """Return the walls in the corridor, which ends `beyond` the target's centre.

    Most walls that the index offers lie off to one side, so that is tested first and `Shot.to_frame` is spelled out.
    """
    x, y, dx, dy, length, lean_reach = shot.x, shot.y, shot.dx, shot.dy, shot.length, shot.lean_reach
    behind = max(lean_reach, half_width)
    source_ahead, source_aside = x * dx + y * dy, y * dx - x * dy
    left, right = source_aside - half_width, source_aside + half_width
    if (level := shot.level) is not None:
        nearby = [wall for wall in nearby if wall.level is level or wall.level is None or wall.level.id == level.id]
    stretches: list[Stretch] = []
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
            stretches.append(Stretch(near_ahead, near_aside, far_ahead, far_aside, wall, bottom, top))
    return stretches


def _blocks(solids: list[Solid], shot: Shot, half_width: float, beyond: float) -> list[Block]:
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
        if may_be_cleared and sheaf_between(shot, ahead - radius - beyond, ahead + radius + beyond).misses(bottom, top):
            continue
        block = Block(solid, bottom, top, ahead, aside)
        if ahead > radius + behind or not _is_under_source(block, shot):
            blocks.append(block)
    return sorted(blocks, key=lambda block: (block.solid.id, block.ahead, block.aside, block.bottom))


def _is_under_source(block: Block, shot: Shot) -> bool:
    """Whether the attacker stands on it, or the source is where it cannot really be: inside a trunk or a pillar."""
    solid = block.solid
    if (
        solid.kind == "floor"
        or solid.sharing is Sharing.INSIDE
        or not block.bottom < shot.eye
        or block.top < shot.source_feet
    ):
        return False
    if shot.viewer is None:
        return solid.holds(shot.x, shot.y)
    place = place_of(shot.viewer, solid)
    # What gives less than total cover needs no dropping, since the part of it near the attacker is its own cover.
    return place is Place.ON or (place is Place.BESIDE and solid.highest_degree is TOTAL)


def _place_of_target(block: Block, shot: Shot) -> Place:
    if block.solid.kind == "floor" or block.bottom >= shot.target_head or block.top <= shot.target_feet:
        return Place.CLEAR
    return place_of(shot.target, block.solid)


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
