"""A cover map as a picture. Degrees differ in lightness and in their marks, so it reads without colour."""

from collections.abc import Sequence

from oslona_bridge.basics.degrees import DegreeName
from oslona_bridge.engine.protocol.tactics import CoverMap
from oslona_bridge.engine.rulings.english import DEGREE_WORDS
from oslona_bridge.foundry.board import Board
from oslona_bridge.pictures.drawing import drawing_of, elsewhere
from oslona_bridge.pictures.plan_view import INK, PlanView
from oslona_bridge.pictures.sheet import Sheet
from oslona_rules.geometry.plane import box
from oslona_rules.scene.tokens import Token

SPACE, NARROWEST, LARGEST, FOOT = 40, 720, 2400, 104
SHADES: dict[DegreeName, tuple[str, str]] = {
    "none": ("#ffffff", ""),
    "half": ("#fde9a2", "2"),
    "three_quarters": ("#8fbbdd", "5"),
    "total": ("#8a8d96", "\N{MULTIPLICATION SIGN}"),
}


def map_picture(board: Board, enemies: Sequence[Token], mapped: CoverMap) -> Sheet:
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
    view = PlanView(sheet, drawing, (left, top, right, bottom), scale)
    for space in mapped.spaces:
        sheet.polygon(view.ring(mapped.outline, space.x, space.y), SHADES[space.degree][0])
    for space in mapped.spaces:
        sheet.polygon(view.ring(mapped.outline, space.x, space.y), None, "#00000010")
        if (mark := SHADES[space.degree][1]) and drawing.space * scale >= 14:
            sheet.text(view.at(space.x, space.y), mark, 0.38 * drawing.space * scale, "#3c4049", centred=True)
    faint, named = set(elsewhere(board, enemies)), {enemy.id for enemy in enemies}
    view.tokens(faint, named)
    kinds = view.obstacles(faint)
    view.names(named)

    y, x = view.clear_below(), 16.0
    against = enemies[0].name or enemies[0].id if len(enemies) == 1 else f"{len(enemies)} enemies"
    sheet.text((x, y + 22), f"{drawing.name[:40]}: cover against {against[:30]}".lstrip(": "), 16, INK)
    for degree, (colour, mark) in SHADES.items():
        sheet.polygon(box(x, y + 42, x + 24, y + 66), colour, INK)
        sheet.text((x + 12, y + 54), mark, 14, INK, centred=True)
        sheet.text((x + 32, y + 54), DEGREE_WORDS[degree], 14, INK)
        x += 60 + 7.5 * len(DEGREE_WORDS[degree])
    view.wall_legend(kinds, y + 86)
    return sheet
