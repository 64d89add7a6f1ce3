"""YAML as Foundry's packing tool and the authors of modules write it."""

import re
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson
import yaml

from oslona_bridge.basics.errors import UserError
from oslona_bridge.files.budget import Budget, OverBudgetError

SUFFIXES = (".yml", ".yaml")
MOST_DEPTH = 100
MOST_EVENTS = 1_000_000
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


class _Loader(_SafeLoader):
    """PyYAML follows YAML 1.1, in which a scene named No is false, 2024-05-01 is a date and 12:30 is 750."""


_Loader.yaml_implicit_resolvers = {
    letter: [
        (tag, re.compile(f"(?!.*:){form.pattern}", form.flags) if tag in _NUMBERS else form)
        for tag, form in resolvers
        if tag not in (f"{_TAG}bool", f"{_TAG}timestamp", f"{_TAG}value")
    ]
    for letter, resolvers in _SafeLoader.yaml_implicit_resolvers.items()
}
_Loader.add_implicit_resolver(f"{_TAG}bool", re.compile(r"(?:true|false)$", re.IGNORECASE), list("tTfF"))


class _Size(NamedTuple):
    containers: int
    values: int


def parse(text: str, budget: Budget) -> list[Any]:
    """Returns the documents of a YAML text, with only the types that JSON has."""
    try:
        _check_size(text, budget)
        documents: list[Any] = orjson.loads(
            orjson.dumps(list(yaml.load_all(text, _Loader)), str, orjson.OPT_NON_STR_KEYS)
        )
    except yaml.MarkedYAMLError as error:
        raise UserError("yaml_invalid", line=error.problem_mark.line + 1 if error.problem_mark else 1) from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise UserError("yaml_unreadable") from None
    return documents


def _check_size(text: str, budget: Budget) -> None:
    """Refuses a text that is too deep or too long for the parser, or that its aliases make enormous."""
    size = _Size(0, 0)
    """That of the text so far, with every alias written out."""
    anchored: dict[str | None, _Size] = {}
    opened: list[tuple[str | None, _Size]] = []
    """The anchor of each list or mapping that has not ended yet, and the size before it."""
    for count, event in enumerate(yaml.parse(text, _Loader)):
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
        if len(opened) > MOST_DEPTH:
            raise UserError("json_too_deep")
        if count > MOST_EVENTS:
            raise OverBudgetError("json_too_many_parts")
