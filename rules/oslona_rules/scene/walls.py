"""Walls, and the highest degree that each kind gives."""

from dataclasses import dataclass
from math import inf
from typing import ClassVar

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import HalfPlane
from oslona_rules.scene.levels import Level

HIGHEST_DEGREES = {
    "wall": TOTAL,
    "door": TOTAL,
    "terrain": TOTAL,
    "window": THREE_QUARTERS,
    "curtain": HALF,
    "see_through": NONE,  # it may be the edge of a pit
}


@dataclass(frozen=True, slots=True, eq=False)
class Wall:
    name: ClassVar[str] = ""
    """Other obstacles may have one."""

    id: str
    ax: float
    ay: float
    bx: float
    by: float
    kind: str = "wall"
    """A key of HIGHEST_DEGREES or of PRESETS, or "object" for a line that blocks nothing but is declared as cover."""
    highest_degree: Degree = TOTAL
    limited: bool = False
    """It counts only where a sight line crosses another limited wall too."""
    bottom: float = -inf
    top: float = inf
    level: Level | None = None
    blocks_from: tuple[HalfPlane, ...] = ()
    """A one-way wall blocks only an eye inside these."""
    stops_movement: bool = True
    declared: bool = False
    secret: bool = False
    open: bool = False
    patch: bool = False
    """It bridges a slip between two drawn walls, and has the id of one of them."""
