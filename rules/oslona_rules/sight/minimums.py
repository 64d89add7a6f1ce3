"""Finds the obstacles that give a degree because of where they stand, whatever share of the target they hide."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import hypot, inf

import shapely

from oslona_rules.degree import HALF, NONE, PLAIN, THREE_QUARTERS, Degree
from oslona_rules.geometry.plane import EPSILON, Part, inside
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.obstacles import Footing
from oslona_rules.scene.question import Settings
from oslona_rules.scene.scene import Obstacle, Scene
from oslona_rules.scene.wall_outlines import LONGEST, WIDEST, small_outline_with
from oslona_rules.sight.as_met import is_within_a_space
from oslona_rules.sight.corridor import Corridor, CorridorSolid, Panel
from oslona_rules.sight.shadows import SCALE_AT_THE_EYE, bands_of
from oslona_rules.sight.shot import ScreenHeights, Shot, shelter_of
from oslona_rules.sight.view import Minimum
from oslona_rules.sight.woods import Branches


def minimum_of(
    scene: Scene,
    shot: Shot,
    corridor: Corridor,
    panel: Panel,
    settings: Settings,
    measured: Degree,
    branches: Branches | None,
) -> Minimum | None:
    """Return the minimum that gives most, or None if there is none above the measured degree."""
    found = [_inside_an_area(shot, corridor)] if corridor.around_target else []
    if measured is NONE and corridor.bystanders and settings.method == "body":
        found.append(_creature_in_the_way(shot, corridor))
    if measured < THREE_QUARTERS and (corridor.walls or corridor.solids or corridor.beside_target):
        found += [
            *_right_in_front(scene, shot, corridor, panel, measured),
            *_in_the_targets_space(shot, corridor, panel, measured),
        ]
    if measured < THREE_QUARTERS and branches:
        found.append(branches.minimum(measured))
    higher = [minimum for minimum in found if minimum and minimum.degree > measured]
    return max(higher, key=lambda minimum: (not minimum.in_doubt, minimum.degree)) if higher else None


def _inside_an_area(shot: Shot, corridor: Corridor) -> Minimum | None:
    """Return the best tagged area that holds the target but not the attacker."""
    areas = [
        it.solid
        for it in corridor.around_target
        if not (it.bottom < shot.eye and shot.source_feet < it.top and it.solid.whole.holds(shot.x, shot.y))
        and (not it.solid.part_of or it.solid.holds(shot.target.x, shot.target.y))
    ]
    best = max(areas, key=lambda solid: (solid.highest_degree, solid.id), default=None)
    return Minimum("inside", best.highest_degree, best) if best else None


def _creature_in_the_way(shot: Shot, corridor: Corridor) -> Minimum | None:
    """Return the creature nearest the target that stands squarely between the two, and is as wide as both."""
    if abs(shot.source_feet - shot.target_feet) > EPSILON:
        return None
    dx, dy = shot.dx, shot.dy
    needed = max(end.footprint.half_width(dx, dy) for end in (shot.target, shot.viewer) if end)
    squarely = [
        it
        for it in corridor.bystanders
        if 0 < it.ahead < shot.length
        and abs(it.aside) <= (half_width := it.token.footprint.half_width(dx, dy)) / 2 + EPSILON
        and half_width >= needed - EPSILON
        and abs(it.token.elevation - shot.source_feet) <= EPSILON
        and it.token.active
        and not it.token.prone
    ]
    nearest = max(squarely, key=lambda it: (it.ahead, it.token.id), default=None)
    return Minimum("in_the_way", HALF, nearest.token) if nearest else None


# A creature tucks in behind a small obstacle that is right in front of it.
#
# The panel is as wide as a space but a body is not, so the share hidden would give nothing for a trunk or a crate.

SHARE_ROUNDING = 1e-6
WIDTH_FOR_HALF = 1 / 4
WIDTH_FOR_THREE_QUARTERS = 1 / 2
UNTAGGED_WIDTH_FOR_THREE_QUARTERS = 3 / 5
"""These are shares of the target's width."""
WIDTH_ALLOWANCE = 1.005
"""A circle is kept as a polygon, which is a hair narrower than it."""
PAST_A_CORNER = 1 / 8
"""A line with less than this share of an obstacle's width on one side of it only grazes it."""
MIDWAY = 0.1
"""An obstacle that is nearer to the attacker by no more than this many feet stands midway, and counts."""
FAR_SIDE = 0.5
"""The cosine of 60 degrees. An attacker within that angle of an obstacle's direction is on its far side."""
DEAD_CENTRE = 0.1
"""An obstacle whose middle is within this many feet of a token's centre has no far side that can be told."""


