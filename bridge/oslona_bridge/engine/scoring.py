"""Whether a roll hit or saved. The module sends a roll's numbers with cover taken apart, and they are scored here."""

from typing import NamedTuple

from oslona_bridge.basics.fields import DEGREES
from oslona_bridge.engine.protocol.decisions import Decision, Override, Status


class Score(NamedTuple):
    success: bool | None
    """The attack hit, or the save was made. It is None if nothing was rolled, or if there was no AC or DC to reach."""
    changed_outcome: bool
    """Without cover, the roll would have gone the other way or would not have been refused."""


def status_of(decision: Decision, override: Override | None) -> Status:
    """Returns a decision's status, which is no longer "refused" once the GM has put a dropped target back."""
    is_put_back = decision.roll is not None and override is not None and override.degree != "total"
    return "applied" if decision.status == "refused" and is_put_back else decision.status


def score(decision: Decision, override: Override | None) -> Score:
    """Scores a decision's roll as it stands after the GM's last override, if there is one."""
    roll = decision.roll
    stopped_by_gm = override is not None and override.degree == "total" and not override.allowed
    if status_of(decision, override) == "refused":
        return Score(None, changed_outcome=override is None or stopped_by_gm)
    if override is not None and override.left_out:
        return Score(None, changed_outcome=True)
    if roll is None or roll.against is None:
        return Score(None, changed_outcome=False)

    total, against = roll.total, roll.against

    def succeeds(bonus: float) -> bool:
        if decision.action == "save":
            return total + bonus >= against
        return roll.critical or (not roll.fumble and total >= against + bonus)

    success = succeeds(roll.bonus if override is None else _bonus_of(override))
    if stopped_by_gm and decision.action != "save":
        success = False
    return Score(success, changed_outcome=success != succeeds(0))


def _bonus_of(override: Override) -> float:
    """A stored override may have no bonus, and then the degree's own is the best that is known."""
    return DEGREES[override.degree].bonus if override.bonus is None else override.bonus
