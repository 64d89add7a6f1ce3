"""Pairing in one click: who may ask, who may allow, and what a token opens."""

import json
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from oslona_bridge.api.page.session import PAGE_CALLS
from oslona_bridge.basics.about import VERSION
from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.server.hub import MOST_UNPAIRED
from oslona_bridge.server.pairing import MOST_IN_A_MINUTE, MOST_WAITING
from tests.support.client import Client, Refused, unchecked
from tests.support.layouts import scene
from tests.support.running import Bridge

FOUNDRY = "http://localhost:30000"
TABLE = {"world": "world", "key": "key"}


@pytest.fixture
def page(bridge):
    with Client.review(bridge) as opened:
        yield opened


def allowed_token(bridge, page, origin=FOUNDRY):
    with Client(bridge.url, origin=origin) as tab:
        code = tab.call("pair.ask", game="Klątwa Strahda")["code"]
        [request] = [it for it in page.call("setup.state")["requests"] if it["code"] == code]
        page.call("setup.allow", id=request["id"])
        return tab.notice("pair.answer")["token"]


def with_token(bridge, token, origin=FOUNDRY):
    with ExitStack() as unless_paired:
        tab = unless_paired.enter_context(Client(bridge.url, origin=origin))
        tab.welcome = tab.call("hello", protocol=1, version=VERSION, token=token, table=TABLE)
        unless_paired.pop_all()
    return tab


def by_review_link(bridge, tab):
    return Client.review(SimpleNamespace(url=bridge.url, review_url=tab.welcome["review"]))


def refusal(call, *args, **params):
    with pytest.raises(Refused) as caught:
        call(*args, **params)
    return caught.value.data["code"]


@pytest.mark.own_process
def test_a_token_works_from_its_own_origin_alone_lasts_and_is_stored_only_as_a_hash(bridge, page):
    token = allowed_token(bridge, page)
    bridge.kill()
    with with_token(bridge.start(), token) as tab:
        stored = "".join(file.read_text("utf-8") for file in bridge.data_dir.glob("*.json")) + bridge.output
        assert token not in stored and tab.welcome["review"].partition("=")[2] not in stored
    for origin in ("http://localhost:30001", "https://localhost:30000", None):
        assert refusal(with_token, bridge, token, origin) == "token_unknown"
    assert json.loads((bridge.data_dir / "allowances.json").read_bytes())["format"] == 1


@pytest.mark.own_process
def test_revoking_drops_that_browsers_tabs_and_pages_and_no_others_for_good(bridge, page, client):
    revoked, kept = allowed_token(bridge, page), allowed_token(bridge, page)
    with with_token(bridge, revoked) as tab, by_review_link(bridge, tab) as linked, with_token(bridge, kept) as other:
        page.call("setup.revoke", id=page.call("setup.state")["allowed"][0]["id"])
        for dropped in (tab, linked):
            with pytest.raises(ConnectionClosed):
                dropped.call("model.status")
        assert (other.degree(), client.degree()) == ("half", "half")
    bridge.kill()
    assert refusal(with_token, bridge.start(), revoked) == "token_unknown"
    assert refusal(by_review_link, bridge, tab) == "wrong_review_key"
    with with_token(bridge, kept) as other:
        assert other.welcome["lease"]


FOR_THE_OWN_PAGE = {
    "prune",
    "drafts.discard",
    "adventure.add_path",
    *(it for it in PAGE_CALLS if it.startswith(("setup.", "backup"))),
}


@pytest.mark.parametrize("has_token", [True, False])
def test_a_link_from_foundry_can_neither_delete_nor_learn_anything_of_the_set_up(bridge, page, has_token):
    tab = with_token(bridge, allowed_token(bridge, page)) if has_token else Client.module(bridge)
    with tab, by_review_link(bridge, tab) as linked:
        assert not bridge.review_url.endswith(tab.welcome["review"])
        assert (linked.welcome["has_own_key"], page.welcome["has_own_key"]) == (False, True)
        decision = tab.log(unchecked())
        linked.call("mark", id=decision, verdict="right")
        linked.drop(scene())
        draft = linked.call("scene.token", id="A", name="Żaneta")["draft"]["key"]
        for method in FOR_THE_OWN_PAGE:
            assert refusal(linked.call, method, id="world/key", key=draft, folder="") == "needs_page_key"
            assert refusal(tab.call, method) == "no_such_method"
        assert (len(linked.call("decisions")), len(linked.call("drafts"))) == (1, 1)


