"""Names as plain text, for terminals and pictures."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    """Returns the text as one line, with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(" ", str(text))


def printable_json(text: str) -> str:
    """Returns one line of JSON with the same value, in which whatever a terminal would obey is escaped."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
