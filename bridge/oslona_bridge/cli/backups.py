"""The options of `oslona log` that make, list and restore backups."""

import argparse
import sqlite3
from pathlib import Path

from oslona_bridge.basics.errors import UserError
from oslona_bridge.cli.console import confirm, show, tell
from oslona_bridge.log.backups import BACKUPS, STEMS, Backup, back_up, described, kept_backups
from oslona_bridge.log.exports import moment
from oslona_bridge.log.rescue import read_log
from oslona_bridge.log.restoring import restore, unpacked
from oslona_bridge.storage.whole_files import dated_name
from oslona_bridge.text.catalogue import say


def make_backup(folder: Path, output: Path | None) -> None:
    """`output` may name a file, or a folder to put one in."""
    target = dated_name(output, STEMS["request"], ".zip") if output and output.is_dir() else output
    if target and target.exists() and not (target.is_file() and described(target).manifest):
        raise UserError("backup_over_other_file", path=target)

    def write(db: sqlite3.Connection) -> None:
        path = back_up(db, folder, target)
        tell("backed_up", path=path, contents=_contents(described(path)))

    read_log(folder, write)


def list_backups(folder: Path) -> None:
    backups = kept_backups(folder)
    tell("backups_in" if backups else "no_backups", path=folder / BACKUPS)
    for it in backups:
        made = f"{moment(it.manifest.time).astimezone():%Y-%m-%d %H:%M}" if it.manifest else "?"
        show(f"  {made:16}  {it.name}  {_contents(it)}")


def restore_backup(arguments: argparse.Namespace) -> None:
    """The backup is named by its path, or by its name among the data folder's own."""
    folder, given = arguments.data_dir, arguments.restore
    source = folder / BACKUPS / given if not given.exists() and (folder / BACKUPS / given).is_file() else given
    with unpacked(source, folder, str(given)) as backup:
        if not (arguments.yes or confirm(say("terminal.ask_restore", count=backup.decisions))):
            raise UserError("restore_unconfirmed", count=backup.decisions)
        restored = restore(backup, folder)
    tell("restored", count=restored.decisions, path=restored.replaced)
    if restored.damaged:
        tell("damaged_log_kept", path=restored.damaged)


def _contents(backup: Backup) -> str:
    if backup.manifest is None:
        return say("terminal.backup_unreadable")
    counts = {it: say(f"count.{it}", count=getattr(backup.manifest, it)) for it in ("decisions", "drafts", "pictures")}
    return say("terminal.backup_contents", **counts, megabytes=f"{backup.size / 2**20:.1f}")
