"""A decision of older rules keeps its ruling, and the command and the page show how today's differs."""

import zlib

import pytest
from playwright.sync_api import expect

from oslona_bridge.engine.protocol.decisions import Decision
from oslona_bridge.engine.table import Game
from oslona_bridge.log.database import with_log
from oslona_bridge.log.writing import add_decision, packed_decision
from tests.support.client import unchecked
from tests.support.layouts import board_of, ruling, scene, token
from tests.support.running import Bridge, oslona


@pytest.fixture
def data_dir(tmp_path):
    """A log with one decision as version 1 of the rules made it, when a dead giant gave no cover."""

    def packed(source):
        question = {"scene": "scene", "attacker": "A", "target": "T"}
        decision = Decision(**unchecked(id="old", status="advised", question=question, outcome=ruling(source)))
        return packed_decision(decision, [board_of(source)])

    today = packed(scene(token("Giant", 6, -1, 3, statuses=["dead"])))
    record = packed(scene()).record.model_copy(update={"rules_version": 1})
    stored = record.model_dump_json(by_alias=True, exclude={"account": {"percent", "capped_by", "sealed_off"}})
    old = today._replace(record=record, compressed_record=zlib.compress(stored.encode()))
    with_log(tmp_path, lambda db: add_decision(db, game=Game(id="game", title="Game"), packed=old))
    return tmp_path


def test_replay_prints_both_rulings(data_dir):
    _, then, now, count = oslona("replay", "--data-dir", data_dir).stdout.splitlines()
    assert then == "    then (rules version 1): no cover: nothing in the way"
    assert now.startswith("    now: half cover, +2: Giant in the way")
    assert count.startswith("0 the same, 1 different")


def test_the_page_shows_both_rulings(data_dir, visit):
    with Bridge(data_dir) as bridge:
        detail = visit(f"{bridge.review_url}&decision=old").locator(".detail")
        expect(detail.locator("h2")).to_contain_text("No cover")
        expect(detail.locator(".steps").first).to_contain_text("Nothing in the way")
        expect(detail.locator(".replayed")).to_contain_text("version 1 of the rules")
        expect(detail.locator(".replayed .steps")).to_contain_text("(Giant)Half cover")
