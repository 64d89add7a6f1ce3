"""The one form of a change to a scene: which thing, which fields, before and after.

An edit, a cure, a lesson, a sending and an undo are all lists of it. A change is made only where the thing still is as
the change expects, so making one twice does nothing, and no later work is overwritten. The module's
changes/planning.mjs makes them in Foundry by the same rules.
"""

import secrets
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.foundry.documents import NORMAL
from oslona_bridge.foundry.lenient import dig, listed
from oslona_bridge.foundry.outlines import holder_id
from oslona_rules.scene.obstacles import HIGHEST_DEGREES

Changeable = Literal[
    "scene", "walls", "tiles", "regions", "tokens", "obstacles", "proposals", "findings", "pictures", "searches"
]
"""Only a draft has the last four: what searches found, the dismissed findings of the check, given pictures, and the
storeys that have been searched."""
Things = dict[Changeable, dict[str, Json | None]]
"""Some things of a scene, each whole, by their ids. None stands for one that is gone."""

SCENE_ID = "scene"
_TAG_KEYS = ("cover", "preset", "bottom", "top", "height", "guessed", "destroyed")
_GROUND_KEYS = ("ground", "groundTo", "direction", "step", "deck")
_TAG = tuple(f"flags.oslona.{key}" for key in _TAG_KEYS)
_GROUND = tuple(f"flags.oslona.{key}" for key in _GROUND_KEYS)
_DEFAULTS: Json = {"move": NORMAL, "sight": NORMAL, "light": NORMAL, "sound": NORMAL, "dir": 0, "door": 0}
_THRESHOLDS = ("threshold.sight", "threshold.light")
PATHS: Mapping[Changeable, tuple[str, ...]] = {
    "scene": (*(f"flags.oslona.kinds.{kind}" for kind in HIGHEST_DEGREES), "flags.oslona.wallHeight"),
    "walls": ("c", *_DEFAULTS, *_THRESHOLDS, "levels", "flags.wall-height.bottom", "flags.wall-height.top", *_TAG),
    "tiles": _TAG,
    "regions": ("name", "shapes", "elevation.bottom", "elevation.top", "levels", *_TAG, *_GROUND),
    "tokens": ("flags.oslona.cover",),
    "obstacles": ("outline", "frame", "name", "levels", "floor", "ceiling", *_TAG_KEYS, *_GROUND_KEYS),
}
"""The only fields that are changed in Foundry. The module's shared/fields.mjs refuses any other."""
_MINOR = ("frame", "light", "sound", *_THRESHOLDS)
"""Two things that differ only in these are the same thing."""
_ID_LETTERS = string.ascii_letters + string.digits


class Change(Model):
    """A change to one thing. Its fields go by their paths, such as `flags.oslona.cover`, and null means unset."""

    collection: Changeable
    id: str
    """A new thing keeps this id in Foundry, so that making it twice makes one."""
    before: Json | None
    """The fields that change, as they were. For a deletion these are all of them. It is null for a new thing."""
    after: Json | None
    """The same fields as they are to be. It is null for a deletion."""
    place: list[float] | None = None
    """A wall's ends or a tile's box as they were. It finds the document in a copy of the scene that has other ids."""

    def of_paths(self, paths: Sequence[str]) -> list["Change"]:
        """Returns the part of an update that is about these fields, or nothing if there are none."""
        before, after = ({path: dig(side, path) for path in paths} for side in (self.before, self.after))
        return [self.model_copy(update={"before": before, "after": after})] if paths else []

    def for_foundry(self) -> "Change":
        """Returns the change without the fields that the module would refuse."""

        def known(fields: Json | None) -> Json | None:
            return fields and {path: it for path, it in fields.items() if path in PATHS[self.collection]}

        return self.model_copy(update={"before": known(self.before), "after": known(self.after)})


def new_id() -> str:
    """Returns an id that Foundry takes for a new document."""
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(16))


def change_of(collection: Changeable, key: str, thing: Json | None, fields: Json | None) -> list[Change]:
    """Returns the change that gives a thing these fields, or nothing if it has them already.

    A thing that is None is made, and fields that are None delete it.
    """
    if thing is None:
        return [] if fields is None else [Change(collection=collection, id=key, before=None, after=fields)]
    place = place_of(collection, thing)
    if fields is None:
        return [Change(collection=collection, id=key, before=fields_of(collection, thing), after=None, place=place)]
    before = {path: _value(thing, path) for path in fields}
    whole = Change(collection=collection, id=key, before=before, after=fields, place=place)
    return whole.of_paths([path for path in fields if not _same(path, before[path], fields[path])])


def fields_of(collection: Changeable, thing: Json) -> Json:
    """Returns all of a thing by its paths. Only the documents that are sent to Foundry have paths with dots."""
    return _flat(thing, "") if collection in ("scene", "walls", "tiles", "regions") else thing


def place_of(collection: Changeable, thing: Json) -> list[float] | None:
    box = [thing.get(key) for key in ("x", "y", "width", "height")]
    numbers = listed({"walls": thing.get("c"), "tiles": box}.get(collection))
    return numbers if len(numbers) == 4 and all(isinstance(it, int | float) for it in numbers) else None


