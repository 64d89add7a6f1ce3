"""The pictures that the commands draw: one ruling, and a cover map."""

from collections.abc import Sequence
from textwrap import wrap

from oslona_bridge.basics.fields import NAMES, DegreeName
from oslona_bridge.engine.accounts import Account, Silhouette, degree_words, length_words, reason, verdict
from oslona_bridge.engine.protocol.questions import SideView
from oslona_bridge.engine.protocol.tactics import CoverMap
from oslona_bridge.engine.side_views import side_view_of
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.foundry.board import Board
from oslona_bridge.pictures.drawing import drawing_of, elsewhere
from oslona_bridge.pictures.plan_view import PlanView
from oslona_bridge.pictures.sheet import Sheet, text_width
from oslona_bridge.text.catalogue import say
from oslona_bridge.text.palette import DEGREES, INK, LINE_COLOURS, SIDE_VIEW_COLOURS
from oslona_rules.geometry.plane import Bounds, box, oval, placed
from oslona_rules.scene.question import CoverQuestion
from oslona_rules.scene.tokens import Token

WIDTH, LEAST_MAP_HEIGHT, MOST_MAP_HEIGHT, RULING_FOOT = 860, 260, 560, 190
PANEL = 110
BODY, HIDDEN = "#dcecf7", "#565b66"
"""The target in its silhouette, and the part of it that is hidden. Only pictures draw it in these colours."""


def ruling_picture(board: Board, question: CoverQuestion, account: Account, backdrop: MapPicture | None) -> Sheet:
    """Draws the map with its sight lines, the shot from the side, and the target as the attacker sees it."""
    drawing, dimensions = drawing_of(board), board.dimensions
    ends = [token for token in (question.source, question.target) if isinstance(token, Token)]
    xs, ys = zip(*(dimensions.to_pixels(end.x, end.y) for end in (question.source, question.target)), strict=True)
    margin = 1.2 * drawing.space + max(token.footprint.reach for token in ends) / dimensions.feet_per_pixel
    across, down = max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin
    scale = min(WIDTH / across, MOST_MAP_HEIGHT / down, 100 / drawing.space)
    height = round(max(LEAST_MAP_HEIGHT, down * scale))
    x, y, dx, dy = sum(xs) / 2, sum(ys) / 2, WIDTH / scale / 2, height / scale / 2

    sheet = Sheet(WIDTH, height + RULING_FOOT)
    view = PlanView(sheet, drawing, Bounds(x - dx, y - dy, x + dx, y + dy), scale)
    faint, named = set(elsewhere(board, ends)), {token.id for token in ends}
    deciding = {decider.id for decider in account.deciders}
    if backdrop:
        view.backdrop(backdrop)
    view.grid(board)
    view.tokens(faint, named, deciding)
    kinds = view.obstacles(faint, account.deciders)
    vantage = view.at(*account.vantage)
    for end_x, end_y, blocked in account.lines:
        sheet.line(vantage, view.at(end_x, end_y), LINE_COLOURS["blocked" if blocked else "clear"], 1 if blocked else 2)
    sheet.polygon(placed(oval(5, 5, 16), *vantage), INK)
    view.names(named | deciding)

    top = view.clear_below()
    sheet.text((16, top + 26), verdict(account).capitalize(), 17, INK)
    for number, line in enumerate(wrap(reason(account), 40)[:5]):
        sheet.text((16, top + 54 + 20 * number), line, 14, INK)
    view.wall_legend(kinds, top + RULING_FOOT - 14)
    side_view = side_view_of(board, question, account)
    _side_view(sheet, side_view, WIDTH - PANEL - 36 - side_view.width, top + 6)
    if account.silhouette:
        _silhouette(sheet, account.silhouette, WIDTH - PANEL - 20, top + 36)
    return sheet


