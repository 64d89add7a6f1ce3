"""A quick proof that no lean can help, which spares trying each."""

from oslona_rules.degree import Degree
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.screens import Piece
from oslona_rules.sight.shot import Shot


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
