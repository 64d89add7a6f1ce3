"""Tabs, leases, restarts and lost messages: nothing sticks, and the game never stops."""

import json
import sqlite3
from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, barrier, goblin, mage, orc, scene

MISS, HIT = {"Orc": "miss 17"}, {"Orc": "hit 15"}
CLOCK = """{
  const timers = new Map();
  let lastId = 0;
  window.setInterval = run => (timers.set(++lastId, run), lastId);
  window.clearInterval = id => timers.delete(id);
  window.tick = () => [...timers.values()].forEach(run => run());
}"""


def open_with_clock(table, user):
    """Opens a tab whose repeating timers run only when the test lets time pass."""
    return table.open(user, prepare=lambda page: page.add_init_script(CLOCK)).wait_for_status("connected")


def let_time_pass(tab, then="null"):
    for _ in range(6):
        tab.js(f"async () => {{ tick(); await ({then}); }}")


def status_of(tab):
    return tab.js("game.modules.get('oslona').api.status()")


def test_a_second_gm_tab_and_a_co_gm_without_a_bridge_change_nothing(play):
    table = play(scene(archer(), orc(), goblin()))
    ala = table.ala
    others = [table.open(user).wait_for_status("connected") for user in ("gm", "cogm")]
    for tab in (ala, *others):
        assert tab.aim("Archer", "Orc").use("Bow", 16).rows == MISS
    others[1].card().change_to("none", "set by the GM")
    assert [line["degree"] for line in table.log()] == ["half", "half", "none"]


def test_a_player_on_a_scene_that_the_gm_is_not_viewing_is_served(play):
    table = play(scene(mage()), scene(archer(), orc(), goblin(4, 6), _id="cellar"))
    gm = table.gm
    ala = table.open("ala", scene="cellar").wait_for_status("connected").aim("Archer", "Orc")
    assert ala.use("Bow", 16).rows == HIT
    gm.change("game.scenes.get('cellar').tokens.get('Goblin').update({ y: 300 })")
    assert ala.use("Bow", 16).rows == MISS


@pytest.mark.own_process
def test_the_bridge_is_killed_and_restarted_in_mid_game(play, bridge):
    table = play(scene(archer(), orc(), goblin()), bridge=bridge)
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Bow", 16).rows == MISS
    bridge.kill()
    ala.wait_for_status("off")
    card = ala.use("Bow", 17)
    assert (card.rows, card.reasons) == (HIT, ["Cover unchecked"])
    table.gm.aim("Goblin", "Archer").use("Bow", 18)
    table.gm.do("move", "Goblin", [4, 6])
    for tab in (ala, table.gm):
        tab.reload()

    bridge.start()
    card = ala.wait_for_status("connected").aim("Archer", "Orc").use("Bow", 19)
    assert (card.rows, card.cover.count()) == (HIT, 0)
    logged = sorted((line["total"], line["status"]) for line in table.log())
    assert logged == [(16, "applied"), (17, "unchecked"), (18, "unchecked"), (19, "applied")]


@pytest.mark.own_process
def test_a_bridge_that_hangs_does_not_stop_the_roll(seat, bridge):
    table = seat(scene(archer(), orc(), goblin()), bridge=bridge)
    table.gm.wait_for_status("connected")
    ala = table.open("ala", wait=None).wait_for_status("connected")
    process = psutil.Process(bridge.process.pid)
    process.suspend()
    # Using the bow and rolling it both wait, and must share one second between them.
    ala.js("""() => {
      const { setTimeout } = window;
      window.waits = [];
      window.setTimeout = (run, delay) => (waits.push(delay), setTimeout(run, delay));
    }""")
    card = ala.aim("Archer", "Orc").use("Bow", 16)
    assert (card.rows, card.reasons) == (HIT, ["Cover unchecked"])
    assert sum(wait for wait in ala.js("waits") if wait < 2000) < 1000
    process.resume()
    ala.wait_for_texts("badges", ["Half cover, +2"])
    assert ala.use("Bow", 16).rows == MISS
    assert [line["status"] for line in table.log()] == ["unchecked", "applied"]


