"""What is drawn on the canvas."""

from statistics import fmean

import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, barrier, goblin, mage, orc, scene, screen, wall

HALF, THREE_QUARTERS, TOTAL = 0xF0E442, 0xE69F00, 0x0072B2


def shapes(tab, drawing):
    tab.until("name => play.shapes(name).length", f"oslona.{drawing}")
    return tab.play("shapes", f"oslona.{drawing}")


def test_a_badge_is_for_the_user_who_hovers_or_targets(seat):
    table = seat(scene(archer(), mage(), orc(), goblin()), scene(_id="empty"))
    gm, ala, bob = table.gm, table.ala, table.bob
    ala.play("hover", "Orc")
    ala.wait_for_texts("badges", ["Half cover, +2"])
    bob.play("target", "Orc")
    bob.wait_for_texts("badges", ["No cover"])
    assert gm.play("texts", "oslona.badges") == []
    ala.play("hover", "Orc", False)
    ala.wait_for_texts("badges", [])

    gm.change("play.token('Orc').update({ hidden: true })")
    bob.wait_for_texts("badges", [])
    gm.aim("Archer", "Orc").wait_for_texts("badges", ["Half cover, +2"])
    gm.change("game.settings.set('oslona', 'badges', false)")
    gm.wait_for_texts("badges", [])

    ala.play("hover", "Goblin")
    ala.change("canvas.view(game.scenes.get('empty')).then(() => canvas.view(game.scenes.get('field')))")
    ala.aim("Archer", "Mage").wait_for_texts("badges", ["No cover"])


def test_why_draws_the_sight_lines_from_the_vantage(seat):
    table = seat(scene(archer(), orc(), goblin(), tokenVision=True))
    ala = table.ala.aim("Archer", "Orc")
    ala.use("Bow", 16)
    ala.card().click("Why?")
    lines = [shape["numbers"] for shape in shapes(ala, "why") if shape["kind"] == "line"]
    assert len(lines) > 2
    assert all(100 <= x0 <= 200 and 300 <= y0 <= 400 and 700 <= x1 <= 800 for x0, y0, x1, _ in lines)
    assert table.gm.play("shapes", "oslona.why") == []
    ala.card().click("Why?")
    assert ala.play("shapes", "oslona.why") == []

    table.gm.do("create", "Wall", barrier())
    ala.card().click("Why?")
    expect(ala.notices).to_contain_text("You cannot see")
    table.gm.card().click("Why?")
    assert shapes(table.gm, "why")


