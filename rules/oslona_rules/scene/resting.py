"""Stands walls and solids on the ground under them, and finds the buildings that have walls of their own.

They are given with the heights that they would have on their storey's flat floor. Most stay as they are.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import dist, inf
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import EPSILON, Bounds
from oslona_rules.geometry.shapes import SLIVER, Shape, pieces_of, without_slivers
from oslona_rules.scene.ground import MOST_MEETINGS, Ground, Relief, Underfoot, highest_under
from oslona_rules.scene.obstacles import MASSES, WOODS, Footing, Solid, Wall
from oslona_rules.scene.slips import LOWEST_STOREY

Thing = TypeVar("Thing", Wall, Solid)

ALONG = 1.0
"""A wall within this many feet of an edge, of the ground or of a roof, runs along it."""
LONGEST_WHOLE = 15.0
"""An obstacle that is more feet long than this follows the ground, unless it is a rock, a building or a tent."""


def check_load(things: Iterable[Wall | Solid], relief: Relief) -> None:
    """Refuse things that lie on so many patches of ground that standing them would take minutes."""
    counts = (len(relief.index.meeting(it.bounds)) for it in things if it.floor is not None)
    if relief.storeys and any(so_far > MOST_MEETINGS for so_far in accumulate(counts)):
        raise RulesError("ground_too_dense")


def solid_on_ground(solid: Solid, relief: Relief) -> tuple[Solid, ...]:
    """Return the solid at one height, or in a part for each height of the ground that it follows."""
    patches = [] if solid.floor is None else _patches_near(solid, solid.floor, relief)
    # A tree grows past a bridge, and not on it.
    patches = [it for it in patches if not (it.slab and solid.kind in WOODS)]
    if solid.floor is None or not patches:
        return (solid,)
    is_long = 2 * solid.circle.radius > LONGEST_WHOLE and solid.kind not in (*MASSES, "tent")
    if is_long or solid.kind == "low_wall":
        margin = ALONG if solid.kind in ("low_wall", "palisade") else 0.0
        whole = solid if solid.footing is Footing.INSIDE else None
        parts = [
            _raised(replace(solid, shape=piece, part_of=whole), underfoot, underfoot.height)
            for part, underfoot in _cut_by_ground(solid.shape, patches, solid.floor, margin)
            for piece in pieces_of(without_slivers(part))
        ]
        return tuple(parts) if any(it.lift or it.bottom != solid.bottom for it in parts) else (solid,)
    shares = [(it, it.shape.intersection(solid.shape).area / solid.shape.area) for it in patches]
    underfoot = highest_under(shares, solid.floor, highest_deck=inf)
    return (_raised(solid, underfoot, min([solid.floor, *(it.top for it, share in shares if share > SLIVER)])),)


def wall_on_ground(wall: Wall, relief: Relief) -> tuple[Wall, ...]:
    """Return a piece of the wall for each height of the ground under it. Along an edge it is on the higher side."""
    patches = [] if wall.floor is None else _patches_near(wall, wall.floor, relief)
    if not wall.declared and wall.top - (wall.floor or 0.0) >= LOWEST_STOREY:
        # The walls of a hall hold its gallery up, and do not stand on it.
        patches = [it for it in patches if not (it.slab and it.top > it.floor)]
    if wall.floor is None or not patches:
        return (wall,)
    start, pieces = wall.ends[0], []
    for part, underfoot in _cut_by_ground(shapely.LineString(wall.ends), patches, wall.floor, ALONG):
        for line in shapely.get_parts(part):
            if line.length > 10 * EPSILON:
                (ax, ay), *_, (bx, by) = sorted(shapely.get_coordinates(line).tolist(), key=lambda it: dist(it, start))
                piece = replace(wall, ax=ax, ay=ay, bx=bx, by=by)
                stays = wall.has_only_top and wall.top >= underfoot.height
                pieces.append(piece if stays else _raised(piece, underfoot, underfoot.height))
    return tuple(pieces) if any(it.lift or it.bottom != wall.bottom for it in pieces) else (wall,)


def _patches_near(thing: Wall | Solid, floor: float, relief: Relief) -> list[Ground]:
    patches = relief.near(thing.bounds.grown(ALONG), thing.level, floor) if relief.storeys else []
    return [it for it in patches if not it.is_rim]


def _cut_by_ground(
    shape: Shape, patches: list[Ground], floor: float, margin: float
) -> Iterator[tuple[Shape, Underfoot]]:
    """Yield the parts of a shape, each with the highest ground that is within the margin of it."""
    around = shapely.box(*Bounds(*shape.bounds).grown(2 * margin + 1))
    grounds = [(without_slivers(it.shape.intersection(around)), Underfoot(it.top, it)) for it in patches]
    bare = around.difference(shapely.union_all([part for part, it in grounds if it.patch and not it.patch.slab]))
    grounds.append((without_slivers(bare), Underfoot(floor, None)))
    for ground, underfoot in sorted(grounds, key=lambda it: -it[1].height):
        reach = ground.buffer(margin, join_style="mitre") if margin else ground
        if reach.intersects(shape):
            yield shape.intersection(reach), underfoot
            shape = shape.difference(reach)


def _raised(thing: Thing, underfoot: Underfoot, lowest: float) -> Thing:
    """What stands on solid ground reaches down to the lowest of it, and a crown keeps its height above the ground."""
    assert thing.floor is not None
    lift = underfoot.height - thing.floor
    if thing.bottom > thing.floor:
        bottom = thing.bottom + lift
    elif underfoot.patch and underfoot.patch.slab:
        bottom = underfoot.height
    else:
        bottom = lowest if lowest < thing.floor and (thing.level or thing.bottom > -inf) else thing.bottom
    is_same = not lift and bottom == thing.bottom
    return thing if is_same else replace(thing, bottom=bottom, top=thing.top + lift, lift=lift)


# Where a building's outline holds walls or a door, those walls rule, and all that is left of it is its roof.

LEAST_WITHIN = 2.5
"""Walls that run for this many feet well within an outline are the building's own, unless they only pass through."""
LEAST_ROUND = 1 / 2
"""So are walls that run along this share of the outline. Fewer may be a neighbour's."""


