"""Rolls that wait in a browser for the bridge."""

import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, goblin, orc, scene
from tests.support.running import wait_until

COPY_WAITING_ROLL = """count => {
  const key = Object.keys(localStorage).find(key => key.startsWith("oslona.outbox."));
  const { method, params } = JSON.parse(localStorage[key]);
  for (let n = 0; n < count; n++) {
    localStorage[`${key}${n}`] = JSON.stringify({ method, params: { ...params, id: `${params.id}${n}` } });
  }
}"""
LEAVE_ROOM = """room => {
  let filler = "";
  for (let step = 2 ** 23; step >= 1; step /= 2) {
    try {
      localStorage.filler = filler + "x".repeat(step);
      filler = localStorage.filler;
    } catch {}
  }
  localStorage.filler = filler.slice(room);
}"""


def without_a_bridge(table, user):
    """Returns the tab of a user who has made one roll that nobody could log."""
    tab = table.open(user, stored={"greeted": True}).aim("Archer", "Orc")
    tab.do("use", "Bow", {"d20": 10})
    return tab


def test_more_than_a_thousand_rolls_wait_through_a_reload(seat):
    table = seat(scene(archer(), orc(), goblin()))
    tab = without_a_bridge(table, "cogm")
    tab.js(COPY_WAITING_ROLL, 1000)
    tab.do("use", "Bow", {"d20": 11})
    expect(tab.notices.filter(has_text="no room")).to_have_count(0)
    tab.reload()
    assert tab.js("Object.keys(localStorage).filter(key => key.startsWith('oslona.outbox.')).length") == 1002


@pytest.mark.parametrize("user", ["ala", "cogm"])
def test_waiting_rolls_leave_room_for_foundry_and_the_gm_is_told_once_when_there_is_no_more(seat, user):
    table = seat(scene(archer(), orc(), goblin()))
    tab = without_a_bridge(table, user)
    tab.js(COPY_WAITING_ROLL, 100)
    tab.js(LEAVE_ROOM, 900_000)
    for d20 in (11, 12):
        tab.do("use", "Bow", {"d20": d20})
    tab.js("() => { localStorage.foundry = 'x'.repeat(899_990); }")
    warnings = tab.notices if user == "cogm" else table.gm.page.locator("#chat .chat-message:visible")
    expect(warnings.filter(has_text="has no room for more rolls")).to_have_count(1)
    table.gm.wait_for_status("connected")
    wait_until(lambda: len(table.log()) >= 103)
    assert sorted(line["total"] for line in table.log()) == [10] * 101 + [11, 12]


def test_the_gm_is_told_of_a_roll_that_the_log_refuses_and_the_rest_go_on(seat):
    table = seat(scene(archer(), orc(), goblin()))
    ala = without_a_bridge(table, "ala")
    ala.js(COPY_WAITING_ROLL, 2)
    ala.js("""() => {
      const keys = Object.keys(localStorage).filter(key => key.startsWith("oslona.outbox.")).sort();
      for (const key of keys.slice(0, 2)) localStorage[key] = localStorage[key].replace("rwak", "dance");
    }""")
    whispers = table.gm.page.locator("#chat .chat-message:visible").filter(has_text="is missing from it")
    assert len(table.log()) == 1
    expect(whispers).to_have_count(1)
    assert len(table.errors) == 2
    table.errors.clear()
