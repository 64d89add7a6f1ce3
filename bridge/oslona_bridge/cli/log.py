"""The commands on the log: `oslona log` lists, exports, prunes, backs up and restores, and `replay` rules again."""

import argparse
import io
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TextIO, get_args

from oslona_bridge.basics.errors import UserError, phrase
from oslona_bridge.basics.fields import Json
from oslona_bridge.cli.arguments import Commands, add_command, add_data_dir, add_settings, bad_argument, given_settings
from oslona_bridge.cli.console import confirm, show, tell, warn, with_progress
from oslona_bridge.engine.accounts import degree_words, reason, same_ruling, verdict
from oslona_bridge.log import reading, writing
from oslona_bridge.log.backups import BACKUPS, Backup, back_up, described, kept_backups
from oslona_bridge.log.database import DamagedLogError, with_sound_log
from oslona_bridge.log.exports import Separator, moment, scene_file, write_json, write_rows
from oslona_bridge.log.reading import Filter, replay
from oslona_bridge.log.rescue import read_log
from oslona_bridge.log.restoring import restore, unpacked
from oslona_bridge.log.schema import FILE_NAME
from oslona_bridge.storage.whole_files import written_output
from oslona_bridge.text.catalogue import say
from oslona_rules.ruling.engine import RULES_VERSION


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "log", "list, export, prune, back up or restore decisions", _run_log)
    add_data_dir(parser)
    parser.add_argument("--game", metavar="NAME", help="only this game")
    parser.add_argument("--before", type=_date, metavar="YYYY-MM-DD", help="only decisions older than this day")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--format", choices=("csv", "jsonl"), help="export instead of listing")
    what.add_argument("--export", metavar="ID", help="one decision as a scene file that `oslona check` reads")
    what.add_argument("--prune", action="store_true", help="delete the decisions chosen with --game or --before")
    what.add_argument("--backup", action="store_true", help="back up the log, the drafts and the maps' pictures")
    what.add_argument("--backups", action="store_true", help="list the backups in the data folder")
    what.add_argument("--restore", type=Path, metavar="FILE", help="put a backup back; what it replaces is kept")
    parser.add_argument(
        "--separator", choices=get_args(Separator), default="comma", help="of a CSV; a Polish Excel wants semicolons"
    )
    parser.add_argument("--yes", action="store_true", help="prune or restore without asking")
    parser.add_argument("-o", dest="output", type=Path, metavar="FILE", help="where to write an export or a backup")

    parser = add_command(commands, "replay", "rule on stored decisions again and show what differs", _run_replay)
    parser.add_argument("id", nargs="?", metavar="ID", help="one decision, by number or id; all by default")
    add_data_dir(parser)
    add_settings(parser)


def _date(text: str) -> int:
    try:
        return max(1, int(datetime.fromisoformat(text).timestamp() * 1000))
    except (ValueError, OSError, OverflowError):
        raise bad_argument("not_a_date", text=repr(text)) from None


def _has_log(folder: Path) -> bool:
    """Returns whether the folder holds a log, and says so if it does not. Opening the log would create one."""
    found = (folder / FILE_NAME).exists()
    if not found:
        warn(phrase("nothing_logged", path=folder))
    return found


def _run_log(arguments: argparse.Namespace) -> None:
    folder, output = arguments.data_dir, arguments.output
    if output and not (arguments.format or arguments.export is not None or arguments.backup):
        raise UserError("output_without_export")
    is_whole_log = arguments.game is None and arguments.before is None
    if (arguments.backup or arguments.backups or arguments.restore) and not is_whole_log:
        raise UserError("backup_is_whole")
    if arguments.backups:
        _list_backups(folder)
    elif arguments.restore:
        _restore(arguments)
    elif arguments.backup:
        _back_up(folder, output)
    elif not _has_log(folder):
        return
    elif arguments.prune:
        _prune(arguments)
    elif output and output.is_file():
        _export_over(output, arguments)
    else:
        read_log(folder, partial(_write_decisions, arguments=arguments))


def _export_over(older: Path, arguments: argparse.Namespace) -> None:
    """An export replaces no backup, and what is left of a damaged log replaces nothing."""
    if described(older).manifest:
        raise UserError("export_over_backup", path=older)
    try:
        with_sound_log(arguments.data_dir, partial(_write_decisions, arguments=arguments), only_reads=True)
    except DamagedLogError:
        raise UserError("export_of_damaged_log", path=arguments.data_dir / FILE_NAME, older=older) from None


