"""JSON as people and other programs really write it."""

import json
import re
from typing import Any

import orjson

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.limits import MAX_CONTAINERS, MAX_VALUES

_ESCAPES = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
"""Matches half of a surrogate pair, as a name cut in the middle of an emoji has. Group 1 is anything to be kept."""


def parse(text: str | bytes) -> Any:
    """Returns the value of a JSON text. NaN and Infinity are let through, to cost one document and not the whole."""
    if len(text) > MAX_CONTAINERS:
        _check_parts(text if isinstance(text, bytes) else text.encode())
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            raise UserError("json_too_deep") from None
    try:
        text = _ESCAPES.sub(lambda found: found[1] or "\ufffd", text if isinstance(text, str) else text.decode())
        return json.loads(text, parse_int=lambda digits: int(digits) if len(digits) < 19 else float(digits))
    except RecursionError:
        raise UserError("json_too_deep") from None
    except json.JSONDecodeError as error:
        raise UserError("json_invalid", line=error.lineno, column=error.colno) from None
    except ValueError:
        raise UserError("json_not_utf8") from None


def _check_parts(text: bytes) -> None:
    """Tiny lists and numbers take twenty times the memory of their text."""
    if text.count(b"[") + text.count(b"{") > MAX_CONTAINERS or text.count(b",") > MAX_VALUES:
        raise UserError("json_too_many_parts")
