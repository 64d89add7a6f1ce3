"""What a player may learn and ask for."""

import json

from playwright.sync_api import expect

from oslona_bridge.text.palette import DEGREES
from tests.module.layouts import archer, barrier, creature, goblin, item, mage, orc, scene, wall

ASK = """async ([method, params]) => {
  const isOurs = data => data.type === "reply" && data.to === "console";
  const replied = new Promise(resolve => (game.socket.spy = data => isOurs(data) && resolve(data)));
  game.socket.emit("module.oslona", { type: "request", from: "console", to: server, id: 1, method, params });
  return replied;
}"""
FORBIDDEN = -2


def point_at_server(tab):
    """Tell ASK which of the GM's tabs serves the table."""
    server = next(sent["data"]["from"] for sent in tab.table.world.traffic if sent["user"] == "gm")
    tab.js("server => (globalThis.server = server)", server)


def test_a_concealed_name_a_secret_door_and_the_ac_stay_with_the_gm(play):
    spy = creature("Doppelganger", 4, 3, displayName=0)
    table = play(scene(archer(), orc(displayName=40), spy))
    ala = table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    assert card.reasons == ["Half cover, +2: Doppelganger in the way"]
    shown = " ".join(ala.card().cover.inner_text().split())
    assert shown == "Target 1 Half cover, +2: a creature in the way A creature gives at most half. Why?"

    table.gm.do("create", "Wall", barrier(door=2))
    ala.use("Bow", 16)
    assert ala.card().reasons == ["Total cover: a wall in the way"]
    replies = [sent for sent in table.world.traffic if sent["user"] == "gm"]
    messages = [step for step in table.world.operations if step["name"] == "ChatMessage"]
    told = json.dumps([replies, messages]).replace("\\", "")
    for secret in (
        '"name": "Doppelganger',
        '"name":"Doppelganger',
        "door",
        table.bridge.code,
        table.bridge.review_url[-12:],
    ):
        assert secret not in told


def test_a_hidden_attacker_leaves_no_sight_lines_and_a_hidden_target_no_note(seat):
    table = seat(scene(archer(), orc(hidden=True), goblin()))
    ala = table.ala
    table.gm.aim("Orc", "Archer").use("Bow", 16)
    assert ala.card().reasons == ["Half cover, +2: something in the way"]
    assert ala.card().cover.get_by_role("button").count() == 0
    assert table.gm.aim("Archer", "Orc").use("Bow", 16).cover.count() == 1
    assert ala.card().cover.count() == 0


def test_a_player_cannot_override_alter_a_scene_or_read_the_log(seat):
    table = seat(scene(archer(), mage(), orc(), goblin(), creature("Lurker", 9, 9, hidden=True)))
    bob = table.bob
    table.ala.aim("Archer", "Orc").use("Bow", 16)
    [line] = table.log()
    point_at_server(bob)
    pair = {"scene": "field", "attacker": "Archer", "target": "Orc"}
    parties = {"scene": {"id": "field"}, "attacker": {"id": "Archer"}, "target": {"id": "Orc"}}
    requests = [
        ("log.override", {"id": "x", "decision": line["id"], "time": 1, "degree": "none"}),
        ("log.decision", {"id": "y", "time": 1, "status": "unchecked", "action": "rwak", **parties}),
        ("keep", {**pair, "degree": "none"}),
        ("scene.put", {"scene": {"_id": "field"}}),
        ("scene.change", {"scene": "field", "seq": 1, "changes": [{"collection": "tokens", "id": "Goblin"}]}),
        ("scene.drop", {"scene": "field"}),
        ("hello", {}),
        ("log.list", {}),
        ("constructor", {}),
        ("overlay", {"scene": "field"}),
        ("plan", {"scene": "field", "token": "Mage"}),
        ("hiding", {"scene": "field", "token": "Orc"}),
        ("map", {"scene": "field", "token": "Mage", "enemies": ["Lurker"]}),
        ("rule", {"question": pair}),
        ("rule", {"question": {**pair, "attacker": "Mage", "measure_from": "Lurker"}}),
    ]
    dragged = [{"token": "Orc", "x": 0, "y": 0}]
    requests += [
        ("rule", {"question": {**pair, "attacker": "Mage"}, "dragged": dragged}),
        ("map", {"scene": "field", "token": "Mage", "enemies": ["Orc"], "dragged": dragged}),
    ]
    for request in requests:
        assert bob.js(ASK, request)["error"]["code"] == FORBIDDEN, request
    assert "error" in bob.js(ASK, ("rule", None))
    assert "result" in bob.js(ASK, ("rule", {"question": {**pair, "attacker": "Mage"}}))

    bob.change("game.socket.emit('module.oslona', { type: 'serving', from: 'console', identifiers: [], presets: [] })")
    assert table.ala.use("Bow", 16).rows == {"Orc": "miss 17"}
    assert [line["degree"] for line in table.log()] == ["half", "half"]


def test_a_player_cannot_allow_their_own_refused_attack(seat):
    table = seat(scene(archer(), orc(), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    ala.use("Bow", 16)
    ala.change(
        """Promise.all(game.messages.map(message =>
          message.setFlag("oslona", `notes.${Object.keys(message.flags.oslona.notes)}.change`, it)))""",
        {"degree": "none", "allowed": True},
    )
    assert ala.use("Bow", 16).is_refusal


def test_names_stay_text(seat):
    name = "<img src=x onerror=alert(1)>"
    feat = item(name, "feat", flags={"oslona": {"feature": "sharpshooter"}})
    tokens = archer(items=[feat]), creature(name, 4, 3), creature(f"{name}2", 7, 3)
    table = seat(scene(*tokens, walls=[{"_id": name, "c": [0, 0, 1e30, 0]}]))
    gm = table.gm.aim("Archer", f"{name}2")
    expect(gm.notices).to_contain_text(name)
    expect(gm.open_dialog("Bow", 16)).to_contain_text(f"{name} in the way; {name} ignores it")
    assert gm.page.locator("img").count() == 0
    gm.submit_dialog().click("More…")
    expect(gm.dialog).to_contain_text(f"{name}2")
    gm.tool("plan")
    expect(gm.page.locator(".oslona-plan")).to_contain_text(name)
    assert gm.page.locator("img").count() == 0


def test_a_players_cover_map_does_not_betray_a_monsters_feat(seat):
    sharpshooter = orc(items=[item("Sharpshooter", "feat", identifier="sharpshooter")])
    low_wall = wall(4, 2, 4, 5, "low", {"preset": "low_wall"}, move=0, sight=0)
    table = seat(scene(archer(), sharpshooter, walls=[low_wall, wall(0, 6, 12, 6)]))

    def shades(tab):
        tab.aim("Archer", "Orc").tool("map")
        tab.until("() => play.shapes('oslona.map').length")
        return {f"#{it['fill']['colour']:06x}" for it in tab.play("shapes", "oslona.map") if it["kind"] == "polygon"}

    assert DEGREES["half"].colour in shades(table.ala)
    assert shades(table.gm) == {DEGREES["total"].colour}

    point_at_server(table.ala)
    asked = {"scene": "field", "token": "Archer", "enemies": ["Orc"], "radius": 20, "action": "rwak"}
    assert "half" in {space["degree"] for space in table.ala.js(ASK, ("map", asked))["result"]["spaces"]}
