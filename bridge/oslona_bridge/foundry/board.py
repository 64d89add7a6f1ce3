"""A Foundry scene and the rules scene made from it. Files, the live socket and replay all come through here."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import ValidationError

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json, first_problem
from oslona_bridge.basics.limits import MAX_DOCUMENTS
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import (
    Document,
    RegionDocument,
    SceneDocument,
    TileDocument,
    TokenDocument,
    WallDocument,
)
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.foundry.solids import solids_of_region, solids_of_tile
from oslona_bridge.foundry.tokens import object_of, token_of
from oslona_bridge.foundry.walls import walls_of
from oslona_rules.scene.scene import Scene, merged
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import Token

D = TypeVar("D", bound=Document)
Edit = tuple[str, str, Any]
"""A collection, an id, and the whole document or None to delete it."""

COLLECTIONS = ("walls", "tokens", "tiles", "regions")


@dataclass(frozen=True, slots=True)
class Board:
    """Never changed in place: a ruling keeps the board that it was made on."""

    dimensions: Dimensions
    scene: Scene
    walls: Mapping[str, WallDocument] = field(default_factory=dict)
    tokens: Mapping[str, TokenDocument] = field(default_factory=dict)
    tiles: Mapping[str, TileDocument] = field(default_factory=dict)
    regions: Mapping[str, RegionDocument] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.dimensions.document.name

    @staticmethod
    def load(source: Json, warnings: list[str]) -> "Board":
        """A document that cannot be read is left out, with a warning that names it."""
        for collection, most in MAX_DOCUMENTS.items():
            documents = source.get(collection)
            if documents is not None and not isinstance(documents, list):
                raise UserError(f"the scene's {collection} are not a list; export the scene again")
            if documents and len(documents) > most:
                raise UserError(f"the scene has {len(documents)} {collection}, and the limit is {most}; split it")
        remarks: list[str] = []
        try:
            dimensions = Dimensions(SceneDocument.model_validate(source, context=remarks))
        except ValidationError as error:
            raise UserError(f"the scene cannot be read ({first_problem(error)}); correct it in Foundry") from None
        warnings += (f"the scene: {remark}" for remark in remarks)
        edits = [edit for name in COLLECTIONS for edit in _with_ids(name, source.get(name) or [], warnings)]
        with _without_garbage_collection():
            return Board(dimensions, Scene.empty(dimensions.grid)).changed(edits, warnings)

    def changed(self, edits: Iterable[Edit], warnings: list[str]) -> "Board":
        sources: dict[str, Json] = {collection: {} for collection in COLLECTIONS}
        for collection, key, source in edits:
            sources[collection][key] = source
        walls = _validated(WallDocument, "wall", sources["walls"], warnings)
        tokens = _validated(TokenDocument, "token", sources["tokens"], warnings)
        tiles = _validated(TileDocument, "tile", sources["tiles"], warnings)
        regions = _validated(RegionDocument, "region", sources["regions"], warnings)

        dimensions = self.dimensions
        bodies: dict[str, Token | None] = {}
        solids: dict[str, tuple[Solid, ...]] = {}
        for key, token in tokens.items():
            body = bodies[key] = token_of(token, dimensions) if token else None
            solids[f"tokens.{key}"] = object_of(token, body) if token and body else ()
        for key, tile in tiles.items():
            solids[f"tiles.{key}"] = solids_of_tile(tile, dimensions) if tile else ()
        for key, region in regions.items():
            solids[f"regions.{key}"] = solids_of_region(region, dimensions) if region else ()
        scene = self.scene.changed(
            tokens=bodies,
            walls={key: walls_of(wall, dimensions) if wall else () for key, wall in walls.items()},
            solids={key: group for key, group in solids.items() if group or key in self.scene.solids},
        )
        board = Board(
            dimensions,
            scene,
            merged(self.walls, walls),
            merged(self.tokens, tokens),
            merged(self.tiles, tiles),
            merged(self.regions, regions),
        )
        for collection in COLLECTIONS:
            if len(getattr(board, collection)) > MAX_DOCUMENTS[collection]:
                raise UserError(f"the scene has more than {MAX_DOCUMENTS[collection]} {collection}; split it")
        return board


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Loading makes no cycles, and the collector would walk the growing scene again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _with_ids(collection: str, sources: list[Any], warnings: list[str]) -> list[Edit]:
    """Map editors leave ids out, or repeat them."""
    edits: dict[str, Edit] = {}
    for number, source in enumerate(sources, 1):
        if not isinstance(source, dict):
            warnings.append(f"{collection[:-1]} number {number} is not a document, so it is skipped")
            continue
        own = dig(source, "_id")
        key = str(own) if isinstance(own, str | int) and own != "" else f"{collection[:-1]}-{number}"
        while key in edits:
            key += f"-{number}"
        edits[key] = collection, key, source
    return list(edits.values())


def _validated(model: type[D], noun: str, sources: Json, warnings: list[str]) -> dict[str, D | None]:
    documents: dict[str, D | None] = dict.fromkeys(sources)
    for key, source in sources.items():
        if source is None:
            continue
        remarks: list[str] = []
        try:
            documents[key] = model.model_validate(
                source if source.get("_id") == key else {**source, "_id": key}, context=remarks
            )
        except ValidationError as error:
            remarks = [f"{first_problem(error)}, so it is skipped"]
        if remarks:
            name = f" ({source['name'][:60]})" if isinstance(source.get("name"), str) and source["name"] else ""
            warnings += (f"{noun} {key[:60]}{name}: {remark}" for remark in remarks)
    return documents
