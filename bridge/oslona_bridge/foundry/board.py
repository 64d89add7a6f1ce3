"""A Foundry scene and the rules scene made from it. Files, the live socket and replay all come through here.

A board names each storey's picture by its hash, and the pictures are kept apart. It is written out again in Foundry's
own fields, in two parts: what seldom changes, and what changes every turn.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self, get_args

import orjson
from pydantic import Field, model_validator

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import Id, Json, Model, Number
from oslona_bridge.basics.limits import MAX_DOCUMENTS
from oslona_bridge.foundry.barriers import KEY, barrier_templates_in, barriers_of, region_of
from oslona_bridge.foundry.changes import Change, Changeable, Things, change_of, make
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import (
    Document,
    RegionDocument,
    TemplateDocument,
    TileDocument,
    TokenDocument,
    WallDocument,
    by_id,
    check_count,
    scene_document,
    validated,
)
from oslona_bridge.foundry.flags import Declared
from oslona_bridge.foundry.floors import BACKGROUND, background_floor
from oslona_bridge.foundry.joined_walls import as_it_counts, tags_lent_to_doors
from oslona_bridge.foundry.lenient import OrWarn
from oslona_bridge.foundry.neighbours.regions import blocking_walls_of, modules_of_region, regions_as_ours, zones_of
from oslona_bridge.foundry.neighbours.scene_terrain import scene_terrain
from oslona_bridge.foundry.neighbours.tags import token_as_ours, with_taken_tag
from oslona_bridge.foundry.obstacles import solids_of_region, solids_of_tile, walls_of
from oslona_bridge.foundry.old_regions import taken_over
from oslona_bridge.foundry.outlines import (
    Holder,
    Obstacle,
    held_by,
    holder_id,
    obstacles_in,
    parts_of,
    scene_holder,
    tile_holder,
    with_obstacles,
)
from oslona_bridge.foundry.tokens import object_of, token_of
from oslona_rules.scene.copies import amended, merged
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.scene import Scene, SolidsById, WallsById
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.zones import Zone

PictureHash = Annotated[str, Field(pattern=r"^[0-9a-f]{16,64}$")]


class StoreyName(Model):
    """One floor of a scene. The defaults suit a scene that has only one."""

    level: Id | None = None
    """The id of its Level, from Foundry 14 on."""
    elevation: Number = 0
    """The elevation of its floor, in the scene's units. It tells storeys apart only where there is no `level`."""

    @property
    def key(self) -> str:
        """No other storey of the scene has this."""
        return self.level or f"at {self.elevation:g}"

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


Collection = Literal["walls", "tokens", "tiles", "regions", "obstacles"]
Streamed = Literal[Collection, "templates"]
DOCUMENT_LISTS: tuple[Collection, ...] = ("walls", "tokens", "tiles", "regions")
"""An export lists these. Obstacles are in the flags of the scene and of its tiles."""
Documents = Mapping[Collection, Mapping[str, Json | None]]
"""Some documents of a scene, each whole, by their ids. None stands for one that is gone."""


def documents_among(things: Things) -> Documents:
    return {name: things[name] for name in get_args(Collection) if name in things}


