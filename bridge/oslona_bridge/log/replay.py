"""Ruling on a stored decision again."""

from collections.abc import Mapping

from oslona_bridge.engine.rulings.accounts import Account, account_for
from oslona_bridge.log.reading import Entry


def replay(entry: Entry, settings: Mapping[str, str]) -> Account | None:
    """Returns today's ruling, with these settings in place of the decision's own, or None if its scene was not kept."""
    board, case = entry.board(), entry.record.case
    if board is None or case is None:
        return None
    return account_for(board, case.with_settings(settings))
