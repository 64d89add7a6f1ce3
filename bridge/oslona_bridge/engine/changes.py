"""Works out what differs in the cover of two versions of a scene."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.changes import Changeable, CoverChange, Preparation, SceneMarks
from oslona_bridge.foundry.board import COLLECTIONS, Board
from oslona_bridge.foundry.documents import NORMAL, by_id, scene_document
from oslona_bridge.foundry.lenient import dig, listed
from oslona_rules.scene.obstacles import HIGHEST_DEGREES

_TAG = tuple(f"flags.oslona.{key}" for key in ("cover", "preset", "bottom", "top"))
_DEFAULTS = {"move": NORMAL, "sight": NORMAL, "light": NORMAL, "sound": NORMAL, "dir": 0, "door": 0}
_RESTRICTIONS = (*_DEFAULTS, "threshold.sight", "threshold.light")
PATHS: Mapping[Changeable, tuple[str, ...]] = {
    "scene": (*(f"flags.oslona.kinds.{kind}" for kind in HIGHEST_DEGREES), "flags.oslona.wallHeight"),
    "walls": ("c", *_RESTRICTIONS, "levels", "flags.wall-height.bottom", "flags.wall-height.top", *_TAG),
    "tiles": _TAG,
    "regions": ("name", "shapes", "elevation.bottom", "elevation.top", "levels", *_TAG),
    "tokens": ("flags.oslona.cover",),
}
"""The only fields that a change carries. The module's changes/fields.mjs refuses any other."""
PREPARED: tuple[Changeable, ...] = ("walls", "tiles", "regions")
"""The documents that a preparation may change. Its tokens are only for trying things out."""
ID_LENGTH = 16
MARKING_WALLS = 12
_FOUNDRY_ID = re.compile(r"[a-zA-Z0-9]{16}")


def preparation_of(opened: Json, now: Json) -> Preparation:
    """Returns what turns the cover of one scene export into that of another. Tokens are left out."""
    changes = list(_changes("scene", {"scene": opened}, {"scene": now}, has_storeys=False))
    cover: list[object] = [opened.get("_id"), _fields("scene", opened)]
    for collection in PREPARED:
        before, after = (by_id(collection, listed(it.get(collection)), []) for it in (opened, now))
        changes += _changes(collection, before, after, has_storeys=len(listed(now.get("levels"))) > 1)
        cover.append({key: _fields(collection, source) for key, source in before.items()})
    return Preparation(
        format="oslona-preparation", version=1, scene=_marks_of(opened), baseline=_digest(cover), changes=changes
    )


def changes_between_boards(first: Board, second: Board) -> list[CoverChange]:
    """Returns what turns a board into another that was made from it."""
    changes: list[CoverChange] = []
    for collection in COLLECTIONS:
        old, new = getattr(first, collection), getattr(second, collection)
        before, after = (
            {
                key: document.model_dump(mode="json", by_alias=True, exclude_unset=True)
                for key, document in own.items()
                if other.get(key) is not document
            }
            for own, other in ((old, new), (new, old))
        )
        changes += _changes(collection, before, after, has_storeys=len(first.dimensions.levels) > 1)
    return changes


def _marks_of(source: Json) -> SceneMarks:
    scene = scene_document(source, [])
    walls = [ends for wall in listed(source.get("walls")) if (ends := _numbers(dig(wall, "c")))]
    return SceneMarks(
        id=scene.id,
        name=scene.name,
        width=scene.width,
        height=scene.height,
        padding=scene.padding,
        grid=scene.grid.size,
        walls=walls[:: max(1, len(walls) // MARKING_WALLS)][:MARKING_WALLS],
    )


def _changes(
    collection: Changeable, before: Mapping[str, Json], after: Mapping[str, Json], *, has_storeys: bool
) -> Iterator[CoverChange]:
    for key, source in before.items():
        if source == after.get(key):
            continue
        old, place = _fields(collection, source), _place(collection, source)
        if key not in after:
            yield CoverChange(collection=collection, id=key, before=old, after=None, place=place)
            continue
        new = _fields(collection, after[key])
        if paths := [path for path in PATHS[collection] if _plain(path, old) != _plain(path, new)]:
            was, will_be = ({path: fields.get(path) for path in paths} for fields in (old, new))
            yield CoverChange(collection=collection, id=key, before=was, after=will_be, place=place)
    for key in (key for key in after if key not in before):
        new = _fields(collection, after[key])
        if not has_storeys:
            # What names no Level is on all of them, so this also suits a world in which the only Level has another id.
            new.pop("levels", None)
        # A draft knows by this id that its work has arrived, when it is next laid over the scene from Foundry.
        own_id = key if _FOUNDRY_ID.fullmatch(key) else _digest(new)
        yield CoverChange(collection=collection, id=own_id, before=None, after=new)


def _fields(collection: Changeable, source: Json) -> Json:
    """Returns those of a document's changeable fields that are set, by their paths."""
    fields = {
        path: value for path in PATHS[collection] if (value := dig(source, *path.split("."))) not in (None, "", [])
    }
    if ends := _numbers(fields.get("c")):
        # Foundry keeps a wall's ends in whole pixels.
        fields["c"] = [round(number) for number in ends]
    return fields


def _plain(path: str, fields: Json) -> Any:
    """Returns a field in a form in which a default equals its absence. A live scene's export leaves defaults out."""
    value = fields.get(path, _DEFAULTS.get(path))
    if path != "shapes":
        return value
    return [{key: it for key, it in shape.items() if it} for shape in listed(value) if isinstance(shape, dict)]


def _place(collection: Changeable, source: Json) -> list[float] | None:
    if collection == "tiles":
        return _numbers([source.get(key) for key in ("x", "y", "width", "height")])
    return _numbers(source.get("c")) if collection == "walls" else None


def _numbers(values: Any) -> list[float] | None:
    is_whole = isinstance(values, list | tuple) and all(isinstance(value, int | float) for value in values)
    return list(values) if is_whole else None


def _digest(value: object) -> str:
    """Returns a text that Foundry takes for an id."""
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()[:ID_LENGTH]
