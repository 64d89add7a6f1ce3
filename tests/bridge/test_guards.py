import http.client
import json
import socket
import ssl
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
import trustme
from websockets.exceptions import ConnectionClosed, InvalidStatus

from oslona_bridge.api.page.session import PAGE_CALLS
from oslona_bridge.api.table.play import TABLE_CALLS
from oslona_bridge.basics import limits
from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.server import connection
from tests.support.client import Client, Refused, opening_request
from tests.support.layouts import scene, token, wall
from tests.support.running import BridgeProcess, oslona_process

TABLE = {"world": "world", "key": "key"}


def get(bridge, path, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", bridge.port)) as browser:
        browser.request("GET", path, headers=headers)
        return browser.getresponse().status


@pytest.mark.parametrize(
    ("path", "methods"),
    [
        ("", {*TABLE_CALLS, "unknown"} - {"hello", "pair.ask"}),
        ("/review", set(PAGE_CALLS) - {"hello"}),
    ],
)
def test_nothing_works_before_pairing(bridge, client, path, methods):
    with Client(bridge.url + path) as stranger:
        for method in methods:
            with pytest.raises(Refused) as caught:
                stranger.call(method)
            assert caught.value.code == Code.NOT_PAIRED


def masked_frame(first_byte, size, sent):
    """The start of a client's frame that claims `size` bytes. Its mask of zeros leaves the payload as it is."""
    length = bytes([0x80 | size]) if size < 126 else b"\xff" + size.to_bytes(8, "big")
    return bytes([first_byte]) + length + bytes(4) + b" " * sent


FLOODS = {
    "most of a frame": lambda: masked_frame(0x81, limits.MAX_BYTES, 60 * 2**20),
    "fragments": lambda: masked_frame(0x01, 1, 1) + masked_frame(0x00, 2**16, 2**16) * 900,
    "pings": lambda: masked_frame(0x89, 125, 125) * 400_000,
    "small messages": lambda: masked_frame(0x81, 1, 1) * 8_000_000,
}


@pytest.mark.parametrize("flood", FLOODS)
@pytest.mark.own_process
def test_strangers_that_flood_the_bridge_are_closed_and_cost_it_no_memory(bridge, client, flood):
    def send(stranger):
        """The flood is larger than the system's buffers, so it can be sent whole only if the bridge reads it."""
        with stranger, pytest.raises(ConnectionError):
            stranger.sendall(data)

    def opened(path):
        stranger = socket.create_connection(("127.0.0.1", bridge.port), timeout=120)
        stranger.sendall(opening_request(path))
        assert b" 101 " in stranger.recv(4096)
        return stranger

    def memory():
        """On Windows a virtual environment's Python is a launcher, and the bridge is its child."""
        process = psutil.Process(bridge.process.pid)
        return sum(each.memory_info().rss for each in (process, *process.children()))

    data, before, most = FLOODS[flood](), memory(), 0
    with ThreadPoolExecutor(12) as threads:
        floods = [threads.submit(send, opened(path)) for path in ("/", "/review") * 6]
        while wait(floods, 0.05).not_done:
            most = max(most, memory())
    for each in floods:
        each.result()
    assert max(most, memory()) - before < 40 * 2**20
    assert client.degree() == "half"


def test_a_stranger_is_told_why_a_large_message_closed_its_connection(bridge):
    with Client(bridge.url) as stranger, pytest.raises(ConnectionClosed) as caught:
        stranger.call("hello", protocol=1, code=bridge.code, table=TABLE, padding="x" * limits.MAX_UNPAIRED_BYTES)
    assert (caught.value.rcvd.code, "before sending anything" in caught.value.rcvd.reason) == (1009, True)


def test_a_large_scene_may_follow_hello_without_waiting_for_the_welcome(bridge):
    with Client(bridge.url) as tab:
        tab.send("hello", protocol=1, code=bridge.code, table=TABLE)
        tab.send("scene.put", scene=scene(token("B", 5, 0), notes="x" * 2**21))
        assert tab.degree() == "half"


def test_a_request_may_carry_many_cookies_but_not_endless_headers(bridge):
    def headers(count):
        return {f"Cookie{number}": "x" * 7000 for number in range(count)}

    assert get(bridge, "/review", **headers(4)) == 200
    with pytest.raises(ConnectionError):
        get(bridge, "/review", **headers(100))


def test_a_guess_is_slowed_and_costs_its_connection(bridge):
    with Client(bridge.url) as guesser:
        start = time.monotonic()
        wrong = guesser.send("hello", protocol=1, code="AAAA-AAAA-AAAA", table=TABLE)
        right = guesser.send("hello", protocol=1, code=bridge.code, table=TABLE)
        with pytest.raises(Refused, match="not the pairing code"):
            guesser.reply(wrong)
        assert time.monotonic() - start > connection.WRONG_SECRET_SECONDS / 2
        with pytest.raises(ConnectionClosed):
            guesser.reply(right)


@pytest.mark.own_process
def test_the_code_lasts_and_may_be_typed_loosely(bridge):
    code = bridge.code
    bridge.kill()
    with Client(bridge.start().url) as tab:
        assert tab.call("hello", protocol=1, code=f" {code.lower().replace('-', ' ')}", table=TABLE)["lease"]


def test_foreign_hosts_origins_and_paths_are_refused(bridge):
    assert [get(bridge, "/review", Host=host) for host in ("localhost:1", "evil.example", "[")] == [200, 403, 403]
    assert [get(bridge, path) for path in ("/page/main.mjs", "/page/../demo/scene.json", "/log.sqlite3")] == [
        200,
        404,
        404,
    ]
    with pytest.raises(InvalidStatus, match="403"):
        Client(f"{bridge.url}/review", origin="http://evil.example")
    with socket.create_connection(("127.0.0.1", bridge.port)) as ours, pytest.raises(InvalidStatus, match="403"):
        Client("ws://evil.example/", sock=ours)


def test_wss_with_a_certificate(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "key.pem")
    authority.configure_trust(context)
    with BridgeProcess(tmp_path, "--certificate", tmp_path / "cert.pem", "--key", tmp_path / "key.pem") as bridge:
        bridge.url = bridge.url.replace("ws:", "wss:")
        with Client.module(bridge, ssl=context) as tab:
            assert tab.welcome["lease"]
    failed = oslona_process("serve", "--port", 0, "--data-dir", tmp_path, "--certificate", tmp_path / "key.pem")
    assert (failed.returncode, "certificate and key cannot be used" in failed.stderr) == (2, True)


def test_calls_past_the_rate_are_refused_until_time_passes(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(connection, "time", SimpleNamespace(monotonic=lambda: clock.now))
    budget = connection.CallBudget()
    assert sum(budget.take() for _ in range(limits.MAX_BURST + 50)) == limits.MAX_BURST
    clock.now += 1
    assert sum(budget.take() for _ in range(limits.MAX_BURST)) == limits.MAX_CALLS_PER_SECOND


def capped():
    """1.5 GB of address space and a minute of processor time."""
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1500 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

TOO_MUCH = {
    "limit is 100000": lambda: scene() | {"walls": [{"c": [0, 0, 1, 1]}] * 100_001},
    "limit is 2000": lambda: scene(*(token(f"t{number}", 0, 0) for number in range(2000))),
    "more parts than any scene": lambda: scene(notes=[[]] * 4_000_000),
    "in one spot": lambda: scene(*(wall(5, 5, 5.5, 5 + number / 9000) for number in range(3000))),
    "too long for this grid": lambda: scene(*(wall(-9e4, number, 9e4, number) for number in range(500))),
}


@linux_only
def test_scenes_past_the_limits_are_refused_within_a_cap_on_memory_and_time(tmp_path):
    bridge = BridgeProcess(tmp_path).start(preexec_fn=capped)
    try:
        with Client.module(bridge) as tab, Client.module(bridge, "other") as other:
            other.call("scene.put", scene=scene(token("B", 5, 0), width=9e6, height=9e6, padding=0))
            for cause, make in TOO_MUCH.items():
                tab.send("scene.put", scene=make())
                assert cause in json.loads(tab.socket.recv(60))["error"]["message"]
            with pytest.raises(Refused, match="limit is 40000"):
                other.call("map", scene="scene", enemies=["A"])
            with pytest.raises(Refused, match="speed must be"):
                other.call("plan", scene="scene", token="A", speed=1e6)
            with pytest.raises(ConnectionClosed):
                tab.call("scene.put", scene=scene(name="x" * limits.MAX_BYTES))
            assert other.degree() == "half"
    finally:
        bridge.kill()


@linux_only
def test_files_at_and_past_the_limits_within_a_cap_on_memory_and_time(saved):
    def check(content):
        return oslona_process("check", saved(content), "--from", "A", "--to", "T", preexec_fn=capped)

    posts = (wall(n % 300 + 0.2, n // 300 + 3, n % 300 + 0.7, n // 300 + 3.3) for n in range(100_000))
    crowd = (token(f"t{number}", number % 50, -3 - number // 50) for number in range(1997))
    assert "half cover" in check(scene(token("B", 5, 0), *posts, *crowd)).stdout
    giants = (token(f"g{number}", 500, 500, 100 - number / 1000) for number in range(1998))
    assert "no cover" in check(scene(*giants)).stdout
    nested = json.dumps(scene(wall(5, -9, 5, 9, flags={"oslona": {"cover": "?"}}))).replace(
        '"?"', "[" * 990 + "]" * 990
    )
    assert "total cover" in check(nested.encode()).stdout
    for cause, content in (
        ("more than 64 MB", scene(name="x" * limits.MAX_BYTES)),
        ("nested too deeply", b"[" * 500_000),
    ):
        refused = check(content)
        assert (refused.returncode, cause in refused.stderr) == (2, True), refused.stderr
