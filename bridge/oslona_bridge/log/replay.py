"""Ruling on a stored decision again."""

from collections.abc import Mapping

from oslona_bridge.engine.rulings.accounts import Account, account_for, same_ruling
from oslona_bridge.log.reading import Entry
from oslona_rules.errors import RulesError
from oslona_rules.ruling.engine import RULES_VERSION


def replay(entry: Entry, settings: Mapping[str, str]) -> Account | None:
    """Returns today's ruling, with these settings in place of the decision's own, or None if its scene was not kept."""
    board, case = entry.board(), entry.record.case
    if board is None or case is None:
        return None
    return account_for(board, case.with_settings(settings))


def changed_ruling(entry: Entry) -> Account | None:
    """Returns today's ruling, if another version of the rules made the stored one and the two differ."""
    stored = entry.record.account
    if stored is None or entry.record.rules_version == RULES_VERSION:
        return None
    try:
        today = replay(entry, {})
    except RulesError:
        # A scene that is past one of today's limits must not keep its decision from opening.
        return None
    return today if today and not same_ruling(stored, today) else None
