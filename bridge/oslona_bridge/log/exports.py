"""The log as CSV or JSON Lines, and one decision as a scene file."""

import csv
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal, TextIO

import orjson

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.log.reading import Entry

Format = Literal["csv", "jsonl"]
Separator = Literal["comma", "semicolon"]
"""Semicolons go with decimal commas, as Excel expects in Poland and most of Europe."""

COLUMNS = (
    "number", "id", "time", "game", "scene", "combat", "round", "user", "status", "action", "attacker", "target",
    "item", "degree", "ruled", "hidden", "close_call", "obstacle", "obstacle_kind", "obstacle_name", "overridden",
    "reason", "total", "against", "success", "changed_outcome", "verdict", "note", "side", "game_id",
)  # fmt: skip
LAST_DATE = 253_402_000_000_000


def moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(min(milliseconds, LAST_DATE) / 1000, UTC)


def write_rows(rows: Iterable[Json], form: Format, out: TextIO, separator: Separator) -> None:
    """`out` must not translate line ends."""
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
            table.writerow(_cell(row[column], separator) for column in COLUMNS)
        else:
            out.write(orjson.dumps({column: row[column] for column in COLUMNS}).decode() + "\n")


def _cell(value: object, separator: Separator) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and separator == "semicolon":
        return str(value).replace(".", ",")
    if isinstance(value, str) and (value.startswith(("\t", "\r")) or value.lstrip().startswith(("=", "+", "-", "@"))):
        return f"'{value}"
    return value


def scene_file(entry: Entry) -> Json:
    """Returns a Foundry export with the question under `oslona`, so that `oslona check FILE` asks it again."""
    scene, case = entry.scene(), entry.record.case
    if scene is None or case is None:
        raise UserError("decision_has_no_scene", number=entry.row["number"])
    about = {"version": VERSION, "rules_version": entry.record.rules_version, "ruled": entry.row["ruled"]}
    return scene | {"oslona": case.model_dump(mode="json", by_alias=True, exclude_defaults=True) | about}
