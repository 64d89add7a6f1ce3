"""Parsing JSON as people and other programs really write it, for files and for messages alike.

The standard library's parser is the one that takes all of it: NaN from a converter, which then costs one document and
not the scene, a picture's text that is broken into lines, and a name that a browser cut in the middle of an emoji.
"""

import json
import re
from typing import Any

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.limits import MAX_CONTAINERS, MAX_VALUES

_HALF_PAIR = re.compile(r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..|(u[dD][89a-fA-F]..))")
"""Group 1 is half of a surrogate pair, which cannot be stored or sent. The other matches only step over escapes."""


def _whole_number(digits: str) -> int | float:
    """A number that needs more than 64 bits could not be written again, so it is rounded, as a browser does."""
    fits = len(digits) < 19 or (len(digits) < 21 and -(2**63) <= int(digits) < 2**64)
    return int(digits) if fits else float(digits)


_DECODER = json.JSONDecoder(parse_int=_whole_number, strict=False)
_YIELDING_DECODER = json.JSONDecoder(
    parse_int=_whole_number, parse_float=lambda digits: float(digits), object_hook=lambda it: it, strict=False
)
"""It comes back to Python after each number and object, so that other threads get their turns during a long text."""


def parse(text: str | bytes) -> Any:
    """Returns the value of a JSON text, or raises a UserError that says what is wrong with it."""
    try:
        text = text if isinstance(text, str) else text.decode()
        if is_long := len(text) > MAX_CONTAINERS:
            _check_parts(text)
        decoder = _YIELDING_DECODER if is_long else _DECODER
        return decoder.decode(_HALF_PAIR.sub(lambda found: r"\ufffd" if found[1] else found[0], text))
    except UnicodeDecodeError:
        raise UserError("json_not_utf8") from None
    except RecursionError:
        raise UserError("json_too_deep") from None
    except json.JSONDecodeError as error:
        raise UserError("json_invalid", line=error.lineno, column=error.colno) from None


def _check_parts(text: str) -> None:
    """Tiny lists and numbers take twenty times the memory of their text."""
    if text.count("[") + text.count("{") > MAX_CONTAINERS or text.count(",") > MAX_VALUES:
        raise UserError("json_too_many_parts")
