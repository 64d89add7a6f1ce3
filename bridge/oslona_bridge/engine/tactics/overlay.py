"""The GM's overlay, which marks each document with the highest degree that it can give."""

from oslona_bridge.basics.degrees import NAMES, DegreeName
from oslona_bridge.engine.protocol.tactics import Overlay
from oslona_bridge.foundry.board import Board


def overlay(board: Board) -> Overlay:
    scene = board.scene
    found: dict[str, dict[str, DegreeName]] = {
        "walls": {key: NAMES[group[0].highest_degree] for key, group in scene.walls.items() if group[0].highest_degree},
        "tokens": {key: NAMES[token.highest_degree] for key, token in scene.tokens.items() if token.highest_degree},
        "tiles": {},
        "regions": {},
    }
    for key, (solid, *_) in scene.solids.items():
        if solid.kind != "floor":
            found[key.partition(".")[0]][solid.id] = NAMES[solid.highest_degree]
    return Overlay(**found)
