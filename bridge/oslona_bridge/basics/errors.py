"""The errors that a user can mend. Each is a code with values, which the terminal or the browser puts into words."""

from collections.abc import Callable
from functools import partial

from oslona_bridge.basics.phrases import Phrase, phrase
from oslona_rules.errors import RulesError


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
