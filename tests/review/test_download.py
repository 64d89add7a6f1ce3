"""Downloading the model from the page. A mirror on this computer stands in for the publisher's page."""

import os
import shutil
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from oslona_bridge.finding import downloads
from tests.review.gestures import press
from tests.support.adventures import put_pictures_in, room
from tests.support.finding_model import published_at
from tests.support.packs import write_world
from tests.support.running import BridgeProcess, wait_until


@pytest.fixture
def mirror(weights_dir):
    """It counts its requests, and stalls each download part of the way in until `go_on` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(200)
            self.end_headers()
            with suppress(ConnectionError), published_at(self.path, weights_dir).open("rb") as file:
                self.wfile.write(file.read(2**23))
                server.go_on.wait()
                shutil.copyfileobj(file, self.wfile)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.go_on = 0, threading.Event()
        server.env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()


def test_the_download_waits_for_consent_shows_progress_and_can_be_cancelled(mirror, tmp_path, visit):
    demo = BridgeProcess(tmp_path, command="demo")
    demo.start(env=mirror.env)
    try:
        page = visit(demo.review_url)
        press(page, "Find cover")
        expect(page.locator(".oslona-consent")).to_contain_text("244 MB")
        assert mirror.requests == 0
        press(page, "Download 244 MB")
        expect(page.locator(".oslona-search progress[value]")).to_be_visible()
        press(page, "Cancel")
        expect(page.locator(".oslona-search progress")).to_be_hidden()

        mirror.go_on.set()
        press(page, "Find cover")
        press(page, "Download 244 MB")
        expect(page.locator(".oslona-search")).to_contain_text("Looking over the map", timeout=120_000)
        assert {it.name for it in (tmp_path / "model").iterdir()} == {it.file for it in downloads.ALL_WEIGHTS}
    finally:
        demo.kill()


def test_a_queue_asks_once_for_the_download_and_takes_it_up_after_a_restart(mirror, tmp_path, visit):
    put_pictures_in(write_world(tmp_path / "Data" / "worlds" / "home", [room("Attic", "worlds/home")]))
    bridge = BridgeProcess(tmp_path / "data", "--foundry-data", tmp_path / "Data")
    bridge.start(env=mirror.env)
    try:
        page = visit(f"{bridge.review_url}&tab=scene")
        page.select_option("[name=package]", index=1)
        press(page, "Find cover in all scenes")
        expect(page.locator(".oslona-adventure")).to_contain_text("244 MB")
        assert mirror.requests == 0
        press(page, "Download 244 MB")
        wait_until(lambda: mirror.requests)
        bridge.kill()

        mirror.go_on.set()
        bridge.start(env=mirror.env)
        expect(page.locator(".oslona-adventure")).to_contain_text("2 questions are left", timeout=240_000)
    finally:
        bridge.kill()
