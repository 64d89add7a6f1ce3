"""Field types that take values as forms, modules and map editors leave them."""

import reprlib
from math import isinf
from typing import Annotated, Any, TypeVar
from unicodedata import normalize

from pydantic import BeforeValidator, ValidationError, ValidationInfo, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import PydanticUseDefault

from oslona_bridge.basics.errors import phrase
from oslona_bridge.basics.fields import DegreeName, Number

T = TypeVar("T")


def _or_default(value: Any) -> Any:
    if value is None or value == "":
        raise PydanticUseDefault
    return value


def _or_warn(value: Any, handler: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    """The validation context, if there is one, is a list of warnings."""
    try:
        return handler(_or_default(value))
    except ValidationError:
        if info.context is not None:
            info.context.append(phrase("value_ignored", field=info.field_name, value=reprlib.repr(value)))
        raise PydanticUseDefault from None


def _bounded(value: Any) -> Any:
    """An infinite height is no height."""
    if isinstance(value, str):
        value = value.strip().replace(",", ".")
        if value.lower().lstrip("+-") in ("infinity", "inf"):
            return None
    return None if isinstance(value, float) and isinf(value) else value


def _keyword(value: Any) -> Any:
    return value.strip().lower().replace("-", "_").replace(" ", "_") if isinstance(value, str) else value


OrDefault = Annotated[T, BeforeValidator(_or_default)]
"""Null and "" stand for the field's default."""
OrWarn = Annotated[T, WrapValidator(_or_warn)]
"""Null and "" stand for the field's default, and so does a wrong value, which also brings a warning."""
Keyword = Annotated[T, BeforeValidator(_keyword)]
Height = OrWarn[Annotated[Number | None, BeforeValidator(_bounded)]]
Cover = OrWarn[Keyword[DegreeName | None]]


def dig(value: Any, *keys: str) -> Any:
    """Returns the value at a path of keys, or None if the path breaks off."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def listed(value: Any) -> list[Any]:
    """Returns a list as it is, and anything else as an empty list."""
    return value if isinstance(value, list) else []


def same_name(one: str, other: str, *, any_case: bool = False) -> bool:
    """Returns whether two names read the same. A Mac often stores a letter and its accent as two characters."""
    one, other = normalize("NFC", one), normalize("NFC", other)
    return one.casefold() == other.casefold() if any_case else one == other
