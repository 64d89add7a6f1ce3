"""Slow rulings, maps and plans hold no other table up and can be cancelled, and a drag leaves nothing behind."""

import asyncio
import json
import threading

import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

from oslona_bridge.basics.fields import Model
from oslona_bridge.basics.limits import MAX_JOBS
from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.connection import Peer
from oslona_bridge.server.jobs import Job, in_turns
from tests.support.client import Client, Refused
from tests.support.layouts import fence, outline, scene, token
from tests.support.long_jobs import endless_scene
from tests.support.running import awaited

MAP = {"scene": "scene", "enemies": ["A"]}
SMALL_MAP = {**MAP, "radius": 10}


def code_of(client, key):
    with pytest.raises(Refused) as caught:
        client.reply(key)
    return caught.value.code


@pytest.fixture
def busy(client):
    """A tab on whose scene a whole map takes far longer than a test."""
    client.call("scene.put", scene=endless_scene())
    return client


def test_a_map_is_cancelled_by_its_asker_alone(busy):
    alas, bobs, nobodys = (busy.send("map", **MAP, asker=asker) for asker in ("ala", "bob", None))
    busy.call("cancel", method="plan", asker="bob")
    busy.call("cancel", method="map", asker="ala")
    assert code_of(busy, alas) == Code.CANCELLED
    assert busy.call("map", **SMALL_MAP)["spaces"]
    assert not busy.has_reply(bobs)
    assert not busy.has_reply(nobodys)


def test_a_job_reports_its_progress_to_its_asker(busy):
    busy.send("map", **MAP, asker="ala")
    progress = busy.notice("progress")
    assert (progress["method"], progress["asker"], 0 <= progress["done"] < 1) == ("map", "ala", True)


def test_a_newer_request_takes_the_place_of_the_older(busy):
    older = [busy.send("map", **MAP, asker="ala") for _ in range(2 * MAX_JOBS)]
    assert busy.call("map", **SMALL_MAP, asker="ala")["spaces"]
    assert {code_of(busy, key) for key in older} == {Code.CANCELLED}


def test_a_plan_can_be_cancelled(busy):
    planning = busy.send("plan", scene="scene", token="T", speed=300, asker="gm")
    busy.call("cancel", method="plan", asker="gm")
    assert code_of(busy, planning) == Code.CANCELLED


def test_another_table_is_served_during_a_map(bridge, busy):
    mapping = busy.send("map", **MAP)
    with Client.module(bridge, "other") as other:
        other.call("scene.put", scene=scene(fence(5)))
        assert (other.degree(), bool(other.call("map", **SMALL_MAP)["spaces"])) == ("total", True)
    assert (busy.call("cancel", method="map", asker="nobody"), busy.has_reply(mapping)) == (None, False)


@pytest.mark.parametrize("value", [{"a": "b"}, [1.5], [1]], ids=["objects", "fractions", "whole numbers"])
def test_another_table_is_served_while_a_huge_message_is_read(bridge, client, monkeypatch, value):
    has_begun, has_ended, decode = threading.Event(), threading.Event(), json.JSONDecoder.decode

    def watched(decoder, text):
        if len(text) < 2**20:
            return decode(decoder, text)
        has_begun.set()
        try:
            return decode(decoder, text)
        finally:
            has_ended.set()

    def is_served_meanwhile(other):
        has_begun.clear()
        has_ended.clear()
        sending = other.send("scene.put", scene=scene(notes=[value] * 1_000_000))
        assert has_begun.wait(60)
        assert client.degree() == "half"
        is_served = not has_ended.is_set()
        assert other.reply(sending) == {"coded_warnings": []}
        return is_served

    monkeypatch.setattr(json.JSONDecoder, "decode", watched)
    with Client.module(bridge, "other") as other:
        # A busy machine may keep the question back until the reading is over. A reader that lets nobody in always does.
        assert any(is_served_meanwhile(other) for _ in range(5))


def test_a_closed_connection_gives_up_its_jobs():
    started, given_up = threading.Event(), threading.Event()

    def endless_job():
        try:
            while True:
                started.set()
                yield 0.0
        finally:
            given_up.set()

    class Calls:
        @call("work", by=Caller.STRANGER)
        def work(self, _: Model) -> Job[None]:
            return in_turns(endless_job())

    async def handle(socket):
        await Peer(socket).serve(Calls())

    async def ask_and_leave():
        async with serve(handle, "127.0.0.1", 0) as server:
            async with connect(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", proxy=None) as socket:
                await socket.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "work"}))
                assert await asyncio.to_thread(started.wait, 60)
            assert await asyncio.to_thread(given_up.wait, 60)

    awaited(ask_and_leave())


def test_a_ruling_on_another_thread_keeps_its_place_and_its_scene(client):
    # The search for a way round corners is never quick.
    area = {"templates": [{"x": 750, "y": 50, "distance": 20}]}
    client.call("scene.put", scene=scene(outline(9, -1, 12, 2)))
    question = {"scene": "scene", "target": "T", "area": area}
    slow = client.send("rule", question=question)
    client.change(1, "tokens", token("T", 8, 0))
    assert client.has_reply(slow)
    assert client.reply(slow)["outcome"]["sealed_off"]
    assert client.call("rule", question=question)["outcome"]["degree"] == "none"


def test_a_dragged_token_is_ruled_on_where_it_is_held_and_stays_where_it_was(client):
    question = {"scene": "scene", "attacker": "A", "target": "T"}
    held = client.call("rule", question=question, dragged=[{"token": "A", "x": 0, "y": 900}])
    assert (held["outcome"]["degree"], held["ticket"]) == ("none", "")
    assert client.degree() == "half"

    spaces = client.call("map", **SMALL_MAP, dragged=[{"token": "A", "x": 500, "y": 0}])["spaces"]
    assert {space["x"] for space in spaces} == {350, 450, 550, 650, 750}


def test_a_trail_is_kept_for_a_replay_and_an_export(bridge, client, run, lines, tmp_path):
    client.call("scene.put", scene=scene(token("T", 9, 0, 2, trail=[[1000, 0]]), fence(10)))
    client.log(client.decision())
    assert run("replay", "--data-dir", bridge.data_dir)[1].startswith("1 the same, 0 different, 0 with no scene")
    assert run("log", "--export", 1, "-o", tmp_path / "decision.json", "--data-dir", bridge.data_dir)[0] == 0
    (again,) = lines("check", tmp_path / "decision.json", "--json")
    assert (again["degree"], again["close_call"]) == ("total", False)
