"""Where a creature is, when its token lies on a tagged outline.

Outlines follow the picture and tokens follow the grid, so the two often overlap.
"""

from enum import Enum, auto
from math import hypot

import shapely

from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.presets import Sharing
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import Token

STANDING_ON_FROM = 2 / 3
"""A creature stands on an obstacle that fills this share of its space."""


class Place(Enum):
    CLEAR = auto()
    """Its centre is outside the outline, and the obstacle casts its shadow as any other does."""
    ON = auto()
    BESIDE = auto()
    """Its centre is inside the outline, but the creature cannot be."""
    INSIDE = auto()


def place_of(token: Token, solid: Solid) -> Place:
    """This looks only at the map from above. The caller sees to it that the two share some height."""
    circle = solid.circle
    # Nothing fills two thirds of a space unless its convex hull holds the centre.
    if hypot(circle.x - token.x, circle.y - token.y) > circle.radius:
        return Place.CLEAR
    holds_centre = solid.holds(token.x, token.y)
    if solid.sharing is Sharing.ON_OR_BESIDE and (holds_centre or not solid.outline.convex):
        space = shapely.Polygon(token.outline)
        if solid.shape.intersection(space).area >= STANDING_ON_FROM * space.area - 1e-6:
            return Place.ON
    if not holds_centre:
        return Place.CLEAR
    return Place.INSIDE if solid.sharing is Sharing.INSIDE else Place.BESIDE


def shared_ground(token: Token, solid: Solid) -> Shape:
    return solid.shape.intersection(shapely.Polygon(token.outline))
