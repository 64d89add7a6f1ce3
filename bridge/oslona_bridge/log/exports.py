"""Exporting the log as CSV or JSON Lines, and one decision as a scene file."""

import csv
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal, TextIO

import orjson

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.log.reading import Entry
from oslona_bridge.text.printable import printable, printable_json

Format = Literal["csv", "jsonl"]
Separator = Literal["comma", "semicolon"]
"""Semicolons go with decimal commas, as Excel expects in Poland and most of Europe."""

COLUMNS = (
    "number", "id", "time", "game", "scene", "combat", "round", "user", "status", "action", "attacker", "target",
    "item", "degree", "ruled", "hidden", "close_call", "obstacle", "obstacle_kind", "obstacle_name", "overridden",
    "reason", "total", "against", "success", "changed_outcome", "verdict", "note", "side", "game_id",
)  # fmt: skip
LAST_DATE = 253_402_000_000_000

_FORMULA = r'(?=(?:["\0]|[^\S\t\r\n])*[-=+@])'
"""A formula's first sign comes next, perhaps after quotes and spaces."""
_FORMULA_STARTS = {
    "comma": re.compile(rf"^(?=[\t\r])|(?:^|(?<=[;\t\r\n])){_FORMULA}"),
    "semicolon": re.compile(rf"^(?=[\t\r])|(?:^|(?<=[,\t\r\n])){_FORMULA}"),
}
"""The places in a text where a spreadsheet could begin a cell, and would take what follows for a formula.

One that expects another separator does not see the quotes round a text, and cuts it at that separator and at line ends.
"""


def moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(min(milliseconds, LAST_DATE) / 1000, UTC)


def write_rows(rows: Iterable[Json], form: Format, out: TextIO, separator: Separator) -> None:
    """`out` must not translate line ends. If it is a terminal, it is sent nothing that it would obey."""
    is_terminal = out.isatty()
    table = csv.writer(out, delimiter=";" if separator == "semicolon" else ",")
    if form == "csv":
        table.writerow(COLUMNS)
    for row in rows:
        row = row | {
            "time": moment(row["time"]).isoformat(timespec="seconds"),
            "game": row["title"],
            "game_id": row["game"],
            "side": "players" if row["target_is_player"] else "monsters",
        }
        if form == "csv":
            cells = (_cell(row[column], separator) for column in COLUMNS)
            table.writerow(printable(it) if is_terminal and isinstance(it, str) else it for it in cells)
        else:
            write_json({column: row[column] for column in COLUMNS}, out, is_terminal=is_terminal)


def write_json(value: Json, out: TextIO, *, is_terminal: bool) -> None:
    text = orjson.dumps(value).decode()
    out.write(f"{printable_json(text) if is_terminal else text}\n")


def _cell(value: object, separator: Separator) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and separator == "semicolon":
        return str(value).replace(".", ",")
    return _FORMULA_STARTS[separator].sub("'", value) if isinstance(value, str) else value


def scene_file(entry: Entry) -> Json:
    """Returns a Foundry export with the question under `oslona`, so that `oslona check FILE` asks it again."""
    scene, case = entry.scene(), entry.record.case
    if scene is None or case is None:
        raise UserError("decision_has_no_scene", number=entry.row["number"])
    about = {"version": VERSION, "rules_version": entry.record.rules_version, "ruled": entry.row["ruled"]}
    return scene | {"oslona": case.model_dump(mode="json", by_alias=True, exclude_defaults=True) | about}
