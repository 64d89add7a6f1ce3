"""Twenty tables on one bridge, and then the first page of the log that they leave."""

import asyncio
import itertools
import sqlite3
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import orjson
import psutil

from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.decisions import Decision
from oslona_bridge.engine.table import Game
from oslona_bridge.log import reading, writing
from oslona_bridge.log.database import with_log
from oslona_bridge.log.writing import packed_decision
from tests.support.client import Client, unchecked
from tests.support.running import BridgeProcess
from tools.benchmarks.scenes import Pair, town, with_a_fight
from tools.benchmarks.socket_speed import changes, message, paired, question

TABLES = 20
TURNS = 2500
"""For each table. A turn is one change and one roll."""


class Soaked(NamedTuple):
    lost: int
    """The decisions that were not stored, or were stored without their scene."""
    megabytes: list[float]
    """The bridge's memory after each tenth of the turns."""
    bytes_each: float


async def play(bridge: BridgeProcess, world: str, source: Json, pairs: list[Pair], done: Callable[[], None]) -> None:
    async with paired(bridge, world) as socket:

        async def call(text: str) -> Any:
            await socket.send(text)
            return orjson.loads(await socket.recv())["result"]

        await call(message("scene.put", scene=source, seq=0))
        turns = zip(range(1, TURNS + 1), changes(source), itertools.cycle(pairs), strict=False)
        for seq, (collection, document), pair in turns:
            edit = {"collection": collection, "id": document["_id"], "document": document}
            await call(message("scene.change", scene="scene", seq=seq, changes=[edit]))
            answer = await call(question(pair, seq))
            asked = {"scene": "scene", "attacker": pair[0], "target": pair[1]}
            decision = unchecked(
                *pair, status="applied", question=asked, ticket=answer["ticket"], outcome=answer["outcome"]
            )
            await call(message("log.decision", **decision))
            done()


async def _soak(bridge: BridgeProcess) -> list[float]:
    source, pairs, _ = with_a_fight(town(25))
    process, turns, megabytes = psutil.Process(bridge.process.pid), itertools.count(1), []

    def done() -> None:
        if next(turns) % (TABLES * TURNS // 10) == 0:
            megabytes.append(process.memory_info().rss / 1e6)

    await asyncio.gather(*(play(bridge, f"world-{number}", source, pairs, done) for number in range(TABLES)))
    return megabytes


def soak() -> Soaked:
    with tempfile.TemporaryDirectory() as folder, BridgeProcess(folder) as bridge:
        megabytes = asyncio.run(_soak(bridge))
        kept = with_log(Path(folder), lambda db: db.execute("SELECT count(state) FROM details").fetchone()[0])
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
    return Soaked(TABLES * TURNS - kept, megabytes, size / (TABLES * TURNS))


def fill(folder: Path, count: int) -> None:
    def write(db: sqlite3.Connection) -> None:
        db.execute("BEGIN")
        for number in range(count):
            decision = Decision(**unchecked(f"Hero {number % 5}", f"Goblin {number % 200}", round=number // 8 % 9))
            writing.add_decision(db, Game(id=f"game-{number // 5000}", title="Game"), packed_decision(decision, []))
        db.execute("COMMIT")

    with_log(folder, write)


def first_page() -> tuple[float, float]:
    """What the review page waits for before it shows its list, on 100,000 decisions against 1,000.

    A bridge checks its whole log in the seconds after it starts, so there is one figure for then and one for later.
    """
    with tempfile.TemporaryDirectory() as folder:
        for count in 1_000, 100_000:
            fill(Path(folder, str(count)), count)
        with BridgeProcess(Path(folder, "1000")) as small, BridgeProcess(Path(folder, "100000")) as large:
            at_the_start = _slower_by(large, small)
            with Client.review(large) as page:
                page.call("prune", id="no such game")  # A write waits for the check.
            return at_the_start, _slower_by(large, small)


def _slower_by(large: BridgeProcess, small: BridgeProcess) -> float:
    times: dict[BridgeProcess, list[float]] = {large: [], small: []}
    for _, bridge in itertools.product(range(40), times):
        start = time.perf_counter()
        with Client.review(bridge) as page:
            page.call("choices")
            assert len(page.call("decisions")) == reading.PAGE
            times[bridge].append(time.perf_counter() - start)
    return median(times[large]) / median(times[small])
