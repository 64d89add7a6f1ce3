"""JSDoc types for the bridge's calls, written from their models."""

import json

from pydantic.json_schema import models_json_schema

from oslona_bridge.engine.protocol.methods import CALLS, NOTICES, Code
from oslona_bridge.engine.protocol.session import PROTOCOL
from oslona_bridge.foundry.actors import ActorFacts

PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def js_type(schema):
    if "$ref" in schema:
        return schema["$ref"].rsplit("/", 1)[1]
    if "anyOf" in schema:
        return " | ".join(map(js_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "prefixItems" in schema:
        return f"[{', '.join(map(js_type, schema['prefixItems']))}]"
    if schema["type"] == "array":
        return f"Array<{js_type(schema['items'])}>"
    if schema["type"] == "object":
        values = schema.get("additionalProperties")
        return f"Record<string, {js_type(values) if isinstance(values, dict) else 'unknown'}>"
    return PLAIN[schema["type"]]


def typedef(name, properties):
    lines = [f" * @property {{{kind}}} {key}" for key, kind in properties.items()]
    return "\n".join(["/**", f" * @typedef {{object}} {name}", *lines, " */"])


def model_typedef(name, schema):
    required = schema.get("required", ())
    fields = schema["properties"].items()
    return typedef(name, {key if key in required else f"[{key}]": js_type(field) for key, field in fields})


def source():
    models = [ActorFacts, *NOTICES.values(), *(model for call in CALLS.values() for model in call if model)]
    _, schema = models_json_schema([(model, "validation") for model in models])
    calls = [
        f' *   "{method}": [{params.__name__}, {result.__name__ if result else "null"}],'
        for method, (params, result) in CALLS.items()
    ]
    blocks = [
        f"export const PROTOCOL = {PROTOCOL};",
        "\n".join(["export const Code = {", *(f"  {code.name}: {code.value}," for code in Code), "};"]),
        "\n".join(["/**", " * Each call's parameters and result.", " * @typedef {{", *calls, " * }} Calls", " */"]),
        *(model_typedef(name, definition) for name, definition in sorted(schema["$defs"].items())),
    ]
    return "\n\n".join(blocks) + "\n"