HOUSE_WALLS = frozenset({"wall", "door", "window", "glass", "arrow_slit"})
"""Fences, hedges, terrain and what is tagged as a thing make no house."""


def walled_among(buildings: Sequence[Solid], all_walls: Iterable[Wall]) -> set[Solid]:
    """Return the buildings whose outlines hold walls or a door, be it open or shut."""
    walls = [it for it in all_walls if it.kind in HOUSE_WALLS]
    if not walls:
        return set()
    tree = shapely.STRtree(np.asarray(shapely.linestrings([it.ends for it in walls])))
    walled = set()
    for building in buildings:
        outer, inner = (building.shape.buffer(it, join_style="mitre") for it in (ALONG, -ALONG))
        floor = building.bottom if building.floor is None else building.floor
        near = [it for it in tree.query(outer).tolist() if _is_between(walls[it], floor, building.top)]
        lines = tree.geometries[near]
        doors = shapely.centroid(tree.geometries[[it for it in near if walls[it].kind == "door"]])
        if (
            shapely.intersects(outer, doors).any()
            or shapely.length(shapely.intersection(inner, _ending_in(outer, lines))).sum() >= LEAST_WITHIN
            or shapely.length(shapely.intersection(outer, lines)).sum() > LEAST_ROUND * outer.length
        ):
            walled.add(building)
    return walled


def _ending_in(outline: Shape, lines: NDArray[np.object_]) -> list[Shape]:
    """Return the runs of joined lines that end or fork within an outline. A town's wall comes out again."""
    if not len(lines):
        return []
    runs = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))
    return [it for it in runs if it.is_closed or outline.intersects(it.boundary)]


def _is_between(wall: Wall, floor: float, roof: float) -> bool:
    return wall.storey_span.top > floor and wall.storey_span.bottom < roof


def roof_of(building: Solid) -> Solid:
    return replace(building, bottom=building.top, slab=True)


def wall_under_roofs(wall: Wall, roofs: Iterable[Solid]) -> Wall:
    """A wall with no top ends at the roof of its building, so that a creature on that roof is not walled in."""
    if wall.top < inf or wall.kind not in HOUSE_WALLS:
        return wall
    line = shapely.LineString(wall.ends)
    tops = [
        it.top
        for it in roofs
        if it.top > wall.storey_span.bottom and it.level in (None, wall.level)
        if it.shape.buffer(ALONG, join_style="mitre").covers(line)
    ]
    return replace(wall, top=max(tops)) if tops else wall
