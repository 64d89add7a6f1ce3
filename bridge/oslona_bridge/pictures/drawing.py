"""A scene as shapes in canvas pixels, with a small copy of its picture, for the page and for picture files."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from math import inf
from typing import Literal, NamedTuple

from PIL import Image
from pydantic import Field

from oslona_bridge.basics.fields import NAMES, DegreeName, Model
from oslona_bridge.engine.accounts import decider_of
from oslona_bridge.engine.cover_maps import bounds_of, ground_label, landscape_kind, middle_of
from oslona_bridge.engine.protocol.tactics import GroundLabel
from oslona_bridge.foundry.board import Board, PlacedPicture, StoreyName
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.flags import Declared
from oslona_bridge.foundry.floors import BACKGROUND
from oslona_bridge.foundry.neighbours.scene_terrain import MAPPED_BACKGROUND
from oslona_bridge.foundry.placing import Size, size_of
from oslona_bridge.foundry.shapes import shape_of_region
from oslona_rules.geometry.plane import Point, oval
from oslona_rules.geometry.shapes import combine, rings_of
from oslona_rules.scene.ground import Ground
from oslona_rules.scene.obstacles import SPELL, Solid, Wall, span
from oslona_rules.scene.tokens import Token

_NO_TAG = Declared()


class DrawnWall(Model):
    id: str
    c: tuple[float, float, float, float]
    kind: str
    highest_degree: DegreeName = Field(alias="ceiling")
    door: bool
    open: bool
    secret: bool
    top: float | None
    """The height of its top in feet, or None if it has none."""
    tag: Declared | None = None
    """Its own `flags.oslona`, if it has any."""


class DrawnSolid(Model):
    id: str
    kind: str
    name: str
    highest_degree: DegreeName = Field(alias="ceiling")
    rings: list[list[Point]]
    at: Point | None
    """It is the `at` of a ruling's decider if this very shape of its document decided."""
    landscape: Literal["ground", "woods"] | None
    label: GroundLabel | None


class DrawnToken(Model):
    id: str
    name: str
    x: float
    y: float
    outline: list[Point]
    """The outline of its body, measured from its centre."""
    anchor: Point
    """The offset from its centre to the point by which it is put on the grid."""
    side: int
    elevation: float
    """Its elevation, in the scene's units."""
    stands_at: float | None
    """Its real elevation, if the ground or what it stands on makes that another."""
    active: bool
    size: Size


class Drawing(Model):
    name: str
    bounds: tuple[float, float, float, float]
    grid: str
    foundry_grid: int
    """The grid's type as Foundry numbers it, which also says which rows or columns of hexes are shifted."""
    space: float
    cell: list[Point]
    first_centre: Point
    walls: list[DrawnWall]
    solids: list[DrawnSolid]
    tokens: list[DrawnToken]


def drawing_of(board: Board, *, with_obstacles: bool = True) -> Drawing:
    dimensions, scene = board.dimensions, board.scene
    left, top, right, bottom = bounds_of(board)
    return Drawing(
        name=board.name,
        bounds=(*dimensions.to_pixels(left, top), *dimensions.to_pixels(right, bottom)),
        grid=scene.grid.kind,
        foundry_grid=dimensions.document.grid.type,
        space=scene.grid.space / dimensions.feet_per_pixel,
        cell=[dimensions.to_pixels(x, y) for x, y in scene.grid.cell()],
        first_centre=dimensions.to_pixels(*scene.grid.centre(0, 0)),
        walls=drawn_walls(board, with_obstacles=with_obstacles),
        solids=drawn_solids(board, with_obstacles=with_obstacles),
        tokens=[drawn_token(board, key) for key in scene.tokens],
    )


def drawn_walls(board: Board, *, with_obstacles: bool) -> list[DrawnWall]:
    """Each line is there once, however many levels it stands on. A region that blocks has one for each side."""
    walls = board.scene.walls.items()
    groups = (it for key, it in walls if with_obstacles or key in board.walls or it[0].kind == SPELL)
    return [_drawn_wall(board, wall) for group in groups for wall in {it.ends: it for it in group[::-1]}.values()]


def _drawn_wall(board: Board, wall: Wall) -> DrawnWall:
    document, obstacle = board.walls.get(wall.id), board.obstacles.get(wall.id)
    start, end = (board.dimensions.to_pixels(*it) for it in wall.ends)
    tag = document.flags.oslona if document else Declared.model_validate(obstacle.source if obstacle else {})
    return DrawnWall(
        id=wall.id,
        c=document.c if document else (*start, *end),
        kind=wall.kind,
        highest_degree=NAMES[wall.highest_degree],
        door=bool(document and document.door),
        open=wall.open,
        secret=wall.secret,
        top=None if wall.top == inf else round(wall.top, 1),
        tag=None if tag == _NO_TAG else tag,
    )


