"""What a search is given, and how its proposals are shown without Foundry. Every place is in canvas pixels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from PIL import Image, ImageDraw, ImageFont

from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.foundry.board import Board
from oslona_bridge.text.catalogue import say
from oslona_bridge.text.palette import DEGREES, INK, PAPER
from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import polygon
from oslona_rules.scene.obstacles import PRESETS, WOODS, Level, span

FEET_PER_SQUARE = 5
KNEE_HEIGHT = 2
"""What stands this many feet above a storey's floor is on that storey."""

LONGEST_OVERLAY_SIDE = 2400
_COLOURS = {entry.order: entry.colour for entry in DEGREES.values()}


@dataclass(frozen=True, slots=True)
class SearchedStorey:
    """The part of a scene that is searched. The defaults suit a scene with one floor."""

    board: Board
    picture: MapPicture | None = None
    level: str | None = None
    """The id of its Level, from Foundry 14 on."""
    elevation: float = 0
    """The elevation of its floor in the scene's units. A Level's own floor wins over it."""
    tile_files: Mapping[str, str] = field(default_factory=dict)
    """The file name or address of each tile's picture, by the tile's id. A board does not keep them."""

    @property
    def square(self) -> float:
        """The length of 5 ft in canvas pixels, whatever the scene's grid is."""
        return FEET_PER_SQUARE / self.board.dimensions.feet_per_pixel

    def holds(self, bottom: float, top: float, level: Level | None) -> bool:
        """Returns whether something between these heights in feet, on this level, stands on the storey."""
        dimensions = self.board.dimensions
        own = dimensions.levels.get(self.level or "")
        heights = span(bottom, top, level, own)
        floor = self.elevation * dimensions.feet_per_unit
        if own and not own.bottom <= floor < own.top:
            floor = own.bottom
        return heights is not None and heights.bottom < floor + KNEE_HEIGHT and heights.top > floor


def middle_of(outline: Sequence[Point]) -> Point:
    """Returns a point well inside an outline, even a bent one. An outline with no area gives its first corner."""
    shape = polygon(tuple(outline))
    if shape.is_empty:
        return outline[0]
    middle = shape.centroid if shape.contains(shape.centroid) else shape.representative_point()
    return middle.x, middle.y


def kind_in_words(proposal: Proposal) -> str:
    return say(f"kind.{proposal.preset or 'something'}")


def overlay_of(picture: MapPicture, proposals: Iterable[Proposal]) -> Image.Image:
    """Returns the picture with each outline in its degree's colour, and labelled with its preset and confidence."""
    left, top, right, bottom = picture.bounds
    scale = min(max(picture.image.size), LONGEST_OVERLAY_SIDE) / max(right - left, bottom - top)
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    sheet, scaled = Image.new("RGB", size, PAPER), picture.image.resize(size)
    sheet.paste(scaled, mask=scaled if scaled.mode == "RGBA" else None)
    pen, font = ImageDraw.Draw(sheet, "RGBA"), ImageFont.load_default(max(11, max(size) // 110))
    for proposal in (part for it in proposals for part in it.parts):
        colour = _COLOURS[PRESETS[proposal.preset].highest_degree if proposal.preset else Degree.NONE]
        ring = [((x - left) * scale, (y - top) * scale) for x, y in proposal.outline]
        pen.polygon(ring, fill=f"{colour}40")
        pen.line(ring + ring[:2], colour, 3, "curve")
        if proposal.preset not in WOODS:
            label = f"{kind_in_words(proposal)}\n{proposal.confidence:.0%}"
            pen.text(middle_of(ring), label, PAPER, font, "mm", align="center", stroke_width=2, stroke_fill=INK)
    return sheet
