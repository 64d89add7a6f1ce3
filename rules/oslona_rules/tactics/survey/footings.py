"""The height at which a body stands in each place of a survey."""

from typing import NamedTuple

import numpy as np
import shapely

from oslona_rules.geometry.plane import Bounds
from oslona_rules.scene.obstacles import TALL
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import standing
from oslona_rules.scene.tokens import Token
from oslona_rules.tactics.survey.horizon import Bools, Floats

OFF_THE_BORDER = 1 - 1e-8
"""A space is made this much smaller, so that an edge which only runs along its side does not reach into it."""
MOST_NOTED = 20_000


class Footings(NamedTuple):
    feet: Floats
    """It is taken to stand on no furniture."""
    overlaps: Bools
    """Its space is cut out of some higher ground or tall thing."""


def footings_of(scene: Scene, body: Token, x: Floats, y: Floats) -> Footings:
    """Places that no edge crosses are alike if the same things hold them, so the body is stood in only one of those."""
    extent = Bounds(x.min(), y.min(), x.max(), y.max()).grown(body.footprint.reach)
    things = [it for index in (scene.solid_index, scene.slab_index) for it in index.meeting(extent) if it.kind in TALL]
    shapes = [it.shape for it in (*things, *scene.relief.index.meeting(extent))]
    alike = np.zeros(len(x), dtype=np.intp)
    if shapes:
        shapes += [it.shape for it in scene.floors]
        centres = np.stack([x, y], axis=1)
        spaces = shapely.polygons(centres[:, np.newaxis] + np.array(body.footprint.outline) * OFF_THE_BORDER)
        _, crossed = shapely.STRtree(spaces).query(shapely.boundary(shapes), predicate="intersects")
        shape, place = shapely.STRtree(np.asarray(shapely.points(centres))).query(shapes, predicate="intersects")
        holders: list[tuple[int, ...]] = [()] * len(x)
        for number, holder in zip(place.tolist(), shape.tolist(), strict=True):
            holders[number] += (holder,)
        firsts: dict[tuple[int, ...], int] = {}
        for number in crossed.tolist():
            holders[number] = (-1 - number,)
        alike = np.array([firsts.setdefault(it, number) for number, it in enumerate(holders)])
    feet, overlaps = np.zeros(len(x)), np.zeros(len(x), dtype=np.bool_)
    if sum(map(len, list(scene.footings.values()))) > MOST_NOTED:
        scene.footings.clear()
    build = body.id, body.footprint.outline, body.height, body.typed, body.level, body.is_flying
    noted = scene.footings.setdefault(build, {})
    for number in np.unique(alike).tolist():
        place = float(x[number]), float(y[number])
        if place not in noted:
            there = standing(scene, body.at(*place), on_furniture=False)
            noted[place] = there.elevation, bool(there.stance and there.stance.overlaps)
        feet[number], overlaps[number] = noted[place]
    return Footings(feet[alike], overlaps[alike])
