"""Proposals drawn over the map's picture, for a look at them without Foundry."""

from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding.proposals import Proposal, middle_of
from oslona_bridge.text.catalogue import say
from oslona_bridge.text.palette import DEGREES, INK, PAPER
from oslona_rules.scene.obstacles import PRESETS

LONGEST_SIDE = 2400
_COLOURS = {entry.order: entry.colour for entry in DEGREES.values()}


def overlay_of(picture: MapPicture, proposals: Iterable[Proposal]) -> Image.Image:
    """Returns the picture with each outline in its degree's colour, and labelled with its preset and confidence."""
    left, top, right, bottom = picture.bounds
    scale = min(max(picture.image.size), LONGEST_SIDE) / max(right - left, bottom - top)
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    sheet, scaled = Image.new("RGB", size, PAPER), picture.image.resize(size)
    sheet.paste(scaled, mask=scaled if scaled.mode == "RGBA" else None)
    pen, font = ImageDraw.Draw(sheet, "RGBA"), ImageFont.load_default(max(11, max(size) // 110))
    for proposal in proposals:
        colour = _COLOURS[PRESETS[proposal.preset].highest_degree]
        ring = [((x - left) * scale, (y - top) * scale) for x, y in proposal.outline]
        pen.polygon(ring, fill=f"{colour}40")
        pen.line(ring + ring[:2], colour, 3, "curve")
        label = f"{say(f'kind.{proposal.preset}')}\n{proposal.confidence:.0%}"
        pen.text(middle_of(ring), label, PAPER, font, "mm", align="center", stroke_width=2, stroke_fill=INK)
    return sheet
