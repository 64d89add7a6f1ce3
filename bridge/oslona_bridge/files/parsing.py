"""From the bytes of a JSON, YAML or NeDB file to its documents, and what a file is when it holds no scene."""

import re
from contextlib import suppress
from fnmatch import fnmatch
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import charset_normalizer
import orjson
import puremagic
import yaml

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.limits import MAX_BYTES, MAX_CONTAINERS, MAX_VALUES
from oslona_bridge.foundry.lenient import dig

YAML_SUFFIXES = (".yml", ".yaml")
MAP_SUFFIXES = (".dd2vtt", ".df2vtt", ".uvtt")
MOST_FILE_BYTES = 512 * 2**20
"""This limits a file with the picture that it carries. No importer for Foundry can read a longer text either."""
MOST_PACK_LINES = 200_000
_LINES_OF_OBJECTS = re.compile(r"\{[^\r\n]*\}[ \t]*[\r\n]+\s*\{")
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1250"]
"""The last is what Notepad calls ANSI in Poland. With more to choose from, short Polish names are misread."""
_KINDS_BY_MEDIA_TYPE = {
    "image/*": phrase("file_is_picture"),
    "video/*": phrase("file_is_video"),
    "*/pdf": phrase("file_is_pdf"),
    "*/html": phrase("file_is_web_page"),
    "*sqlite3": phrase("file_is_database"),
    **dict.fromkeys(("*.rar", "*/x-7z-*", "*gzip"), phrase("file_is_archive")),
}
_KINDS_BY_NAME = {"*.dungeondraft_pack": phrase("file_is_dungeondraft_assets")}
_LEVELDB_FILES = ("CURRENT", "LOCK", "LOG", "LOG.old", "MANIFEST-*", "*.ldb", "[0-9]*.log")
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


class OverBudgetError(UserError):
    """It ends the whole reading, where any other error may cost only one file of a folder."""


class Budget:
    """A limit on all that one reading unpacks, so that many small files or records cannot add up to something enormous.

    It counts parts and not bytes, because tiny lists and numbers take twenty times the memory of their text.
    """

    def __init__(self) -> None:
        self._containers, self._values = MAX_CONTAINERS, MAX_VALUES

    def spend(self, *, containers: int = 0, values: int = 0) -> None:
        self._containers -= containers
        self._values -= values
        if min(self._containers, self._values) < 0:
            raise OverBudgetError("json_too_many_parts")

    def spend_on_json(self, text: str) -> None:
        """Call it before the text is parsed. A bracket or a comma inside a string is counted too."""
        self.spend(containers=text.count("[") + text.count("{"), values=text.count(","))


def documents_in(data: bytes, file_name: str, warnings: list[Phrase], budget: Budget) -> list[Any]:
    """Returns the documents of a JSON, YAML or NeDB file. Any other file is refused for what it is."""
    try:
        return _documents(data, file_name, warnings, budget)
    except OverBudgetError:
        raise
    except UserError as error:
        if any(fnmatch(file_name, pattern) for pattern in _LEVELDB_FILES):
            raise UserError("file_is_leveldb") from None
        cause = error.values["cause"] if error.code == "export_the_scene" else None
        if not (cause := _other_kind(data, file_name) or cause):
            raise
        # Foundry cannot export a map that came from a map editor.
        is_map = file_name.lower().endswith(MAP_SUFFIXES)
        raise UserError("fetch_the_map_again" if is_map else "export_the_scene", cause=cause) from None


def carried_picture(document: Any) -> str:
    """Returns the picture, in base64, that Universal VTT and a scene saved from it keep under their own key `image`."""
    picture = dig(document, "image")
    return picture if isinstance(picture, str) else ""


