"""A quick proof that no lean can help, which spares trying each."""

from oslona_rules.degree import Degree
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.screens.screens import Screens
from oslona_rules.sight.shot import Shot


def is_barred(shot: Shot, corridor: Corridor, tall: Screens, degree: Degree) -> bool:
    """Whether a solid, or joined walls, of this degree run right across the corridor ahead of every vantage."""
    half_width, lean_reach = corridor.half_width, shot.lean_reach
    for prism in tall.prisms:
        if prism.is_plain and prism.obstacle.highest_degree >= degree:
            asides = [aside for ring in prism.rings for _, aside in ring]
            if min(asides) <= -half_width and max(asides) >= half_width:
                return True
    links = []
    for piece in tall.pieces:
        wall = piece.wall
        plain = not wall.limited and not wall.blocks_from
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
