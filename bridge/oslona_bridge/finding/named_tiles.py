"""Tiles whose file name says what they are. No model is needed for them, and tile_names.json holds the words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from math import inf
from pathlib import Path
from urllib.parse import unquote

from shapely import Point as Dot
from shapely import STRtree, affinity, box

from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.finding.candidates import TRUNK_RADII, Candidate, candidate_of, tree_of
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.foundry.documents import TileDocument
from oslona_rules.geometry.shapes import Shape, polygon

CONFIDENCE = 0.9
SMALLEST_SQUARES = 0.1
LARGEST_SQUARES = 40
"""A larger tile is a part of the map, whatever it is called."""
LARGEST_CANOPY_SQUARES = 250
LEAST_ON_TILE, LEAST_OF_TILE = 0.8, 0.25
"""An outline belongs to a tile if this share of it is on the tile, and it fills this share of the tile."""

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class _TileNames(Model):
    cover: dict[str, frozenset[str]]
    """The words for each preset, and for "tree"."""
    not_cover: frozenset[str]
    """Any of these words outweighs the others, as in "tree_shadow"."""


def named_tiles(storey: SearchedStorey) -> Iterator[Candidate]:
    """Yields a candidate for each tile of the storey that is named as cover, and that the GM has said nothing of."""
    for key, file in storey.tile_files.items():
        tile, kind = storey.board.tiles.get(key), _kind_of(file)
        if not tile or not kind or tile.hidden or tile.flags.oslona.cover or tile.flags.oslona.preset:
            continue
        shape = _shape_of(tile, anchored=storey.board.dimensions.document.levels is not None, round_=kind == "tree")
        largest = LARGEST_CANOPY_SQUARES if kind == "tree" else LARGEST_SQUARES
        if SMALLEST_SQUARES <= shape.area / storey.square**2 <= largest and _stands_on(storey, tile, kind):
            is_tree = kind == "tree"
            yield tree_of(shape, CONFIDENCE, storey.square) if is_tree else candidate_of(shape, kind, CONFIDENCE)


def on_their_tiles(storey: SearchedStorey, proposals: Iterable[Proposal]) -> list[Proposal]:
    """Returns the proposals, each with the smallest tile that it fills, or with the tree whose trunk it is.

    A tile that is much larger may be a part of the map, or a shadow over something that is painted beneath it.
    """
    anchored = storey.board.dimensions.document.levels is not None
    kinds = {key: _kind_of(storey.tile_files.get(key, "")) for key in storey.board.tiles}
    tiles = [it for key, it in storey.board.tiles.items() if not it.hidden and _stands_on(storey, it, kinds[key] or "")]
    boxes = [_shape_of(tile, anchored=anchored, round_=False) for tile in tiles]
    index_of_boxes = STRtree(boxes)

    def tile_under(proposal: Proposal) -> str | None:
        shape = polygon(proposal.outline)
        for index in sorted(index_of_boxes.query(shape), key=lambda it: boxes[it].area):
            tile, key = boxes[index], tiles[index].id
            is_its_trunk = kinds[key] == "tree" and proposal.preset in TRUNK_RADII and shape.contains(tile.centroid)
            if is_its_trunk or tile.intersection(shape).area >= max(
                LEAST_ON_TILE * shape.area, LEAST_OF_TILE * tile.area
            ):
                return str(key)
        return None

    return [it.model_copy(update={"tile": tile_under(it)}) for it in proposals]


def _kind_of(file: str) -> str | None:
    """The last word that is known decides, so an "oak table" is a table and a "tree stump" is a stump."""
    stem = re.split(r"[/\\]", unquote(file.partition("?")[0]))[-1].rsplit(".", 1)[0]
    plain = unicodedata.normalize("NFKD", stem.replace("ł", "l").replace("Ł", "L")).encode("ascii", "ignore").decode()
    names, kind = _tile_names(), None
    for word in map(str.lower, _WORD.findall(plain)):
        forms = {word, word.removesuffix("s"), word.removesuffix("es")}
        if forms & names.not_cover:
            return None
        for named, words in names.cover.items():
            # In "table_oak" the tree is only the wood.
            if forms & words and not (kind and named == "tree"):
                kind = named
    return kind


@cache
def _tile_names() -> _TileNames:
    return _TileNames.model_validate_json(Path(__file__).with_name("tile_names.json").read_bytes())


def _shape_of(tile: TileDocument, *, anchored: bool, round_: bool) -> Shape:
    """From Foundry 14 on a tile is placed by its anchor and turns about it. Before, it turned about its centre."""
    width, height = abs(tile.width), abs(tile.height)
    anchor_x, anchor_y = (tile.texture.anchor_x, tile.texture.anchor_y) if anchored else (0, 0)
    x, y = tile.x + (0.5 - anchor_x) * width, tile.y + (0.5 - anchor_y) * height
    unit = Dot(0, 0).buffer(0.5) if round_ else box(-0.5, -0.5, 0.5, 0.5)
    upright = affinity.affine_transform(unit, [width, 0, 0, height, x, y])
    return affinity.rotate(upright, tile.rotation, (tile.x, tile.y) if anchored else (x, y))


def _stands_on(storey: SearchedStorey, tile: TileDocument, kind: str) -> bool:
    """A canopy hangs above the floor that its trunk stands on, so a tree's elevation says nothing."""
    dimensions, levels = storey.board.dimensions, tile.flags.levels
    elevation = levels.range_bottom if tile.elevation is None and levels else tile.elevation
    bottom = dimensions.height(elevation or 0, 0)
    heights = (-inf, inf) if kind == "tree" or (tile.levels and storey.level) else (bottom, bottom + 1)
    return any(storey.holds(*heights, level) for level in dimensions.levels_of(tile.levels))
