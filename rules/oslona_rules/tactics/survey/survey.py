"""A survey from start to end: the bounds by share or by corners, and every rule that could upset them."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot

import numpy as np
import shapely
from numpy.typing import NDArray

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL
from oslona_rules.geometry.plane import EPSILON, Bounds, Point
from oslona_rules.ruling.engine import creatures_count, rule_on_plain_degree
from oslona_rules.scene.obstacles import MASSES, Footing, Solid
from oslona_rules.scene.question import CoverQuestion, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import STANDING_ON_FROM, standing
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.wall_outlines import LONGEST, WIDEST, small_outline_with
from oslona_rules.sight.as_met import is_overhead
from oslona_rules.sight.body import at_gaps
from oslona_rules.sight.corridor import may_give_cover, walls_in_frame
from oslona_rules.sight.shot import Shot, shot_of
from oslona_rules.tactics.computation import Computation
from oslona_rules.tactics.survey.bounds import BodyCentres, DegreeBounds, body_bounds, corner_bounds
from oslona_rules.tactics.survey.depths import allow_for_woods
from oslona_rules.tactics.survey.footings import footings_of
from oslona_rules.tactics.survey.horizon import Bools, Floats, Ints
from oslona_rules.tactics.survey.surroundings import Surroundings, surroundings_of

FEWEST_PLACES = 24
"""For fewer places than this it is quicker to ask the engine about each."""
MOST_CELLS = 16
"""The corners of a body that fills more spaces than this are left to the engine, which stops at the first open one."""


def survey(
    scene: Scene, attacker: Token, body: Token, centres: Sequence[Point], settings: Settings, use: Use
) -> Computation[DegreeBounds]:
    """Return bounds on the degree that the engine gives the body at each centre. The body must have no cover status."""
    bounds = DegreeBounds.unknown(len(centres))
    # A zone sets a degree whatever lies between, so every place is left to the engine where there is one.
    if len(centres) < FEWEST_PLACES or scene.zones or _is_on_a_wall(scene, attacker):
        return bounds
    attacker = standing(scene, attacker)
    x, y = np.array(centres).T
    length = np.hypot(x - attacker.x, y - attacker.y)
    # Close up, the ground near the two overlaps and the attacker can lean past the target.
    far_enough = np.flatnonzero(length > attacker.footprint.near_reach + body.footprint.near_reach)
    x, y, length = x[far_enough], y[far_enough], length[far_enough]
    if not len(length):
        return bounds
    footings = footings_of(scene, body, x, y)
    places = BodyCentres(x, y, (x - attacker.x) / length, (y - attacker.y) / length, length, *footings)
    yield 0.0

    shot = _shot_for_all(scene, attacker, body, places)
    if _has_a_floor_in_play(scene, attacker, shot):
        return bounds
    question = CoverQuestion(attacker, shot.target)
    extent = Bounds(
        min(x.min(), attacker.x), min(y.min(), attacker.y), max(x.max(), attacker.x), max(y.max(), attacker.y)
    ).grown(1.5 * max(attacker.footprint.reach, body.footprint.reach))
    creatures = _creatures_in_play(scene, question, shot, settings, use)
    around = surroundings_of(scene, shot, attacker, creatures, extent, is_uneven=bool(np.ptp(places.feet)))
    if any(is_overhead(it, [attacker]) for it in (*around.solids, *around.skyline)):
        return bounds
    found = yield from _bounds(scene, shot, attacker, around, places, settings)
    yield 0.0
    allow_for_woods(shot, attacker, scene.wood_index.meeting(extent), places, found)
    _allow_for_furniture_and_slabs(shot, attacker, around, scene.slab_index.meeting(extent), places, found)

    # A feature takes the lowest degrees to none, in every place alike, so bounds stay bounds.
    after_features = [
        rule_on_plain_degree(it, question, settings, use).degree for it in (NONE, HALF, THREE_QUARTERS, TOTAL)
    ]
    bounds.at_least[far_enough] = np.array(after_features)[found.at_least]
    bounds.at_most[far_enough] = np.array(after_features)[found.at_most]
    return bounds


def _shot_for_all(scene: Scene, attacker: Token, body: Token, places: BodyCentres) -> Shot:
    """Return a shot at the body where it stands lowest, whose range of heights holds the sight lines to every place."""
    x, y, feet = (float(it[places.feet.argmin()]) for it in (places.x, places.y, places.feet))
    target = standing(scene, body.at(x, y), on_furniture=False)
    return replace(
        shot_of(scene, CoverQuestion(attacker, target)),
        eye=attacker.eye,
        target_head=feet + body.height,
        lowest=min(attacker.eye, feet),
        highest=max(attacker.eye, float(places.feet.max()) + body.height),
    )


def _has_a_floor_in_play(scene: Scene, attacker: Token, shot: Shot) -> bool:
    """A floor changes the two ends' heights from place to place, so every place is then left to the engine."""
    bottom, top = min(attacker.elevation, shot.lowest), max(attacker.elevation + attacker.height, shot.highest)
    return any(bottom < floor.top < top for floor in scene.floors)