@dataclass(frozen=True, slots=True)
class Board:
    """A board is never changed in place, so a ruling keeps the board that it was made on."""

    dimensions: Dimensions
    scene: Scene
    holder_itself: Holder
    """The scene as the holder of obstacles."""
    walls: Mapping[str, WallDocument] = field(default_factory=dict)
    tokens: Mapping[str, TokenDocument] = field(default_factory=dict)
    tiles: Mapping[str, TileDocument] = field(default_factory=dict)
    regions: Mapping[str, RegionDocument] = field(default_factory=dict)
    obstacles: Mapping[str, Obstacle] = field(default_factory=dict)
    backdrops: tuple[Backdrop, ...] = ()
    """They are only drawn and searched. No ruling depends on them."""
    scene_terrain: Mapping[str, RegionDocument] = field(default_factory=dict)
    """What other modules keep on the scene itself, as regions. Foundry has none of them, and no change reaches them."""
    templates: Mapping[str, TemplateDocument] = field(default_factory=dict)
    """Only those that are the barriers of spells. No change reaches these either."""
    lent_tags: Mapping[str, Declared] = field(default_factory=dict)
    """What untagged secret doors take from the walls that they are set in, by the doors' ids."""

    @property
    def name(self) -> str:
        return self.dimensions.document.name

    @staticmethod
    def load(source: Json, warnings: list[Phrase]) -> "Board":
        """Returns the board of a scene export. A document that cannot be read is left out, with a warning."""
        dimensions = Dimensions(scene_document(source, warnings))
        documents: dict[Collection, Json] = {it: by_id(it, source.get(it) or [], warnings) for it in DOCUMENT_LISTS}
        empty = Scene.empty(dimensions.grid, dimensions.feet_per_unit, dimensions.storey_floors)
        terrain = scene_terrain(dimensions, warnings)
        scene = _with_regions(empty, terrain, dimensions).changed(solids={BACKGROUND: background_floor(dimensions)})
        board = Board(
            dimensions, scene, scene_holder(dimensions), backdrops=backdrops_in(source), scene_terrain=terrain
        )
        board = board.changed(documents | {"obstacles": obstacles_in(source)}, warnings)
        return board.with_templates(barrier_templates_in(source), warnings)

    def holder(self, key: str) -> Holder | None:
        """Returns the tile with this id as a holder of obstacles, or for "" the scene. A tile may be gone."""
        if not key:
            return self.holder_itself
        return tile_holder(self.tiles[key], self.dimensions) if key in self.tiles else None

    def thing(self, collection: Changeable, key: str) -> Json | None:
        """Returns as much of a document as the board knows, in Foundry's own fields."""
        if collection == "scene":
            return self.dimensions.document.model_dump(mode="json", by_alias=True, include={"flags"})
        document: Model | None = getattr(self, collection).get(key)
        return document.model_dump(mode="json", by_alias=True, exclude_unset=True) if document else None

    def change_of(self, collection: Changeable, key: str, fields: Json | None) -> list[Change]:
        """Returns the change that gives a document these fields. It makes one that is not there."""
        return change_of(collection, key, self.thing(collection, key), fields)

    def after(self, changes: Iterable[Change]) -> "Board":
        """Returns a new board with those of the changes to its documents made that fit."""
        return self.changed(documents_among(make(changes, self.thing).things), [])

    def with_old_regions_taken_over(self) -> "Board":
        regions = {key: it.source_with() for key, it in self.regions.items() if it.color}
        held = taken_over(regions, self.holder_itself.frame)
        obstacles = {key: it for group in held.values() for key, it in group.items() if key not in self.obstacles}
        return self.changed({"regions": dict.fromkeys(held), "obstacles": obstacles}, []) if held else self

    def with_templates(self, sources: Mapping[str, Json | None], warnings: list[Phrase]) -> "Board":
        """Returns a board with these templates."""
        if not sources:
            return self
        templates = merged(self.templates, validated(TemplateDocument, "templates", sources, warnings))
        check_count("templates", len(templates))
        return replace(self, templates=templates)._with_barriers_stood(self._barrier_ids())

    def without_barriers(self, ids: Iterable[str]) -> "Board":
        """Returns a board on which the areas with these ids make no barriers. It is only for asking questions of."""
        nothing: dict[str, tuple[()]] = {KEY + key: () for key in ids}
        return replace(self, scene=_with_parts(self.scene, nothing, nothing)) if nothing else self

    def _barrier_ids(self) -> list[str]:
        return [*self.templates, *(key for key, it in self.regions.items() if it.flags.oslona.barrier)]

    def _with_barriers_stood(self, old_ids: list[str]) -> "Board":
        """Makes every barrier anew, since each depends on what is under it and on the panels beside it."""
        scene = self.without_barriers(old_ids).scene
        areas = [*(region_of(it, self.dimensions) for it in self.templates.values()), *self.regions.values()]
        return replace(self, scene=_with_parts(scene, *barriers_of(areas, scene, self.dimensions)))

    def before_any_fight(self) -> "Board":
        """Returns the board that the map's picture shows, with nothing destroyed and no spell's barrier."""
        documents: dict[Collection, Mapping[str, Document]] = {
            "walls": self.walls,
            "tiles": self.tiles,
            "regions": self.regions,
        }
        mending = [
            change
            for collection, group in documents.items()
            for key in (key for key, it in group.items() if it.flags.oslona.destroyed)
            for change in self.change_of(collection, key, {"flags.oslona.destroyed": None})
        ]
        for key in (key for key, it in self.obstacles.items() if it.destroyed):
            mending += self.change_of("obstacles", key, {"destroyed": None})
        return (self.after(mending) if mending else self).without_barriers(self._barrier_ids())

    def picture_of(self, storey: StoreyName) -> PlacedPicture | None:
        return next((it.picture for it in self.backdrops if it.is_same_storey(storey)), None)

    def with_picture(self, storey: StoreyName, picture: PlacedPicture | None) -> "Board":
        """Returns a new board on which a storey shows this picture, or none."""
        backdrops = [it for it in self.backdrops if not it.is_same_storey(storey)]
        if picture:
            backdrops.append(Backdrop(level=storey.level, elevation=storey.elevation, picture=picture))
        check_count("levels", len(backdrops))
        return replace(self, backdrops=tuple(sorted(backdrops, key=lambda it: (it.elevation, it.level or ""))))

    def streamed(self, sources: Mapping[Streamed, Mapping[str, Json | None]], warnings: list[Phrase]) -> "Board":
        """Returns a new board with these documents as Foundry has them, where a tile holds its own obstacles."""
        documents: Documents = {name: it for name, it in sources.items() if name != "templates"}
        if tiles := documents.get("tiles"):
            gone = dict.fromkeys(key for key in self.obstacles if holder_id(key) in tiles)
            held = {key: it for tile in tiles for key, it in held_by(tiles[tile], tile).items()}
            documents = {**documents, "obstacles": {**gone, **held, **documents.get("obstacles", {})}}
        return self.changed(documents, warnings).with_templates(sources.get("templates", {}), warnings)

    def changed(self, documents: Documents, warnings: list[Phrase]) -> "Board":
        """Returns a new board with these documents. One that cannot be read is deleted, with a warning."""
        sources: dict[Collection, Mapping[str, Any]] = defaultdict(dict, documents)
        walls = validated(WallDocument, "walls", sources["walls"], warnings)
        tokens = validated(TokenDocument, "tokens", sources["tokens"], warnings)
        tiles = validated(TileDocument, "tiles", sources["tiles"], warnings)
        regions = validated(RegionDocument, "regions", sources["regions"], warnings)

        dimensions, all_walls, lent = self.dimensions, amended(self.walls, walls), self.lent_tags
        # A door that only opens or shuts changes no tag, and must not cost a look at every wall.
        if any(
            not (it and key in self.walls and it.json_text == self.walls[key].json_text) for key, it in walls.items()
        ):
            lent = tags_lent_to_doors(all_walls, dimensions)
            doors = sorted(key for key in {*lent, *self.lent_tags} if lent.get(key) != self.lent_tags.get(key))
            walls = {**walls, **{key: all_walls.get(key) for key in doors}}
        bodies: dict[str, Token | None] = {}
        solids: dict[str, tuple[Solid, ...]] = {}
        for key, stored in tokens.items():
            token = stored and token_as_ours(stored)
            body = bodies[key] = token_of(token, dimensions) if token else None
            solids[f"tokens.{key}"] = object_of(token, body) if token and body else ()
        for key, tile in tiles.items():
            solids[f"tiles.{key}"] = solids_of_tile(with_taken_tag(tile), dimensions) if tile else ()
        scene = (_with_regions(self.scene, regions, dimensions) if regions else self.scene).changed(
            tokens=bodies,
            walls={key: walls_of(as_it_counts(it, lent), dimensions) if it else () for key, it in walls.items()},
            solids={key: group for key, group in solids.items() if group or key in self.scene.solids},
        )
        board = Board(
            dimensions,
            scene,
            self.holder_itself,
            all_walls,
            merged(self.tokens, tokens),
            merged(self.tiles, tiles),
            merged(self.regions, regions),
            self.obstacles,
            self.backdrops,
            self.scene_terrain,
            self.templates,
            lent,
        )
        if tiles or sources["obstacles"]:
            check_count("obstacles", sum(it is not None for it in sources["obstacles"].values()))
            moved = {key: it for key, it in self.obstacles.items() if holder_id(key) in tiles} if tiles else {}
            board = board._with_obstacles(moved | validated(Obstacle, "obstacles", sources["obstacles"], warnings))
        for collection in documents:
            check_count(collection, len(getattr(board, collection)))
        if (walls or tiles or regions or sources["obstacles"]) and (self._barrier_ids() or board._barrier_ids()):
            return board._with_barriers_stood(self._barrier_ids())
        return board

    def _with_obstacles(self, obstacles: Mapping[str, Obstacle | None]) -> "Board":
        """In the rules scene an obstacle's key begins with `obstacles.`, be it a line or an area."""
        walls: dict[str, tuple[Wall, ...]] = {}
        solids: dict[str, tuple[Solid, ...]] = {}
        for key, obstacle in obstacles.items():
            holder, own = self.holder(holder_id(key)), f"obstacles.{key}"
            lines, areas = parts_of(key, obstacle, holder, self.dimensions) if obstacle and holder else ((), ())
            if lines or own in self.scene.walls:
                walls[own] = lines
            if areas or own in self.scene.solids:
                solids[own] = areas
        scene = self.scene.changed(walls=walls, solids=solids)
        return replace(self, scene=scene, obstacles=merged(self.obstacles, obstacles))


