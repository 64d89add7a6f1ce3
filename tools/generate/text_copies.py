"""The catalogue of words and the palette, as text that a browser can load."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from oslona_bridge.basics.fields import NAMES
from oslona_bridge.finding.candidates import CROWNS, THICK_CANOPY_SQUARES, TRUNK_RADII
from oslona_bridge.foundry.dimensions import FEET_PER_UNIT
from oslona_bridge.text import palette
from oslona_bridge.text.catalogue import LANGUAGES, Words, topics_of
from oslona_rules.scene.obstacles import PRESETS, TALLEST_ROCK

OWN_TOPICS = {"module": ("module", "spells"), "page": ("page", "audit"), "terminal": ("terminal",)}
"""A topic whose name begins with one of these is for that part alone. Every other topic is shared, and so are
all errors, because one may be the cause of another anywhere."""


def module_words(language: str) -> str:
    """Returns a Foundry language file, in which each dot of a key is one more level of nesting.

    A plural is a group of keys, one for each form, and `language` tells the module whose rules choose among them.
    """
    tree: dict[str, Any] = {"language": language}
    for key, words in _words(language, "module").items():
        *groups, last = key.split(".")
        branch = tree
        for group in groups:
            branch = branch.setdefault(group, {})
        if isinstance(branch, str) or last in branch:
            raise SystemExit(f"Foundry cannot hold the key {key}: a key may not be both words and a group of keys.")
        branch[last] = words
    return _json({"OSLONA": tree}) + "\n"


def palette_script() -> str:
    return (
        "/** Every degree by its id, lowest first. The bridge's text/palette.py describes the fields. */\n"
        f"export const DEGREES = {_table({key: asdict(entry) for key, entry in palette.DEGREES.items()})};\n\n"
        f"export const LINE_COLOURS = {_json(palette.LINE_COLOURS)};\n\n"
        f"export const LANDSCAPE_COLOURS = {_json(palette.LANDSCAPE_COLOURS)};\n\n"
        f"export const SIDE_VIEW_COLOURS = {_json(palette.SIDE_VIEW_COLOURS)};\n\n"
        f"export const [INK, PAPER] = {_json([palette.INK, palette.PAPER], indent=None)};\n\n"
        "/** The kinds of obstacle that have a colour. */\n"
        f"export const COLOURED_KINDS = {_json(list(palette.OBSTACLE_COLOURS), indent=None)};\n"
    )


def presets_script() -> str:
    rows = {key: {"degree": NAMES[it.highest_degree], "feet": it.height} for key, it in PRESETS.items()}
    trunks = {key: {"radius": radius, "crown": CROWNS[key]} for key, radius in TRUNK_RADII.items()}
    return (
        f"/** The most that each preset gives, and its height. */\nexport const PRESETS = {_table(rows)};\n\n"
        f"/** A rock is half as high as it is narrow, up to this. */\nexport const TALLEST_ROCK = {TALLEST_ROCK:g};\n\n"
        "/** The radius in squares of 5 ft that each trunk is given, and the preset of its crown. */\n"
        f"export const TRUNKS = {_table(trunks)};\n\n"
        "/** A tree whose crown is this many squares across has a thick trunk. */\n"
        f"export const THICK_CANOPY_SQUARES = {THICK_CANOPY_SQUARES:g};\n\n"
        "/** The feet in each unit that a scene may name. */\n"
        f"export const FEET_PER_UNIT = new Map(Object.entries({_json(FEET_PER_UNIT, indent=None)}));\n"
    )


def page_words() -> str:
    """Returns each language's words by their keys. A plural has a key for each of its forms."""
    flat: dict[str, dict[str, str]] = {language: {} for language in LANGUAGES}
    for language, own in flat.items():
        for key, words in _words(language, "page").items():
            own |= {key: words} if isinstance(words, str) else {f"{key}.{form}": it for form, it in words.items()}
    return f"/** @type {{Record<string, Record<string, string>>}} */\nexport const WORDS = {_json(flat)};\n"


def page_colours() -> str:
    """Returns a style sheet with a variable for each colour, and a class for each degree that sets its `--shade`."""
    colours = {
        "ink": palette.INK,
        "paper": palette.PAPER,
        "faint": palette.FAINT,
        "deciding": palette.DECIDING,
        **palette.OBSTACLE_COLOURS,
        **{f"{kind}-edge": colour for kind, colour in palette.LANDSCAPE_COLOURS.items()},
        **palette.LINE_COLOURS,
        **palette.SIDE_COLOURS,
    }
    variables = "".join(f"  --{name}: {colour};\n" for name, colour in colours.items())
    classes = "".join(f".{entry.id} {{ --shade: {entry.shade}; }}\n" for entry in palette.DEGREES.values())
    return f":root {{\n{variables}}}\n\n{classes}"


def _table(rows: Mapping[str, object]) -> str:
    lines = "".join(f"  {key}: {_json(row, indent=None)},\n" for key, row in rows.items())
    return f"/** @type {{const}} */ ({{\n{lines}}})"


def _words(language: str, part: str) -> dict[str, Words]:
    of_other_parts = tuple(start for other, starts in OWN_TOPICS.items() if other != part for start in starts)
    return {
        key: words
        for name, topic in topics_of(language).items()
        for key, words in topic.items()
        if key.startswith("error.") or not name.startswith(of_other_parts)
    }


def _json(value: object, indent: int | None = 2) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)
