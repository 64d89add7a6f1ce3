"""Errors from pydantic and from the operating system as phrases, since their own messages do not translate."""

import errno

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from oslona_bridge.basics.phrases import Phrase, phrase

_SYSTEM_CAUSES = {
    errno.ENOENT: phrase("no_such_path"),
    errno.ENOTDIR: phrase("no_such_path"),
    errno.EACCES: phrase("access_denied"),
    errno.EPERM: phrase("access_denied"),
    errno.EROFS: phrase("access_denied"),
    errno.EISDIR: phrase("path_is_folder"),
    errno.EEXIST: phrase("path_is_taken"),
    errno.ENOSPC: phrase("disk_full"),
}


def system_cause(error: Exception) -> Phrase:
    """Returns why a file or a socket could not be used. A rare cause is passed on in the system's own words."""
    if isinstance(error, OSError) and error.errno in _SYSTEM_CAUSES:
        return _SYSTEM_CAUSES[error.errno]
    return phrase("system_says", text=getattr(error, "strerror", None) or error)


def first_problem(error: ValidationError) -> Phrase:
    """Returns the first field at fault and what is wrong with it."""
    problem = error.errors(include_url=False, include_input=False)[0]
    field = ".".join(str(part) for part in problem["loc"])
    return phrase("in_field", field=field, cause=_fault(problem)) if field else _fault(problem)


def _fault(problem: ErrorDetails) -> Phrase:
    context = problem.get("ctx", {})
    match problem["type"]:
        case "missing":
            return phrase("value_missing")
        case "float_type" | "float_parsing" | "finite_number":
            return phrase("value_not_number")
        case "int_type" | "int_parsing" | "int_from_float":
            return phrase("value_not_whole")
        case "greater_than_equal":
            return phrase("value_too_small", least=f"{context['ge']:.16g}")
        case "less_than_equal":
            return phrase("value_too_large", most=f"{context['le']:.16g}")
        case "too_short" | "string_too_short":
            return phrase("value_too_short", least=context["min_length"])
        case "too_long" | "string_too_long":
            return phrase("value_too_long", most=context["max_length"])
        case "literal_error":
            return phrase("value_not_a_choice", choices=context["expected"].replace(" or ", ", "))
        case "string_type":
            return phrase("value_not_text")
        case "bool_type" | "bool_parsing":
            return phrase("value_not_boolean")
        case "list_type" | "tuple_type":
            return phrase("value_not_list")
        case "dict_type" | "model_type" | "dataclass_type":
            return phrase("value_not_object")
    return phrase("value_not_valid")
