"""The fields of Foundry's documents, read from the declarations of fvtt-types. The host checks writes against them."""

import re
from functools import cache
from pathlib import Path

DECLARATIONS = Path(__file__).parent.parent / "node_modules" / "fvtt-types" / "src" / "foundry"
DOCUMENTS = ("ChatMessage", "MeasuredTemplate", "Region", "RegionBehavior", "Scene", "Tile", "Token", "Wall")

# The registry has no fvtt-types for Foundry 14, so what that version changed is listed here.
ADDED_IN_14 = {
    "ChatMessage": "title",
    "Region": "levels restriction attachment highlightMode displayMeasurements hidden ownership elevation.topInclusive",
    "Scene": "shiftX shiftY initialLevel transition levels",
    "Tile": "name levels occlusion.modes",
    "Token": "depth level",
    "Wall": "levels",
}
REMOVED_IN_14 = {"Scene": "background backgroundColor foreground foregroundElevation templates"}


@cache
def fields_of(generation):
    """Returns the fields of each kind of document. A field has its `kind`, its options, and perhaps `fields`."""
    documents = {}
    for name in DOCUMENTS:
        text = _declarations(f"client/documents/{re.sub('(?<=.)(?=[A-Z])', '-', name).lower()}")
        fields = documents[name] = _interface(text, "Schema")
        if generation < 14:
            continue
        for key in REMOVED_IN_14.get(name, "").split():
            del fields[key]
        for path in ADDED_IN_14.get(name, "").split():
            owner, _, key = path.rpartition(".")
            (fields[owner]["fields"] if owner else fields)[key] = {}
    return documents


@cache
def _declarations(path):
    """Returns a file without its comments, and without the arrows that would be taken for closing brackets."""
    return re.sub(r"/\*.*?\*/|//[^\n]*|=>", "", (DECLARATIONS / f"{path}.d.mts").read_text("utf-8"), flags=re.DOTALL)


def _interface(text, name):
    found = re.search(rf"interface {name} extends ([\w.]+) \{{", text)
    if not found:
        return None
    inherited = _interface(text, found[1]) or {}
    return inherited | {key: _field(text, declared) for key, declared in _members(text[found.end() :]).items()}


def _members(text):
    """Returns the text of each member's type, up to the brace that closes the block which `text` starts in."""
    members, depth, start = {}, 0, 0
    for sign in re.finditer(r"[{}<>;]", text):
        depth += (sign[0] in "{<") - (sign[0] in "}>")
        if depth < 0 or (depth == 0 and sign[0] == ";"):
            key, colon, declared = text[start : sign.start()].partition(":")
            members |= {key.strip(): declared.strip()} if colon else {}
            start = sign.end()
        if depth < 0:
            break
    return members


def _field(text, declared):
    kind, argument = re.match(r"(?:fields\.)?(\w*)<?\s*(.*)", declared, flags=re.DOTALL).groups()
    block = _members(argument[1:]) if argument.startswith("{") else {}
    if kind == "SchemaField":
        inner = {key: _field(text, it) for key, it in block.items()} or _interface(text, re.match(r"\w*", argument)[0])
        return {"kind": kind, "fields": inner}
    if kind == "ArrayField":
        return {"kind": kind, "element": _field(text, argument)}
    field = {"kind": kind} | {key: it == "true" for key, it in block.items() if it in ("true", "false")}
    if constant := re.search(r"CONST\.(\w+)", block.get("choices", "")):
        field["choices"] = [
            int(it) for it in re.findall(rf"(-?\d+) & {constant[1]}\b", _declarations("common/constants"))
        ]
    return field
