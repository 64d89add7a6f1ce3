"""Walls as screens."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON, Part, clip
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.heights import Heights, sheaf_between, shelter_of
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.stretches import Segment, Stretch


@dataclass(slots=True, eq=False)
class Piece(Segment):
    """A straight piece of a wall."""

    wall: Wall
    heights: Heights | None


def pieces_of(shot: Shot, stretches: list[Stretch]) -> list[Piece]:
    """Return the pieces that stand in front of the panel and meet some sight line."""
    length, near_owner_until = shot.length, _near_owner_until(shot)
    near_target_from = length - shot.target.footprint.near_reach
    lowest, highest = shot.lowest, shot.highest
    pieces: list[Piece] = []
    for stretch in stretches:
        wall, near_ahead, far_ahead, far_aside = stretch.wall, stretch.near_ahead, stretch.far_ahead, stretch.far_aside
        if near_ahead > length - EPSILON:
            continue
        may_be_open = wall.blocks_from and wall.highest_degree is TOTAL
        if may_be_open and wall.blocks_from[0].beyond(shot.x, shot.y) > shot.lean_reach:
            # This one-way wall is open from every vantage. The corridor keeps no such wall unless it is solid.
            continue
        heights = shelter = None
        is_met = True
        if stretch.bottom > lowest or stretch.top < highest:
            sheaf = sheaf_between(shot, near_ahead, far_ahead)
            is_met = not sheaf.misses(stretch.bottom, stretch.top)
            heights = sheaf.heights(stretch.bottom, stretch.top)
            if far_ahead > near_target_from:
                shelter = shelter_of(shot, stretch.bottom, stretch.top)
        if shelter or (near_ahead < near_owner_until and is_met and wall.highest_degree is not TOTAL):
            for start, stop, near_target in _cut_near_tokens(shot, stretch):
                if near_target and shelter:
                    pieces.append(Piece(*stretch.at(start), *stretch.at(stop), wall, shelter))
                elif is_met:
                    pieces.append(Piece(*stretch.at(start), *stretch.at(stop), wall, heights))
        elif is_met:
            if far_ahead > length:
                far_ahead, far_aside = length, stretch.aside_at(length)
            pieces.append(Piece(near_ahead, stretch.near_aside, far_ahead, far_aside, wall, heights))
    return pieces


def low_terrain_of(shot: Shot, stretches: list[Stretch], pieces: list[Piece]) -> list[Piece]:
    """Return the low terrain walls that are not near the target, each as if it were a shelter.

    A target crouches behind a low outline as it does behind a low wall, even where sight lines clear the side of the
    outline that faces the attacker. That side must still be crossed, since one terrain wall alone is nothing.
    """
    if not any(piece.heights and piece.wall.limited and piece.heights.shelter > -inf for piece in pieces):
        return []
    near_owner_until, near_target_from = _near_owner_until(shot), shot.length - shot.target.footprint.near_reach
    found = []
    for it in stretches:
        if (
            it.wall.limited
            and it.near_ahead < shot.length - EPSILON
            and (shelter := shelter_of(shot, it.bottom, it.top))
        ):
            if near_owner_until < it.near_ahead and it.far_ahead < near_target_from:
                found.append(Piece(it.near_ahead, it.near_aside, it.far_ahead, it.far_aside, it.wall, shelter))
                continue
            for start, stop, near_target in _cut_near_tokens(shot, it):
                if not near_target:
                    found.append(Piece(*it.at(start), *it.at(stop), it.wall, shelter))
    return found


def _near_owner_until(shot: Shot) -> float:
    """Return how far ahead the attacker's own cover can reach."""
    if shot.owner is None:
        return -inf
    ahead, _ = shot.to_frame(shot.owner.x, shot.owner.y)
    return ahead + shot.owner.footprint.near_reach


def _cut_near_tokens(shot: Shot, stretch: Stretch) -> Iterator[tuple[float, float, bool]]:
    """Yield where each part in front of the panel starts and stops, and whether it is near the target.

    A part that is near the attacker alone is its own cover, and is left out.
    """
    own = _part_near(shot, stretch, shot.owner) if shot.owner and stretch.wall.highest_degree is not TOTAL else None
    may_be_near_target = stretch.far_ahead > shot.length - shot.target.footprint.near_reach - EPSILON
    shelter = _part_near(shot, stretch, shot.target) if may_be_near_target else None
    end = 1.0
    if stretch.far_ahead > shot.length:
        end = (shot.length - stretch.near_ahead) / (stretch.far_ahead - stretch.near_ahead)
    start = 0.0
    for stop in sorted({*(own or ()), *(shelter or ()), end}):
        if start < stop <= end:
            middle = (start + stop) / 2
            near_target = shelter is not None and shelter.start < middle < shelter.end
            if near_target or own is None or not own.start < middle < own.end:
                yield start, stop, near_target
            start = stop


def _part_near(shot: Shot, stretch: Stretch, token: Token) -> Part | None:
    ax, ay = shot.to_map(stretch.near_ahead, stretch.near_aside)
    bx, by = shot.to_map(stretch.far_ahead, stretch.far_aside)
    return clip(ax - token.x, ay - token.y, bx - token.x, by - token.y, token.footprint.near_planes)
