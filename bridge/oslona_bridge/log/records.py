"""What the log keeps of a decision."""

import hashlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Count, Id, Model, Text
from oslona_bridge.engine.protocol.decisions import Decision
from oslona_bridge.engine.protocol.questions import Outcome
from oslona_bridge.engine.rulings.accounts import Account, account_of, same_ruling, with_told_share
from oslona_bridge.engine.rulings.answers import outcome_of
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.snapshots import layout_of, state_of
from oslona_rules.errors import RulesError
from oslona_rules.ruling.engine import RULES_VERSION
from oslona_rules.sight.measure import Detail

Verdict = Literal["right", "wrong"]


class Review(Model):
    """The GM's opinion of a decision, afterwards."""

    id: Id
    decision: Id
    time: Count
    verdict: Verdict | None = None
    note: Text = ""


class Record(Model):
    decision: Decision
    """The decision without its outcome, which `account` holds in full."""
    rules_version: int
    case: Case | None = None
    account: Annotated[Account, AfterValidator(with_told_share)] | None = None


@dataclass(frozen=True, slots=True)
class PackedScene:
    """A board in the two parts that the log stores."""

    layout_hash: str
    layout: bytes
    """It is not compressed yet, because the log nearly always holds it already."""
    compressed_state: bytes


@dataclass(frozen=True, slots=True)
class PackedDecision:
    """A decision that is ready to store, so that a transaction has nothing left to work out."""

    record: Record
    compressed_record: bytes
    scene: PackedScene | None


def packed_decision(decision: Decision, boards: Iterable[Board]) -> PackedDecision:
    """Rules on a decision again to find its scene among `boards`, which come with the likeliest first."""
    record, board = _record_of(decision, boards)
    compressed = zlib.compress(record.model_dump_json(by_alias=True).encode())
    return PackedDecision(record, compressed, _packed_scene(board) if board else None)


def _packed_scene(board: Board) -> PackedScene:
    layout = layout_of(board)
    return PackedScene(hashlib.sha256(layout).hexdigest(), layout, zlib.compress(state_of(board)))


def _record_of(decision: Decision, boards: Iterable[Board]) -> tuple[Record, Board | None]:
    """Returns the record, and the first board that gives the outcome again. After a restart there may be none."""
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
                question, ruling = rule_on(board, case, Detail.SILHOUETTE)
            except (UserError, RulesError):
                continue
            account = account_of(board.dimensions, question, ruling)
            # The module hands back what a player was shown, and the review page the whole account.
            given = account if isinstance(outcome, Account) else Outcome(**outcome_of(board.dimensions, ruling))
            if same_ruling(given, outcome) and given.vantage == outcome.vantage and given.lines == outcome.lines:
                return Record(decision=bare, rules_version=RULES_VERSION, case=case, account=account), board
    as_given = Account(**outcome.model_dump(exclude_unset=True)) if outcome else None
    return Record(decision=bare, rules_version=RULES_VERSION, account=as_given), None
