"""The scenes that a file holds."""

import mmap
import re
from pathlib import Path
from typing import Any

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.files.text import EXPORT, text_of
from oslona_bridge.files.uvtt import is_uvtt, scene_of_uvtt
from oslona_bridge.foundry.lenient import listed

_OTHER_EXPORTS = {
    "prototypeToken": "an actor",
    "items": "an actor",
    "pages": "a journal entry",
    "results": "a roll table",
    "command": "a macro",
    "sounds": "a playlist",
    "esmodules": "a module's manifest",
    "compatibility": "a package's manifest",
    "system": "an item",
    "data": "an item",
}


def read_scenes(path: Path, warnings: list[str]) -> list[Json]:
    if path.is_dir():
        raise UserError(f"it is a folder, and packs in folders (LevelDB) cannot be read; {EXPORT}")
    try:
        with path.open("rb") as file:
            if not path.is_file() or not path.stat().st_size:
                return scenes_in(file.read(MAX_BYTES + 1), path.stem, warnings)
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return scenes_in(data, path.stem, warnings)
    except OSError as error:
        raise UserError(f"it cannot be opened ({error.strerror}); check the name and the folder") from None


def scenes_in(data: bytes | mmap.mmap, name: str, warnings: list[str]) -> list[Json]:
    text = text_of(data)
    if not text:
        raise UserError(f"it is empty; {EXPORT}")
    documents = _pack(text, warnings)
    if documents is None:
        try:
            parsed = jsontext.parse(text)
        except UserError as error:
            raise UserError(f"{error}; {EXPORT}") from None
        documents = parsed if isinstance(parsed, list) else [parsed]
    scenes = [scene for document in documents for scene in _scenes_of(document, name)]
    if not scenes:
        first = documents[0] if documents and isinstance(documents[0], dict) else {}
        what = next((what for key, what in _OTHER_EXPORTS.items() if key in first), None)
        raise UserError(f"it holds {what}, not a scene; {EXPORT}" if what else f"it holds no scene; {EXPORT}")
    return scenes


def choose(scenes: list[Json], wanted: str | None) -> Json:
    """By id or by name."""
    matches = scenes
    if wanted is not None:
        matches = [scene for scene in scenes if wanted in (scene.get("_id"), scene.get("name"))] or [
            scene for scene in scenes if str(scene.get("name")).casefold() == wanted.casefold()
        ]
    if len(matches) == 1:
        return matches[0]
    if wanted is not None and matches:
        ids = ", ".join(str(scene.get("_id")) for scene in matches)
        raise UserError(f"{len(matches)} of its scenes are named {wanted!r}; give --scene one of their ids: {ids}")
    names = ", ".join(repr(str(scene.get("name"))[:80]) for scene in scenes[:40])
    problem = f"it holds {len(scenes)} scenes" if wanted is None else f"it has no scene named {wanted!r}"
    raise UserError(f"{problem}; choose with --scene from: {names}")


def _pack(text: str, warnings: list[str]) -> list[Any] | None:
    """A NeDB pack has a document to a line, and the last line for each id wins. None if the text is not one."""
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
            warnings.append(f"line {number} of the pack is damaged, so it is skipped")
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
