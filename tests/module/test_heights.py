"""Ground and woods at the table: the card's words, the side view, and the map's drawings."""

from playwright.sync_api import expect

from oslona_bridge.text.palette import LANDSCAPE_COLOURS
from tests.module.layouts import archer, creature, orc, scene, wall
from tests.support.layouts import ground, obstacle, tag

CLIFF = tag(obstacles={"cliff": ground(5, 0, 12, 8, 12)})


def side_view(tab):
    tab.card().click("Why?")
    expect(view := tab.page.locator(".oslona-side-view")).to_be_visible()
    return view


def test_each_reader_is_told_how_high_the_target_stands_and_sees_it_from_the_side(seat):
    table = seat(scene(archer(), orc(), **CLIFF))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    start = "Three-quarters cover, +5: the cliff's edge in the way"
    assert ala.use("Bow", 16).reasons == [f"{start}; Orc is 12 ft above Archer"]
    assert ala.card().reasons == [f"{start}; Orc is 12 ft above you"]
    gm.change("canvas.scene.tokens.get('Orc').update({displayName: 0})")
    ala.use("Bow", 16)
    assert ala.card().reasons == [f"{start}; the target is 12 ft above you"]
    for tab in (gm, ala):
        view = side_view(tab)
        expect(view.locator("text")).to_have_text(["30 ft", "0 ft", "12 ft"])
        tab.card().click("Why?")
        expect(view).to_have_count(0)


def test_a_players_side_view_holds_nothing_that_is_out_of_their_sight(seat):
    """The two heroes see the two ends, and neither sees into the closet between them."""
    closet = [wall(4, 2, 4, 5, "w"), wall(7, 2, 7, 5, "e"), wall(4, 2, 7, 2, "n"), wall(4, 5, 7, 5, "s")]
    tokens = archer(1, 3), creature("Scout", 10, 6, owner="ala"), orc(10, 3), creature("Rat", 6, 3)
    table = seat(scene(*tokens, walls=closet, tokenVision=True, **tag(obstacles={"it": obstacle(5, 3, 5.8, 4)})))
    gm, ala = table.gm, table.ala
    ala.aim("Archer", "Orc").js("canvas.tokens.get('Scout').control()")
    ala.use("Bow", 16)
    counts = {}
    for tab in (gm, ala):
        view = side_view(tab)
        counts[tab] = [view.locator(f"[data-look={look}]").count() for look in ("creature", "thing", "unseen")]
    assert counts == {gm: [1, 2, 0], ala: [0, 1, 1]}


def test_ground_and_woods_are_outlined_without_a_degree_and_only_within_a_players_sight(seat):
    things = {"cliff": ground(6, 0, 12, 5, 12), "pit": ground(2, 8, 4, 9, -10), "wood": obstacle(3, 0, 5, 2, "foliage")}
    table = seat(scene(archer(), orc(), walls=[wall(0, 6, 20, 6)], tokenVision=True, **tag(obstacles=things)))
    gm, ala = table.gm, table.ala
    gm.tool("overlay")
    gm.wait_for_texts("overlay", ["12 ft", "-10 ft"])
    gm.tool("tagged")
    ala.wait_for_texts("tagged", ["12 ft"])
    edges = [it for it in ala.play("shapes", "oslona.tagged") if it["kind"] != "figure"]
    assert {it["line"]["colour"] for it in edges} >= {int(it[1:], 16) for it in LANDSCAPE_COLOURS.values()}
    assert all(max(it["numbers"][1::2]) < 600 for it in edges)
