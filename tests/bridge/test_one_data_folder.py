"""One bridge holds a data folder, and every open page follows what is restored or deleted in it."""

import json

import pytest

from tests.support.client import Client, Refused, unchecked
from tests.support.layouts import scene
from tests.support.running import Bridge, oslona


@pytest.fixture
def page(bridge):
    with Client.review(bridge) as opened:
        yield opened


def names_on(page):
    return sorted(token["name"] for token in json.loads(page.call("scene.save"))["tokens"])


@pytest.mark.own_process
def test_a_second_bridge_says_where_the_first_is_and_starts_once_that_is_killed(bridge, client):
    second = oslona("serve", "--port", 0, "--data-dir", bridge.data_dir / ".." / bridge.data_dir.name)
    assert (second.returncode, "running already" in second.stderr, bridge.review_url in second.stderr) == (
        2,
        True,
        True,
    )
    assert client.degree() == "half"
    bridge.kill()
    with Bridge(bridge.data_dir) as later:
        assert later.code == bridge.code


def test_deleting_a_game_or_a_draft_leaves_a_backup_that_brings_it_back(bridge, client, page):
    client.log(unchecked())
    page.drop(scene())
    key = page.call("scene.token", id="A", name="Żaneta")["draft"]["key"]
    with Client.review(bridge) as other:
        for method, params in (("prune", {"id": "world/key"}), ("drafts.discard", {"key": key})):
            page.call(method, **params)
            assert other.notice("replaced") == {}
            assert len(page.call("decisions")) + len(page.call("drafts")) == 1
            page.call("backup.restore", name=page.call("backups")["backups"][0]["name"])
            assert other.notice("replaced") == {}
            assert (len(page.call("decisions")), len(page.call("drafts"))) == (1, 1)
            assert names_on(page) == ["T", "Żaneta"]


def test_nothing_is_deleted_if_its_backup_cannot_be_made(bridge, client, page):
    client.log(unchecked())
    page.drop(scene())
    key = page.call("scene.token", id="A", name="Żaneta")["draft"]["key"]
    (bridge.data_dir / "backups").write_text("A file is in the folder's way.")
    for method, params in (("prune", {"id": "world/key"}), ("drafts.discard", {"key": key})):
        with pytest.raises(Refused, match="backup"):
            page.call(method, **params)
    assert (len(page.call("decisions")), len(page.call("drafts"))) == (1, 1)


@pytest.mark.parametrize("is_click_first", [True, False])
def test_a_draft_that_a_command_restores_is_not_undone_by_the_next_click(bridge, page, monkeypatch, is_click_first):
    if is_click_first:
        monkeypatch.setattr("oslona_bridge.api.page.session.FOLLOW_SECONDS", 600)
    page.drop(scene())
    page.call("scene.token", id="A", name="Żaneta")
    backup = bridge.data_dir / "backups" / page.call("backup.make")["name"]
    page.call("scene.token", id="A", name="A slip")
    assert oslona("log", "--restore", backup, "--yes", "--data-dir", bridge.data_dir).returncode == 0
    if not is_click_first:
        assert (page.notice("scene.outdated"), page.notice("replaced")) == ({}, {})
    page.call("scene.token", id="T", name="Orc")
    assert names_on(page) == ["Orc", "Żaneta"]
