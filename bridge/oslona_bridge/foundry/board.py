"""A Foundry scene and the rules scene made from it. Files, the live socket and replay all come through here.

A board names each storey's picture by its hash, and the pictures are kept apart. It is written out again in Foundry's
own fields, in two parts: what seldom changes, and what changes every turn.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, NamedTuple, Self, get_args

import orjson
from pydantic import Field, model_validator

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import Id, Json, Model, Number
from oslona_bridge.basics.limits import MAX_DOCUMENTS
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import (
    Document,
    RegionDocument,
    TileDocument,
    TokenDocument,
    WallDocument,
    by_id,
    check_count,
    scene_document,
    validated,
)
from oslona_bridge.foundry.lenient import OrWarn
from oslona_bridge.foundry.obstacles import solids_of_region, solids_of_tile, walls_of
from oslona_bridge.foundry.tokens import object_of, token_of
from oslona_rules.scene.copies import amended, merged
from oslona_rules.scene.obstacles import Solid
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token

PictureHash = Annotated[str, Field(pattern=r"^[0-9a-f]{16,64}$")]


class StoreyName(Model):
    """One floor of a scene. The defaults suit a scene that has only one."""

    level: Id | None = None
    """The id of its Level, from Foundry 14 on."""
    elevation: Number = 0
    """The elevation of its floor, in the scene's units. It tells storeys apart only where there is no `level`."""

    def is_same_storey(self, other: "StoreyName") -> bool:
        return self.level == other.level and (self.level is not None or self.elevation == other.elevation)


class PlacedPicture(Model):
    hash: PictureHash
    """Any hash of the picture's content, in lower-case hexadecimal. The bridge takes it on trust."""
    bounds: tuple[Number, Number, Number, Number]
    """The left, top, right and bottom of the upright rectangle that the picture is stretched over, in canvas pixels."""

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        left, top, right, bottom = self.bounds
        if min(right - left, bottom - top) < 1:
            raise ValueError("the bounds have no area")
        return self


class Backdrop(StoreyName):
    """A storey and its picture."""

    picture: PlacedPicture


class _WithBackdrops(Model):
    backdrops: OrWarn[Annotated[tuple[Backdrop, ...], Field(max_length=MAX_DOCUMENTS["levels"])]] = ()


def backdrops_in(source: Json) -> tuple[Backdrop, ...]:
    """Returns the backdrops of a scene that Oslona wrote. Foundry's own exports have none."""
    return _WithBackdrops.model_validate(source).backdrops


Collection = Literal["walls", "tokens", "tiles", "regions"]
COLLECTIONS: tuple[Collection, ...] = get_args(Collection)


class Edit(NamedTuple):
    """A change to one document of a scene."""

    collection: Collection
    id: str
    document: Json | None
    """The whole document as it now is, or None to delete it."""


