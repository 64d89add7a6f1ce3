"""A ruling that was tried on the review page, as a decision for the log."""

import random
import time
import uuid

from oslona_bridge.engine.protocol.decisions import Decision, Named, Party, Roll, Status
from oslona_bridge.engine.rulings.accounts import Account
from oslona_bridge.engine.rulings.asking import Case, token_on
from oslona_bridge.foundry.board import Board

ATTACK_BONUS, ARMOUR_CLASS = 5, 14


def trial_decision(board: Board, case: Case, account: Account, *, rolled: bool) -> Decision:
    """Returns the ruling as advice. If it is `rolled`, it is applied to an attack with a d20 and typical numbers."""

    def party(key: str | None) -> Party:
        token = token_on(board, key or "")
        return Party(id=token.id, name=token.name, player=token.player)

    status: Status = "advised"
    roll = None
    if rolled:
        status, die = "refused" if account.blocked else "applied", random.randint(1, 20)
        if not account.blocked:
            total = die + ATTACK_BONUS
            roll = Roll(total=total, against=ARMOUR_CLASS, bonus=account.bonus, critical=die == 20, fumble=die == 1)
    return Decision(
        id=uuid.uuid4().hex,
        time=int(time.time() * 1000),
        status=status,
        action=case.action or "rwak",
        scene=Named(id=case.question.scene, name=board.name),
        attacker=party(case.question.attacker),
        target=party(case.question.target),
        question=case.question,
        settings=case.settings,
        outcome=account,
        roll=roll,
    )