@pytest.mark.parametrize("version", [{}, {"version": "0.1.0"}, {"version": "99.0"}])
def test_a_module_of_another_version_is_told_to_update_and_a_program_is_let_in(bridge, page, version):
    hello = {"protocol": 1, "code": bridge.code, "table": TABLE}
    with Client(bridge.url, origin=FOUNDRY) as tab, Client(bridge.url) as program:
        for _ in range(2):
            with pytest.raises(Refused, match="Update the module") as caught:
                tab.call("hello", **hello, **version)
        assert (caught.value.code, refusal(tab.call, "rule")) == (Code.VERSION, "not_paired")
        assert program.call("hello", **hello, **version)["lease"]
        assert page.call("setup.state")["is_module_refused"]
        assert page.call("setup.messages").count("Update the module") == 1
        tab.call("hello", **hello, version=VERSION)
        assert not page.call("setup.state")["is_module_refused"]


def test_with_its_only_browser_revoked_or_lost_the_set_up_is_no_longer_done(bridge):
    def steps():
        with Client.review(bridge) as page:
            return page.call("setup.state")["steps"]

    def pair():
        with Client.review(bridge) as page, with_token(bridge, allowed_token(bridge, page)) as tab:
            tab.call("scene.put", scene=scene())
            tab.log(tab.decision())

    def restart():
        bridge.stop()
        bridge.start()

    with Client.module(bridge):
        assert steps() == ["seen", "paired"]
    pair()
    assert steps() == ["seen", "paired", "scene", "roll"]
    with Client.review(bridge) as page:
        page.call("setup.revoke", id=page.call("setup.state")["allowed"][0]["id"])
    assert steps() == ["seen"]
    restart()
    assert steps() == ["seen"]
    pair()
    assert steps() == ["seen", "paired", "scene", "roll"]
    (bridge.data_dir / "allowances.json").write_text("{")
    restart()
    assert steps() == ["seen"]
    with Client.module(bridge):
        restart()
    assert steps() == ["seen", "paired", "scene", "roll"]


def test_asking_opens_nothing_and_writes_nothing(bridge, page):
    before = sorted(bridge.data_dir.iterdir())
    with Client(bridge.url, origin="https://stranger.example") as stranger:
        code = stranger.call("pair.ask", game="x" * 5000)["code"]
        [request] = page.call("setup.state")["requests"]
        assert (request["origin"], request["game"]) == ("https://stranger.example", "x" * 80)
        assert refusal(stranger.call, "scene.put", scene=scene()) == "not_paired"
        assert refusal(stranger.call, "hello", protocol=1, code=code, token=request["id"], table=TABLE)
    assert sorted(bridge.data_dir.iterdir()) == before


@pytest.mark.parametrize("origin", [None, "null", "file://", "https://a.example b", "https://a.example/path"])
def test_a_request_needs_an_origin_that_the_gm_can_judge(bridge, origin):
    with Client(bridge.url, origin=origin) as tab:
        assert refusal(tab.call, "pair.ask") == "request_without_origin"


def test_requests_are_limited_for_each_site_and_in_all_and_no_website_crowds_out_a_local_foundry(bridge):
    with ExitStack() as tabs:

        def ask(origin):
            return tabs.enter_context(Client(bridge.url, origin=origin)).call("pair.ask")["code"]

        with Client(bridge.url, origin="https://eager.example") as eager:
            for _ in range(MOST_IN_A_MINUTE.for_one_site):
                eager.call("pair.ask")
            assert refusal(eager.call, "pair.ask") == "too_many_requests"
        codes = [ask(f"https://{number}.greedy.example:{number + 1}") for number in range(MOST_WAITING.for_one_site)]
        assert refusal(ask, "https://another.greedy.example.") == "too_many_requests"
        codes += [ask(f"https://{number}.example") for number in range(MOST_WAITING.in_all - len(codes))]
        for late in ("https://late.example", "http://localhost.late.example", "http://8.8.8.8"):
            assert refusal(ask, late) == "too_many_requests"
        codes += [ask(FOUNDRY) for _ in range(MOST_WAITING.for_one_site)]
        assert refusal(ask, FOUNDRY) == "too_many_requests"
        codes += [ask(local) for local in ("http://127.0.0.1:30000", "http://[::1]", "http://192.168.1.4:30000")]
        assert len(set(codes)) == MOST_WAITING.in_all + MOST_WAITING.for_one_site + 3
        with Client.module(bridge) as typed:
            assert typed.welcome["lease"]