def drawn_token(board: Board, key: str) -> DrawnToken:
    dimensions, token = board.dimensions, board.scene.tokens[key]
    x, y = dimensions.to_pixels(token.x, token.y)
    return DrawnToken(
        id=key,
        name=token.name,
        x=x,
        y=y,
        outline=[dimensions.to_pixels(*corner) for corner in oval(*token.footprint.radii, 32)],
        anchor=(0, 0) if dimensions.grid.kind == "gridless" else dimensions.to_pixels(*token.footprint.first_cell),
        side=token.side,
        elevation=board.tokens[key].elevation,
        stands_at=None if token.elevation == token.typed else round(token.elevation / dimensions.feet_per_unit, 1),
        active=token.active and not board.tokens[key].hidden,
        size=size_of(board.tokens[key]),
    )


def drawn_solids(board: Board, *, with_obstacles: bool) -> list[DrawnSolid]:
    groups = (it for key, it in board.scene.solids.items() if with_obstacles or not key.startswith("obstacles."))
    # A background reaches past the map on every side, so it has no edge to draw.
    edged = (it for it in groups if it[0].id not in (BACKGROUND, MAPPED_BACKGROUND))
    middle = middle_of(board)
    return [drawn for group in (*edged, *_foreign_areas(board)) for drawn in _shapes_of(board, group, middle)]


def _foreign_areas(board: Board) -> Iterator[tuple[Solid]]:
    """Yields a stand-in for each region in which another module sets cover, or whose outline it makes a wall."""
    for key, region in board.regions.items():
        walls = board.scene.walls.get(f"regions.{key}", ())
        zones = board.scene.zones.get(f"regions.{key}", ())
        if degree := max([*(it.highest_degree for it in walls), *(it.degree for it in zones)], default=None):
            yield (Solid(key, "object", shape_of_region(region, board.dimensions), degree, name=region.name),)


def _shapes_of(board: Board, group: Sequence[Solid], middle: Point) -> list[DrawnSolid]:
    """Returns each shape of one document, once however many levels it stands on."""
    dimensions = board.dimensions
    return [
        DrawnSolid(
            id=solid.id,
            kind=solid.kind,
            name=solid.name,
            highest_degree=NAMES[solid.highest_degree],
            rings=[[dimensions.to_pixels(x, y) for x, y in ring] for ring in rings_of(solid.shape)],
            at=decider_of(dimensions, solid).at,
            landscape=landscape_kind(solid),
            label=ground_label(board, solid, middle),
        )
        for solid in {(solid.kind, solid.shape): solid for solid in group}.values()
    ]


def edge_of(dimensions: Dimensions, floors: Iterable[Solid]) -> list[list[Point]]:
    """Returns the borders and holes of some floors taken together. To the Levels module every rug is a floor."""
    whole = combine((it.shape, False) for it in floors if it.id != BACKGROUND)
    return [[dimensions.to_pixels(x, y) for x, y in ring] for ring in rings_of(whole)]


def picture_under(board: Board, token: Token) -> PlacedPicture | None:
    """Returns the picture of a token's Level, or in a scene without Levels that of the highest floor beneath it."""
    if token.level:
        return board.picture_of(StoreyName(level=token.level.id))
    floors = sorted(board.backdrops, key=lambda it: it.elevation)
    # A token in a pit is beneath every floor, and is drawn on the lowest.
    beneath = [it for it in floors if it.elevation <= board.tokens[token.id].elevation] or floors[:1]
    return beneath[-1].picture if beneath else None


def elsewhere(board: Board, tokens: Sequence[Token]) -> list[str]:
    """Returns the ids of all that lies wholly above or below these tokens, which is drawn faintly."""
    if not tokens:
        return []
    shared = tokens[0].level if all(token.level == tokens[0].level for token in tokens) else None
    # Obstacles are compared as they would be on a flat floor, and so are tokens that the ground has raised or sunk.
    lowest = min(min(token.elevation, token.typed) for token in tokens)
    highest = max(max(token.elevation, token.typed) + token.height for token in tokens)
    floors = {token.stance.floor for token in tokens if token.stance}

    def here(obstacle: Wall | Solid) -> bool:
        if isinstance(obstacle, Ground):
            return obstacle.floor in floors and shared in (None, obstacle.level)
        # A crown belongs to the floor that its tree stands on.
        heights = obstacle.bottom if obstacle.floor is None else min(obstacle.bottom, obstacle.floor), obstacle.top
        within = span(*heights, obstacle.level, shared) if obstacle.level else heights
        return within is not None and within[1] > lowest and within[0] < highest

    scene = board.scene
    groups: list[Sequence[Wall | Solid]] = [*scene.walls.values(), *scene.solids.values()]
    return [group[0].id for group in groups if not any(map(here, group))] + [
        token.id for token in scene.tokens.values() if token.typed >= highest or token.typed + token.height <= lowest
    ]


LONGEST_SIDE = 4096


class Preview(NamedTuple):
    data: bytes
    media_type: str


def preview_of(image: Image.Image) -> Preview:
    """Returns the image as a compressed file. A large one is scaled down."""
    if max(image.size) > LONGEST_SIDE:
        image = image.copy()
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    kind, file = "webp" if image.mode == "RGBA" else "jpeg", BytesIO()
    image.save(file, kind, quality=88, method=0)
    return Preview(file.getvalue(), f"image/{kind}")