def _side_view(sheet: Sheet, view: SideView, left: float, top: float) -> None:
    for figure in view.figures:
        sheet.polygon(placed(figure.corners, left, top), SIDE_VIEW_COLOURS[figure.look], INK, 0.6)
    for line in view.lines:
        start, end = placed(line.ends, left, top)
        sheet.line(start, end, LINE_COLOURS["blocked" if line.blocked else "clear"], 0.5 if line.blocked else 1)
    for label in view.labels:
        sheet.text((left + label.at[0], top + label.at[1]), length_words(label), 12, INK, centred=True, halo=True)
    sheet.polygon(box(left, top, left + view.width, top + view.height), None, INK)
    sheet.text((left + view.width / 2, top + view.height + 12), say("picture.side_view"), 11, INK, centred=True)


def _silhouette(sheet: Sheet, seen: Silhouette, left: float, top: float) -> None:
    scale = PANEL / max(seen.width, seen.height)
    right, bottom = left + seen.width * scale, top + seen.height * scale
    sheet.polygon(box(left, top, right, bottom), BODY)
    for shade in seen.shades:
        (x0, low0), (x1, low1), (_, high1), (_, high0) = shade.corners
        steps = [step / 16 for step in range(17)]
        outline = [(x0 + (x1 - x0) * t, low0 + (low1 - low0) * t) for t in steps]
        outline += [
            (x0 + (x1 - x0) * t, max(high0 + (high1 - high0) * t, low0 + (low1 - low0) * t)) for t in reversed(steps)
        ]
        sheet.polygon([(left + x * scale, bottom - min(seen.height, max(0, z)) * scale) for x, z in outline], HIDDEN)
    sheet.line(
        (left, bottom - seen.measured * scale), (right, bottom - seen.measured * scale), LINE_COLOURS["blocked"], 1
    )
    sheet.polygon(box(left, top, right, bottom), None, INK)
    sheet.text(((left + right) / 2, bottom + 12), say("picture.silhouette"), 11, INK, centred=True)


SPACE, NARROWEST, LARGEST, LEGEND_HEIGHT = 40, 720, 2400, 126


def cover_map_picture(
    board: Board, enemies: Sequence[Token], mapped: CoverMap, backdrop: MapPicture | None, body: Token | None = None
) -> Sheet:
    """Degrees differ in lightness and in their marks, so the map reads without colour.

    `body` is the token that the map is for, unless it is for any Medium creature.
    """
    drawing = drawing_of(board)
    xs, ys = zip(
        *((it.x, it.y) for it in mapped.spaces),
        *(board.dimensions.to_pixels(it.x, it.y) for it in enemies),
        strict=True,
    )
    pad = 0.7 * drawing.space
    left, top, right, bottom = min(xs) - pad, min(ys) - pad, max(xs) + pad, max(ys) + pad
    scale = min(max(SPACE / drawing.space, NARROWEST / (right - left)), LARGEST / max(right - left, bottom - top))
    sheet = Sheet(max(NARROWEST, round((right - left) * scale)), round((bottom - top) * scale) + LEGEND_HEIGHT)
    view = PlanView(sheet, drawing, Bounds(left, top, right, bottom), scale)
    if backdrop:
        view.backdrop(backdrop)
    for space in mapped.spaces:
        sheet.polygon(view.ring(mapped.outline, space.x, space.y), _fill(space.degree, see_through=bool(backdrop)))
    for space in mapped.spaces:
        sheet.polygon(view.ring(mapped.outline, space.x, space.y), None, f"{INK}14")
        if (mark := DEGREES[space.degree].mark) and drawing.space * scale >= 14:
            sheet.text(view.at(space.x, space.y), mark, 0.38 * drawing.space * scale, INK, centred=True)
    faint, named = set(elsewhere(board, enemies)), {token.id for token in (*enemies, body) if token}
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
    meaning = say("picture.map_of_token", name=(body.name or body.id)[:30]) if body else say("picture.map_of_medium")
    sheet.text((16, y + 84), meaning, 13, INK)
    view.wall_legend(kinds, y + 108)
    return sheet


def _fill(degree: DegreeName, *, see_through: bool) -> str | None:
    """Over a map's picture the shades let it show through, and a space with no cover is left as it is."""
    if not see_through:
        return DEGREES[degree].shade
    return None if degree == "none" else f"{DEGREES[degree].shade}a8"
