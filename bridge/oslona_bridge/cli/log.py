"""`oslona log`: list, export, prune, back up and restore decisions."""

import argparse
import io
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import TextIO, get_args

from oslona_bridge.basics.errors import UserError, phrase, system_cause
from oslona_bridge.basics.fields import Json
from oslona_bridge.cli.arguments import Commands, add_command, add_data_dir, bad_argument
from oslona_bridge.cli.backups import list_backups, make_backup, restore_backup
from oslona_bridge.cli.console import confirm, show, tell, warn
from oslona_bridge.engine.rulings.wording import degree_words
from oslona_bridge.log import reading, writing
from oslona_bridge.log.database import is_part_of_log, transaction, with_sound_log
from oslona_bridge.log.exports import Separator, moment, scene_file, write_json, write_rows
from oslona_bridge.log.reading import Filter
from oslona_bridge.log.rescue import read_log
from oslona_bridge.log.schema import FILE_NAME
from oslona_bridge.storage.whole_files import written_whole
from oslona_bridge.text.catalogue import say


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "log", "list, export, prune, back up or restore decisions", log)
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


def _date(text: str) -> int:
    try:
        return max(1, int(datetime.fromisoformat(text).timestamp() * 1000))
    except (ValueError, OSError, OverflowError):
        raise bad_argument("not_a_date", text=repr(text)) from None


def has_log(folder: Path) -> bool:
    """Returns whether the folder holds a log, and says so if it does not. Opening the log would create one."""
    found = (folder / FILE_NAME).exists()
    if not found:
        warn(phrase("nothing_logged", path=folder))
    return found


def log(arguments: argparse.Namespace) -> None:
    if arguments.output and not (arguments.format or arguments.export is not None or arguments.backup):
        raise UserError("output_without_export")
    if arguments.output and is_part_of_log(arguments.output, arguments.data_dir):
        raise UserError("output_is_log", path=arguments.output)
    if (arguments.backup or arguments.backups or arguments.restore) and (arguments.game, arguments.before) != (
        None,
        None,
    ):
        raise UserError("backup_is_whole")
    if arguments.backups:
        list_backups(arguments.data_dir)
    elif arguments.restore:
        restore_backup(arguments)
    elif arguments.backup:
        # A script that makes backups must hear that it has made none.
        if not (arguments.data_dir / FILE_NAME).exists():
            raise UserError("nothing_logged", path=arguments.data_dir)
        make_backup(arguments.data_dir, arguments.output)
    elif has_log(arguments.data_dir):
        use = with_sound_log if arguments.prune else read_log
        use(arguments.data_dir, lambda db: _log(db, arguments))


def _log(db: sqlite3.Connection, arguments: argparse.Namespace) -> None:
    game = None if arguments.game is None else _game(db, arguments.game)
    chosen = Filter(game=game, older_than=arguments.before)
    if arguments.prune:
        _prune(db, chosen, arguments.yes)
    elif arguments.export is not None:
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


def _game(db: sqlite3.Connection, wanted: str) -> str:
    games = reading.choices(db)["games"]
    matches = [game["id"] for game in games if wanted.casefold() in (game["id"].casefold(), game["title"].casefold())]
    if len(matches) != 1:
        known = ", ".join(f"{game['title']} ({game['id']})" for game in games) or phrase("none")
        if matches:
            raise UserError("games_share_name", count=len(matches), name=repr(wanted), games=known)
        raise UserError("no_game_named", name=repr(wanted), games=known)
    return str(matches[0])


def _prune(db: sqlite3.Connection, chosen: Filter, sure: bool) -> None:
    writing.check_prunable(chosen)
    count = reading.count(db, chosen)
    if count and not sure and not confirm(say("terminal.ask_prune", count=count)):
        raise UserError("prune_unconfirmed", count=count)
    with transaction(db):
        count = writing.prune(db, chosen)
    tell("pruned", count=count)
    db.execute("VACUUM")


@contextmanager
def _output(path: Path | None, encoding: str) -> Iterator[TextIO]:
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="")
        yield sys.stdout
        return
    try:
        # A device or a pipe cannot be replaced, and has nothing to lose.
        target = nullcontext(path) if path.exists() and not path.is_file() else written_whole(path.resolve())
        with target as name, name.open("w", encoding=encoding, newline="") as file:
            yield file
    except OSError as error:
        raise UserError("file_unwritable", path=path, cause=system_cause(error)) from None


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
