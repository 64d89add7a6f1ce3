"""JSDoc types for the calls of the module and of the review page, written from their models."""

import json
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


def for_module() -> str:
    """A field with a default is optional in a result too, because stored cards hold results of earlier versions."""
    notices = [it for it in Notice.__subclasses__() if it.__module__.startswith("oslona_bridge.engine.protocol")]
    kinds = (kind for it in TABLE_CALLS.values() for kind in (it.params, it.result))
    constants = [f"export const PROTOCOL = {PROTOCOL};", f"export const VERSION = {json.dumps(VERSION)};"]
    return _source([*constants, CODES], TABLE_CALLS, _models_in(ActorFacts, TileMask, *notices, *kinds))


def for_page() -> str:
    """The page is served by the bridge that it calls, so it can count on every field of a result."""
    asked = _models_in(*(it.params for it in PAGE_CALLS.values()))
    answered = _models_in(JobProgress, *(it.result for it in PAGE_CALLS.values() if it.result is not Download))
    if twins := [name for name in asked if answered.get(name, asked[name]) != asked[name]]:
        raise SystemExit(f"Two of the page's models have the same name: {', '.join(twins)}.")
    whole = {name: schema | {"required": list(schema["properties"])} for name, schema in answered.items()}
    return _source([CODES], PAGE_CALLS, whole | asked)


def _source(constants: list[str], calls: dict[str, Declaration], models: dict[str, Json]) -> str:
    rows = [f' *   "{name}": [{_name_of(it.params)}, {_name_of(it.result)}],' for name, it in sorted(calls.items())]
    table = "\n".join(["/**", " * Each call's parameters and result.", " * @typedef {{", *rows, " * }} Calls", " */"])
    return "\n\n".join([*constants, table, *(_typedef(name, models[name]) for name in sorted(models))]) + "\n"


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
