"""Everything that Oslona says, in each of its languages.

`words/<language>/` holds one JSON file for each topic, and each file maps keys to words with `{name}` placeholders.
A key is unique within its language, so a caller need not know which file holds it.

Words that depend on a number are a plural: an object with one text for each of the language's forms. The value named
`count`, a whole number, chooses the form. Each language decides for itself which of its words are plurals.

`terms.json` holds the terms of cover, which every part of Oslona uses:

- `degree.*` names a degree as a heading. Lower its case to use it inside a sentence.
- `obstacle.*` is an obstacle inside a sentence ("a low wall"), and `kind.*` is its label ("low wall").
- `reason.*` says what was measured, and `step.*` is a clause for each later step of a ruling.
- `at_most.*` says that an obstacle's highest degree decided.
- `named_step.*` replaces a step's clause where the reader may know which feature caused the step.

`errors.json` holds errors and warnings, and `audit.json` the findings of the scene check. A file whose name begins with
`terminal`, `page` or `module` holds what only that part says.
The module's own keys begin with a capital, as is usual in Foundry.

The module and the review page cannot read this folder, so `python -m tools.generate` writes their copies.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from oslona_bridge.basics.errors import Phrase

Words = str | dict[str, str]
"""A text, or a plural's texts by the name of their form."""

LANGUAGES = ("en", "pl")
_FOLDER = Path(__file__).parent / "words"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def say(key: str, language: str = "en", **values: object) -> str:
    """Returns the words for a key, with each placeholder replaced by its value.

    A value is inserted as it is, so braces in a user's text stay braces, and values that the words do not use are
    ignored. An unknown key or a missing value is a mistake in the caller, and raises KeyError.
    """
    words = words_of(language)[key]
    text = words if isinstance(words, str) else words[plural_form(int(str(values["count"])), language)]
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), text)


def plural_form(count: int, language: str) -> str:
    """Returns the form that a count takes, under the name that a browser's `Intl.PluralRules` gives it."""
    if count == 1:
        return "one"
    if language == "en":
        return "other"
    return "few" if 2 <= count % 10 <= 4 and not 12 <= count % 100 <= 14 else "many"


def words_of(language: str = "en") -> Mapping[str, Words]:
    """Returns every key of a language with its words. Use it to ask whether a key exists."""
    return _all_words()[language]


@cache
def _all_words() -> dict[str, dict[str, Words]]:
    """Reads every language at once, as the bridge starts, so that no later call waits for the disk."""
    return {it: {key: words for topic in topics_of(it).values() for key, words in topic.items()} for it in LANGUAGES}


def topics_of(language: str) -> dict[str, dict[str, Words]]:
    """Returns the contents of each of a language's files, by the file's name without its suffix."""
    return {file.stem: json.loads(file.read_bytes()) for file in sorted((_FOLDER / language).glob("*.json"))}


def in_words(phrase: Phrase, language: str = "en") -> str:
    """Returns the words of a phrase, with those of any phrase among its values inside them."""
    values = {name: in_words(it, language) if isinstance(it, Phrase) else it for name, it in phrase.values.items()}
    return say(f"error.{phrase.code}", language, **values)
