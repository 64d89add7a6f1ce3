"""What a draft's file holds, and the key that it is kept under.

GMs have such files, so a change to these models needs a new FORMAT and a migration.
"""

from typing import Annotated, Any, Literal

import orjson
from pydantic import BeforeValidator, Field, SerializationInfo, ValidationInfo, WrapSerializer
from pydantic import SerializerFunctionWrapHandler as Serializer

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Count, Json, Model, Text
from oslona_bridge.foundry.board import StoreyName
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.outlines import Frame
from oslona_bridge.storage.by_hash import hash_of

FORMAT = 2
MOST_INLINE = 20
"""A longer list of changes lies in a file of its own, so that saving one small step never writes it again."""

FileHash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
"""The SHA-256 of a file that is kept beside the drafts, which is also its name there."""
DraftKey = Annotated[str, Field(pattern=r"^[0-9a-f]{32}(-[0-9a-f]{8})?$")]
"""The name of a draft's file. One that was set aside as damaged has the second part."""
SourceKind = Literal["demo", "live", "decision", "file", "package"]


def _read(changes: Any, info: ValidationInfo) -> Any:
    """The context is a function that returns the list that has a hash."""
    return info.context(changes) if isinstance(changes, str) and info.context else changes


def _written(changes: tuple[Change, ...], serialize: Serializer, info: SerializationInfo) -> Any:
    """The context is a function that keeps a list, and returns its hash."""
    return info.context(changes) if len(changes) > MOST_INLINE and info.context else serialize(changes)


Changes = Annotated[tuple[Change, ...], BeforeValidator(_read), WrapSerializer(_written)]


class SceneOrigin(Model):
    """Where a scene came from."""

    source: SourceKind
    id: Text = ""
    """The id of a decision or of a live scene, or the key of a scene among those of its file, world or module."""
    game: Text = ""
    package: Text = ""
    """The kind of a world or module and its folder, such as `worlds/strahd`."""
    file: FileHash | None = None
    """The file that was dropped on the page."""
    picture: FileHash | None = None
    """The hash of the picture that the file carried, which is not kept in it."""
    scene: Text = ""
    """The scene's id in Foundry, if that is known."""
    title: Text = ""
    """The name of the game, world, module or file."""

    @property
    def world(self) -> str | None:
        """The id of the world that the scene is in, if it is one of a world's own."""
        kind, _, folder = self.package.partition("/")
        return {"live": self.game.rpartition("/")[0], "package": folder if kind == "worlds" else None}.get(self.source)


class Step(Model):
    """One step of undo or of redo."""

    changes: Changes
    storey: StoreyName
    """The storey that was shown when it was made."""


class Part(Model):
    """The changes that were new at one sending. A scene that receives them keeps the id, until that is undone."""

    id: str
    changes: Changes
    has_arrived: bool = False
    """Whether Foundry had it when the bridge last knew."""


class Work(Model):
    """All that the GM has done to a scene. Laid over the scene, its changes are made in the order of these fields."""

    parts: tuple[Part, ...] = ()
    aside: Changes = ()
    """What the scene had no place for when it was last opened. It is tried again each time, until the next sending."""
    unsent: tuple[Changes, ...] = ()
    trials: tuple[Changes, ...] = ()
    """What never goes to Foundry: tokens, doors, proposals, dismissed findings, pictures and searches."""
    undo: tuple[Step, ...] = ()
    redo: tuple[Step, ...] = ()
    """In both, the step that comes next is the last."""


class StoredDraft(Model):
    format: Literal[2] = 2
    identity: str
    """It is the same for a scene however that is opened. A draft that began in this format has it as its key."""
    name: Text
    origin: SceneOrigin
    saved_at: Count
    """In milliseconds since 1970."""
    opened: FileHash
    """The scene's export as it was last opened."""
    frame: Frame | None
    """Where that scene's picture lay, which the places of walls and tokens in `work` go by."""
    work: Work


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
