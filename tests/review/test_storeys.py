"""One storey at a time, for Foundry 14's Levels, the Levels module and wall heights alike."""

import json

import pytest
from playwright.sync_api import expect

from oslona_bridge.foundry.storeys import storeys_of
from tests.review.gestures import add_token, drop, press, token_on_map, verdict
from tests.support.layouts import board_of, heights, outline, scene, token, wall
from tests.support.scene_client import SceneClient

MAP = {"width": 2000, "height": 1200, "padding": 0}
HOUSE = outline(1, 1, 9, 9, **heights(0, 10)), outline(4, 1, 9, 6, **heights(10, 20))
BANDS = {"levels": {"sceneLevels": [["10", "19", "Loft"], ["0", "9", "Hall"], ["-10", "-1", "Cellar"], ["x", None]]}}


def drawn_walls(page):
    """Returns how many walls the map shows."""
    paths = page.locator(".stage .walls-layer > path").all()
    return sum(path.get_attribute("d").count("M") for path in paths)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (scene(*HOUSE, flags=BANDS), [("Cellar", -10), ("Hall", 0), ("Loft", 10)]),
        (scene(flags={"levels": {"sceneLevels": [[15, 30, "Tower"]]}}), [("", 0), ("Tower", 15)]),
        (scene(*HOUSE, outline(1, 1, 9, 9, **heights(-10, 0))), [("", -10), ("", 0), ("", 10)]),
        (scene(outline(1, 1, 9, 9, **heights(7, 10)), wall(0, 0, 1, 0, **heights(12, 30))), [("", 0)]),
        (scene(outline(1, 1, 9, 9, **heights(-10, 8))), [("", 0)]),
    ],
    ids=["bands", "an unlisted ground", "wall heights", "lintels and a banner", "a sunken cliff"],
)
def test_which_storeys_a_scene_without_levels_has(source, expected):
    assert [(it.name, it.elevation) for it in storeys_of(board_of(source))] == expected


@pytest.mark.parametrize(
    ("file", "names", "upper", "walls"),
    [
        ("v14-manor-house-levels.json", ["Roof", "Second Floor", "First Floor", "Basement"], "Second Floor", 376),
        ("v14-warm-stone-inn-levels.json", ["3lvl", "2lvl", "1lvl"], "2lvl", 132),
        ("v9-tower-levels-gridless.json", ["Elevation 40", "OG3", "OG2", "OG", "EG"], "OG2", 114),
    ],
)
def test_a_real_map_shows_one_storey_and_new_tokens_stand_apart_on_its_floor(
    scene_tab, shared, file, names, upper, walls
):
    page = scene_tab
    page.set_input_files(".sources [type=file]", shared / "scenes" / file)
    expect(page.locator("[name=storey] option")).to_have_text(names, timeout=30_000)
    page.select_option("[name=storey]", label=upper)
    keys = [add_token(page, "Add a monster") for _ in range(3)]
    expect(page.locator("[name=elevation]")).to_have_value("20")
    expect(page.locator("[name=token-storey] option:checked")).to_have_text(upper)
    # A wall that stops neither sight nor movement is not drawn.
    assert walls - 5 <= drawn_walls(page) <= walls
    places = {token_on_map(page, key).get_attribute("transform") for key in keys}
    assert len(places) == 3
    for place in places:
        x, y = map(float, place.removeprefix("translate(").removesuffix(")").split())
        on_floor = "(floors, point) => floors.some(it => it.isPointInFill(new DOMPoint(...point)))"
        assert page.locator(".solid.floor").evaluate_all(on_floor, [x, y])
    page.select_option("[name=target]", "")
    page.select_option("[name=storey]", label=names[-1])
    expect(page.locator(".scene-tab .token")).to_have_count(0)


def test_a_shot_between_storeys_and_an_undo_that_turns_to_its_own(scene_tab):
    page = scene_tab
    pair = token("A", 15, 3), token("T", 8, 3, elevation=10), token("Cook", 2, 2)
    drop(page, "house.json", json.dumps(scene(*HOUSE, *pair, **MAP)))
    expect(page.locator("[name=storey] option")).to_have_text(["Elevation 10", "Ground"])
    expect(page.locator(".scene-tab .token")).to_have_text(["A", "Cook"])
    page.select_option("[name=target]", "T")
    expect(verdict(page)).to_contain_text("Total cover")
    expect(page.locator(".token.away")).to_have_text("T (10)")

    page.select_option("[name=storey]", label="Elevation 10")
    expect(page.locator(".scene-tab .token")).to_have_text(["A (0)", "T"])
    token_on_map(page, "T").locator("polygon").click()
    page.select_option("[name=token-storey]", label="Ground")
    expect(page.locator("[name=storey] option:checked")).to_have_text("Ground")
    press(page, "Undo")
    expect(page.locator("[name=storey] option:checked")).to_have_text("Elevation 10")
    page.reload()
    expect(page.locator(".scene-tab .token")).to_have_text(["A (0)", "T"])


def test_a_floor_tile_as_large_as_the_map_has_one_edge_and_new_tokens_stay_within_the_walls(bridge):
    upstairs = {"x": 0, "y": 0, "overhead": True, "flags": {"levels": {"rangeBottom": 10, "rangeTop": 19}}}
    floor, rug = upstairs | {"width": 2000, "height": 1200}, upstairs | {"x": 500, "y": 200, "width": 90, "height": 90}
    with SceneClient.review(bridge) as tab:
        tab.drop(scene(*HOUSE, tiles=[floor, rug], flags=BANDS, **MAP))
        assert len(tab.call("scene.storey", elevation=10)["floor"]) == 1
        added = tab.add(near=(1900, 1100))
        assert (added["x"], added["y"], added["elevation"]) == (850, 550, 10)


def test_cover_and_tags_stay_on_the_storey_that_they_were_given_on(bridge):
    pairs = [token(f"{name}{up}", x, 3, elevation=up) for name, x in (("A", 2), ("T", 8)) for up in (-10, 0, 10)]
    with SceneClient.review(bridge) as tab:
        tab.drop(scene(pairs, wall(12, 0, 12, 9), token("Far", 12, 3, elevation=10), flags=BANDS, **MAP))
        tab.draw("glass", (500, 100), (600, 100), (600, 700), (500, 700), floor=0, ceiling=10)
        assert [tab.shot(f"A{up}", f"T{up}") for up in (-10, 0, 10)] == ["none", "total", "none"]
        tab.call("scene.storey", elevation=10)
        assert "w1" not in tab.tag("w1", preset="low_wall")["elsewhere"]
        assert tab.shot("T10", "Far") == "half"
