"""A first evening in Firefox: the module from pairing to the self-test, and then the review page."""

import pytest

from tests.host.server import World
from tests.module import layouts
from tests.module.layouts import archer, goblin, orc, scene
from tests.module.maps import backdrop, room, upload
from tests.support.client import Client
from tests.support.firefox import NO_FIREFOX, find_firefox, firefox
from tests.support.running import Bridge


@pytest.fixture(scope="module")
def running_firefox(tmp_path_factory):
    if not find_firefox():
        pytest.skip(NO_FIREFOX)
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def tab(running_firefox):
    running_firefox.errors.clear()
    yield running_firefox
    running_firefox.go_to("about:blank")
    assert running_firefox.errors == []


def test_the_module_pairs_rules_and_passes_its_self_test(tab, host, common_bridge):
    field = scene(archer(), orc(), goblin(), **backdrop(upload(host, "floor.png", room())))
    host.worlds["firefox"] = World(layouts.world("firefox", 6, [field], {}, [], 14))
    tab.go_to(f"http://127.0.0.1:{host.port}/blank.html")
    tab.js(f"localStorage['oslona.address'] = JSON.stringify('{common_bridge.url}')")
    tab.go_to(f"http://127.0.0.1:{host.port}/index.html?world=firefox&user=gm")
    tab.until("document.getElementById('oslona-request-code')")
    digits = tab.js("document.getElementById('oslona-request-code').textContent")
    with Client.review(common_bridge) as page:
        [request] = [it for it in page.call("setup.state")["requests"] if it["code"] == digits]
        assert request["origin"] == f"http://127.0.0.1:{host.port}"
        page.call("setup.allow", id=request["id"])
    tab.wait_for_text("#notifications", "Oslona is connected")

    tab.js("[play.select('Archer'), play.target('Orc')]")
    tab.until("String(play.texts('oslona.badges')) === 'Half cover, +2'")
    tab.js("void play.use('Bow', { d20: 16, dialog: true })")
    tab.wait_for_text(".oslona-roll", "Goblin in the way")
    tab.click("[data-action=normal]")
    tab.wait_for_text(".target.miss", "17")
    tab.wait_for_text(".oslona-card", "Half cover, +2: Goblin in the way")

    tab.until("!Object.keys(localStorage).some(key => key.startsWith('oslona.outbox.'))")
    tab.js("play.openMenu('oslona.selfTest')")
    tab.wait_for_text(".oslona-report", "ok       The map's picture can be read and copied")
    assert "FAILED" not in tab.js("document.querySelector('.oslona-report').value")


def test_the_review_page_draws_a_scene_rules_on_it_and_lists_the_decision(tab, tmp_path):
    with Bridge(tmp_path / "data", is_demo=True) as demo:
        tab.go_to(demo.review_url)
        tab.wait_for_text(".ruling h2", "Half cover")
        tab.click(".stage .viewport [data-key='cultist'] polygon")
        tab.wait_for_text(".ruling h2", "Total cover")
        tab.wait_for_text(".latest .decision", "Ranger → Cultist")
        # The page is left first, because a call that the bridge's end cuts off is reported as an error.
        tab.go_to("about:blank")
