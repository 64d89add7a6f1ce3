"""A change to a scene that is being prepared, such as a tag, in the form of Foundry's own updates."""

import secrets
import string
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.board import Board, Collection
from oslona_bridge.foundry.storeys import OVERLAP, NamedStorey
from oslona_rules.scene.obstacles import PRESETS

_ID_LETTERS = string.ascii_letters + string.digits


class Patch(NamedTuple):
    """A change to some fields of one document. An id that the scene lacks makes a new document."""

    collection: Collection
    id: str
    fields: Json | None
    """They are merged into the document by `patched`. None deletes the document."""


@dataclass(frozen=True)
class Change:
    """What one step of undo takes back."""

    patches: Sequence[Patch] = ()
    scene_flags: Json | None = None
    """They are merged into the scene's own `flags.oslona`."""
    dismiss: Sequence[str] = ()
    """The keys of findings of the scene check that the GM does not want to see again."""
    restore: Sequence[str] = ()
    """The keys of dismissed findings that are to be shown again."""


def new_id() -> str:
    """Returns an id that Foundry takes for a new document."""
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(16))


def tag(collection: Collection, key: str, **flags: object) -> Patch:
    """Returns the patch that sets these keys of a document's `flags.oslona`. A value of None unsets its key."""
    return Patch(collection, key, {"flags": {"oslona": flags}})


def patched(document: Json, fields: Json) -> Json:
    """Returns a copy with the fields merged in. Objects merge, lists are replaced whole, and None removes its key."""
    result = dict(document)
    for key, value in fields.items():
        old = result.get(key)
        if isinstance(value, dict):
            inner = patched(old if isinstance(old, dict) else {}, value)
            # An object whose last key was removed goes too, so that a tag that is taken off leaves no trace.
            if inner or not value or old == {}:
                result[key] = inner
            else:
                result.pop(key, None)
        elif value is not None:
            result[key] = value
        elif old is not None:
            del result[key]
    return result


def difference(before: Json, after: Json) -> Json:
    """Returns the fewest fields with which `patched` turns one document into the other."""
    fields: Json = {}
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if old != new:
            # An object that has gone is emptied key by key, which spares the keys that others have added to it since.
            is_nested = isinstance(old, dict) and old and isinstance(new, dict | None)
            fields[key] = difference(old or {}, new or {}) if is_nested else new
    return fields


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
