"""`oslona replay`: rule on stored decisions again."""

import argparse
import sqlite3
from collections import Counter

from oslona_bridge.cli.arguments import Commands, add_command, add_data_dir, add_settings, given_settings
from oslona_bridge.cli.console import show, tell, with_progress
from oslona_bridge.cli.log import has_log
from oslona_bridge.engine.rulings.accounts import same_ruling
from oslona_bridge.engine.rulings.wording import reason, verdict
from oslona_bridge.log import reading
from oslona_bridge.log.reading import Filter, replay
from oslona_bridge.log.rescue import read_log
from oslona_rules.ruling.engine import RULES_VERSION


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "replay", "rule on stored decisions again and show what differs", run)
    parser.add_argument("id", nargs="?", metavar="ID", help="one decision, by number or id; all by default")
    add_data_dir(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    if has_log(arguments.data_dir):
        read_log(arguments.data_dir, lambda db: _replay(db, arguments.id, given_settings(arguments)))


def _replay(db: sqlite3.Connection, only: str | None, settings: dict[str, str]) -> None:
    keys = [only] if only is not None else [row["id"] for row in reading.rows(db, Filter())]
    counts = Counter[str]()
    for key in with_progress(keys, len(keys)):
        entry = reading.entry(db, key)
        row, then, now = entry.row, entry.record.account, replay(entry, settings)
        if then is None or now is None:
            counts["skipped"] += 1
            continue
        # Other settings always change the steps, so then only the verdict is compared.
        same = verdict(then) == verdict(now) if settings else same_ruling(then, now)
        counts["same" if same else "different"] += 1
        if only or not same:
            show(f"{row['number']}  {row['scene']}: {row['attacker']} -> {row['target']}")
            version = entry.record.rules_version
            key = "replay_then" if version == RULES_VERSION else "replay_then_older"
            tell(key, version=version, verdict=verdict(then), reason=reason(then))
            tell("replay_now", verdict=verdict(now), reason=reason(now))
    tell("replayed", same=counts["same"], different=counts["different"], skipped=counts["skipped"])