@dataclass(slots=True)
class _SmallObstacle:
    obstacle: Obstacle
    shape: Shape
    highest_degree: Degree
    declared: bool
    bottom: float
    top: float


def _right_in_front(scene: Scene, shot: Shot, corridor: Corridor, panel: Panel, measured: Degree) -> Iterator[Minimum]:
    """Yield what each small obstacle right in front of the target gives, where that may be more than is measured."""
    for thing in _candidates(scene, shot, corridor, panel, measured):
        left, right = _left_and_right(shot, thing.shape)
        width = right - left
        if width > WIDEST * scene.grid.space + EPSILON or min(-left, right) < PAST_A_CORNER * width:
            continue
        line = shapely.linestrings([(shot.x, shot.y), (shot.target.x, shot.target.y)])
        inside_it = shapely.get_coordinates(shapely.intersection(line, thing.shape)).tolist()
        if inside_it and _is_at_the_target(shot, thing.shape, scene.grid.space):
            alongs = [hypot(x - shot.x, y - shot.y) / shot.length for x, y in inside_it]
            if degree := _degree_when_tucked_in(shot, panel, thing, width, Part(min(alongs), max(alongs))):
                yield Minimum("right_behind", degree, thing.obstacle)


def _in_the_targets_space(shot: Shot, corridor: Corridor, panel: Panel, measured: Degree) -> Iterator[Minimum]:
    """Yield what each obstacle gives that shares the target's space. It covers from its far side alone.

    That is one which holds the target's centre, or a small one whose own middle is in the space.
    """
    target, reach = shot.target, shot.target.footprint.reach
    small = [
        it
        for it in corridor.solids
        if it.ahead > shot.length - reach and it.solid.highest_degree > measured
        if it.solid.footing is not Footing.INSIDE and not it.solid.slab and it.solid.circle.radius < reach
        if target.holds(it.solid.circle.x, it.solid.circle.y)
    ]
    for it in *corridor.beside_target, *small:
        shared = it.solid.shape.intersection(shapely.Polygon(target.outline))
        if shared.is_empty:
            continue
        x, y = shared.centroid.x - target.x, shared.centroid.y - target.y
        side_is_unknown = hypot(x, y) < DEAD_CENTRE
        if side_is_unknown or -(x * shot.dx + y * shot.dy) >= FAR_SIDE * hypot(x, y):
            left, right = _left_and_right(shot, it.solid.shape)
            if degree := _degree_when_tucked_in(shot, panel, _small_obstacle_of(it), right - left, Part(1.0, 1.0)):
                yield Minimum("right_behind", degree, it.solid, in_doubt=side_is_unknown)


def _candidates(
    scene: Scene, shot: Shot, corridor: Corridor, panel: Panel, measured: Degree
) -> Iterator[_SmallObstacle]:
    """Yield the obstacles that the line between the centres may cross near the target, and that may add something."""
    nearest = shot.length - shot.target.footprint.next_reach
    for it in corridor.solids:
        if it.solid.highest_degree > measured and it.solid.is_thing and not (it.solid.slab or it.solid.part_of):
            radius = it.solid.circle.radius
            if abs(it.aside) < radius and it.ahead + radius > nearest:
                yield _small_obstacle_of(it)
    # The line may cross an outline's near side up to the outline's whole depth before that.
    nearest -= LONGEST * scene.grid.space
    found: list[Shape] = []
    crossed = [
        it
        for it in corridor.walls
        if it.near_aside * it.far_aside <= EPSILON and it.far_ahead > nearest and it.wall.highest_degree > measured
    ]
    for side in sorted(crossed, key=lambda it: (it.wall.id, it.wall.patch, it.bottom)):
        wall = side.wall
        if not side.is_crossed_by(0, 0, shot.length, 0) or not inside(shot.x, shot.y, wall.blocks_from):
            continue
        # Tracing an outline is slow, so see first whether it would be high enough anywhere on the line.
        if degree_by_height(shot, panel, side.bottom, side.top, Part(EPSILON, 1.0), shelters=True) <= measured:
            continue
        outline = small_outline_with(scene.wall_index, scene.grid.space, wall)
        if outline and outline.shape not in found:
            found.append(outline.shape)
            # Walls round either end are a room or a platform, not a thing between the two.
            if not shapely.intersects_xy(outline.shape, [shot.x, shot.target.x], [shot.y, shot.target.y]).any():
                yield _SmallObstacle(
                    wall, outline.shape, outline.highest_degree, outline.declared, side.bottom, side.top
                )