@pytest.mark.own_process
def test_the_light_goes_off_while_the_bridge_is_frozen(seat, bridge):
    table = seat(scene(archer(), orc(), goblin()), bridge=bridge)
    gm = table.gm = open_with_clock(table, "gm")
    ala = table.ala
    # The bridge answers in order, so by the time of this answer it has answered whatever the tick asked.
    relay = "(await import('/modules/oslona/scripts/client/relay.mjs'))"
    let_time_pass(gm, f"{relay}.request('overlay', {{ scene: 'field' }})")
    assert status_of(gm) == "connected"
    process = psutil.Process(bridge.process.pid)
    process.suspend()
    let_time_pass(gm)
    assert status_of(gm) == "off"
    ala.wait_for_status("off")
    process.resume()
    assert ala.wait_for_status("connected").aim("Archer", "Orc").use("Bow", 16).rows == MISS


@pytest.mark.parametrize("has_crashed", [False, True], ids=["closed", "crashed"])
def test_the_light_goes_off_with_the_paired_tab_though_its_gm_has_another(seat, has_crashed):
    table = seat(scene(archer(), orc()))
    paired = table.gm
    ala = open_with_clock(table, "ala")
    unpaired = table.open("gm", stored={"greeted": True}, origin=f"http://localhost:{table.host.port}")
    unpaired.wait_for_status("connected")
    for _ in range(6):
        ala.js("tick()")
        for tab in (ala, paired, ala):
            tab.play("catchUp")
        assert status_of(ala) == "connected"
    if has_crashed:
        paired.js("game.socket.emit = () => {}")
    paired.close()
    if has_crashed:
        let_time_pass(ala)
    else:
        unpaired.wait_for_status("off")
    ala.wait_for_status("off")


def test_without_a_gm_the_roll_goes_ahead_and_is_logged_later(seat):
    table = seat(scene(archer(), orc(), goblin()))
    ala = table.open("ala").wait_for_status("off").aim("Archer", "Orc")
    ala.do("use", "Bow", {"d20": 16})
    assert ala.card().reasons == ["Cover unchecked"]
    assert table.gm.card().rows == HIT
    assert [line["status"] for line in table.log()] == ["unchecked"]