def _with_regions(scene: Scene, regions: Mapping[str, RegionDocument | None], dimensions: Dimensions) -> Scene:
    """In the rules scene the key of all that a region makes begins with `regions.`."""
    solids: dict[str, tuple[Solid, ...]] = {}
    walls: dict[str, tuple[Wall, ...]] = {}
    zones: dict[str, tuple[Zone, ...]] = {}
    wall_count = 0
    for key, region in regions.items():
        own, ours = f"regions.{key}", regions_as_ours(region, dimensions) if region else ()
        solids[own] = tuple(solid for it in ours for solid in solids_of_region(it, dimensions))
        sides = blocking_walls_of(region, dimensions) if region else ()
        walls[own] = tuple(wall for it in sides for wall in walls_of(it, dimensions))
        zones[own] = zones_of(region, dimensions) if region else ()
        check_count("walls", wall_count := wall_count + len(walls[own]))
    return _with_parts(replace(scene, zones=merged(scene.zones, zones)), walls, solids)


def _with_parts(scene: Scene, walls: WallsById, solids: SolidsById) -> Scene:
    """A document that makes nothing, and made nothing before, leaves the scene as it is."""
    return scene.changed(
        walls={key: group for key, group in walls.items() if group or key in scene.walls},
        solids={key: group for key, group in solids.items() if group or key in scene.solids},
    )


