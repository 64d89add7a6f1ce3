"""JSDoc types for the calls of the module and of the review page, written from their models."""

import json

from pydantic import TypeAdapter

from oslona_bridge.engine.protocol.methods import CALLS, NOTICES, Code
from oslona_bridge.engine.protocol.session import PROTOCOL
from oslona_bridge.foundry.actors import ActorFacts
from oslona_bridge.foundry.documents import TileMask
from oslona_bridge.server.review import session as page_calls
from oslona_rules.scene.obstacles import PRESETS

PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
CODES = "\n".join(["export const Code = {", *(f"  {code.name}: {code.value}," for code in Code), "};"])
PRESET_IDS = f"export const PRESETS = {json.dumps(list(PRESETS), indent=2)};"


def for_module() -> str:
    """A field with a default is optional in a result too, because an older bridge may not send it."""
    models = _models_in(ActorFacts, TileMask, *NOTICES.values(), *(kind for call in CALLS.values() for kind in call))
    return _source([f"export const PROTOCOL = {PROTOCOL};", CODES, PRESET_IDS], CALLS, models)


def for_page() -> str:
    """The page is served by the bridge that it calls, so it can count on every field of a result."""
    asked = _models_in(*(params for params, _ in page_calls.CALLS.values()))
    answered = _models_in(*(result for _, result in page_calls.CALLS.values()))
    if twins := [name for name in asked if answered.get(name, asked[name]) != asked[name]]:
        raise SystemExit(f"Two of the page's models have the same name: {', '.join(twins)}.")
    whole = {name: schema | {"required": list(schema["properties"])} for name, schema in answered.items()}
    return _source([CODES, PRESET_IDS], page_calls.CALLS, whole | asked)


def _source(constants: list[str], calls: dict, models: dict[str, dict]) -> str:
    rows = [f' *   "{method}": [{", ".join(map(_name_of, kinds))}],' for method, kinds in calls.items()]
    table = "\n".join(["/**", " * Each call's parameters and result.", " * @typedef {{", *rows, " * }} Calls", " */"])
    return "\n\n".join([*constants, table, *(_typedef(name, models[name]) for name in sorted(models))]) + "\n"


def _models_in(*kinds) -> dict[str, dict]:
    """Returns the JSON schema of every model that these Python types hold, by its name."""
    return TypeAdapter(tuple[kinds]).json_schema().get("$defs", {})


def _name_of(kind) -> str:
    # Inside a list a model is given by its name, where by itself it would be spelled out.
    return _js_type(TypeAdapter(list[kind]).json_schema()["items"])


def _typedef(name: str, schema: dict) -> str:
    required = schema.get("required", ())
    lines = [
        f" * @property {{{_js_type(field)}}} {key if key in required else f'[{key}]'}"
        for key, field in schema["properties"].items()
    ]
    return "\n".join(["/**", f" * @typedef {{object}} {name}", *lines, " */"])


def _js_type(schema: dict) -> str:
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
