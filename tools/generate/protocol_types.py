"""JSDoc types for the calls of the module and of the review page, written from their models."""

import json
import re
from functools import cache
from types import GenericAlias
from typing import Any

from pydantic import TypeAdapter

from oslona_bridge.api.page.session import PAGE_CALLS
from oslona_bridge.api.table.play import TABLE_CALLS
from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.session import PROTOCOL, Code, JobProgress, Notice
from oslona_bridge.foundry.actors import ActorFacts
from oslona_bridge.foundry.documents import TileMask
from oslona_bridge.server.calls import Declaration
from oslona_bridge.server.transfers import Download

PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
CODES = "\n".join(["export const Code = {", *(f"  {code.name}: {code.value}," for code in Code), "};"])


def for_both() -> str:
    """Returns the codes of errors, and the models that the module and the page both use."""
    return _source([CODES], _common_models())


def for_module() -> str:
    constants = [f"export const PROTOCOL = {PROTOCOL};", f"export const VERSION = {json.dumps(VERSION)};"]
    return _source_of_side("../portable/protocol.mjs", [*constants, _table_of(TABLE_CALLS)], _module_models())


def for_page() -> str:
    return _source_of_side("./portable/protocol.mjs", [_table_of(PAGE_CALLS)], _page_models())


@cache
def _module_models() -> dict[str, Json]:
    """A field with a default is optional in a result too, because stored cards hold results of earlier versions."""
    notices = [it for it in Notice.__subclasses__() if it.__module__.startswith("oslona_bridge.engine.protocol")]
    kinds = (kind for it in TABLE_CALLS.values() for kind in (it.params, it.result))
    return _models_in(ActorFacts, TileMask, *notices, *kinds)


@cache
def _page_models() -> dict[str, Json]:
    """The page is served by the bridge that it calls, so it can count on every field of a result of its own."""
    asked = _models_in(*(it.params for it in PAGE_CALLS.values()))
    answered = _models_in(JobProgress, *(it.result for it in PAGE_CALLS.values() if it.result is not Download))
    if twins := [name for name in asked if answered.get(name, asked[name]) != asked[name]]:
        raise SystemExit(f"Two of the page's models have the same name: {', '.join(twins)}.")
    return {name: schema | {"required": list(schema["properties"])} for name, schema in answered.items()} | asked


def _common_models() -> dict[str, Json]:
    """A model that the module sends, as it does all that a card stores, keeps its optional fields."""
    of_page, sent = _page_models(), _models_in(*(it.params for it in TABLE_CALLS.values()))
    return {
        name: schema if name in sent else of_page[name]
        for name, schema in _module_models().items()
        if of_page.get(name, {}).get("properties") == schema["properties"]
    }


def _source_of_side(common_path: str, head: list[str], models: dict[str, Json]) -> str:
    """Returns what one side has for itself, after lines that pass on what both have."""
    common = _common_models()
    own = _source(head, {name: schema for name, schema in models.items() if name not in common})
    used = ", ".join(sorted(common.keys() & set(re.findall(r"\w+", own))))
    return f'export * from "{common_path}";\n\n/** @import {{ {used} }} from "{common_path}" */\n\n{own}'


def _source(head: list[str], models: dict[str, Json]) -> str:
    return "\n\n".join([*head, *(_typedef(name, models[name]) for name in sorted(models))]) + "\n"


def _table_of(calls: dict[str, Declaration]) -> str:
    rows = [f' *   "{name}": [{_name_of(it.params)}, {_name_of(it.result)}],' for name, it in sorted(calls.items())]
    return "\n".join(["/**", " * Each call's parameters and result.", " * @typedef {{", *rows, " * }} Calls", " */"])


def _models_in(*kinds: Any) -> dict[str, Json]:
    """Returns the JSON schema of every model that these Python types hold, by its name."""
    return dict(TypeAdapter(GenericAlias(tuple, kinds)).json_schema().get("$defs", {}))


def _name_of(kind: Any) -> str:
    # Inside a list a model is given by its name, where by itself it would be spelled out.
    return "Blob" if kind is Download else _js_type(TypeAdapter(GenericAlias(list, kind)).json_schema()["items"])


def _typedef(name: str, schema: Json) -> str:
    required = schema.get("required", ())
    lines = [
        f" * @property {{{_js_type(field)}}} {key if key in required else f'[{key}]'}"
        for key, field in schema["properties"].items()
    ]
    return "\n".join(["/**", f" * @typedef {{object}} {name}", *lines, " */"])


def _js_type(schema: Json) -> str:
    if "$ref" in schema:
        return schema["$ref"].rsplit("/", 1)[1]
    if "anyOf" in schema:
        return " | ".join(map(_js_type, schema["anyOf"]))
    if "const" in schema:
        return json.dumps(schema["const"])
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "prefixItems" in schema:
        return f"[{', '.join(map(_js_type, schema['prefixItems']))}]"
    if schema["type"] == "array":
        return f"Array<{_js_type(schema['items'])}>"
    if schema["type"] == "object":
        values = schema.get("additionalProperties")
        return f"Record<string, {_js_type(values) if isinstance(values, dict) else 'unknown'}>"
    return PLAIN[schema["type"]]
