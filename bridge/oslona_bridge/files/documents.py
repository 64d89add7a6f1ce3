"""The documents that one file holds, and what each of them is."""

import mmap
import re
from typing import Any

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of
from oslona_bridge.files import yaml_text
from oslona_bridge.files.budget import Budget, OverBudgetError
from oslona_bridge.files.text import text_of
from oslona_bridge.foundry.lenient import dig

MOST_PACK_LINES = 200_000
_MANIFEST_KEYS = ("esmodules", "compatibility", "packs", "manifest", "minimumCoreVersion", "primaryTokenAttribute")
_OTHER_EXPORTS = {
    **dict.fromkeys(_MANIFEST_KEYS, phrase("file_holds_manifest")),
    "prototypeToken": phrase("file_holds_actor"),
    "items": phrase("file_holds_actor"),
    "pages": phrase("file_holds_journal"),
    "results": phrase("file_holds_roll_table"),
    "command": phrase("file_holds_macro"),
    "sounds": phrase("file_holds_playlist"),
    "system": phrase("file_holds_item"),
    "data": phrase("file_holds_item"),
}


def documents_in(data: bytes | mmap.mmap, file_name: str, warnings: list[Phrase], budget: Budget) -> list[Any]:
    """Returns the documents of a JSON, YAML or NeDB file. Any other file is refused for what it is."""
    text = text_of(data)
    if not text:
        raise UserError("export_the_scene", cause=phrase("file_is_empty"))
    if file_name.lower().endswith(yaml_text.SUFFIXES):
        return _flattened(yaml_text.parse(text, budget))
    budget.spend_on_json(text)
    if (pack := _nedb_documents(text, warnings)) is not None:
        return pack
    try:
        return _flattened([jsontext.parse(text)])
    except UserError as error:
        raise UserError("export_the_scene", cause=phrase_of(error)) from None


def _flattened(values: list[Any]) -> list[Any]:
    return [document for value in values for document in (value if isinstance(value, list) else [value])]


def is_scene(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    # A game system's manifest has a grid too.
    has_own_grid = ("grid" in document or "gridType" in document) and not any(key in document for key in _MANIFEST_KEYS)
    return "walls" in document or "tokens" in document or has_own_grid


def is_actor(document: Any) -> bool:
    return any(dig(document, root, "traits") for root in ("system", "data"))


def refusal_of(documents: list[Any]) -> UserError:
    """Returns the error that says what a file holds instead of a scene."""
    first = documents[0] if documents and isinstance(documents[0], dict) else {}
    if dig(first, "header", "creation_build") or dig(first, "world", "levels"):
        return UserError("file_is_dungeondraft_map")
    what = next((what for key, what in _OTHER_EXPORTS.items() if key in first), phrase("file_holds_no_scene"))
    return UserError("export_the_scene", cause=what)


def _nedb_documents(text: str, warnings: list[Phrase]) -> list[Any] | None:
    """Returns the documents of a NeDB pack, or None if the text is not one. The last line for each id wins."""
    if not re.match(r"\{[^\r\n]*\}[ \t]*[\r\n]+\s*\{", text):
        return None
    if max(text.count("\n"), text.count("\r")) > MOST_PACK_LINES:
        raise OverBudgetError("json_too_many_parts")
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