def test_the_cover_map_shows_a_player_only_what_they_see(seat):
    walls = [wall(4, 2, 4, 5, "low", {"preset": "low_wall"}, move=0, sight=0), wall(0, 6, 12, 6)]
    table = seat(scene(archer(), orc(), walls=walls, tokenVision=True))
    shaded = {}
    for tab in (table.gm, table.ala):
        tab.tool("map")
        expect(tab.notices).to_contain_text("target an enemy")
        tab.aim("Archer", "Orc")
        polygons = [shape for shape in shapes(tab, "map") if shape["kind"] == "polygon"]
        shaded[tab] = {
            (min(s["numbers"][0::2]) // 100, min(s["numbers"][1::2]) // 100): s["fill"]["colour"] for s in polygons
        }
        assert shaded[tab][3, 3] == HALF
        assert (5, 3) not in shaded[tab]
    assert shaded[table.gm][3, 7] == TOTAL
    assert max(row for _, row in shaded[table.ala]) < 6
    table.ala.tool("map")
    assert table.ala.play("shapes", "oslona.map") == []


@pytest.mark.parametrize("size", [2, 3])
def test_the_shade_under_the_centre_of_a_large_token_is_its_cover_when_it_is_dropped_there(seat, size):
    walls = [wall(6, 0, 6, 4, "low", {"preset": "portcullis"}, sight=0)]
    table = seat(scene(archer(1, 1, width=size, height=size), orc(11, 3), walls=walls, tokenVision=True))
    shaded = []
    for tab in (table.gm, table.ala):
        tab.aim("Archer", "Orc").tool("map")
        tab.wait_for_texts("map", ["A shade is this token's cover\nwith its centre there"])
        polygons = [shape for shape in shapes(tab, "map") if shape["kind"] == "polygon"]
        shaded.append({(fmean(s["numbers"][0::2]), fmean(s["numbers"][1::2])): s["fill"]["colour"] for s in polygons})
    words = {None: "No cover", HALF: "Half cover, +2", THREE_QUARTERS: "Three-quarters cover, +5"}
    seen = set()
    for row in range(1, 6):
        by_gm, by_player = (shades.get((300 + 50 * size, 100 * row + 50 * size)) for shades in shaded)
        assert by_gm == by_player
        table.ala.do("move", "Archer", [3, row])
        table.gm.aim("Orc", "Archer").wait_for_texts("badges", [words[by_gm]])
        seen.add(by_gm)
    assert {None, THREE_QUARTERS} <= seen


def test_the_overlay_colours_obstacles_by_degree(seat):
    table = seat(scene(walls=[barrier(door=1), screen("portcullis")]))
    gm = table.gm
    gm.tool("overlay")
    assert {shape["numbers"][0]: shape["line"]["colour"] for shape in shapes(gm, "overlay")} == {
        500: TOTAL,
        700: THREE_QUARTERS,
    }
    gm.change("canvas.scene.walls.get('wall').update({ ds: 1 })")
    gm.until("() => play.shapes('oslona.overlay').length === 1")
    assert table.ala.page.locator("[data-tool]").all_inner_texts() == [
        "Show cover against the target",
        "Where can I hide?",
    ]


def test_the_planner_numbers_the_best_spaces_and_says_why(seat):
    table = seat(scene(archer(), orc(9, 3), walls=[screen("portcullis")]))
    gm = table.gm
    gm.tool("plan")
    expect(gm.notices).to_contain_text("Select one token")
    gm.aim("Orc").tool("plan")
    expect(gm.dialog.locator("li").first).to_contain_text(
        "Archer: three-quarters cover (a portcullis); a clear shot back."
    )
    assert gm.play("texts", "oslona.plan") == ["1", "2", "3", "4", "5"]
    gm.dialog.get_by_role("button", name="Close", exact=True).click()
    gm.wait_for_texts("plan", [])


def test_the_planner_minds_difficult_terrain_and_opportunity_attacks(seat):
    gm = seat(scene(archer(), mage(10, 3), orc(9, 3), walls=[wall(7, 7, 10, 7)])).gm.aim("Orc")
    gm.tool("plan")
    expect(gm.dialog).to_contain_text("an opportunity attack from Mage")
    gm.dialog.get_by_role("button", name="Close", exact=True).click()
    expect(gm.dialog).to_have_count(0)
    slow = {"type": "modifyMovementCost", "system": {"difficulties": {"walk": 5}}}
    bog = {"shapes": [{"type": "rectangle", "x": 0, "y": 0, "width": 2000, "height": 2000}], "behaviors": [slow]}
    gm.do("create", "Region", bog)
    gm.tool("plan")
    expect(gm.dialog.locator("li").first).to_be_visible()
    assert set(gm.dialog.locator("li strong").all_inner_texts()) <= {"Stay here", "Move 25 ft"}


def test_the_planner_takes_the_actors_own_speed(play):
    gm = play(scene(archer(), orc(9, 3), walls=[wall(3, 7, 6, 7)])).gm
    gm.js("play.token('Archer').actor.update({'system.attributes.movement.walk': 5})")
    gm.aim("Archer", "Orc").tool("plan")
    expect(gm.dialog.locator("li").first).to_be_visible()
    assert set(gm.dialog.locator("li strong").all_inner_texts()) <= {"Stay here", "Move 5 ft"}


def shaded_columns(tab):
    return {min(shape["numbers"][0::2]) // 100 for shape in shapes(tab, "map") if shape["kind"] == "polygon"}


def test_badges_follow_a_drag_and_nothing_is_logged_of_it(seat):
    table = seat(scene(archer(), orc(), goblin()))
    ala = table.ala.aim("Archer", "Orc")
    ala.wait_for_texts("badges", ["Half cover, +2"])
    ala.play("drag", "Archer", [1.2, 4.1], [4.8, 6.9])
    ala.wait_for_texts("dragBadges", ["No cover", "Here: No cover"])
    assert ala.play("texts", "oslona.badges") == []
    assert ala.use("Bow", 16).rows == {"Orc": "miss 17"}
    ala.play("drag", "Archer", [3, 3])
    ala.wait_for_texts("dragBadges", ["Half cover, +2", "Here: Half cover, +2"])

    ala.play("drag", "Archer", [5, 7])
    ala.do("drop", {"isCancelled": True})
    ala.wait_for_texts("badges", ["Half cover, +2"])
    assert ala.play("texts", "oslona.dragBadges") == []
    ala.play("drag", "Archer", [5, 7])
    ala.do("drop")
    ala.wait_for_texts("badges", ["No cover"])
    assert [line["degree"] for line in table.log()] == ["half"]


def test_a_drag_with_shift_is_ruled_on_where_the_token_would_be_dropped(seat):
    """The wall runs through the middle of a space, so snapping takes the archer to its other side."""
    gm = seat(scene(archer(), orc(), walls=[wall(4.3, 0, 4.3, 8)])).gm.aim("Archer", "Orc")
    gm.play("drag", "Archer", [3.55, 3])
    gm.wait_for_texts("dragBadges", ["No cover", "Here: No cover"])
    gm.page.keyboard.down("Shift")
    gm.play("drag", "Archer", [3.52, 3])
    gm.until("() => play.texts('oslona.dragBadges').length && !play.texts('oslona.dragBadges').includes('No cover')")
    [held, _] = gm.play("texts", "oslona.dragBadges")
    gm.do("drop")
    gm.page.keyboard.up("Shift")
    gm.wait_for_texts("badges", [held])


def test_the_shading_follows_a_dragged_enemy(seat):
    gm = seat(scene(archer(), orc(), walls=[wall(5, 0, 5, 20)])).gm.aim("Orc", "Orc")
    gm.tool("map")
    assert max(shaded_columns(gm)) == 4
    gm.play("drag", "Orc", [2, 3])
    gm.until("() => play.shapes('oslona.map').some(shape => shape.numbers[0] > 900)")
    assert 4 not in shaded_columns(gm)
    assert gm.js("play.token('Orc')._source.x") == 700


def test_a_drag_does_not_flood_the_bridge_or_scout_behind_a_wall(seat):
    table = seat(scene(archer(), orc(3, 6), walls=[barrier()], tokenVision=True, grid={"type": 0}))
    ala = table.ala.aim("Archer", "Orc")
    ala.wait_for_texts("badges", ["No cover"])
    ala.js("""() => {
      const emit = game.socket.emit.bind(game.socket);
      globalThis.held = [];
      game.socket.emit = (...args) => (held.push(...(args[1]?.params?.dragged ?? [])), emit(...args));
    }""")
    ala.play("drag", "Archer", *([1 + step / 100, 3] for step in range(1, 101)))
    ala.wait_for_texts("dragBadges", ["No cover", "Here: No cover"])
    ala.play("drag", "Archer", [8, 3])
    ala.wait_for_texts("badges", ["No cover"])
    # Any news from the GM's tab has the same place asked about again, so the number of questions is not fixed.
    asked = ala.js("held.map(place => place.x)")
    assert set(asked) == {200}
    assert len(asked) < 20


def test_a_secret_token_is_something_and_has_no_badge(seat):
    table = seat(scene(archer(), orc(), goblin(disposition=-2)))
    ala = table.ala.aim("Archer", "Orc")
    ala.play("hover", "Goblin")
    ala.use("Bow", 16)
    assert ala.card().reasons == ["Half cover, +2: something in the way"]
    ala.wait_for_texts("badges", ["Half cover, +2"])
    assert "Goblin" not in ala.js("JSON.stringify(game.messages.contents.at(-1).rolls)")
    for gm in (table.gm, table.gm.reload()):
        expect(gm.card().cover).to_contain_text("Half cover, +2: Goblin in the wayA creature gives at most half")
    assert ala.card().reasons == ["Half cover, +2: something in the way"]
    assert not any("Goblin" in str(sent) for sent in table.world.traffic)


def test_the_card_and_the_sight_lines_say_what_capped_the_degree(seat):
    table = seat(scene(archer(), orc(), walls=[screen("portcullis")]))
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    expect(card.cover).to_contain_text("A portcullis gives at most three-quarters.")
    card.click("Why?")
    caption = "Behind a portcullis: three-quarters cover\nA portcullis gives at most three-quarters"
    table.gm.wait_for_texts("why", [caption])


def test_a_user_cancels_their_own_map_or_plan_and_nobody_elses(seat):
    table = seat(scene(archer(), mage(), orc(), walls=[barrier()]))
    gm, ala, bob = table.gm, table.ala.aim("Archer", "Orc"), table.bob.aim("Mage", "Orc")
    # What the GM's tab sends to the bridge is held back, so the jobs stay under way for as long as the test needs.
    gm.js("""() => {
      const { send } = WebSocket.prototype;
      const held = [];
      WebSocket.prototype.send = function (text) {
        if (this.url.includes(game.settings.get("oslona", "address"))) held.push([this, text]);
        else send.call(this, text);
      };
      globalThis.heldCalls = () => held.map(([, text]) => JSON.parse(text));
      globalThis.release = () => {
        WebSocket.prototype.send = send;
        for (const [socket, text] of held) socket.send(text);
      };
    }""")
    for tab in (ala, bob):
        tab.tool("map")
    gm.aim("Orc").tool("plan")
    for tab, words in ((ala, "Working out the cover map"), (gm, "Planning the move")):
        bar = tab.page.locator("#oslona-jobs p")
        expect(bar).to_contain_text(words)
        bar.get_by_role("button", name="Cancel").click()
        expect(bar).to_have_count(0)
    table.catch_up()
    calls = gm.js("heldCalls().filter(it => it.method === 'cancel').map(it => it.params)")
    # The tab's watchdog asks a silent bridge for a sign of life with the same call.
    cancelled = [(it["method"], it["asker"].split("/")[0]) for it in calls if it["asker"] != "watchdog"]
    assert sorted(cancelled) == [("map", "ala"), ("plan", "gm")]
    gm.js("release()")
    assert shapes(bob, "map")
    assert (ala.play("shapes", "oslona.map"), gm.dialog.count()) == ([], 0)