def test_idle_strangers_do_not_crowd_out_a_request(bridge, page):
    with ExitStack() as tabs:
        asker = tabs.enter_context(Client(bridge.url, origin=FOUNDRY))
        asker.call("pair.ask")
        for _ in range(MOST_UNPAIRED + 2):
            tabs.enter_context(Client(bridge.url))
        page.call("setup.deny", id=page.call("setup.state")["requests"][0]["id"])
        assert asker.notice("pair.answer") == {"outcome": "denied", "token": None}


def test_a_request_expires_and_cannot_then_be_allowed(tmp_path, monkeypatch):
    monkeypatch.setattr("oslona_bridge.server.pairing.REQUEST_SECONDS", 0.01)
    with Bridge(tmp_path) as bridge, Client.review(bridge) as page, Client(bridge.url, origin=FOUNDRY) as tab:
        tab.call("pair.ask")
        assert tab.notice("pair.answer") == {"outcome": "expired", "token": None}
        assert page.call("setup.state")["requests"] == []


def test_a_request_is_answered_once(bridge, page):
    with Client(bridge.url, origin=FOUNDRY) as tab:
        tab.call("pair.ask")
        [request] = page.call("setup.state")["requests"]
        page.call("setup.deny", id=request["id"])
        with pytest.raises(Refused) as caught:
            page.call("setup.allow", id=request["id"])
        assert (caught.value.code, page.call("setup.state")["allowed"]) == (Code.NOT_FOUND, [])


@pytest.mark.parametrize("name", ["allowances.json", "setup.json"])
@pytest.mark.parametrize("content", [b"\xff{", b'{"format": 2, "allowances": [], "steps": [], "foundry_data": null}'])
def test_a_damaged_or_newer_file_is_named_and_kept_and_pairing_goes_on(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with Bridge(tmp_path) as bridge, Client.review(bridge) as page:
        assert f"{name} cannot be read" in page.call("setup.messages")
        with with_token(bridge, allowed_token(bridge, page)):
            assert (tmp_path / f"{name}.unreadable").read_bytes() == content


def test_an_allowance_that_cannot_be_saved_holds_for_now_and_the_gm_is_told(bridge, page):
    (bridge.data_dir / "allowances.json").mkdir()
    with Client(bridge.url, origin=FOUNDRY) as tab:
        tab.call("pair.ask")
        assert refusal(page.call, "setup.allow", id=page.call("setup.state")["requests"][0]["id"]) == "state_unsaved"
        assert tab.call("hello", protocol=1, version=VERSION, token=tab.notice("pair.answer")["token"], table=TABLE)[
            "lease"
        ]


def test_what_is_copied_for_help_holds_no_secret(bridge, page):
    key = bridge.review_url.partition("=")[2]
    secrets = f"{bridge.code.lower()} {key} #key=other-key"
    with Client(bridge.url) as tab:
        tab.call("hello", protocol=1, code=bridge.code, table=TABLE | {"title": secrets})
        tab.call("self_test.report", text=secrets)
        assert "connected: [secret] [secret] #key=[secret]" in page.call("setup.messages")
        assert page.call("setup.state")["self_test"] == "[secret] [secret] #key=[secret]"


@pytest.mark.own_process
def test_an_unchecked_roll_is_no_first_roll_and_a_gm_with_an_older_log_has_no_first_run(bridge, page):
    assert page.call("setup.state")["is_first_run"]
    with Client.module(bridge) as tab:
        tab.log(unchecked())
    assert page.call("setup.state")["steps"] == ["seen", "paired"]
    bridge.kill()
    (bridge.data_dir / "setup.json").unlink(missing_ok=True)
    with Client.review(bridge.start()) as later:
        assert not later.call("setup.state")["is_first_run"]