def inverse(changes: Sequence[Change]) -> list[Change]:
    """Returns the changes that take these back."""
    return [it.model_copy(update={"before": it.after, "after": it.before}) for it in reversed(changes)]


def net(changes: Iterable[Change]) -> list[Change]:
    """Returns what changes come to when they are made in turn: one for each thing, and none where they cancel."""
    joined: dict[tuple[Changeable, str], Change] = {}
    for change in changes:
        key = change.collection, change.id
        joined[key] = _joined(joined[key], change) if key in joined else change
    return [it for it in joined.values() if it.before != it.after]


class Made(NamedTuple):
    things: Things
    """Those that are different now."""
    done: list[Change]
    """What really changed. A field that had its new value already is in neither list."""
    left_out: list[Change]
    """What did not fit, because its thing has gone or has been changed since."""


def make(changes: Iterable[Change], thing_at: Callable[[Changeable, str], Any]) -> Made:
    """Works out what changes do to the things of a scene. None of those is changed in place."""
    made = Made({}, [], [])
    for change in changes:
        collection, key, before, after = change.collection, change.id, change.before, change.after
        touched = made.things.get(collection, {})
        thing: Any = touched[key] if key in touched else thing_at(collection, key)
        if thing is None:
            tile = holder_id(key) if collection == "obstacles" else ""
            fits = after is None or (before is None and not (tile and thing_at("tiles", tile) is None))
            fields, misfits = after if fits else None, [] if fits else [change]
        elif not isinstance(thing, dict):
            # An obstacle that is this badly damaged is kept as it is.
            fields, misfits = {}, [change]
        elif before is None or after is None:
            fits = _is_thing(collection, thing, before or after or {})
            fields, misfits = None if fits and after is None else {}, [] if fits else [change]
        else:
            unfit = _unfit_paths(thing, before, after)
            fields, misfits = {path: it for path, it in after.items() if path not in unfit}, change.of_paths(unfit)
        made.left_out.extend(misfits)
        for done in change_of(collection, key, thing, fields):
            made.done.append(done)
            new = None if done.after is None else _with_fields(thing or {}, done.after, is_new=thing is None)
            made.things.setdefault(collection, {})[key] = new
    return made


def _unfit_paths(thing: Json, before: Json, after: Json) -> list[str]:
    """An outline means nothing without its frame, so the two are set together or not at all."""

    def fits(path: str) -> bool:
        return any(_same(path, _value(thing, path), side.get(path)) for side in (before, after))

    return [
        path for path in after if not (fits(path) if path != "frame" else "outline" not in after or fits("outline"))
    ]


def _is_thing(collection: Changeable, thing: Json, fields: Json) -> bool:
    paths = (path for path in PATHS.get(collection, ()) if path not in _MINOR)
    return all(_same(path, _value(thing, path), fields.get(path)) for path in paths)


def _joined(first: Change, second: Change) -> Change:
    before, after = first.before, second.after
    if first.after is not None and second.before is not None:
        before = None if before is None else second.before | before
        after = None if after is None else first.after | after
    joined = first.model_copy(update={"before": before, "after": after})
    if before is None or after is None:
        return joined
    paths = [path for path in before | after if not _same(path, before.get(path), after.get(path))]
    return next(iter(joined.of_paths(paths)), first.model_copy(update={"before": {}, "after": {}}))


def _same(path: str, one: Any, other: Any) -> bool:
    return bool(one == other or _plain(path, one) == _plain(path, other))


def _plain(path: str, value: Any) -> Any:
    """Returns one form for all spellings of a value. A live scene leaves defaults out, and forms leave text."""
    if value in (None, "", []):
        return _DEFAULTS.get(path)
    if path == "c" and (ends := place_of("walls", {"c": value})):
        return [round(it, 0) for it in ends]
    if path == "levels":
        return sorted(map(str, listed(value)))
    if path == "shapes":
        return [{key: it for key, it in shape.items() if it} for shape in listed(value) if isinstance(shape, dict)]
    if isinstance(value, str) and path != "name":
        with suppress(ValueError):
            return float(value)
        return value.strip().lower().replace("-", "_").replace(" ", "_")
    return value


def _value(thing: Json, path: str) -> Any:
    return dig(thing, *path.split("."))


def _flat(fields: Json, start: str) -> Json:
    flat: Json = {}
    for key, value in fields.items():
        is_group = isinstance(value, dict) and value and not any("." in str(it) for it in value)
        flat |= _flat(value, f"{start}{key}.") if is_group else {f"{start}{key}": value}
    return flat


def _with_fields(thing: Json, fields: Json, *, is_new: bool) -> Json:
    for path, value in fields.items():
        thing = _with_value(thing, path.split("."), value, keeps_null=is_new)
    return thing


def _with_value(group: Json, keys: list[str], value: Any, *, keeps_null: bool) -> Json:
    """A group whose last key is unset goes too, so that a tag that is taken off leaves no trace."""
    key, *deeper = keys
    if deeper:
        inner = group.get(key)
        value = _with_value(inner if isinstance(inner, dict) else {}, deeper, value, keeps_null=keeps_null) or None
    if value is None and not keeps_null:
        return {other: it for other, it in group.items() if other != key}
    return group | {key: value}
