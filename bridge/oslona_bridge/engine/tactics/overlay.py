"""The GM's overlay, which marks each document with the highest degree that it can give."""

from collections.abc import Iterable

from oslona_bridge.basics.fields import NAMES, DegreeName
from oslona_bridge.engine.protocol.tactics import Overlay
from oslona_bridge.foundry.board import Board
from oslona_rules.scene.obstacles import Wall
from oslona_rules.scene.tokens import Token


def overlay(board: Board, *, tagged_only: bool = False) -> Overlay:
    scene = board.scene

    def degrees(obstacles: Iterable[Wall | Token]) -> dict[str, DegreeName]:
        giving = (it for it in obstacles if it.highest_degree and (it.declared or not tagged_only))
        return {it.id: NAMES[it.highest_degree] for it in giving}

    found = {
        "walls": degrees(wall for wall, *_ in scene.walls.values()),
        "tokens": degrees(scene.tokens.values()),
        "tiles": {},
        "regions": {},
    }
    for key, (solid, *_) in scene.solids.items():
        if solid.kind != "floor":
            found[key.partition(".")[0]][solid.id] = NAMES[solid.highest_degree]
    return Overlay(**found)
