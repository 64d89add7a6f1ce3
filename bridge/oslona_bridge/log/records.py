"""What the log keeps of a decision."""

from collections.abc import Iterable
from typing import Literal

from oslona_bridge.basics.degrees import DEGREES
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Count, DegreeName, Id, Model, Text
from oslona_bridge.engine.protocol.decisions import Decision
from oslona_bridge.engine.rulings.accounts import Account, account_of, same_ruling
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_bridge.foundry.board import Board
from oslona_rules.errors import RulesError
from oslona_rules.ruling.engine import RULES_VERSION
from oslona_rules.sight.measure import Detail


class Game(Model):
    id: str
    title: str


class Review(Model):
    """The GM's opinion of a decision, afterwards."""

    id: Id
    decision: Id
    time: Count
    verdict: Literal["right", "wrong"] | None = None
    note: Text = ""


class Record(Model):
    decision: Decision
    """Without its outcome, which `account` holds in full."""
    rules_version: int
    case: Case | None = None
    account: Account | None = None


def record_of(decision: Decision, boards: Iterable[Board]) -> tuple[Record, Board | None]:
    """With the first board that gives the outcome again. After a restart none may, and the scene is then not kept."""
    outcome, bare = decision.outcome, decision.model_copy(update={"outcome": None, "ticket": None})
    if outcome and outcome.steps and decision.question:
        case = Case(
            question=decision.question,
            settings=decision.settings,
            action=decision.action,
            item=decision.item.id or None,
            override=next((step.degree for step in outcome.steps if step.kind == "override"), None),
        )
        for board in boards:
            try:
                account = account_of(board.dimensions, *rule_on(board, case, Detail.SILHOUETTE))
            except (UserError, RulesError):
                continue
            if same_ruling(account, outcome) and account.vantage == outcome.vantage:
                return Record(decision=bare, rules_version=RULES_VERSION, case=case, account=account), board
    given = Account(**dict(outcome)) if outcome else None
    return Record(decision=bare, rules_version=RULES_VERSION, account=given), None


def score(decision: Decision, override: DegreeName | None, allowed: bool) -> tuple[bool | None, bool]:
    """Whether the attack hit or the save was made, and whether it would have gone the other way without cover."""
    roll, is_save = decision.roll, decision.action == "save"
    if decision.status == "refused":
        return None, override is None or (override == "total" and not allowed)
    if roll is None or roll.against is None:
        return None, False
    bonus = roll.bonus if override is None else DEGREES[override].bonus
    if is_save:
        bare, covered = roll.total >= roll.against, roll.total + bonus >= roll.against
    else:
        bare, covered = (roll.critical or (not roll.fumble and roll.total >= roll.against + it) for it in (0, bonus))
        covered = covered and (override != "total" or allowed)
    return covered, covered != bare
