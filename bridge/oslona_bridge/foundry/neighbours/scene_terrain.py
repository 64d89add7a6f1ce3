"""The terrain that other modules keep on the scene itself, as regions that Foundry does not have.

That is what Terrain Height Tools has painted, and the height of Terrain Mapper's background.
"""

from collections import defaultdict
from collections.abc import Iterator

from oslona_bridge.basics.errors import Phrase, phrase
from oslona_bridge.basics.limits import MAX_PAINTED_SHAPES
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import RegionDocument
from oslona_bridge.foundry.flags import Declared, Flags
from oslona_bridge.foundry.neighbours.fields import HEIGHT_TOOLS, Paint, PaintedSpaces, TerrainType, skipped_data
from oslona_bridge.foundry.neighbours.regions import shapes_of_piece
from oslona_bridge.foundry.shapes import whole_canvas
from oslona_rules.geometry.shapes import Shape, combine, joined_spaces, pieces_of, polygon

PAINTED = "terrain-height-tools-"
"""The id of each painted piece is this and a number."""
MAPPED_BACKGROUND = "terrain-mapper-background"


def scene_terrain(dimensions: Dimensions, warnings: list[Phrase]) -> dict[str, RegionDocument]:
    """Returns the regions by their ids, which are the same each time that the same scene is read."""
    scene, pieces = dimensions.document, []
    types = {it.id: it for it in scene.terrain_types or () if it}
    for paint, shape in _painted(dimensions):
        kind = types.get(paint.type)
        if tag := _tag_of(paint, kind, scene.grid.distance):
            pieces += [(piece, tag, kind.name if kind else "") for piece in pieces_of(shape)]
        if len(pieces) > MAX_PAINTED_SHAPES:
            cause = phrase("too_many_pieces", most=MAX_PAINTED_SHAPES)
            warnings.append(phrase("in_scene", cause=skipped_data(HEIGHT_TOOLS, cause)))
            pieces = []
            break
    named = {f"{PAINTED}{number}": it for number, it in enumerate(pieces, 1)}
    if scene.flags.terrain_mapper and (height := scene.flags.terrain_mapper.background):
        named[MAPPED_BACKGROUND] = whole_canvas(dimensions), Declared(ground=height), ""
    return {
        key: RegionDocument.model_construct(
            id=key, name=name, flags=Flags(oslona=tag), shapes=shapes_of_piece(piece, dimensions)
        )
        for key, (piece, tag, name) in named.items()
    }


def _tag_of(paint: Paint, kind: TerrainType | None, units_per_space: float) -> Declared | None:
    """Returns what a layer of paint is, or None for a zone, which has no height."""
    if paint.height <= 0 or (kind and not kind.uses_height):
        return None
    bottom, top = paint.elevation * units_per_space, (paint.elevation + paint.height) * units_per_space
    is_solid = kind.is_solid if kind else None
    if is_solid is None:
        # It may be a wood as well as a rock, so it never refuses a shot.
        return Declared.model_construct(preset="rock", cover="three_quarters", bottom=bottom, top=top)
    if is_solid and paint.elevation <= 0:
        return Declared.model_construct(ground=top)
    return Declared.model_construct(preset="rock" if is_solid else "foliage", bottom=bottom, top=top)


def _painted(dimensions: Dimensions) -> Iterator[tuple[Paint, Shape]]:
    """Yields each layer of paint with the ground that it covers, in feet."""
    tools = dimensions.document.flags.height_tools
    painted = tools.painted if tools else None
    if isinstance(painted, PaintedSpaces):
        spaces: defaultdict[Paint, set[tuple[int, int]]] = defaultdict(set)
        for key, layers in filter(None, painted.data):
            row, column = key.split("|")
            for paint in layers:
                spaces[paint].add((int(row), int(column)))
        for paint, offsets in spaces.items():
            yield paint, joined_spaces(dimensions.grid, sorted(offsets))
    elif painted:
        for shape in filter(None, painted.data.shapes):
            rings = (tuple(dimensions.to_feet(it.x, it.y) for it in ring) for ring in (shape.polygon, *shape.holes))
            yield shape, combine((polygon(ring), number > 0) for number, ring in enumerate(rings))
