"""The scene check: finds what on a map will give rulings that its GM does not expect."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from math import inf

import numpy as np
import shapely

from oslona_rules.degree import TOTAL, Degree
from oslona_rules.geometry.plane import Bounds
from oslona_rules.geometry.shapes import Shape
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.obstacles import HIGHEST_DEGREES, Wall
from oslona_rules.scene.question import CoverQuestion, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.sight.measure import STEEP_RISE, Detail
from oslona_rules.tactics.computation import Computation
from oslona_rules.tactics.planner import SHOOTING, distance, enemies_of
from oslona_rules.tactics.wall_faults import Spot, WallNetwork, runs_as_spots, seams

MANY = 20
"""With this many walls of a kind, one scene default is less work than tags."""
IN_WALL = 0.2
"""A token stands in a wall that passes within this many spaces of its centre."""
LEAST_NEAR_COVER = 0.2
"""A map has little cover if less than this share of it is near any."""
RANGE = 120.0
ENEMIES_EACH = 12


class FindingSeverity(IntEnum):
    NOTE = 0
    """It is worth knowing."""
    WARNING = 1
    """Rulings may be wrong."""
    PROBLEM = 2
    """Rulings will be wrong."""


@dataclass(frozen=True, slots=True)
class SceneFinding:
    kind: str
    severity: FindingSeverity
    spots: tuple[Spot, ...] = ()
    """The worst comes first. A finding about the whole map has none."""


def findings(scene: Scene, defaults: frozenset[str], ground: Bounds | None) -> list[SceneFinding]:
    """`defaults` are the kinds of wall that the scene has a default for, and `ground` is the map, if it has a size."""
    walls = scene.all_walls()
    network, thin = WallNetwork(walls), scene.grid.space / 2

    def untagged(kind: str) -> list[Wall]:
        return [] if kind in defaults else [wall for wall in walls if wall.kind == kind and not wall.declared]

    curtains, terrain = untagged("curtain"), [wall for wall in untagged("terrain") if wall.top == inf]
    placed = [
        SceneFinding("token_in_wall", FindingSeverity.PROBLEM, _tokens_in_walls(scene)),
        SceneFinding("gap", FindingSeverity.PROBLEM, network.gaps()),
        SceneFinding("seam", FindingSeverity.PROBLEM, seams(scene)),
        SceneFinding("lone_terrain", FindingSeverity.WARNING, network.lone(untagged("terrain"), thin)),
        SceneFinding("lone_curtain", FindingSeverity.WARNING, network.lone(curtains, thin)),
        SceneFinding("see_through", FindingSeverity.WARNING, runs_as_spots(untagged("see_through"))),
        SceneFinding("no_heights", FindingSeverity.WARNING, runs_as_spots(_wanting_heights(scene, walls))),
        SceneFinding(
            "many_curtains", FindingSeverity.WARNING, runs_as_spots(curtains if len(curtains) >= MANY else [])
        ),
        SceneFinding("much_terrain", FindingSeverity.NOTE, runs_as_spots(terrain if len(terrain) >= MANY else [])),
    ]
    return [*_bareness(scene, ground), *(finding for finding in placed if finding.spots)]


def cover_by_side(scene: Scene, settings: Settings) -> Computation[dict[int, Counter[Degree]]]:
    """For each side, the degrees that its creatures have against their nearest enemies within range."""
    creatures = [token for token in scene.tokens.values() if token.active]
    sides: dict[int, Counter[Degree]] = {}
    for number, token in enumerate(creatures):
        for enemy in enemies_of(scene, token)[:ENEMIES_EACH]:
            if distance(token, enemy) <= RANGE:
                degree = rule(scene, CoverQuestion(enemy, token), settings, SHOOTING, Detail.DEGREE).degree
                sides.setdefault(token.side, Counter())[degree] += 1
            yield number / len(creatures)
    return sides


def _bareness(scene: Scene, ground: Bounds | None) -> list[SceneFinding]:
    obstacles = _obstacles_on(scene, ground)
    if not obstacles:
        return [SceneFinding("no_cover", FindingSeverity.WARNING)]
    if ground and _share_near(obstacles, ground) < LEAST_NEAR_COVER:
        return [SceneFinding("little_cover", FindingSeverity.WARNING)]
    return []


def _tokens_in_walls(scene: Scene) -> tuple[Spot, ...]:
    near, spots = IN_WALL * scene.grid.space, []
    for token in scene.tokens.values():
        gaps = [
            wall.distance_to(token.x, token.y)
            for wall in scene.wall_index.along(token.x, token.y, token.x, token.y, near)
            if wall.highest_degree is TOTAL and wall.bottom <= token.eye <= wall.top
            if wall.level in (None, token.level)
        ]
        if token.active and gaps and min(gaps) < near:
            spots.append(Spot(token.x, token.y, (token.id,), min(gaps), token.name))
    return tuple(sorted(spots, key=lambda spot: (spot.feet, spot.ids)))


def _wanting_heights(scene: Scene, walls: list[Wall]) -> list[Wall]:
    """Solid walls with no top, on a map where height matters."""
    solid = [wall for wall in walls if wall.highest_degree is TOTAL and wall.kind in HIGHEST_DEGREES]
    elevations: dict[object, list[float]] = {}
    for token in scene.tokens.values():
        elevations.setdefault(token.level, []).append(token.elevation)
    flyers = any(max(group) - min(group) >= STEEP_RISE for group in elevations.values())
    return [wall for wall in solid if wall.top == inf] if flyers or any(wall.top < inf for wall in solid) else []


WITHIN_REACH = 15.0
"""A creature can get behind what stands within this many feet of it, with half of a usual move."""
SAMPLES_EACH_WAY = 24


def _obstacles_on(scene: Scene, ground: Bounds | None) -> list[Shape]:
    """Return the walls and areas that can give cover. A wall that only fences the map in is not one of them."""
    shapes: list[Shape] = [
        shapely.LineString(wall.ends) for wall in scene.all_walls() if wall.highest_degree or wall.open
    ]
    shapes += [solid.shape for solid in scene.all_solids() if solid.kind != "floor" and not solid.slab]
    if ground is None:
        return shapes
    within_the_edge = shapely.box(*ground).buffer(-scene.grid.space / 2)
    return [shape for shape in shapes if within_the_edge.is_empty or within_the_edge.intersects(shape)]


def _share_near(obstacles: list[Shape], ground: Bounds) -> float:
    """Return the share of the ground that is within reach of an obstacle, from evenly spread samples."""
    steps = (np.arange(SAMPLES_EACH_WAY) + 0.5) / SAMPLES_EACH_WAY
    xs, ys = np.meshgrid(
        ground.left + steps * (ground.right - ground.left), ground.top + steps * (ground.bottom - ground.top)
    )
    samples = np.asarray(shapely.points(xs.ravel(), ys.ravel()))
    near, _ = shapely.STRtree(obstacles).query(samples, predicate="dwithin", distance=WITHIN_REACH)
    return len(set(near.tolist())) / len(samples)
