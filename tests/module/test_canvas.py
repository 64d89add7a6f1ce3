"""What is drawn on the canvas."""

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
    assert table.ala.page.locator("[data-tool]").all_inner_texts() == ["Show cover against the target"]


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
