"""The scenes that a file holds."""

import mmap
import re
from pathlib import Path
from typing import Any

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.causes import system_cause
from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.basics.phrases import Phrase, phrase
from oslona_bridge.files.text import text_of
from oslona_bridge.files.uvtt import is_uvtt, scene_of_uvtt
from oslona_bridge.foundry.deltas import actor_of_export
from oslona_bridge.foundry.lenient import dig, listed

_OTHER_EXPORTS = {
    "prototypeToken": phrase("file_holds_actor"),
    "items": phrase("file_holds_actor"),
    "pages": phrase("file_holds_journal"),
    "results": phrase("file_holds_roll_table"),
    "command": phrase("file_holds_macro"),
    "sounds": phrase("file_holds_playlist"),
    "esmodules": phrase("file_holds_manifest"),
    "compatibility": phrase("file_holds_manifest"),
    "system": phrase("file_holds_item"),
    "data": phrase("file_holds_item"),
}


def read_scenes(path: Path, warnings: list[Phrase]) -> list[Json]:
    """Returns every scene in a file, as a Foundry export. A file that holds none is refused for what it is."""
    if path.is_dir():
        raise UserError("export_the_scene", cause=phrase("file_is_folder"))
    try:
        with path.open("rb") as file:
            if not path.is_file() or not path.stat().st_size:
                return scenes_in(file.read(MAX_BYTES + 1), path.stem, warnings)
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return scenes_in(data, path.stem, warnings)
    except OSError as error:
        raise UserError("file_unopenable", cause=system_cause(error)) from None


def scenes_in(data: bytes | mmap.mmap, name: str, warnings: list[Phrase]) -> list[Json]:
    text = text_of(data)
    if not text:
        raise UserError("export_the_scene", cause=phrase("file_is_empty"))
    documents = _pack(text, warnings)
    if documents is None:
        try:
            parsed = jsontext.parse(text)
        except UserError as error:
            raise UserError("export_the_scene", cause=phrase_of(error)) from None
        documents = parsed if isinstance(parsed, list) else [parsed]
    actors = _by_id([document for document in documents if _is_actor(document)])
    scenes = [
        _with_actors(scene, actors | _by_id(listed(dig(document, "actors"))))
        for document in documents
        for scene in _scenes_of(document, name)
    ]
    if not scenes:
        first = documents[0] if documents and isinstance(documents[0], dict) else {}
        what = next((what for key, what in _OTHER_EXPORTS.items() if key in first), phrase("file_holds_no_scene"))
        raise UserError("export_the_scene", cause=what)
    return scenes


def choose(scenes: list[Json], wanted: str | None) -> Json:
    """Returns the one scene that has this id or this name. With nothing wanted, there must be only one scene."""
    matches = scenes
    if wanted is not None:
        matches = [scene for scene in scenes if wanted in (scene.get("_id"), scene.get("name"))] or [
            scene for scene in scenes if str(scene.get("name")).casefold() == wanted.casefold()
        ]
    if len(matches) == 1:
        return matches[0]
    if wanted is not None and matches:
        ids = ", ".join(str(scene.get("_id")) for scene in matches)
        raise UserError("scenes_share_name", count=len(matches), name=repr(wanted), ids=ids)
    names = ", ".join(repr(str(scene.get("name"))[:80]) for scene in scenes[:40])
    if wanted is None:
        raise UserError("several_scenes", count=len(scenes), names=names)
    raise UserError("no_scene_named", name=repr(wanted), names=names)


def _pack(text: str, warnings: list[Phrase]) -> list[Any] | None:
    """Returns the documents of a NeDB pack, or None if the text is not one. The last line for each id wins."""
    if not re.match(r"\{[^\r\n]*\}[ \t]*[\r\n]+\s*\{", text):
        return None
    documents: dict[str, Any] = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if not line.strip():
            continue
        try:
            document = jsontext.parse(line)
        except UserError:
            if number == 1:
                return None
            warnings.append(phrase("pack_line_damaged", line=number))
            continue
        if isinstance(document, dict):
            documents[str(document.get("_id", number))] = document
    return [document for document in documents.values() if not document.get("$$deleted")]


def _scenes_of(document: Any, name: str) -> list[Json]:
    if not isinstance(document, dict):
        return []
    if is_uvtt(document):
        return [scene_of_uvtt(document, name)]
    if any(key in document for key in ("walls", "tokens", "gridType", "grid")):
        return [document]
    return [scene for scene in listed(document.get("scenes")) if isinstance(scene, dict)]


def _is_actor(document: Any) -> bool:
    return any(dig(document, root, "traits") for root in ("system", "data"))


def _by_id(actors: list[Any]) -> dict[str, Json]:
    return {str(actor["_id"]): actor for actor in actors if dig(actor, "_id")}


def _with_actors(scene: Json, actors: dict[str, Json]) -> Json:
    """Returns the scene with the facts of its actor added to each token whose actor the file holds."""

    def with_actor(token: Any) -> Any:
        base = actors.get(str(dig(token, "actorId")))
        return {**token, "actor": actor_of_export(token, base)} if base and not token.get("actor") else token

    tokens = listed(scene.get("tokens"))
    return {**scene, "tokens": [with_actor(token) for token in tokens]} if actors and tokens else scene