def test_a_decision_that_the_log_could_not_take_is_sent_again(seat, bridge):
    table = seat(scene(archer(), orc(), goblin()), bridge=bridge)
    ala = table.ala.aim("Archer", "Orc")
    file = bridge.data_dir / "log.sqlite3"
    with closing(sqlite3.connect(file)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        assert ala.use("Bow", 16).rows == MISS
        expect(table.gm.notices).to_contain_text("log cannot be written")
    assert [line["degree"] for line in table.log()] == ["half"]


def test_a_gm_reload_and_a_hand_over_heal(seat):
    table = seat(scene(archer(), orc(), goblin(4, 6)))
    ala = table.ala.aim("Archer", "Orc")
    table.gm.reload().wait_for_status("connected").do("move", "Goblin", [4, 3])
    ala.wait_for_texts("badges", ["Half cover, +2"])
    assert ala.use("Bow", 16).rows == MISS

    heir = table.open("gm").wait_for_status("connected")
    table.gm.close()
    table.gm = heir
    heir.do("move", "Goblin", [4, 6])
    ala.wait_for_texts("badges", ["No cover"])
    assert ala.use("Bow", 16).rows == HIT


@pytest.mark.parametrize("delivered", [[], [0], [1], [1, 0], [0, 0, 1, 1, 0]], ids=str)
def test_changes_that_are_lost_repeated_or_out_of_order_heal(seat, delivered):
    table = seat(scene(archer(), orc(), goblin(4, 6), walls=[barrier(door=1)]))
    ala = table.ala
    table.gm.change(
        """(async () => {
          const { send } = WebSocket.prototype;
          const held = [];
          WebSocket.prototype.send = function (text) {
            if (text.includes('"scene.change"')) held.push(() => send.call(this, text));
            else send.call(this, text);
          };
          await canvas.scene.walls.get("wall").update({ ds: 1 });
          await play.move("Goblin", [4, 3]);
          await play.catchUp();
          WebSocket.prototype.send = send;
          if (held.length !== 2) throw new Error(`${held.length} changes were sent`);
          for (const index of it) held[index]();
        })()""",
        delivered,
    )
    assert ala.aim("Archer", "Orc").use("Bow", 16).rows == MISS


def test_every_kind_of_change_reaches_the_ruling(seat):
    table = seat(scene(archer(), orc(), goblin()))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    box = {"x": 600, "y": 200, "width": 90, "height": 300}
    tagged = {"flags": {"oslona": {"cover": "three_quarters"}}}
    steps = [
        ("play.token('Goblin').update({ hidden: true })", None, "No cover"),
        ("play.token('Goblin').update({ hidden: false })", None, "Half cover, +2"),
        ("play.addStatus('Goblin', 'dead')", None, "No cover"),
        ("play.token('Goblin').actor.effects.contents[0].delete()", None, "Half cover, +2"),
        ("play.token('Goblin').actor.update({ 'system.attributes.hp.value': 0 })", None, "No cover"),
        (
            "play.create('Tile', it)",
            {**box, **tagged, "texture": {"anchorX": 0, "anchorY": 0}},
            "Three-quarters cover, +5",
        ),
        ("canvas.scene.tiles.contents[0].delete()", None, "No cover"),
        ("play.create('Region', it)", {"shapes": [{"type": "rectangle", **box}], **tagged}, "Three-quarters cover, +5"),
        ("canvas.scene.regions.contents[0].delete()", None, "No cover"),
        ("play.create('Wall', it)", barrier(), "Total cover"),
        ("canvas.scene.setFlag('oslona', 'kinds.wall', 'half')", None, "Half cover, +2"),
        ("canvas.scene.walls.get('wall').delete()", None, "No cover"),
    ]
    for code, argument, badge in steps:
        gm.change(code, argument)
        ala.wait_for_texts("badges", [badge])


def test_only_what_cover_needs_is_sent_and_a_bad_wall_is_named(seat):
    sent = []
    secret = {"flags": {"journal": {"note": "SECRET"}}, "texture": {"src": "SECRET.webp"}}
    table = seat(scene(archer(), orc(**secret), goblin(), walls=[{"_id": "broken", "c": [0, 0, 1e30, 5]}], **secret))
    listen = lambda socket: socket.url.startswith(table.bridge.url) and socket.on("framesent", sent.append)  # noqa: E731
    table.gm = table.open("gm", prepare=lambda page: page.on("websocket", listen)).wait_for_status("connected")
    assert table.gm.aim("Archer", "Orc").use("Bow", 16).rows == MISS
    expect(table.gm.notices).to_contain_text("broken")
    assert [json.loads(text)["method"] for text in sent].count("scene.put") == 1
    assert not any(word in text for text in sent for word in ("SECRET", "portrait", "Dagger"))


def test_a_change_that_has_nothing_to_do_with_cover_costs_no_question(seat):
    table = seat(scene(archer(), orc(), goblin()))
    ala = table.ala.aim("Archer", "Orc")
    ala.wait_for_texts("badges", ["Half cover, +2"])
    table.gm.change("canvas.scene.setFlag('weather', 'rain', true)")
    table.gm.change("play.token('Orc').update({ rotation: 90 })")
    assert ala.use("Guiding Bolt", 16).rows == MISS
    assert [sent["data"].get("method") for sent in table.world.traffic].count("rule") == 1
