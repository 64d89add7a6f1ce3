"""What makes two openings the same scene, so that they share a draft."""

import orjson

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.stored import SceneOrigin
from oslona_bridge.storage.by_hash import hash_of


def identity_of(origin: SceneOrigin, source: Json) -> str:
    """A world's scene is the same in its folder and in its running game. A dropped one is known by its content."""
    if origin.source == "file":
        # A map that has no name of its own has that of its file, which the GM may change.
        content = {key: it for key, it in source.items() if key != "name" or source.get("_id")}
        marks: list[object] = [hash_of(as_json(content, orjson.OPT_SORT_KEYS)), origin.picture]
    elif origin.world is not None:
        marks = ["world", origin.world, origin.id]
    else:
        marks = [origin.source, origin.game, origin.package, origin.id]
    return hash_of(orjson.dumps(marks))[:32]


def as_json(value: object, options: int = 0) -> bytes:
    """A YAML source may have keys that are not text, and any file may be nested more deeply than orjson writes."""
    try:
        return orjson.dumps(value, default=str, option=orjson.OPT_NON_STR_KEYS | options)
    except orjson.JSONEncodeError:
        raise UserError("json_too_deep") from None
