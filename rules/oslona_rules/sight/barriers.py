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
    # A link is how far aside and ahead a wall's left end lies, and then its right end.
    links = []
    for piece in tall.pieces:
        wall, near_aside, far_aside = piece.wall, piece.near_aside, piece.far_aside
        if piece.near_ahead > lean_reach and not (wall.limited or wall.blocks_from) and wall.highest_degree >= degree:
            if near_aside <= far_aside:
                links.append((near_aside, piece.near_ahead, far_aside, piece.far_ahead))
            else:
                links.append((far_aside, piece.far_ahead, near_aside, piece.near_ahead))
    # From left to right, follow every chain of walls that begins outside the corridor's left edge.
    reached = set()
    for left, left_ahead, right, right_ahead in sorted(links):
        if left <= -half_width or (left, left_ahead) in reached:
            if right >= half_width:
                return True
            reached.add((right, right_ahead))
    return False
