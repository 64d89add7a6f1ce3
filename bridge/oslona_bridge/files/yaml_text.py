"""YAML as Foundry's packing tool and the authors of modules write it."""

import re
from typing import TYPE_CHECKING, Any

import orjson
import yaml

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.limits import MAX_BYTES, MAX_CONTAINERS

SUFFIXES = (".yml", ".yaml")
MOST_DEPTH = 100
_TAG = "tag:yaml.org,2002:"

# The parser in C is much faster, and every wheel has it. A PyYAML that was built by hand may not.
if TYPE_CHECKING or not yaml.__with_libyaml__:  # noqa: SIM108 - mypy takes no class from an expression
    _SafeLoader = yaml.SafeLoader
else:
    _SafeLoader = yaml.CSafeLoader


class _Loader(_SafeLoader):
    """PyYAML follows YAML 1.1, in which a scene named No is false and one named 2024-05-01 is a date."""


_Loader.yaml_implicit_resolvers = {
    letter: [(tag, form) for tag, form in resolvers if tag not in (f"{_TAG}bool", f"{_TAG}timestamp", f"{_TAG}value")]
    for letter, resolvers in _SafeLoader.yaml_implicit_resolvers.items()
}
_Loader.add_implicit_resolver(f"{_TAG}bool", re.compile(r"(?:true|false)$", re.IGNORECASE), list("tTfF"))


def parse(text: str) -> list[Any]:
    """Returns the documents of a YAML text, with only the types that JSON has."""
    try:
        _check_size(text)
        documents: list[Any] = orjson.loads(
            orjson.dumps(list(yaml.load_all(text, _Loader)), str, orjson.OPT_NON_STR_KEYS)
        )
    except yaml.MarkedYAMLError as error:
        raise UserError("yaml_invalid", line=error.problem_mark.line + 1 if error.problem_mark else 1) from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError):
        raise UserError("yaml_unreadable") from None
    return documents


def _check_size(text: str) -> None:
    """Refuses a text that is too deep for the parser, or whose aliases repeat each other into something enormous."""
    weight = 0
    """Roughly the bytes that the text so far would take with every alias written out."""
    weights: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    """The anchor of each list or mapping that has not ended yet, and the weight before it."""
    for event in yaml.parse(text, _Loader):
        before = weight
        weight += MAX_BYTES // MAX_CONTAINERS
        if isinstance(event, yaml.AliasEvent):
            weight += weights.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            weight += len(event.value)
            weights[event.anchor] = weight - before
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, before))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, at_start = opened.pop()
            weights[anchor] = weight - at_start
        if len(opened) > MOST_DEPTH:
            raise UserError("json_too_deep")
        if weight > MAX_BYTES:
            raise UserError("json_too_many_parts")
