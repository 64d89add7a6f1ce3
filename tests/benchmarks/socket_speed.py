"""Questions over the socket, each timed next to an echo of the same bytes. The bridge keeps no cache of rulings."""

import asyncio
import itertools
import random
import tempfile
import time
from contextlib import asynccontextmanager
from statistics import median, quantiles

import orjson
from websockets.asyncio.client import connect

from oslona_bridge.foundry.board import Board
from tests.benchmarks.echo import echo_server
from tests.running import Bridge

QUESTIONS = 3000
MAP_SPACES = 2500


def message(method, key=1, /, **params):
    return orjson.dumps({"jsonrpc": "2.0", "method": method, "params": params} | ({"id": key} if key else {})).decode()


def question(pair, seq):
    return message("rule", question={"scene": "scene", "attacker": pair[0], "target": pair[1]}, seq=seq, settings={})


async def timed(socket, *messages):
    """From the first message to the one reply."""
    start = time.perf_counter()
    for text in messages:
        await socket.send(text)
    reply = await socket.recv()
    took = time.perf_counter() - start
    assert '"error"' not in reply[:60], reply
    return took


@asynccontextmanager
async def paired(bridge, world="bench"):
    async with connect(bridge.url, compression=None, max_size=None, proxy=None) as socket:
        await timed(socket, message("hello", protocol=1, code=bridge.code, table={"world": world, "key": "key"}))
        yield socket


def changes(source):
    """A token steps aside and back, and a door opens and closes. Where there is no door, a wall becomes one."""
    rng, size = random.Random(3), source["grid"]["size"]
    doors = [it for it in source["walls"] if it.get("door")] or source["walls"]
    while True:
        token, door = rng.choice(source["tokens"]), rng.choice(doors)
        yield "tokens", token | {"x": token["x"] + size}
        yield "walls", door | {"door": 1, "ds": 1}
        yield "tokens", token
        yield "walls", door


async def _measure(bridge, echo_url, source, pairs, with_map):
    pairs = itertools.cycle(random.Random(4).sample(pairs, len(pairs)))
    async with paired(bridge) as socket, connect(echo_url, compression=None, proxy=None) as echo:
        await timed(socket, message("scene.put", scene=source, seq=0))
        echoes, plain, after = [], [], {"tokens": [], "walls": []}
        for _ in range(QUESTIONS // 50):
            texts = [question(next(pairs), 0) for _ in range(50)]
            echoes += [await timed(echo, text) for text in texts]
            plain += [await timed(socket, text) for text in texts]
        unit = median(echoes)
        found = {"echo": unit, "median": median(plain) / unit, "p99": quantiles(plain, n=100)[-1] / unit}
        if with_map:
            found |= await _cover_map(bridge, socket, source, pairs, unit)
        echoes = []
        for seq, (collection, document) in enumerate(itertools.islice(changes(source), QUESTIONS // 2), 1):
            edit = {"collection": collection, "id": document["_id"], "document": document}
            change, text = (
                message("scene.change", None, scene="scene", seq=seq, changes=[edit]),
                question(next(pairs), seq),
            )
            after[collection].append(await timed(socket, change, text))
            if seq % 50 == 0:
                echoes += [await timed(echo, text) for _ in range(50)]
        return found | {name: median(times) / median(echoes) for name, times in after.items()}


async def _cover_map(bridge, socket, source, pairs, unit):
    radius = Board.load(source, []).scene.grid.space * (MAP_SPACES / 3.1416) ** 0.5
    calls = [message("map", scene="scene", enemies=[it["_id"]], radius=radius) for it in source["tokens"][:5]]
    alone, meanwhile = [], []
    async with paired(bridge) as other:
        for call in calls:
            start = time.perf_counter()
            await other.send(call)
            reply = await other.recv()
            alone.append((time.perf_counter() - start) * MAP_SPACES / len(orjson.loads(reply)["result"]["spaces"]))
        for call in calls:
            mapping = asyncio.create_task(timed(other, call))
            while not mapping.done():
                meanwhile.append(await timed(socket, question(next(pairs), 0)))
    return {"map": median(alone) / unit, "meanwhile": quantiles(meanwhile, n=100)[-1] / unit}


def measure(source, pairs, with_map=False):
    """`echo` is in seconds, and every other figure is a multiple of it."""
    with tempfile.TemporaryDirectory() as folder, Bridge(folder) as bridge, echo_server() as echo_url:
        return asyncio.run(_measure(bridge, echo_url, source, pairs, with_map))
