"""What Oslona.exe does when a bridge holds its data folder. tests/windows/check_tray.py tries it on the desktop."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError
from oslona_bridge.storage.data_folder import Holder, held, note_holder
from oslona_bridge.tray import second_start
from oslona_bridge.tray.second_start import claim_page_opening, run_or_find_page


def start(folder, wants_page=True, after_refusal=lambda: None):
    """Returns the page that a start would open, and whether it got the folder."""
    runs = []

    def run():
        try:
            with held(folder):
                runs.append(True)
        except UserError:
            after_refusal()
            raise

    return run_or_find_page(run, folder, wants_page=wants_page), bool(runs)


def test_a_second_start_finds_the_page_but_one_in_the_background_wants_none(bridge):
    assert start(bridge.data_dir) == (bridge.review_url, False)
    assert start(bridge.data_dir, wants_page=False) == (None, False)


def test_a_start_takes_the_place_of_a_bridge_that_is_on_its_way_out(tmp_path):
    with ExitStack() as leaving:
        leaving.enter_context(held(tmp_path))
        assert start(tmp_path, after_refusal=leaving.close) == (None, True)


def test_the_page_of_another_version_is_not_opened(bridge):
    note_holder(bridge.data_dir, Holder(version="99.0.0", page=bridge.review_url))
    with pytest.raises(UserError, match="other_oslona_unusable"):
        start(bridge.data_dir)


def test_a_frozen_bridge_is_reported_and_is_not_sent_the_key(tmp_path, monkeypatch):
    monkeypatch.setattr(second_start, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(second_start, "ANSWER_SECONDS", 0.2)
    with held(tmp_path), socket.create_server(("127.0.0.1", 0)) as frozen:
        note_holder(tmp_path, Holder(version=VERSION, page=f"http://127.0.0.1:{frozen.getsockname()[1]}/#key=secret"))
        with pytest.raises(UserError, match="other_oslona_unusable"):
            start(tmp_path)
        with frozen.accept()[0] as connection:
            assert b"secret" not in connection.recv(1000)


def test_starts_at_one_moment_open_one_page_and_a_later_one_another(tmp_path, monkeypatch):
    # The others give up waiting for the lock if the first takes this long to write to the disk.
    monkeypatch.setattr(second_start, "ANSWER_SECONDS", 120)
    now = time.time()
    with ThreadPoolExecutor() as starts:
        assert sum(starts.map(claim_page_opening, [tmp_path] * 4, [now] * 4)) == 1
    assert claim_page_opening(tmp_path, time.time() + second_start.SAME_GESTURE_SECONDS + 1)
