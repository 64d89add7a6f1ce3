"""What the switch needs of a system's entry."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Written(NamedTuple):
    """What an entry of Oslona's own says."""

    command: list[str]
    is_disabled: bool
    """Whether the user has switched it off in the system's settings, which leaves it in its place."""


class NotOursError(Exception):
    """Something that Oslona did not write has the entry's name."""


class Entry(Protocol):
    """The one place in which a system is told to start Oslona for this user. Any method may raise an OSError."""

    @property
    def place(self) -> str: ...

    def read(self) -> Written | None:
        """Returns None if there is no entry, and raises NotOursError if it is another's."""

    def write(self, command: Sequence[str]) -> None: ...

    def remove(self) -> None: ...
