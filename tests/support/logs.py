"""Logs that a real bridge has written, and ways to look into them and to damage them."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from itertools import count, islice

from tests.support.client import Client, unchecked
from tests.support.layouts import fence, scene, token
from tests.support.running import Bridge

PAGE = 4096
TABLES = ("decisions", "details", "layouts", "events", "games", "names")


def play(bridge, rolls, world="world", stamps=None):
    """Logs rolls on a real scene, overrides every tenth, and returns their ids. `stamps` gives ids and times."""
    stamps = stamps or ({key: unchecked()[key] for key in ("id", "time")} for _ in count())
    with Client.module(bridge, world) as tab:
        tab.call("scene.put", scene=scene(token("B", 5, 0), fence(7, door=1, ds=1)))
        ruled = tab.decision()
        calls = [tab.send("log.decision", **ruled | it) for it in islice(stamps, rolls)]
        ids = [tab.reply(call)["id"] for call in calls]
        for key in ids[::10]:
            # A reason this long does not fit in one page of the log.
            tab.override(key, "none", reason="żółć " * 400, **next(stamps))
    return ids


def write_campaign(folder, rolls=300):
    """Leaves a log of two games in the folder. It is the same every time, so that seeded damage to it is too."""
    dice = random.Random(1)
    stamps = ({"id": dice.randbytes(16).hex(), "time": time} for time in count(1_780_000_000_000, 1000))
    with Bridge(folder) as bridge:
        play(bridge, rolls - 20, stamps=stamps)
        play(bridge, 20, "one-shot", stamps)
    return folder / "log.sqlite3"


def select(path, sql, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql, values).fetchall()


def contents(path):
    """Every row of every table, once SQLite itself has found the file sound."""
    assert select(path, "PRAGMA integrity_check") == [("ok",)]
    assert select(path, "PRAGMA foreign_key_check") == []
    return {table: sorted(select(path, f"SELECT * FROM {table}")) for table in TABLES}


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def flip_bit_in(path, value):
    """Flips one bit near the start of a stored value, which must be in the file."""
    data = path.read_bytes()
    offset = data.index(value[:200]) + min(20, len(value) - 1)
    overwrite(path, offset, bytes([data[offset] ^ 4]))


@contextmanager
def program_that_is_killed(path, sql="SELECT 1 FROM games"):
    """Another program has the log open, so what is written meanwhile stays in the write-ahead log."""
    script = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2])"
    command = [sys.executable, "-c", f"{script}; print(flush=True); input()", str(path), sql]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        try:
            assert program.stdout.readline()
            yield
        finally:
            program.kill()
