"""Where can I hide?, and the GM's word on a Stealth roll."""

import json

from playwright.sync_api import expect

from tests.module.hiding import hiding_map, mark_defeated, roll_skill, start_combat, stealth_word, where_to_hide
from tests.module.layouts import archer, creature, goblin, orc, scene, wall
from tests.support.running import Bridge

LOW_WALL = wall(4, 2, 4, 5, "low", {"preset": "low_wall"}, move=0, sight=0)
BEHIND_IT = 3, 3
OPEN_TO_ORC = "No cover from Orc: too little to hide."


def test_the_map_follows_the_fight_and_says_what_it_judges(seat):
    house = wall(2, 6, 12, 6, "house")
    table = seat(scene(archer(), orc(9, 3), goblin(0, 0), walls=[LOW_WALL, house]))
    gm, ala = table.gm, table.ala
    ala.play("select", "Archer")
    start_combat(gm, "Archer", "Orc", "Goblin")
    assert BEHIND_IT not in where_to_hide(ala, "Archer").degrees
    assert "Only the 2 enemies that you see count. Oslona judges cover, not light" in hiding_map(ala).legend

    mark_defeated(gm, "Goblin")
    shown = hiding_map(ala)
    assert (shown.degrees[BEHIND_IT], shown.degrees[3, 7]) == ("three_quarters", "total")
    assert BEHIND_IT in shown.prone and (3, 7) not in shown.prone
    assert "▼ Only while prone" in shown.legend
    assert where_to_hide(gm, "Archer")[:2] == shown[:2]

    gm.change("play.token('Archer').actor.update({ 'system.attributes.movement.walk': 5 })")
    assert all(abs(column - 1) <= 1 and abs(row - 3) <= 1 for column, row in hiding_map(ala).degrees)
    gm.do("addStatus", "Orc", "unconscious")
    assert hiding_map(ala) == ({}, set(), "You see no enemy for Archer to hide from.")
    gm.play("select")
    assert hiding_map(gm).legend == "Select a token to see where it can hide."
    gm.change("play.token('Archer').actor.update({ 'system.attributes.movement.walk': 9000 })")
    assert "the speed must be from 0 to 300 ft" in hiding_map(ala).legend
    ala.tool("hiding")
    expect(ala.page.locator("#oslona-hiding")).to_have_count(0)
    assert ala.js("play.token('Archer').actor.statuses.size") == 0


def test_a_creature_that_hovers_or_cannot_walk_goes_by_the_speed_that_it_has(play):
    speeds = {
        "Wisp": {"walk": 0, "fly": 30},
        "Ghost": {"walk": 5, "fly": 30, "hover": True},
        "Shark": {"walk": 0, "swim": 30},
        "Bat": {"walk": 5, "fly": 30},
    }
    tokens = [creature(name, column, 3) for column, name in enumerate(speeds, 3)]
    for token, movement in zip(tokens, speeds.values(), strict=True):
        token["sheet"]["system"]["attributes"]["movement"] = movement
    gm = play(scene(archer(1, 1), *tokens, walls=[wall(0, 6, 6, 6)])).gm
    gm.tool("hiding")

    def hides(name):
        gm.play("select", name)
        expect(gm.page.locator("#oslona-hiding")).to_contain_text(name)
        return bool(hiding_map(gm).degrees)

    assert [hides(name) for name in speeds] == [True, True, True, False]
    gm.do("addStatus", "Bat", "flying")
    assert hides("Bat")


def test_a_players_map_knows_only_what_they_see(seat):
    unknown = [
        creature("Stalker", 0, 3, statuses=["invisible"]),
        creature("Lurker", *BEHIND_IT, hidden=True),
        creature("Mimic", 0, 5, disposition=-2),
    ]
    table = seat(scene(archer(), orc(9, 3), *unknown, walls=[LOW_WALL, wall(0, 6, 4, 6)], tokenVision=True))
    shown = where_to_hide(table.ala, "Archer")
    assert BEHIND_IT in shown.degrees and "Only the 1 enemy" in shown.legend
    replies = [sent["data"].get("result") or {} for sent in table.world.traffic]
    assert max(space["y"] for reply in replies for space in reply.get("spaces", [])) < 600
    assert not any(it["name"] in json.dumps(replies) for it in unknown)
    assert "4 enemies count" in where_to_hide(table.gm, "Archer").legend


def test_a_stealth_roll_in_combat_tells_the_gm_alone_and_once(play):
    twins = [goblin(column, 0) | {"_id": f"goblin{column}"} for column in (0, 1)]
    table = play(scene(archer(*BEHIND_IT), orc(9, 3), *twins, creature("<b>Spy", 0, 5, hidden=True), walls=[LOW_WALL]))
    gm, ala = table.gm, table.ala
    roll_skill(ala, "Archer")
    start_combat(gm, "Archer", "Orc")
    roll_skill(ala, "Archer", "prc")
    roll_skill(ala, "Archer")
    word = [
        "No cover from <b>Spy (hidden) and Goblin \N{MULTIPLICATION SIGN}2: too little to hide.",
        "Half cover from Orc: too little to hide.",
    ]
    assert stealth_word(gm) == word
    expect(gm.page.locator(".oslona-stealth")).to_contain_text("judges cover, not light")
    assert ala.page.locator(".oslona-stealth").count() == 0
    assert "Spy" not in json.dumps([table.world.traffic, table.world.operations])

    gm.do("move", "Archer", [8, 3])
    assert stealth_word(gm.reload()) == word
    assert gm.page.locator(".oslona-stealth").count() == 1
    assert gm.js("[game.messages.size, play.token('Archer').actor.statuses.size]") == [3, 0]


def test_the_word_goes_by_the_gms_kept_degree_and_reaches_a_second_gm(seat):
    table = seat(scene(archer(), orc()))
    gm = table.gm
    cogm = table.open("cogm", language="pl").wait_for_status("connected")
    start_combat(gm, "Archer", "Orc")
    roll_skill(gm, "Orc")
    assert stealth_word(cogm) == ["Bez osłony (za mało, aby się ukryć): Archer."]
    gm.aim("Orc", "Archer").use("Bow", 16).change_in_dialog("three_quarters", is_kept=True, by_menu=True)
    expect(gm.card().cover).to_contain_text("The degree is kept")
    roll_skill(gm, "Archer", speaker={"scene": None, "token": None})
    assert stealth_word(gm) == ["Every enemy leaves it three-quarters or total cover."]
    assert where_to_hide(gm, "Archer").degrees == {(1, 3): "three_quarters"}


def test_a_whole_band_may_roll_at_once_and_a_roll_without_the_bridge_is_unchecked(seat, tmp_path):
    with Bridge(tmp_path) as bridge:
        gm = seat(scene(archer(), orc()), bridge=bridge).gm
        start_combat(gm, "Archer", "Orc")
        gm.change("""Promise.all(Array.from({ length: 20 }, () =>
          play.token("Archer").actor.rollSkill({ skill: "ste" }, { configure: false })))""")
        expect(gm.page.get_by_text(OPEN_TO_ORC)).to_have_count(20)
    gm.until("() => game.modules.get('oslona').api.status() !== 'connected'")
    roll_skill(gm, "Archer")
    assert stealth_word(gm) == ["Cover unchecked"]