def _is_on_a_wall(scene: Scene, token: Token) -> bool:
    """A token with a wall through its centre may be on either side of it, which is left to the engine too."""
    nearby = scene.wall_index.along(token.x, token.y, token.x, token.y, 10 * EPSILON)
    return any(wall.distance_to(token.x, token.y) < 10 * EPSILON for wall in nearby)


def _creatures_in_play(scene: Scene, question: CoverQuestion, shot: Shot, settings: Settings, use: Use) -> list[Token]:
    """Return those that are an obstacle in every place but their own."""
    attacker, counts = shot.viewer, creatures_count(settings, use)
    return [
        token
        for token in scene.tokens.values()
        if may_give_cover(token, shot, question, settings, counts)
        and not (attacker and (token.holds(attacker.x, attacker.y) or attacker.holds(token.x, token.y)))
    ]


def _bounds(
    scene: Scene, shot: Shot, attacker: Token, around: Surroundings, places: BodyCentres, settings: Settings
) -> Computation[DegreeBounds]:
    body = shot.target
    centres = np.asarray(shapely.points(places.x, places.y))
    walls = shapely.STRtree(
        np.asarray(shapely.linestrings(np.array([it.ends for it in around.walls]).reshape(-1, 2, 2)))
    )
    wall_degrees = np.fromiter((wall.highest_degree for wall in around.walls), dtype=np.intp)
    reach = 1.5 * body.footprint.reach
    place, wall = walls.query(shapely.box(places.x - reach, places.y - reach, places.x + reach, places.y + reach))
    away = shapely.distance(centres[place], walls.geometries[wall])
    is_solid = wall_degrees[wall] == TOTAL

    may_be_cut = _marked(len(places), place[is_solid & (away <= max(body.footprint.radii) + EPSILON)])
    bounds = yield from body_bounds(shot, attacker, around, places, may_be_cut)
    if len(around.solid_at_the_eye) > 1:
        yield from _allow_for_gaps(scene, attacker, body, around, places, bounds)
    if settings.method == "corners":
        has_corners = (bounds.at_most < TOTAL) & ~_marked(len(places), place[is_solid & (away < reach)])
        bounds.forget(~has_corners & (bounds.at_least < TOTAL))
        if len(body.footprint.cells) > MOST_CELLS:
            bounds.forget(has_corners)
        elif has_corners.any():
            by_corners = yield from corner_bounds(shot, attacker, around, places.only(has_corners))
            bounds.at_least[has_corners], bounds.at_most[has_corners] = by_corners.at_least, by_corners.at_most

    _allow_for_creatures(body, around, places, bounds, squarely_counts=settings.method == "body")
    _allow_for_solids(scene, body, around, places, bounds)
    _allow_for_the_skyline(shot, around, places, centres, bounds)
    _allow_for_wall_outlines(scene, body, around, walls, places, bounds)
    bounds.forget(_marked(len(places), place[away < 10 * EPSILON]))
    return bounds