def _small_obstacle_of(it: CorridorSolid) -> _SmallObstacle:
    return _SmallObstacle(it.solid, it.solid.shape, it.solid.highest_degree, True, it.bottom, it.top)


def _left_and_right(shot: Shot, shape: Shape) -> tuple[float, float]:
    """Return how far aside a shape's left and right side are."""
    asides = [(y - shot.y) * shot.dx - (x - shot.x) * shot.dy for x, y in shapely.get_coordinates(shape).tolist()]
    return min(asides), max(asides)


def _is_at_the_target(shot: Shot, shape: Shape, space: float) -> bool:
    """Whether it is within one space of the target's, be that diagonally, and no nearer to the attacker's."""
    target, viewer = shot.target, shot.viewer
    to_target, to_source = shapely.distance(shape, shapely.points([(target.x, target.y), (shot.x, shot.y)])).tolist()
    # These are measured from the bodies, and go below zero inside them, so that they compare even if it touches both.
    to_target_body = to_target - min(target.footprint.radii)
    to_source_body = to_source - (min(viewer.footprint.radii) if viewer else 0.0)
    if to_target_body > to_source_body + MIDWAY:
        return False
    return to_target_body < space - EPSILON or is_within_a_space(target, shape)


def _degree_when_tucked_in(shot: Shot, panel: Panel, thing: _SmallObstacle, width: float, part: Part) -> Degree:
    """Return the most that its width, its height and its tag all allow."""
    share = WIDTH_ALLOWANCE * width / (2 * shot.target.footprint.half_width(shot.dx, shot.dy))
    needed = WIDTH_FOR_THREE_QUARTERS if thing.declared else UNTAGGED_WIDTH_FOR_THREE_QUARTERS
    by_width = THREE_QUARTERS if share >= needed else HALF if share >= WIDTH_FOR_HALF else NONE
    by_height = degree_by_height(shot, panel, thing.bottom, thing.top, part, shelters=True)
    return min(by_width, by_height, thing.highest_degree)


def degree_by_height(shot: Shot, panel: Panel, bottom: float, top: float, part: Part, *, shelters: bool) -> Degree:
    """Return the most that an obstacle can give for its height, up to three-quarters, so that a kerb is not a wall.

    It fills `part` of the line. With `shelters`, it is near enough to the target to crouch behind.
    """
    if bottom <= shot.lowest and top >= shot.highest:
        return THREE_QUARTERS
    heights = (shelter_of(shot, bottom, top) if shelters else None) or ScreenHeights(bottom, top)
    # A point that lies a share `along` the line has a scale of 1 / along.
    front, back = (1 / max(along, 1 / SCALE_AT_THE_EYE) for along in part)
    share = 0.0
    for band in bands_of(heights, shot.eye, panel, (front, front), (back, back)):
        low, high = (band.low_left, band.high_left) if band else (-inf, inf)
        share = max(share, (min(panel.crouch, high) - max(panel.feet, low)) / (panel.crouch - panel.feet))
    return (
        THREE_QUARTERS
        if share >= PLAIN.three_quarters - SHARE_ROUNDING
        else HALF
        if share >= PLAIN.half - SHARE_ROUNDING
        else NONE
    )
