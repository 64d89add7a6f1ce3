"""The thread that answers questions: it never touches a file, never oversleeps, and hides no fault."""

import asyncio
import os
import re
import sys
import threading
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

from oslona_bridge.api.page.session import PAGE_CALLS
from oslona_bridge.engine.protocol.session import Code
from tests.bridge.picture_files import png
from tests.support.client import Client, Refused
from tests.support.layouts import fence, scene
from tests.support.packs import write_world
from tests.support.running import BridgeProcess, awaited

WATCH = """
import asyncio, os, sys

EVENTS = {
    "open", "os.listdir", "os.scandir", "os.mkdir", "os.rename", "os.remove", "os.utime", "os.stat", "sqlite3.connect",
    "subprocess.Popen",
}

def report(event, args):
    if event in EVENTS and asyncio._get_running_loop():
        os.write(1, f"On the loop: {event} {ascii(args[0])}\\n".encode())

def stat(*args, real=os.stat, **options):
    report("os.stat", args)
    return real(*args, **options)

async def offend():
    os.listdir()

sys.addaudithook(report)
os.stat = stat
asyncio.run(offend())
"""
"""Python runs this as the bridge's process starts. It prints each use of the disk by the event loop's thread."""
HASH = "a" * 64


if sys.platform == "win32":

    def test_work_is_taken_up_although_its_wake_up_was_lost():
        async def wait_for_another_thread():
            loop = asyncio.get_running_loop()
            done = loop.create_future()
            # Unlike `call_soon_threadsafe`, `call_soon` does not wake the loop, which by then has nothing to wait for.
            threading.Timer(0.1, loop.call_soon, [done.set_result, "taken up"]).start()
            return await done

        assert awaited(wait_for_another_thread()) == "taken up"


def test_a_fault_in_a_callback_is_reported(caplog, tmp_path):
    async def fail_in_a_callback():
        asyncio.get_running_loop().call_soon(os.stat, tmp_path / "missing")
        await asyncio.sleep(0)

    awaited(fail_in_a_callback())
    assert "FileNotFoundError" in caplog.text


def test_no_call_uses_the_disk_on_the_event_loop(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCH, encoding="utf-8")
    source = scene(fence(7, door=1, _id="door"), width=1200, height=1000)
    write_world(tmp_path / "Data" / "worlds" / "keep", [source | {"walls": []}])
    bridge = BridgeProcess(tmp_path / "bridge", "--foundry-data", tmp_path / "Data")
    bridge.start(env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])})
    try:
        use_everything(bridge, source)
    finally:
        bridge.kill()
    starting, _, serving = bridge.output.partition("Pairing code:")
    assert "On the loop: os.listdir" in starting, "the watch must have caught its own offence"
    assert re.findall("On the loop: (.*)", serving) == []


def use_everything(bridge, source):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{bridge.port}/page/main.mjs") as reply:
        assert reply.read()
    with Client.module(bridge) as tab, Client.review(bridge) as page:
        tab.call("scene.put", scene=source)
        tab.call("picture.place", scene="scene", picture={"hash": HASH, "bounds": [0, 0, 1200, 1000]})
        tab.put_picture(HASH, png())
        tab.call("find.tiles", scene="scene")
        tab.call("map", scene="scene", enemies=["A"], token="T", radius=5)
        with suppress(Refused):
            tab.call("find.at", scene="scene", point=[50, 50])
        decision = tab.log(tab.decision())
        tab.override(decision, "none")

        with Client(bridge.url, origin="http://localhost:30000") as stranger:
            stranger.call("pair.ask", game="Keep")
            page.call("setup.allow", id=page.call("setup.state")["requests"][0]["id"])
        page.call("setup.revoke", id=page.call("setup.state")["allowed"][0]["id"])

        for method in ("decision", "export.scene", "mark"):
            page.call(method, id=decision)
        page.call("export", format="csv")
        page.call("picture", hash=HASH)
        page.call("scene.open", source="decision", id=decision)
        page.call("scene.open", source="live", game="world/key", id="scene")
        page.call("scene.open", source="package", package="worlds/keep")
        page.drop(source)
        page.upload("scene.give_picture", png())
        page.call("scene.door", id="door")
        page.call("scene.add", side=1, language="pl", near=[250, 250])
        page.call("scene.rule", question={"scene": "scene", "attacker": "A", "target": "T"}, log="roll")
        # So a call that is added later is watched too, if it needs no parameters.
        for method, declared in PAGE_CALLS.items():
            if method != "setup.stop" and not any(
                field.is_required() for field in declared.params.model_fields.values()
            ):
                try:
                    page.call(method)
                except Refused as error:
                    assert error.code != Code.INTERNAL, method

        backup = page.call("backups")["backups"][0]["name"]
        page.upload("backup.restore_file", page.call("backup.download", name=backup))
        page.call("backup.delete", name=backup)
        page.call("prune", id="world/key")
