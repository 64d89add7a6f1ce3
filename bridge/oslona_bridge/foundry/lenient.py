"""Field types that take values as forms, modules and map editors leave them."""

import reprlib
from math import isinf
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, ValidationError, ValidationInfo, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import PydanticUseDefault

from oslona_bridge.basics.degrees import DegreeName
from oslona_bridge.basics.fields import Number
from oslona_bridge.basics.phrases import phrase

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
"""As OrDefault, and a wrong value costs a warning rather than the document."""
Keyword = Annotated[T, BeforeValidator(_keyword)]
Height = OrWarn[Annotated[Number | None, BeforeValidator(_bounded)]]
Cover = OrWarn[Keyword[DegreeName | None]]


def dig(value: Any, *keys: str) -> Any:
    """The value at a path of keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
