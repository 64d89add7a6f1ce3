"""The terrain that other modules keep on the scene itself, as regions that Foundry does not have.

That is what Terrain Height Tools has painted, and the height of Terrain Mapper's background.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from oslona_bridge.basics.errors import Phrase, phrase
from oslona_bridge.basics.limits import MAX_PAINTED_SHAPES
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import RegionDocument
from oslona_bridge.foundry.flags import Declared, Flags
from oslona_bridge.foundry.neighbours.fields import HEIGHT_TOOLS, Paint, PaintedSpaces, skipped_data
from oslona_bridge.foundry.neighbours.regions import above_the_floor, shapes_of_piece
from oslona_bridge.foundry.shapes import whole_canvas
from oslona_rules.geometry.shapes import Shape, combine, joined_spaces, pieces_of, polygon

PAINTED = "terrain-height-tools-"
"""The id of each painted piece is this and a number."""
MAPPED_BACKGROUND = "terrain-mapper-background"


def scene_terrain(dimensions: Dimensions, warnings: list[Phrase]) -> dict[str, RegionDocument]:
    """Returns the regions by their ids, which are the same each time that the same scene is read."""
    regions, rings = {}, 0
    for number, (name, tag, piece) in enumerate(_painted_pieces(dimensions), 1):
        region = regions[f"{PAINTED}{number}"] = _region_of(f"{PAINTED}{number}", name, tag, piece, dimensions)
        if (rings := rings + len(region.shapes)) > MAX_PAINTED_SHAPES:
            cause = phrase("too_many_pieces", most=MAX_PAINTED_SHAPES)
            warnings.append(phrase("in_scene", cause=skipped_data(HEIGHT_TOOLS, cause)))
            regions = {}
            break
    mapped = dimensions.document.flags.terrain_mapper
    if mapped and mapped.background and (height := above_the_floor(mapped.background, dimensions)):
        tag, everywhere = Declared.model_construct(ground=height), whole_canvas(dimensions)
        regions[MAPPED_BACKGROUND] = _region_of(MAPPED_BACKGROUND, "", tag, everywhere, dimensions)
    return regions


def _region_of(key: str, name: str, tag: Declared, piece: Shape, dimensions: Dimensions) -> RegionDocument:
    shapes = shapes_of_piece(piece, dimensions)
    return RegionDocument.model_construct(id=key, name=name, flags=Flags(oslona=tag), shapes=shapes)


def _painted_pieces(dimensions: Dimensions) -> Iterator[tuple[str, Declared, Shape]]:
    """Yields each piece of terrain that has a height, after the name of its type and what it is to the rules."""
    types = {it.id: it for it in dimensions.document.terrain_types or () if it}
    for paint, pieces in _layers(dimensions):
        kind = types.get(paint.type)
        if paint.height > 0 and (kind is None or kind.uses_height):
            tag = _tag_of(paint, kind.is_solid if kind else None, dimensions)
            yield from ((kind.name if kind else "", tag, piece) for piece in pieces)


def _tag_of(paint: Paint, is_solid: bool | None, dimensions: Dimensions) -> Declared:
    space = dimensions.document.grid.distance
    bottom, top = paint.elevation * space, (paint.elevation + paint.height) * space
    if is_solid is None:
        # It may be a wood as well as a rock, so it never refuses a shot.
        return Declared.model_construct(preset="rock", cover="three_quarters", bottom=bottom, top=top)
    if is_solid and above_the_floor(bottom, dimensions) <= 0:
        return Declared.model_construct(ground=above_the_floor(top, dimensions))
    return Declared.model_construct(preset="rock" if is_solid else "foliage", bottom=bottom, top=top)


def _layers(dimensions: Dimensions) -> Iterator[tuple[Paint, Iterable[Shape]]]:
    """Yields each layer of paint with the pieces of ground that it covers, in feet."""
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
            yield shape, pieces_of(combine((polygon(ring), number > 0) for number, ring in enumerate(rings)))
