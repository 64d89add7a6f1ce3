"""How degrees, obstacles and sight lines look, on the canvas, on the review page and in pictures.

The degrees' hues are from Okabe and Ito's palette, which colour-blind people can tell apart. The degrees also grow
darker as they rise and carry a mark, so a map reads without colour too.

The module and the review page cannot import this file, so `python -m tools.generate` writes their copies.
"""

from dataclasses import dataclass

from oslona_bridge.basics.fields import NAMES
from oslona_rules.degree import Degree


@dataclass(frozen=True, slots=True)
class DegreeEntry:
    id: str
    """The degree's name in documents, messages and the log. Its words are under `degree.<id>`."""
    order: int
    """The number of degrees below this one."""
    bonus: int
    """What it adds to AC and Dexterity saves. For total cover, this applies when the roll goes ahead all the same."""
    colour: str
    """The hue at full strength, for lines and edges, and for shading over a map's art."""
    shade: str
    """The same hue, pale enough to lie under dark text on paper."""
    mark: str
    """The sign that stands for the degree in one space of a cover map."""


def _entry(degree: Degree, *, colour: str, shade: str, mark: str) -> DegreeEntry:
    return DegreeEntry(NAMES[degree], int(degree), degree.bonus, colour, shade, mark)


DEGREES: dict[str, DegreeEntry] = {
    entry.id: entry
    for entry in (
        _entry(Degree.NONE, colour="#dddddd", shade="#ffffff", mark=""),
        _entry(Degree.HALF, colour="#f0e442", shade="#f9f2a6", mark="+2"),
        _entry(Degree.THREE_QUARTERS, colour="#e69f00", shade="#f0bd55", mark="+5"),
        _entry(Degree.TOTAL, colour="#0072b2", shade="#66a5d2", mark="\N{MULTIPLICATION SIGN}"),
    )
}
"""Every degree by its id, from the lowest to the highest."""

INK = "#22252b"
PAPER = "#fbfaf7"
FAINT = "#d9d6cf"
"""Rules, and whatever lies on another floor."""
DECIDING = "#f0e442"
"""The highlight behind the obstacles that decided a ruling."""

OBSTACLE_COLOURS = {
    "wall": INK,
    "door": "#b5651d",
    "terrain": "#6b8e23",
    "window": "#00788a",
    "curtain": "#cc79a7",
    "see_through": "#66737e",
    "tagged": "#7b4fc9",
}
"""Each kind of wall, in the order of a legend. Every other obstacle is drawn as `tagged`."""

LANDSCAPE_COLOURS = {"ground": "#8a5a2b", "woods": "#2e8b57"}
"""The edges of drawn ground, and of foliage and crowns."""

LINE_COLOURS = {"clear": "#14b888", "blocked": "#f0501e"}
"""Sight lines. They must show both on paper and over a map's art."""

SIDE_COLOURS = {"friendly": "#9ccbee", "neutral": "#dcd8c8", "hostile": "#f2b48a"}
"""Tokens, by their disposition."""

SIDE_VIEW_COLOURS = {
    "ground": "#c4a882",
    "woods": "#a5d3ab",
    "thing": FAINT,
    "deciding": DECIDING,
    "creature": SIDE_COLOURS["neutral"],
    "source": SIDE_COLOURS["friendly"],
    "target": SIDE_COLOURS["hostile"],
    "unseen": "#565b66",
}
"""The figures of a side view, by their looks."""