@dataclass(frozen=True, slots=True)
class Board:
    """A board is never changed in place, so a ruling keeps the board that it was made on."""

    dimensions: Dimensions
    scene: Scene
    walls: Mapping[str, WallDocument] = field(default_factory=dict)
    tokens: Mapping[str, TokenDocument] = field(default_factory=dict)
    tiles: Mapping[str, TileDocument] = field(default_factory=dict)
    regions: Mapping[str, RegionDocument] = field(default_factory=dict)
    backdrops: tuple[Backdrop, ...] = ()
    """They are only drawn and searched. No ruling depends on them."""

    @property
    def name(self) -> str:
        return self.dimensions.document.name

    @staticmethod
    def load(source: Json, warnings: list[Phrase]) -> "Board":
        """Returns the board of a scene export. A document that cannot be read is left out, with a warning."""
        dimensions = Dimensions(scene_document(source, warnings))
        edits = [
            Edit(collection, key, document)
            for collection in COLLECTIONS
            for key, document in by_id(collection, source.get(collection) or [], warnings).items()
        ]
        empty = Scene.empty(dimensions.grid, dimensions.feet_per_unit)
        return Board(dimensions, empty, backdrops=backdrops_in(source)).changed(edits, warnings)

    def picture_of(self, storey: StoreyName) -> PlacedPicture | None:
        return next((it.picture for it in self.backdrops if it.is_same_storey(storey)), None)

    def with_picture(self, storey: StoreyName, picture: PlacedPicture | None) -> "Board":
        """Returns a new board on which a storey shows this picture, or none."""
        backdrops = [it for it in self.backdrops if not it.is_same_storey(storey)]
        if picture:
            backdrops.append(Backdrop(level=storey.level, elevation=storey.elevation, picture=picture))
        check_count("levels", len(backdrops))
        return replace(self, backdrops=tuple(sorted(backdrops, key=lambda it: (it.elevation, it.level or ""))))

    def changed(self, edits: Iterable[Edit], warnings: list[Phrase]) -> "Board":
        """Returns a new board with the edits made. An edit that cannot be read deletes its document, with a warning."""
        sources: dict[Collection, Json] = {collection: {} for collection in COLLECTIONS}
        for collection, key, source in edits:
            sources[collection][key] = source
        walls = validated(WallDocument, "walls", sources["walls"], warnings)
        tokens = validated(TokenDocument, "tokens", sources["tokens"], warnings)
        tiles = validated(TileDocument, "tiles", sources["tiles"], warnings)
        regions = validated(RegionDocument, "regions", sources["regions"], warnings)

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
            amended(self.walls, walls),
            merged(self.tokens, tokens),
            merged(self.tiles, tiles),
            merged(self.regions, regions),
            self.backdrops,
        )
        for collection, changed in sources.items():
            if changed:
                check_count(collection, len(getattr(board, collection)))
        return board


def layout_of(board: Board) -> bytes:
    """Returns the scene's settings, backdrops, walls and solid areas as JSON. Equal layouts give equal bytes."""
    scene, solids = board.dimensions.document, board.scene.solids
    return orjson.dumps(
        {
            **scene.model_dump(mode="json", by_alias=True, exclude_defaults=True),
            "grid": scene.grid.model_dump(),
            **({"backdrops": [it.model_dump() for it in board.backdrops]} if board.backdrops else {}),
            "walls": _listed(board.walls.values()),
            "tiles": _listed(tile for tile in board.tiles.values() if f"tiles.{tile.id}" in solids),
            "regions": _listed(region for region in board.regions.values() if f"regions.{region.id}" in solids),
        }
    )


def state_of(board: Board) -> bytes:
    """Returns the tokens, and the state of each door that is not simply closed, as JSON."""
    doors = {wall.id: wall.ds for wall in board.walls.values() if wall.ds}
    return orjson.dumps({"tokens": _listed(board.tokens.values()), "doors": doors})


def source_from(layout: bytes, state: bytes) -> Json:
    """Returns the two parts joined into one scene export."""
    source: Json = orjson.loads(layout)
    changing = orjson.loads(state)
    for wall in source["walls"]:
        if wall["_id"] in changing["doors"]:
            wall["ds"] = changing["doors"][wall["_id"]]
    return source | {"tokens": changing["tokens"]}


def export_of(board: Board) -> Json:
    """Returns a scene export of all that rulings and plans on the board depend on, with the tokens in its order."""
    tokens = [orjson.loads(token.json_text) for token in board.tokens.values()]
    # A region that gives no cover may still be difficult terrain.
    regions = [orjson.loads(region.json_text) for region in board.regions.values()]
    return source_from(layout_of(board), state_of(board)) | {"tokens": tokens, "regions": regions}


def with_state(board: Board, state: bytes) -> Board:
    """Returns a board that was loaded from a layout alone, with the tokens and doors of a state added."""
    changing = orjson.loads(state)
    tokens = [Edit("tokens", token["_id"], token) for token in changing["tokens"]]
    return board.changed(
        [*tokens, *(edit_of("walls", board.walls[key], ds=ds) for key, ds in changing["doors"].items())], []
    )


def edit_of(collection: Collection, document: Document, **fields: object) -> Edit:
    """Returns the edit that gives a document these fields."""
    return Edit(collection, document.id, document.model_dump(by_alias=True, exclude_defaults=True) | fields)


def _listed(documents: Iterable[Document]) -> orjson.Fragment:
    return orjson.Fragment(b"[%b]" % b",".join(sorted(document.json_text for document in documents)))