def layout_of(board: Board) -> bytes:
    """Returns the scene's settings, backdrops, walls and solid areas as JSON. Equal layouts give equal bytes."""
    scene, solids = board.dimensions.document, board.scene.solids
    holders = set(map(holder_id, board.obstacles))
    tiles = (tile for key, tile in sorted(board.tiles.items()) if key in holders or f"tiles.{key}" in solids)
    layout = {
        **scene.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        "grid": scene.grid.model_dump(),
        **({"backdrops": [it.model_dump() for it in board.backdrops]} if board.backdrops else {}),
        "walls": _listed(board.walls.values()),
        "tiles": [orjson.loads(tile.json_text) for tile in tiles],
        "regions": _listed(
            it
            for it in board.regions.values()
            if f"regions.{it.id}" in solids or it.flags.oslona.barrier or modules_of_region(it)
        ),
        **({"templates": _listed(board.templates.values())} if board.templates else {}),
    }
    return orjson.dumps(with_obstacles(layout, {key: board.obstacles[key].source for key in sorted(board.obstacles)}))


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
    # A region that gives no cover may still be difficult terrain, and any tile may be given an obstacle.
    whole = {name: [orjson.loads(it.json_text) for it in getattr(board, name).values()] for name in DOCUMENT_LISTS[1:]}
    export = source_from(layout_of(board), state_of(board)) | whole
    return with_obstacles(export, {key: it.source for key, it in board.obstacles.items()})


def with_state(board: Board, state: bytes) -> Board:
    """Returns a board that was loaded from a layout alone, with the tokens and doors of a state added."""
    changing = orjson.loads(state)
    doors = {key: board.walls[key].source_with(ds=ds) for key, ds in changing["doors"].items()}
    return board.changed({"tokens": {token["_id"]: token for token in changing["tokens"]}, "walls": doors}, [])


def _listed(documents: Iterable[Document]) -> orjson.Fragment:
    return orjson.Fragment(b"[%b]" % b",".join(sorted(document.json_text for document in documents)))
