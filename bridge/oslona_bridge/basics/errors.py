"""What Oslona has to tell a user, before it is put into any language: errors that they can mend, and warnings.

Each is a code with values, which the terminal or the browser puts into words. The messages of pydantic and of the
operating system do not translate, so they are turned into such codes too.
"""

import errno
import socket
import ssl
from collections.abc import Callable
from functools import partial

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from oslona_bridge.basics.fields import Model
from oslona_rules.errors import RulesError


class Phrase(Model):
    """An error or a warning. Its words are in the catalogue under `error.<code>`."""

    code: str
    values: dict[str, "str | int | Phrase"]
    """What goes into the placeholders of those words. A value that is itself a phrase is put into words first."""


def phrase(code: str, /, **values: object) -> Phrase:
    """Returns a phrase. A value that is neither a whole number nor a phrase, such as a path, becomes text."""
    plain = {name: value if isinstance(value, int | Phrase) else str(value) for name, value in values.items()}
    # Validation is skipped because it would refuse a file name that is not valid Unicode.
    return Phrase.model_construct(code=code, values=plain)


def at_most(count: int, phrases: list[Phrase]) -> list[Phrase]:
    """Returns the first `count` phrases, followed by one that counts the rest if there are more."""
    rest = len(phrases) - count
    return [*phrases[:count], phrase("and_more", count=rest)] if rest > 0 else phrases


class UserError(Exception):
    """Something that the user can mend. Its words are one line, which gives the cause and what to do."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code, self.values = code, values

    def __reduce__(self) -> tuple[Callable[[], "UserError"], tuple[()]]:
        """Lets it come back from the model's process. By default an exception is rebuilt with no keywords."""
        return partial(type(self), self.code, **self.values), ()


class NotFoundError(UserError):
    """A token, scene or decision that was named is not there."""


def phrase_of(error: UserError | RulesError) -> Phrase:
    return phrase(error.code, **error.values)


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
_NUMBERED_APART = (ssl.SSLError, socket.gaierror, socket.herror)
"""Their `errno` is a library's own, so that of an untrusted certificate would be read as a denied access."""


def system_cause(error: Exception) -> Phrase:
    """Returns why a file or a socket could not be used. A rare cause is passed on in the system's own words."""
    if isinstance(error, OSError) and not isinstance(error, _NUMBERED_APART) and error.errno in _SYSTEM_CAUSES:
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