def _allow_for_gaps(
    scene: Scene, attacker: Token, body: Token, around: Surroundings, places: BodyCentres, bounds: DegreeBounds
) -> Computation[None]:
    """A gap in the walls in front of the attacker gives it one more vantage, which may see more than the others."""
    near_walls = set(around.solid_at_the_eye)
    for number in np.flatnonzero(bounds.at_least > NONE).tolist():
        shot = shot_of(scene, CoverQuestion(attacker, body.at(float(places.x[number]), float(places.y[number]))))
        in_frame = walls_in_frame(near_walls, shot, attacker.footprint.reach, EPSILON)
        if len(in_frame) > 1 and any(at_gaps(shot, attacker.footprint, in_frame)):
            bounds.at_least[number] = NONE
        yield 0.0


def _allow_for_creatures(
    body: Token, around: Surroundings, places: BodyCentres, bounds: DegreeBounds, *, squarely_counts: bool
) -> None:
    """A creature that shares the body's space is no obstacle, and one squarely in the way gives half."""
    for token in around.creatures:
        to_x, to_y = token.x - places.x, token.y - places.y
        away = np.hypot(to_x, to_y)
        may_share = away <= max(token.footprint.reach, body.footprint.reach)
        bounds.at_least[may_share & (bounds.at_least <= token.highest_degree)] = NONE
        if squarely_counts:
            ahead, aside = to_x * places.dx + to_y * places.dy, to_y * places.dx - to_x * places.dy
            between = (ahead < 0) & (ahead > -places.length) & (np.abs(aside) <= max(token.footprint.radii) / 2 + 1e-6)
            bounds.at_most[between] = np.maximum(bounds.at_most[between], HALF)


def _allow_for_solids(
    scene: Scene, body: Token, around: Surroundings, places: BodyCentres, bounds: DegreeBounds
) -> None:
    """The body may be in, on or beside a solid that it touches, and may tuck in behind one that is right in front."""
    narrow = [it for it in around.skyline if it.is_thing and it.width <= WIDEST * scene.grid.space + EPSILON]
    if not (solids := [*(it.whole for it in around.solids), *narrow]):
        return
    footprint = body.footprint
    place, solid, away = _near_circles(places, solids, footprint.next_reach)
    x, y, radius = np.array([it.circle for it in solids])[solid].T
    x, y, dx, dy = x - places.x[place], y - places.y[place], places.dx[place], places.dy[place]
    outside_space = np.max([it.normal_x * x + it.normal_y * y - it.offset for it in footprint.planes], axis=0)
    is_in_front = (np.abs(y * dx - x * dy) < radius) & (x * dx + y * dy < radius)
    may_give = (is_in_front & (outside_space - radius < scene.grid.space)) | (outside_space < EPSILON) | (away <= 0)
    # What the sides of a narrow rock or bookcase hide is known already, and tucking in gives no more than this.
    degrees = np.array([*(it.highest_degree for it in around.solids), *[THREE_QUARTERS] * len(narrow)])
    np.maximum.at(bounds.at_most, place[may_give], degrees[solid[may_give]])
    # A solid that holds the body casts no shadow, which can lower no degree above its own.
    may_hold = (away <= 0) & (solid < len(around.solids)) & (bounds.at_least[place] <= degrees[solid])
    bounds.at_least[place[may_hold]] = NONE


def _near_circles(places: BodyCentres, solids: list[Solid], feet: float) -> tuple[Ints, Ints, Floats]:
    """Return each pair of a place and a solid whose circle is within so many feet of it, and that distance."""
    x, y, radius = np.array([it.circle for it in solids]).T
    around = shapely.box(x - radius - feet, y - radius - feet, x + radius + feet, y + radius + feet)
    solid, place = shapely.STRtree(np.asarray(shapely.points(places.x, places.y))).query(around)
    return place, solid, np.hypot(x[solid] - places.x[place], y[solid] - places.y[place]) - radius[solid]


