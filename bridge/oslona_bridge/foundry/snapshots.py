"""A board written out in Foundry's own fields, in two parts: what seldom changes, and what changes every turn."""

from collections.abc import Iterable

import orjson

from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.board import Board, Collection, Edit
from oslona_bridge.foundry.documents import Document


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
