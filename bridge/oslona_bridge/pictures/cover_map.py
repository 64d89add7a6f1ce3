"""A cover map as a picture. Degrees differ in lightness and in their marks, so it reads without colour."""

from collections.abc import Sequence

from oslona_bridge.basics.fields import NAMES, DegreeName
from oslona_bridge.engine.protocol.tactics import CoverMap
from oslona_bridge.engine.rulings.wording import degree_words
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.foundry.board import Board
from oslona_bridge.pictures.drawing import drawing_of, elsewhere
from oslona_bridge.pictures.plan_view import PlanView
from oslona_bridge.pictures.sheet import Sheet, text_width
from oslona_bridge.text.catalogue import say
from oslona_bridge.text.palette import DEGREES, INK
from oslona_rules.geometry.plane import Bounds, box
from oslona_rules.scene.tokens import Token

SPACE, NARROWEST, LARGEST, FOOT = 40, 720, 2400, 104


def map_picture(board: Board, enemies: Sequence[Token], mapped: CoverMap, backdrop: MapPicture | None) -> Sheet:
    drawing = drawing_of(board)
    xs, ys = zip(
        *((it.x, it.y) for it in mapped.spaces),
        *(board.dimensions.to_pixels(it.x, it.y) for it in enemies),
        strict=True,
    )
    pad = 0.7 * drawing.space
    left, top, right, bottom = min(xs) - pad, min(ys) - pad, max(xs) + pad, max(ys) + pad
    scale = min(max(SPACE / drawing.space, NARROWEST / (right - left)), LARGEST / max(right - left, bottom - top))
    sheet = Sheet(max(NARROWEST, round((right - left) * scale)), round((bottom - top) * scale) + FOOT)
    view = PlanView(sheet, drawing, Bounds(left, top, right, bottom), scale)
    if backdrop:
        view.backdrop(backdrop)
    for space in mapped.spaces:
        sheet.polygon(view.ring(mapped.outline, space.x, space.y), _fill(space.degree, see_through=bool(backdrop)))
    for space in mapped.spaces:
        sheet.polygon(view.ring(mapped.outline, space.x, space.y), None, f"{INK}14")
        if (mark := DEGREES[space.degree].mark) and drawing.space * scale >= 14:
            sheet.text(view.at(space.x, space.y), mark, 0.38 * drawing.space * scale, INK, centred=True)
    faint, named = set(elsewhere(board, enemies)), {enemy.id for enemy in enemies}
    view.tokens(faint, named)
    kinds = view.obstacles(faint)
    view.names(named)

    y, x = view.clear_below(), 16.0
    against = enemies[0].name or enemies[0].id if len(enemies) == 1 else say("picture.enemies", count=len(enemies))
    title = say("picture.map", enemies=against[:30])
    sheet.text((x, y + 22), f"{drawing.name[:40]}: {title}" if drawing.name else title, 16, INK)
    for name in NAMES:
        degree, label = DEGREES[name], degree_words(name)
        sheet.polygon(box(x, y + 42, x + 24, y + 66), degree.shade, INK)
        sheet.text((x + 12, y + 54), degree.mark, 13, INK, centred=True)
        sheet.text((x + 32, y + 54), label, 14, INK)
        x += 60 + text_width(label, 14)
    view.wall_legend(kinds, y + 86)
    return sheet


def _fill(degree: DegreeName, *, see_through: bool) -> str | None:
    """Over a map's picture the shades let it show through, and a space with no cover is left as it is."""
    if not see_through:
        return DEGREES[degree].shade
    return None if degree == "none" else f"{DEGREES[degree].shade}a8"