def _allow_for_the_skyline(
    shot: Shot, around: Surroundings, places: BodyCentres, centres: NDArray[np.object_], bounds: DegreeBounds
) -> None:
    """A top that is below the eye hides more than its edge does where it cuts the body, or the body ducks behind it."""
    lines, footprint = around.lines.only(around.lines.top < shot.eye), shot.target.footprint
    bounds.at_most[places.overlaps] = TOTAL
    if not len(lines.top):
        return
    sides = np.asarray(shapely.linestrings(np.stack([lines.ax, lines.ay, lines.bx, lines.by], 1).reshape(-1, 2, 2)))
    place, side = shapely.STRtree(sides).query(centres, predicate="dwithin", distance=footprint.near_reach)
    rises = lines.top[side] > places.feet[place]
    place, side = place[rises], side[rises]
    shelters = place[lines.top[side] > shot.source_feet]
    bounds.at_most[shelters] = np.maximum(bounds.at_most[shelters], THREE_QUARTERS)
    cuts = shapely.distance(centres[place], sides[side]) < max(footprint.radii) - 10 * EPSILON
    bounds.at_most[place[cuts]] = TOTAL


def _allow_for_furniture_and_slabs(
    shot: Shot, attacker: Token, around: Surroundings, slabs: list[Solid], places: BodyCentres, bounds: DegreeBounds
) -> None:
    """A table under the body or a deck over either end changes the heights of a shot, which is left to the engine."""
    body = shot.target
    least_area = STANDING_ON_FROM * body.footprint.area - EPSILON
    tables = [it for it in around.solids if it.footing is Footing.ON and it.kind not in MASSES]
    if tables := [it for it in tables if it.shape.area >= least_area * 0.9]:
        place, _, away = _near_circles(places, tables, 0.0)
        bounds.forget(_marked(len(places), place[away <= 0]))
    margin = max(hypot(*corner) for it in (attacker, body) for corner in it.footprint.block)
    for slab in slabs:
        x, y, radius = slab.circle
        if attacker.elevation < slab.top <= attacker.eye + EPSILON and slab.holds(attacker.x, attacker.y):
            bounds.forget(np.ones(len(places), dtype=np.bool_))
        to_x, to_y = x - places.x, y - places.y
        bounds.forget(
            (places.feet < slab.top) & (slab.top < places.feet + body.height) & (np.hypot(to_x, to_y) <= radius)
        )
        # Elsewhere it can only add cover, and only where a sight line comes to its height over it.
        ends = np.stack([places.feet, places.feet + body.height]) - shot.eye
        rise = slab.top - shot.eye
        is_reached = (ends * rise >= 0) & (np.abs(ends) > abs(rise))
        met = np.flatnonzero(is_reached.any(axis=0) & (bounds.at_most < TOTAL))
        ahead = (np.where(is_reached, rise / np.where(is_reached, ends, 1), 1) * places.length)[:, met].T
        xs, ys = attacker.x + ahead * places.dx[met, np.newaxis], attacker.y + ahead * places.dy[met, np.newaxis]
        bounds.at_most[met[shapely.dwithin(slab.shape, shapely.linestrings(np.stack([xs, ys], 2)), margin)]] = TOTAL


def _allow_for_wall_outlines(
    scene: Scene, body: Token, around: Surroundings, walls: shapely.STRtree, places: BodyCentres, bounds: DegreeBounds
) -> None:
    """A wall that the line between the centres crosses near the body may be a side of a pillar."""
    space = scene.grid.space
    open_ = np.flatnonzero(bounds.at_most < THREE_QUARTERS)
    near = places.only(open_)
    back = np.minimum(near.length, body.footprint.next_reach + LONGEST * space)
    ends = np.stack([near.x, near.y, near.x - near.dx * back, near.y - near.dy * back], axis=1).reshape(-1, 2, 2)
    line, wall = walls.query(np.asarray(shapely.linestrings(ends)), predicate="intersects")
    gives = np.zeros(len(around.walls), dtype=np.intp)
    for number in np.unique(wall).tolist():
        if small_outline_with(scene.wall_index, space, around.walls[number]):
            gives[number] = min(around.walls[number].highest_degree, THREE_QUARTERS).value
    np.maximum.at(bounds.at_most, open_[line], gives[wall])


def _marked(count: int, chosen: Ints) -> Bools:
    marks = np.zeros(count, dtype=np.bool_)
    marks[chosen] = True
    return marks
