"""Cover shown on the map: what each space gives against some enemies, and the most that each document can give."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import hypot
from typing import Literal

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import NAMES, DegreeName
from oslona_bridge.basics.limits import MAX_MAP_SPACES
from oslona_bridge.engine.answers import length_of
from oslona_bridge.engine.asking import token_on
from oslona_bridge.engine.protocol.questions import Length
from oslona_bridge.engine.protocol.tactics import CoverMap, GroundLabel, Landscape, MapCall, Overlay, Space
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.neighbours.scene_terrain import MAPPED_BACKGROUND
from oslona_rules.geometry.plane import EPSILON, Bounds, Point
from oslona_rules.geometry.shapes import point_by_edge, rings_of
from oslona_rules.scene.ground import Ground
from oslona_rules.scene.obstacles import SPELL, WOODS, Solid, Wall
from oslona_rules.scene.question import Use
from oslona_rules.scene.tokens import Token
from oslona_rules.tactics.computation import Computation
from oslona_rules.tactics.cover_map import map_cover, places_for, stand_in

MARGIN = 2
"""A scene that has no size reaches this many spaces beyond its walls and tokens."""
LABEL_INSET = 0.4
"""The height of a piece of ground is written this many spaces inside its edge."""


def bounds_of(board: Board) -> Bounds:
    """Returns the bounds of the map's picture, in feet.

    If there is no picture, or nothing stands on it, they are the bounds of what the scene holds.
    """
    scene = board.scene

    def marks() -> Iterator[Point]:
        yield from ((token.x, token.y) for token in scene.tokens.values())
        for wall, *_ in scene.walls.values():
            yield from ((wall.ax, wall.ay), (wall.bx, wall.by))

    if picture := board.dimensions.picture_bounds():
        left, top, right, bottom = picture
        if not (scene.tokens or scene.walls) or any(left <= x <= right and top <= y <= bottom for x, y in marks()):
            return picture
    xs, ys = zip(*list(marks()) or [(0.0, 0.0)], strict=True)
    margin = MARGIN * scene.grid.space
    return Bounds(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


def cover_map(board: Board, call: MapCall) -> Computation[CoverMap]:
    if not call.enemies:
        raise UserError("map_needs_enemy")
    dimensions, grid = board.dimensions, board.scene.grid
    enemies = [token_on(board, key) for key in dict.fromkeys(call.enemies)]
    body = _on_its_way(token_on(board, call.token), call) if call.token else stand_in(board.scene, enemies[0])
    centre = body if call.token else enemies[0]
    left, top, right, bottom = bounds_of(board)
    for enemy in enemies:
        # One that stands off the picture is still on the map.
        left, top, right, bottom = min(left, enemy.x), min(top, enemy.y), max(right, enemy.x), max(bottom, enemy.y)
    if call.radius is not None:
        left, top = max(left, centre.x - call.radius), max(top, centre.y - call.radius)
        right, bottom = min(right, centre.x + call.radius), min(bottom, centre.y + call.radius)
    across, down = (max(0.0, side) / grid.space + 1 for side in (right - left, bottom - top))
    if across * down > MAX_MAP_SPACES:
        raise UserError("map_too_large", count=round(across * down), most=MAX_MAP_SPACES)
    centres: Iterable[Point] = places_for(grid, body, Bounds(left, top, right, bottom))
    if call.spaces is not None:
        wanted = ((x * dimensions.feet_per_pixel, y * dimensions.feet_per_pixel) for x, y in call.spaces)
        centres = [(x, y) for x, y in wanted if left <= x <= right and top <= y <= bottom]
    spaces = [(x, y) for x, y in centres if call.radius is None or hypot(x - centre.x, y - centre.y) <= call.radius]
    mapped = yield from map_cover(board.scene, enemies, body, spaces, call.settings, Use(call.action))
    cells = []
    for centre_of_space, degree in mapped:
        x, y = dimensions.to_pixels(*centre_of_space)
        cells.append(Space(x=x, y=y, degree=NAMES[degree]))
        yield 1.0
    return CoverMap(outline=outline_of_a_space(board), spaces=cells, is_large=is_large(board, body))


def outline_of_a_space(board: Board) -> list[Point]:
    return [board.dimensions.to_pixels(x, y) for x, y in board.scene.grid.cell()]


def is_large(board: Board, token: Token) -> bool:
    return 2 * max(token.footprint.radii) > board.scene.grid.space + EPSILON


def _on_its_way(token: Token, call: MapCall) -> Token:
    """Returns the token with the trail that it would have in any other place, which tells its side of a wall there."""
    if not call.walks:
        return replace(token, trail=())
    # The trail of a token that is being dragged already begins where it really stands.
    is_dragged = any(place.token == token.id for place in call.dragged)
    return token if is_dragged else replace(token, trail=((token.x, token.y), *token.trail))


def overlay(board: Board, *, tagged_only: bool = False) -> Overlay:
    scene = board.scene

    def degrees(obstacles: Iterable[Wall | Token]) -> dict[str, DegreeName]:
        giving = (it for it in obstacles if it.highest_degree and (it.declared or not tagged_only))
        return {it.id: NAMES[it.highest_degree] for it in giving}

    found = {
        "walls": degrees(wall for key, (wall, *_) in scene.walls.items() if key in board.walls),
        "tokens": degrees(scene.tokens.values()),
        "tiles": {},
        "regions": {},
        "obstacles": degrees(wall for wall, *_ in scene.walls.values() if wall.id in board.obstacles),
    }
    for key, (solid, *_) in scene.solids.items():
        if solid.is_thing and solid.kind != SPELL and not landscape_kind(solid):
            found[key.partition(".")[0]][solid.id] = NAMES[solid.highest_degree]
    middle = middle_of(board)
    landscape = [
        Landscape(
            kind=kind,
            rings=[[board.dimensions.to_pixels(*it) for it in ring] for ring in rings_of(solid.simplified)],
            level=solid.level and solid.level.id,
            label=ground_label(board, solid, middle),
        )
        for solid in scene.all_solids()
        if (kind := landscape_kind(solid)) and solid.id != MAPPED_BACKGROUND
    ]
    return Overlay(**found, landscape=landscape)


def landscape_kind(solid: Solid) -> Literal["ground", "woods"] | None:
    if isinstance(solid, Ground):
        return "ground"
    return "woods" if solid.kind in WOODS else None


def middle_of(board: Board) -> Point:
    left, top, right, bottom = bounds_of(board)
    return (left + right) / 2, (top + bottom) / 2


def ground_label(board: Board, solid: Solid, middle: Point) -> GroundLabel | None:
    """Level ground has it by the edge nearest the map's middle, since another piece may lie in its own middle."""
    if not isinstance(solid, Ground):
        return None
    by_edge = None if solid.ramp else point_by_edge(solid.shape, LABEL_INSET * board.scene.grid.space, middle)
    at = by_edge or solid.shape.representative_point().coords[0]
    start = solid.height - solid.floor
    heights = [start, start + solid.ramp.rise] if solid.ramp else [start]
    return GroundLabel(
        at=board.dimensions.to_pixels(*at), heights=[Length(**length_of(board.dimensions, it)) for it in heights]
    )