def _documents(data: bytes, file_name: str, warnings: list[Phrase], budget: Budget) -> list[Any]:
    is_yaml = file_name.lower().endswith(YAML_SUFFIXES)
    _check_size(len(data), MAX_BYTES if is_yaml else MOST_FILE_BYTES)
    text = _text_of(data)
    documents = _flattened(_yaml_documents(text, budget) if is_yaml else _json_documents(text, warnings, budget))
    _check_size(len(text) - sum(len(carried_picture(it)) for it in documents if isinstance(it, dict)), MAX_BYTES)
    return documents


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise UserError("file_too_large", megabytes=most // 2**20)


def _text_of(data: bytes) -> str:
    # The library judges its samples as prose, which names and ids are not, so it is shown only the opening syntax.
    matches = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=8, threshold=inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    # Any even number of bytes also passes for Chinese in UTF-16.
    match = min(matches, key=lambda it: (it.chaos, it.encoding != "cp1250"), default=None)
    if match is None:
        raise UserError("export_the_scene", cause=phrase("file_is_binary"))
    if not (text := str(match).strip("\ufeff\x1a \t\r\n")):
        raise UserError("export_the_scene", cause=phrase("file_is_empty"))
    return text


def _other_kind(data: bytes, file_name: str) -> Phrase | None:
    """Returns what a file is that could not be read, if it is one of those that people mistake for a scene."""
    kinds = [kind for pattern, kind in _KINDS_BY_NAME.items() if fnmatch(file_name, pattern)]
    with suppress(puremagic.PureError, ValueError):
        for match in puremagic.magic_string(data):
            kinds += (kind for pattern, kind in _KINDS_BY_MEDIA_TYPE.items() if fnmatch(match.mime_type, pattern))
    return kinds[0] if kinds else None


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
    if first.get("format") == "oslona-preparation":
        return UserError("file_is_preparation")
    what = next((what for key, what in _OTHER_EXPORTS.items() if key in first), phrase("file_holds_no_scene"))
    return UserError("export_the_scene", cause=what)


def _json_documents(text: str, warnings: list[Phrase], budget: Budget) -> list[Any]:
    budget.spend_on_json(text)
    try:
        return _nedb_documents(text, warnings) if _LINES_OF_OBJECTS.match(text) else [jsontext.parse(text)]
    except OverBudgetError:
        raise
    except UserError as error:
        raise UserError("export_the_scene", cause=phrase_of(error)) from None


def _nedb_documents(text: str, warnings: list[Phrase]) -> list[Any]:
    """Returns the documents of a NeDB pack, which has one on each line. The last line for each id wins."""
    if max(text.count("\n"), text.count("\r")) > MOST_PACK_LINES:
        raise OverBudgetError("json_too_many_parts")
    documents: dict[str, Any] = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if not line.strip():
            continue
        try:
            document = jsontext.parse(line)
        except UserError:
            # Then this is more likely one damaged document than a pack.
            if number == 1:
                raise
            warnings.append(phrase("pack_line_damaged", line=number))
            continue
        if isinstance(document, dict):
            documents[str(document.get("_id", number))] = document
    return [document for document in documents.values() if not document.get("$$deleted")]


MOST_YAML_DEPTH = 100
MOST_YAML_EVENTS = 1_000_000
"""The parser needs about 500 bytes for each key, value or bracket of a file. This many make some 20,000 walls."""
_LETTERS_IN_VALUE = 32
"""A text counts as one more value for each time that it has this many letters."""
_LONGEST_NUMBER = 100
_TAG = "tag:yaml.org,2002:"
_NUMBERS = (f"{_TAG}int", f"{_TAG}float")

# The parser in C is much faster, and every wheel has it. A PyYAML that was built by hand may not.
if TYPE_CHECKING or not yaml.__with_libyaml__:  # noqa: SIM108 - mypy takes no class from an expression
    _SafeLoader = yaml.SafeLoader
else:
    _SafeLoader = yaml.CSafeLoader


class _YamlLoader(_SafeLoader):
    """PyYAML follows YAML 1.1, in which a scene named No is false, 2024-05-01 is a date and 12:30 is 750."""


_YamlLoader.yaml_implicit_resolvers = {
    letter: [
        (tag, re.compile(f"(?!.*:){form.pattern}", form.flags) if tag in _NUMBERS else form)
        for tag, form in resolvers
        if tag not in (f"{_TAG}bool", f"{_TAG}timestamp", f"{_TAG}value")
    ]
    for letter, resolvers in _SafeLoader.yaml_implicit_resolvers.items()
}
_YamlLoader.add_implicit_resolver(f"{_TAG}bool", re.compile(r"(?:true|false)$", re.IGNORECASE), list("tTfF"))


class _Size(NamedTuple):
    containers: int
    values: int


def _yaml_documents(text: str, budget: Budget) -> list[Any]:
    """Returns the documents of YAML as Foundry's packing tool writes it, with only the types that JSON has."""
    try:
        _check_yaml_size(text, budget)
        documents: list[Any] = orjson.loads(
            orjson.dumps(list(yaml.load_all(text, _YamlLoader)), str, orjson.OPT_NON_STR_KEYS)
        )
    except yaml.MarkedYAMLError as error:
        raise UserError("yaml_invalid", line=error.problem_mark.line + 1 if error.problem_mark else 1) from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise UserError("yaml_unreadable") from None
    return documents


def _check_yaml_size(text: str, budget: Budget) -> None:
    """Refuses a text that is too deep or too long for the parser, or that its aliases make enormous."""
    size = _Size(0, 0)
    """That of the text so far, with every alias written out."""
    anchored: dict[str | None, _Size] = {}
    opened: list[tuple[str | None, _Size]] = []
    """The anchor of each list or mapping that has not ended yet, and the size before it."""
    for count, event in enumerate(yaml.parse(text, _YamlLoader)):
        added = _Size(0, 0)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor in (anchor for anchor, _ in opened):
                raise UserError("yaml_unreadable")
            added = anchored.get(event.anchor, added)
        elif isinstance(event, yaml.ScalarEvent):
            if event.tag in _NUMBERS and len(event.value) > _LONGEST_NUMBER:
                raise UserError("yaml_unreadable")
            added = anchored[event.anchor] = _Size(0, 1 + len(event.value) // _LETTERS_IN_VALUE)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            added = _Size(1, 0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            anchored[anchor] = _Size(size.containers - before.containers, size.values - before.values)
        size = _Size(size.containers + added.containers, size.values + added.values)
        budget.spend(containers=added.containers, values=added.values)
        if len(opened) > MOST_YAML_DEPTH:
            raise UserError("json_too_deep")
        if count > MOST_YAML_EVENTS:
            raise OverBudgetError("json_too_many_parts")
