"""Tagging a wall while one storey of its scene is in view."""

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import Patch, tag
from oslona_bridge.foundry.storeys import OVERLAP, NamedStorey
from oslona_rules.scene.obstacles import PRESETS


def tagged_wall(board: Board, key: str, storey: NamedStorey, flags: Json) -> Patch:
    """Returns the patch that gives a wall these keys of `flags.oslona`. None unsets a key.

    A low preset is measured from the wall's bottom, or from the ground. If that is not this storey's floor, the wall is
    given a top as well, or the railing of a gallery would sink into the hall below it.
    """
    document, wall, feet_per_unit = board.walls[key], board.scene.walls[key][0], board.dimensions.feet_per_unit
    height = PRESETS[flags["preset"]].height if flags.get("preset") else None
    own = document.flags.oslona.model_dump() | flags
    if height and own["top"] is None and own["bottom"] is None and wall.level is None:
        bottom = board.dimensions.height(document.flags.wall_height.bottom, 0.0)
        floor = storey.elevation * feet_per_unit
        if bottom < floor - OVERLAP or (document.flags.wall_height.bottom is None and floor < -OVERLAP):
            flags = flags | {"top": round(storey.elevation + height / feet_per_unit, 2)}
    bottom_given = document.flags.wall_height.bottom if own["bottom"] is None else own["bottom"]
    if own["top"] is not None and bottom_given is not None and own["top"] <= bottom_given:
        raise UserError("top_below_bottom", top=f"{own['top']:g}", bottom=f"{bottom_given:g}")
    return tag("walls", key, **flags)
