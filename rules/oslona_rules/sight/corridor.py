"""The strip of the map that a shot's sight lines stay in, and everything that stands in it."""

from dataclasses import dataclass, replace
from math import inf

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.scene.levels import span
from oslona_rules.scene.question import Question, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.stretches import Stretch, without_walls_through_centres


@dataclass(slots=True)
class Block:
    """A solid, with the heights that it has for this shot."""

    solid: Solid
    bottom: float
    top: float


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
    """The solids that the target stands in, which cast none."""
    bystanders: list[Bystander]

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
    blocks: list[Block] = []
    around_target: list[Block] = []
    for block in _blocks(scene, shot, half_width) if scene.solids else ():
        (around_target if _holds_target(block, shot) else blocks).append(block)
    actor = question.actor
    exempt_side = actor.side if actor and settings.creatures == "not_allies" else None
    bystanders = [
        it
        for it in _bystanders(scene, shot, half_width)
        if it.token.declared or (creatures_count and it.token.side != exempt_side)
    ]
    return Corridor(half_width, _walls(scene, shot, half_width, beyond), blocks, around_target, bystanders)


def _widest_end(shot: Shot) -> float:
    """Return half the width of the target's body or of the attacker's space, whichever is wider across the shot."""
    dx, dy = shot.dx, shot.dy
    widest = shot.target.footprint.half_width(dx, dy)
    for x, y in shot.viewer.footprint.outline if shot.viewer else ():
        if (aside := abs(y * dx - x * dy)) > widest:
            widest = aside
    return widest


def _walls(scene: Scene, shot: Shot, half_width: float, beyond: float) -> list[Stretch]:
    """Return the walls in the corridor, which ends `beyond` the target's centre.

    Most walls that the index offers lie off to one side, so that is tested first and `Shot.to_frame` is spelled out.
    """
    x, y, dx, dy, length, lean_reach = shot.x, shot.y, shot.dx, shot.dy, shot.length, shot.lean_reach
    behind = max(lean_reach, half_width)
    source_ahead, source_aside = x * dx + y * dy, y * dx - x * dy
    left, right = source_aside - half_width, source_aside + half_width
    stretches: list[Stretch] = []
    may_pass_a_centre = False
    for wall in scene.wall_index.along(x, y, shot.target.x, shot.target.y, behind):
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
        if wall.level is not None and wall.level is not shot.level:
            if (heights := span(bottom, top, wall.level, shot.level)) is None:
                continue
            bottom, top = heights
        if top > shot.lowest and bottom < shot.highest:
            near_aside -= source_aside
            far_aside -= source_aside
            stretches.append(Stretch(near_ahead, near_aside, far_ahead, far_aside, wall, bottom, top))
            if near_aside * far_aside < 1e-4 and (near_ahead < EPSILON or far_ahead > length - EPSILON):
                may_pass_a_centre = True
    return without_walls_through_centres(stretches, length) if may_pass_a_centre else stretches


def _blocks(scene: Scene, shot: Shot, half_width: float) -> list[Block]:
    target, viewer, margin = shot.target, shot.viewer, max(shot.lean_reach, half_width)
    west, east = min(shot.x, target.x) - margin, max(shot.x, target.x) + margin
    north, south = min(shot.y, target.y) - margin, max(shot.y, target.y) + margin
    blocks = []
    for solid in (*(solid for solid in scene.all_solids() if solid.kind != "floor"), *shot.floors):
        heights = span(solid.bottom, solid.top, solid.level, shot.level)
        if heights is None or solid.id == target.id or (viewer and solid.id == viewer.id):
            continue
        bottom, top = heights
        left, upper, right, lower = solid.bounds
        if (
            top > shot.lowest
            and bottom < shot.highest
            and not (right < west or left > east or lower < north or upper > south)
        ):
            blocks.append(Block(solid, bottom, top))
    return blocks


def _holds_target(block: Block, shot: Shot) -> bool:
    return (
        block.solid.kind != "floor"
        and block.bottom < shot.target_head
        and shot.target_feet < block.top
        and block.solid.holds(shot.target.x, shot.target.y)
    )


def _bystanders(scene: Scene, shot: Shot, half_width: float) -> list[Bystander]:
    x, y, dx, dy, target, viewer = shot.x, shot.y, shot.dx, shot.dy, shot.target, shot.viewer
    source_aside = y * dx - x * dy
    larger_end = max(shot.lean_reach, target.footprint.reach)
    found = []
    for token in scene.tokens.values():
        aside = token.y * dx - token.x * dy - source_aside
        reach = token.footprint.reach
        if not -reach - half_width < aside < reach + half_width or not token.highest_degree:
            continue
        touching = reach + larger_end
        ahead = (token.x - x) * dx + (token.y - y) * dy
        if not -touching < ahead < shot.length + touching or token.id == target.id:
            continue
        if (shot.owner and token.id == shot.owner.id) or (shot.level and token.level != shot.level):
            continue
        # A mount, a rider or a swarm shares a space with one end of the shot, and is not between the two.
        if ahead < touching and (token.holds(x, y) or (viewer and viewer.holds(token.x, token.y))):
            continue
        if ahead > shot.length - touching and (token.holds(target.x, target.y) or target.holds(token.x, token.y)):
            continue
        found.append(Bystander(token, ahead, aside))
    return found
