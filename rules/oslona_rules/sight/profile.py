"""A shot as it is seen from the side: the ground and the obstacles along the line between its two ends."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from oslona_rules.geometry.grid import cells_along
from oslona_rules.geometry.plane import EPSILON, clip, crossing
from oslona_rules.geometry.shapes import crossings_of
from oslona_rules.scene.ground import Ground
from oslona_rules.scene.obstacles import span
from oslona_rules.scene.question import CoverQuestion
from oslona_rules.scene.scene import Obstacle, Scene
from oslona_rules.sight.as_met import raised_with_creatures
from oslona_rules.sight.shot import Shot, shot_of
from oslona_rules.sight.woods import ASIDE


class Slice(NamedTuple):
    """Where the line runs through an obstacle, in feet from the source. A wall's has no length."""

    start: float
    end: float
    bottom: float
    top: float
    """Either height may be endless."""
    obstacle: Obstacle


class Profile(NamedTuple):
    length: float
    eye: float
    source_feet: float
    target_feet: float
    target_head: float
    slices: list[Slice]
    """In order from the source. Where none of them is solid ground, the ground is the storey's floor."""


def profile_of(scene: Scene, question: CoverQuestion) -> Profile:
    """The question's ends must be at their real elevations. The line goes on to the far side of each end's space."""
    shot = shot_of(scene, question)
    slices = sorted(_slices(scene, shot), key=lambda it: (it.start, it.bottom, it.obstacle.id))
    return Profile(shot.length, shot.eye, shot.source_feet, shot.target_feet, shot.target_head, slices)


def form_of(ground: Ground, question: CoverQuestion) -> Literal["cliff", "hill", "pit", "deck"]:
    """Return what a GM would call the patch of ground that is in the way of a shot."""
    lower, higher = sorted((question.source.elevation, question.target.elevation))
    if ground.slab:
        return "deck"
    if lower < ground.floor and ground.top <= ground.floor + EPSILON:
        return "pit"
    return "cliff" if ground.top <= higher + EPSILON and not ground.ramp else "hill"


def _slices(scene: Scene, shot: Shot) -> Iterator[Slice]:
    first, last = -shot.lean_reach, shot.length + shot.target.footprint.reach
    (x0, y0), (x1, y1) = shot.to_map(first, 0), shot.to_map(last, 0)
    cells = cells_along(scene.wall_index.size, x0, y0, x1, y1, ASIDE)
    for wall in raised_with_creatures(scene.wall_index.in_cells(cells), shot):
        along = crossing(x0, y0, x1, y1, wall.ax, wall.ay, wall.bx, wall.by)
        if along is not None and (heights := span(wall.bottom, wall.top, wall.level, shot.level)):
            feet = first + along * (last - first)
            yield Slice(feet, feet, *heights, wall)
    indexes = scene.solid_index, scene.slab_index, scene.wood_index
    solids = {*scene.floors, *(it for index in indexes for it in index.in_cells(cells))}
    for solid in raised_with_creatures(solids, shot):
        if heights := span(solid.bottom, solid.top, solid.level, shot.level):
            alongs = crossings_of(solid.outline, shot.x, shot.y, shot.dx, shot.dy, ASIDE)
            for start, end in zip(alongs[::2], alongs[1::2], strict=True):
                if start < last and end > first and solid.id != shot.target.id:
                    yield Slice(max(first, start), min(last, end), *heights, solid)
    for token in scene.tokens.values():
        is_an_end = token.id == shot.target.id or (shot.viewer and token.id == shot.viewer.id)
        if token.highest_degree and not is_an_end and shot.level in (None, token.level):
            ends = shot.x - token.x, shot.y - token.y, shot.target.x - token.x, shot.target.y - token.y
            if part := clip(*ends, token.footprint.planes):
                top = token.elevation + token.height
                yield Slice(part.start * shot.length, part.end * shot.length, token.elevation, top, token)
