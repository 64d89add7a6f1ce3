"""A player on an upper floor is shown what they see from there, and nothing of the floor below."""

import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, creature, goblin, orc, scene, wall

WHOLE_MAP = {"x": 0, "y": 0, "width": 2000, "height": 2000}


def house(foundry):
    """Three creatures and a low wall are upstairs. A rat and a portcullis are below them."""
    upstairs = {"elevation": 10} | ({"level": "up"} if foundry == 14 else {})
    tokens = [archer(**upstairs), orc(**upstairs), goblin(**upstairs), creature("Rat", 3, 6)]
    walls = [
        wall(2, 8, 4, 8, "low", {"preset": "low_wall", "bottom": 10, "top": 13}, sight=0),
        wall(6, 8, 8, 8, "bars", {"preset": "portcullis", "bottom": 0, "top": 10}, sight=0),
    ]
    if foundry == 13:
        floor = {"tiles": [WHOLE_MAP | {"_id": "floor", "elevation": 10, "flags": {"levels": {}}}]}
    else:
        surface = {"_id": "surface", "type": "defineSurface", "system": {"placement": "bottom"}}
        region = {"_id": "floor", "shapes": [{"type": "rectangle", **WHOLE_MAP}], "behaviors": [surface]}
        floor = {
            "regions": [region | {"elevation": {"bottom": 10, "top": 20}}],
            "levels": [
                {"_id": "up", "name": "Upstairs", "elevation": {"bottom": 10, "top": 20}},
                {"_id": "down", "name": "Downstairs", "elevation": {"bottom": 0, "top": 10}},
            ],
        }
        tokens[-1]["level"] = "down"
    return scene(*tokens, walls=walls, tokenVision=True, **floor)


@pytest.mark.parametrize(
    ("dnd5e", "foundry", "modules"), [(5, 13, ["levels"]), (6, 14, [])], ids=["levels", "foundry14"]
)
def test_a_player_upstairs_has_a_map_badges_and_sight_lines(seat, dnd5e, foundry, modules):
    table = seat(house(foundry), dnd5e=dnd5e, modules=modules)
    ala = table.ala.aim("Archer", "Orc")
    assert ala.js("['Orc', 'Rat'].map(name => play.token(name).object.visible)") == [True, False]
    ala.use("Bow", 16)
    ala.card().click("Why?")
    assert (ala.notices.count(), bool(ala.play("shapes", "oslona.why"))) == (0, True)
    expect(view := ala.page.locator(".oslona-side-view")).to_be_visible()
    assert view.locator("[data-look=unseen]").count() == 0
    ala.play("drag", "Archer", [3, 3])
    ala.wait_for_texts("dragBadges", ["Half cover, +2", "Here: Half cover, +2"])
    ala.do("drop", {"isCancelled": True})
    ala.tool("map")
    ala.until("() => play.shapes('oslona.map').length")
    table.gm.tool("tagged")
    ala.wait_for_texts("tagged", ["+2"])
    report = table.gm.aim("Archer").js("import('/modules/oslona/scripts/self-test.mjs').then(it => it.runSelfTest())")
    assert "ok       A selected token sees the floor" in report
