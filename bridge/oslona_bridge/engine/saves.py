"""An area that is tried on a map: which creatures are in it, and the cover of each for its Dexterity save."""

from collections.abc import Sequence
from math import dist, hypot
from typing import Literal, NamedTuple

from pydantic import Field

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Id, Model, Pixel
from oslona_bridge.engine.accounts import Account, account_of
from oslona_bridge.engine.asking import token_on
from oslona_bridge.foundry.areas import origin_at_caster
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.storeys import NamedStorey, storey_of_token
from oslona_rules.geometry.plane import Ring, bearing, box, distance_to_segment, edges, oval, placed
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import AreaOrigin, CoverQuestion, Settings, Use
from oslona_rules.scene.standing import origin_on_the_ground
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.computation import Computation

LINE_WIDTH = 5.0
ON_THE_EDGE = 0.05
"""A space whose centre is no more than this many feet outside an area is in it."""


class AreaCall(Model):
    shape: Literal["sphere", "cube", "cone", "line"]
    feet: float = Field(ge=1, le=1000)
    """A sphere's radius, a cube's side, or the length of a cone or a line."""
    at: Pixel
    """The centre of a sphere or a cube, or the point that a cone or a line is aimed at."""
    caster: Id | None = None
    """A cone or a line starts from the edge of this token."""
    settings: Settings = Settings()


class Save(Model):
    token: str
    account: Account


class AreaSaves(Model):
    outline: list[Pixel]
    origin: Pixel
    saves: list[Save]
    """One for each creature in the area, the nearest to the origin first."""


class _PlacedArea(NamedTuple):
    origin: AreaOrigin
    outline: Ring
    """It is convex, and in feet."""


def area_saves(
    board: Board, storeys: Sequence[NamedStorey], storey: NamedStorey, call: AreaCall
) -> Computation[AreaSaves]:
    """Rules on the living creatures of a storey that have the centre of one of their spaces in the area."""
    dimensions = board.dimensions
    caster = token_on(board, call.caster) if call.caster else None
    area = _about_a_point(board, storey, call) if call.shape in ("sphere", "cube") else _aimed(board, caster, call)
    origin = area.origin
    caught = [
        token
        for token in board.scene.tokens.values()
        if token.active and storey_of_token(board, storeys, token) == storey
        if not (origin.from_caster and token is caster) and _is_in(area, call, token)
    ]
    saves = []
    for number, token in enumerate(sorted(caught, key=lambda it: dist((it.x, it.y), (origin.x, origin.y)))):
        question = CoverQuestion(origin, token, caster, None, ())
        ruling = rule(board.scene, question, call.settings, Use("save"), Detail.REASONS)
        saves.append(Save(token=token.id, account=account_of(dimensions, question, ruling)))
        yield number / len(caught)
    outline = [dimensions.to_pixels(*corner) for corner in area.outline]
    return AreaSaves(outline=outline, origin=dimensions.to_pixels(origin.x, origin.y), saves=saves)


def _about_a_point(board: Board, storey: NamedStorey, call: AreaCall) -> _PlacedArea:
    dimensions, half = board.dimensions, call.feet / 2
    x, y = dimensions.to_feet(*call.at)
    if board.scene.grid.kind == "square":
        # Foundry snaps an area to the corners, sides and centres of spaces.
        step = board.scene.grid.space / 2
        x, y = round(x / step) * step, round(y / step) * step
    ring = oval(call.feet, call.feet, 96) if call.shape == "sphere" else box(-half, -half, half, half)
    radius = call.feet if call.shape == "sphere" else hypot(half, half)
    level = dimensions.levels.get(storey.level or "")
    origin = AreaOrigin(x, y, storey.elevation * dimensions.feet_per_unit, level, radius=radius)
    return _PlacedArea(origin_on_the_ground(board.scene, origin), placed(ring, x, y))


def _aimed(board: Board, caster: Token | None, call: AreaCall) -> _PlacedArea:
    if caster is None:
        raise UserError("area_needs_caster")
    angle = bearing((caster.x, caster.y), board.dimensions.to_feet(*call.at))
    ((x, y),) = placed([(min(caster.footprint.radii), 0)], caster.x, caster.y, angle)
    length = call.feet
    # A cone is as wide as it is long.
    cone: Ring = (0, 0), (length, -length / 2), (length, length / 2)
    ring = cone if call.shape == "cone" else box(0, -LINE_WIDTH / 2, length, LINE_WIDTH / 2)
    return _PlacedArea(origin_at_caster(board.scene, caster, x, y, length), placed(ring, x, y, angle))


def _is_in(area: _PlacedArea, call: AreaCall, token: Token) -> bool:
    origin = area.origin
    rise = max(0, token.elevation - origin.elevation, origin.elevation - token.elevation - token.height)
    for x, y in placed(token.footprint.cell_centres, token.x, token.y):
        away = dist((x, y), (origin.x, origin.y))
        if call.shape == "sphere":
            is_in = hypot(away, rise) <= call.feet + ON_THE_EDGE
        else:
            height = {"cube": call.feet, "cone": away / 2, "line": LINE_WIDTH}[call.shape]
            is_in = rise <= height and _holds(area.outline, x, y)
        if is_in:
            return True
    return False


def _holds(ring: Ring, x: float, y: float) -> bool:
    """The ring is convex, and its corners run clockwise on the map."""
    sides = list(edges(ring))
    is_inside = all((bx - ax) * (y - ay) >= (by - ay) * (x - ax) for (ax, ay), (bx, by) in sides)
    return is_inside or any(distance_to_segment(x, y, *start, *end) <= ON_THE_EDGE for start, end in sides)
