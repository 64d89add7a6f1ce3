"""Quick proofs that no lean can help, which spare trying each."""

import shapely

from oslona_rules.degree import TOTAL, Degree
from oslona_rules.geometry.plane import box
from oslona_rules.scene.solids import Solid
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.screens.walls import Piece
from oslona_rules.sight.shot import Shot


def floor_under_every_line(shot: Shot, corridor: Corridor) -> Solid | None:
    """Return a floor that gives total cover and stops every sight line from every vantage, if there is one."""
    reach, length, half_width = shot.lean_reach, shot.length, corridor.half_width
    for floor in shot.floors:
        if floor.highest_degree is TOTAL and (
            shot.eye < floor.top <= shot.target_feet or shot.target_head <= floor.top < shot.eye
        ):
            # A sight line comes to the floor's height at this share of its way, for the target's feet and its head.
            first, last = sorted((floor.top - shot.eye) / (z - shot.eye) for z in (shot.target_feet, shot.target_head))
            near, far = first * (length + reach) - reach, min(length, last * (length - reach) + reach)
            ground = [shot.to_map(*corner) for corner in box(near, -half_width, far, half_width)]
            if all(floor.bounds.holds(*corner) for corner in ground) and floor.shape.covers(shapely.Polygon(ground)):
                return floor
    return None


def is_barred(shot: Shot, corridor: Corridor, pieces: list[Piece], degree: Degree) -> bool:
    """Whether joined walls of this degree run right across the corridor, ahead of every vantage."""
    half_width, lean_reach = corridor.half_width, shot.lean_reach
    links = []
    for piece in pieces:
        wall = piece.wall
        plain = piece.heights is None and not wall.limited and not wall.blocks_from
        if plain and piece.near_ahead > lean_reach and wall.highest_degree >= degree:
            one_end, other_end = (piece.near_aside, piece.near_ahead), (piece.far_aside, piece.far_ahead)
            links.append((one_end, other_end) if one_end < other_end else (other_end, one_end))
    # From left to right, follow every chain of walls that begins outside the corridor's left edge.
    reached = set()
    for left_end, right_end in sorted(links):
        (left, _), (right, _) = left_end, right_end
        if left <= -half_width or left_end in reached:
            if right >= half_width:
                return True
            reached.add(right_end)
    return False
