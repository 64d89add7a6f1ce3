"""A limit on all that one reading unpacks, so that many small files or records cannot add up to something enormous."""

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.limits import MAX_CONTAINERS, MAX_VALUES


class OverBudgetError(UserError):
    """It ends the whole reading, where any other error may cost only one file of a folder."""


class Budget:
    """Counts parts and not bytes, because tiny lists and numbers take twenty times the memory of their text."""

    def __init__(self) -> None:
        self._containers, self._values = MAX_CONTAINERS, MAX_VALUES

    def spend(self, *, containers: int = 0, values: int = 0) -> None:
        self._containers -= containers
        self._values -= values
        if min(self._containers, self._values) < 0:
            raise OverBudgetError("json_too_many_parts")

    def spend_on_json(self, text: str | bytes) -> None:
        """Call it before the text is parsed. A bracket or a comma inside a string is counted too."""
        data = text if isinstance(text, bytes) else text.encode()
        self.spend(containers=data.count(b"[") + data.count(b"{"), values=data.count(b","))
