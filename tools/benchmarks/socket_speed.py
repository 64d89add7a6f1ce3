"""Questions over the socket, each timed next to an echo of the same bytes. The bridge keeps no cache of rulings."""

import asyncio
import itertools
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from statistics import median, quantiles
from typing import NamedTuple

import orjson
from websockets.asyncio.client import ClientConnection, connect

from oslona_bridge.basics.fields import Json
from tests.support.layouts import scene
from tests.support.running import BridgeProcess
from tools.benchmarks.echo import echo_server
from tools.benchmarks.scenes import Pair

QUESTIONS = 3000
FEWEST_MEANWHILE = 500
A_AT_T = "A", "T"
"""The pair of a generated scene."""


class Timing(NamedTuple):
    """How long questions took. The median and the p99 are in echoes."""

    echo_seconds: float
    median: float
    p99: float


def message(method: str, key: int | None = 1, /, **params: object) -> str:
    return orjson.dumps({"jsonrpc": "2.0", "method": method, "params": params} | ({"id": key} if key else {})).decode()


def question(pair: Pair, seq: int, method: str = "body") -> str:
    return message(
        "rule",
        question={"scene": "scene", "attacker": pair[0], "target": pair[1]},
        seq=seq,
        settings={"method": method},
    )


async def timed(socket: ClientConnection, *messages: str) -> float:
    """From the first message to the one reply."""
    start = time.perf_counter()
    for text in messages:
        await socket.send(text)
    reply = await socket.recv()
    took = time.perf_counter() - start
    assert isinstance(reply, str) and '"error"' not in reply[:60], reply
    return took


@asynccontextmanager
async def paired(bridge: BridgeProcess, world: str = "bench") -> AsyncIterator[ClientConnection]:
    async with connect(bridge.url, compression=None, max_size=None, proxy=None) as socket:
        await timed(socket, message("hello", protocol=1, code=bridge.code, table={"world": world, "key": "key"}))
        yield socket


def changes(source: Json) -> Iterator[tuple[str, Json]]:
    """A token steps aside and back, and a door opens and closes. Where there is no door, a wall becomes one."""
    rng, size = random.Random(3), source["grid"]["size"]
    doors = [it for it in source["walls"] if it.get("door")] or source["walls"]
    while True:
        token, door = rng.choice(source["tokens"]), rng.choice(doors)
        yield "tokens", token | {"x": token["x"] + size}
        yield "walls", door | {"door": 1, "ds": 1}
        yield "tokens", token
        yield "walls", door


class Bench:
    """A bridge with one table on it, and the echo to compare it with."""

    def __init__(self, bridge: BridgeProcess, socket: ClientConnection, echo: ClientConnection) -> None:
        self.bridge, self.socket, self.echo = bridge, socket, echo

    async def put(self, source: Json) -> None:
        await timed(self.socket, message("scene.put", scene=source, seq=0))

    async def echo_time(self, text: str, count: int = 50) -> float:
        return median([await timed(self.echo, text) for _ in range(count)])

    async def questions(self, pairs: list[Pair], count: int = QUESTIONS) -> Timing:
        shuffled = itertools.cycle(random.Random(4).sample(pairs, len(pairs)))
        echoes, ratios = [], []
        for _ in range(count // 50):
            texts = [question(next(shuffled), 0) for _ in range(50)]
            echoes.append(median([await timed(self.echo, text) for text in texts]))
            ratios += [await timed(self.socket, text) / echoes[-1] for text in texts]
        return Timing(median(echoes), median(ratios), quantiles(ratios, n=100)[-1])

    async def after_changes(self, source: Json, pairs: list[Pair]) -> dict[str, float]:
        """The median of a change and a question together, in echoes, for each collection."""
        shuffled = itertools.cycle(random.Random(4).sample(pairs, len(pairs)))
        echoes, after = [], defaultdict[str, list[float]](list)
        for seq, (collection, document) in enumerate(itertools.islice(changes(source), QUESTIONS // 2), 1):
            edit = {"collection": collection, "id": document["_id"], "document": document}
            change = message("scene.change", None, scene="scene", seq=seq, changes=[edit])
            text = question(next(shuffled), seq)
            after[collection].append(await timed(self.socket, change, text))
            if seq % 50 == 0:
                echoes.append(await self.echo_time(text))
        return {name: median(times) / median(echoes) for name, times in after.items()}

    async def in_echoes(self, call: str) -> float:
        """The time of one long call, against echoes taken just before and after it."""
        text = question(A_AT_T, 0)
        before, took, after = await self.echo_time(text), await timed(self.socket, call), await self.echo_time(text)
        return 2 * took / (before + after)

    async def meanwhile(self, calls: list[str]) -> float:
        """The p99 of another table's questions about open ground while this one makes its calls, in echoes."""
        text, ratios = question(A_AT_T, 0), []
        async with paired(self.bridge, world="neighbour") as other:
            await timed(other, message("scene.put", scene=scene(), seq=0))
            for call in itertools.cycle(calls):
                unit = await self.echo_time(text)
                working = asyncio.create_task(timed(self.socket, call))
                while not working.done():
                    ratios.append(await timed(other, text) / unit)
                await working
                if len(ratios) >= FEWEST_MEANWHILE:
                    break
        return quantiles(ratios, n=100)[-1]


def run(part: Callable[[Bench], Awaitable[None]]) -> None:
    """Runs a coroutine function that takes a Bench."""

    async def connected(bridge: BridgeProcess, echo_url: str) -> None:
        async with paired(bridge) as socket, connect(echo_url, compression=None, proxy=None) as echo:
            await part(Bench(bridge, socket, echo))

    with tempfile.TemporaryDirectory() as folder, BridgeProcess(folder) as bridge, echo_server() as echo_url:
        asyncio.run(connected(bridge, echo_url))
