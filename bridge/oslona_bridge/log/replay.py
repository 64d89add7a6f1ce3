"""Ruling on a stored decision again."""

from collections.abc import Mapping

from oslona_bridge.engine.rulings.accounts import Account, account_of
from oslona_bridge.engine.rulings.asking import rule_on
from oslona_bridge.log.reading import Entry


def replay(entry: Entry, settings: Mapping[str, str]) -> Account | None:
    """With these settings in place of its own. None if its scene was not kept."""
    board, case = entry.board(), entry.record.case
    if board is None or case is None:
        return None
    return account_of(board.dimensions, *rule_on(board, case.with_settings(settings)))
