"""A Foundry scene and the rules scene made from it. Files, the live socket and replay all come through here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, get_args

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.backdrops import Backdrop, PlacedPicture, StoreyName, backdrops_in
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import (
    RegionDocument,
    TileDocument,
    TokenDocument,
    WallDocument,
)
from oslona_bridge.foundry.solids import solids_of_region, solids_of_tile
from oslona_bridge.foundry.tokens import object_of, token_of
from oslona_bridge.foundry.validation import by_id, check_count, scene_document, validated
from oslona_bridge.foundry.walls import walls_of
from oslona_rules.scene.copies import amended, merged
from oslona_rules.scene.obstacles import Solid
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token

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