def _write_decisions(db: sqlite3.Connection, arguments: argparse.Namespace) -> None:
    chosen = _chosen(db, arguments)
    if arguments.export is not None:
        scene = scene_file(reading.entry(db, arguments.export))
        with _output(arguments.output, "utf-8") as out:
            write_json(scene, out, is_terminal=out.isatty())
    elif arguments.format:
        # Excel needs the byte-order mark to read Polish letters.
        with _output(arguments.output, "utf-8-sig" if arguments.format == "csv" else "utf-8") as out:
            write_rows(reading.rows(db, chosen), arguments.format, out, arguments.separator)
    else:
        for row in reading.rows(db, chosen):
            show(f"{row['number']:>5}  {moment(row['time']).astimezone():%Y-%m-%d %H:%M}  {_line(row)}")


def _chosen(db: sqlite3.Connection, arguments: argparse.Namespace) -> Filter:
    return Filter(game=None if arguments.game is None else _game(db, arguments.game), older_than=arguments.before)


def _game(db: sqlite3.Connection, wanted: str) -> str:
    games = reading.choices(db)["games"]
    matches = [game["id"] for game in games if wanted.casefold() in (game["id"].casefold(), game["title"].casefold())]
    if len(matches) != 1:
        known = ", ".join(f"{game['title']} ({game['id']})" for game in games) or phrase("none")
        if matches:
            raise UserError("games_share_name", count=len(matches), name=repr(wanted), games=known)
        raise UserError("no_game_named", name=repr(wanted), games=known)
    return str(matches[0])


@contextmanager
def _output(path: Path | None, encoding: str) -> Iterator[TextIO]:
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="")
        yield sys.stdout
        return
    with written_output(path) as name, name.open("w", encoding=encoding, newline="") as file:
        yield file


def _line(row: Json) -> str:
    clauses = [degree_words(row["degree"]) if row["degree"] else _mark("unchecked")]
    if row["status"] == "refused":
        clauses.append(_mark("refused"))
    if row["success"] is not None:
        roll = "save" if row["action"] == "save" else "attack"
        result = say(f"result.{roll}.{'true' if row['success'] else 'false'}")
        clauses.append(say("terminal.roll", total=row["total"], against=row["against"], result=result))
    clauses += (_mark(column) for column in ("close_call", "overridden", "changed_outcome") if row[column])
    source, item = row["attacker"] or say("terminal.an_area"), f" ({row['item']})" if row["item"] else ""
    return f"{row['scene']}: {source} -> {row['target']}{item}: {'; '.join(clauses)}"


def _mark(name: str) -> str:
    return say(f"mark.{name}").lower()


def _prune(arguments: argparse.Namespace) -> None:
    def agreed(db: sqlite3.Connection) -> Filter:
        writing.check_prunable(chosen := _chosen(db, arguments))
        count = reading.count(db, chosen)
        if count and not (arguments.yes or confirm(say("terminal.ask_prune", count=count))):
            raise UserError("prune_unconfirmed", count=count)
        return chosen

    pruned = writing.prune(arguments.data_dir, with_sound_log(arguments.data_dir, agreed))
    tell("pruned", count=pruned.decisions)
    if pruned.backup:
        tell("pruned_in_backup", path=pruned.backup)


def _back_up(folder: Path, output: Path | None) -> None:
    """`output` may name a file, or a folder to put one in."""
    # A script that makes backups must hear that it has made none.
    if not (folder / FILE_NAME).exists():
        raise UserError("nothing_logged", path=folder)
    if output and output.exists() and not (output.is_dir() or (output.is_file() and described(output).manifest)):
        raise UserError("backup_over_other_file", path=output)
    try:
        written = with_sound_log(folder, partial(back_up, folder=folder, target=output), only_reads=True)
    except DamagedLogError:
        raise UserError("backup_of_damaged_log", path=folder / FILE_NAME) from None
    tell("backed_up", path=written.path, contents=_contents(described(written.path)))
    if written.earlier:
        tell("earlier_backup_kept", path=written.earlier)


def _list_backups(folder: Path) -> None:
    backups = kept_backups(folder)
    tell("backups_in" if backups else "no_backups", path=folder / BACKUPS)
    for it in backups:
        made = f"{moment(it.manifest.time).astimezone():%Y-%m-%d %H:%M}" if it.manifest else "?"
        show(f"  {made:16}  {it.name}  {_contents(it)}")


def _restore(arguments: argparse.Namespace) -> None:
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


def _run_replay(arguments: argparse.Namespace) -> None:
    if _has_log(arguments.data_dir):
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
