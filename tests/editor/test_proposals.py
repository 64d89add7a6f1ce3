"""Searching, and deciding on what was found. The names of tiles stand in for the model wherever they can."""

import base64
import itertools
import json
import re

import pytest
from playwright.sync_api import expect
from shapely import Point, box

from tests.editor.drivers import ACCEPT_ALL, MODEL_PATIENCE_MS, overlap
from tests.editor.layouts import TABLE, as_png, field, furnished
from tests.module import maps
from tests.module.layouts import archer, orc, wall
from tests.support.running import Bridge

DOWNLOAD = re.compile(r"Download \d+ MB")
BARREL, STATUE = (200, 600, 280, 680), (400, 600, 480, 680)
# A search keeps one core busy for a minute or more.
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def seeing_bridge(tmp_path_factory, install_model):
    with Bridge(install_model(tmp_path_factory.mktemp("seeing"))) as running:
        yield running


def search_tiles(editor):
    editor.choose("Find cover", "Not now")
    expect(editor.message).to_contain_text("Only the names of tiles were searched")
    return editor.wait()


def test_without_the_model_tiles_are_found_and_nothing_counts_until_it_is_accepted(edit, bridge):
    editor = edit(furnished(), bridge=bridge, picture=as_png()).choose("Find cover")
    expect(editor.box).to_contain_text(re.compile(r"about \d+ MB, from https://huggingface.co/"))
    editor.choose("Not now").expect_boxes(TABLE, BARREL, STATUE, role="proposal").expect_shot("No cover")
    expect(editor.choose("List").rows.locator("image")).to_have_count(3)
    assert not (bridge.data_dir / "model").exists()

    editor.box.get_by_role("slider").fill("95")
    expect(editor.button("Accept all (0)")).to_be_disabled()
    editor.expect_count("proposal held", 3).box.get_by_role("slider").fill("50")
    editor.stroke((150, 550), (550, 750)).press("Enter").expect_cover(furniture=1, pillar=1).expect_shot("No cover")
    # A box takes the proposals in it, and leaves what has been accepted there.
    editor.stroke((50, 50), (950, 750)).expect_boxes(TABLE, role="selected")
    editor.choose("Accept all (1)").expect_cover(furniture=2, pillar=1).expect_shot("Half cover")
    search_tiles(editor).expect_count("proposal", 0)

    editor.choose("Undo", "Undo").expect_cover().expect_count("proposal", 3)
    editor.choose("Redo").expect_count("proposal", 1).choose("Undo").expect_count("proposal", 3)
    editor.choose("One by one").press("Enter", "Delete", "Control+z", "Delete", "Enter")
    expect(editor.box).to_contain_text("2 outlines give cover")
    editor.wait().expect_count("proposal", 0)


def test_proposals_are_decided_in_the_list_and_can_be_retagged_moved_and_reshaped(edit):
    editor = search_tiles(edit(furnished(), picture=as_png())).choose("List")
    editor.rows.filter(has_text="Pillar").get_by_label("Reject").click()
    editor.stroke((240, 640), (240, 540)).stroke((280, 580), (320, 600))
    editor.expect_boxes(TABLE, (200, 500, 320, 600), role="proposal").expect_cover()
    search_tiles(editor).expect_count("proposal", 2)
    editor.stroke((650, 300)).set("Kind", "pillar")
    editor.box.locator("li[aria-current]").get_by_label("Accept").click()
    editor.expect_shot("Three-quarters cover").rows.get_by_text("Furniture").click()
    editor.press("Enter").expect_boxes(TABLE, (200, 500, 320, 600))


def test_proposals_and_rejections_outlast_a_reload_and_a_look_at_another_scene(edit):
    here, elsewhere = furnished(), field(_id="elsewhere", width=1100)
    editor = search_tiles(edit(here, elsewhere, picture=as_png()))
    editor.stroke((240, 640)).press("Delete").stroke((440, 640)).press("Enter", "Delete").wait()
    editor.reload().expect_boxes(TABLE, role="proposal")
    editor.look_at(elsewhere).expect_count("proposal", 0).look_at(here).expect_boxes(TABLE, role="proposal")
    search_tiles(editor).expect_boxes(TABLE, role="proposal")
    search_tiles(editor.choose("Reject all").expect_count("proposal", 0).wait()).expect_count("proposal", 3)


def test_a_model_that_cannot_be_set_up_says_why(edit, tmp_path):
    with Bridge(tmp_path / "own", weights=tmp_path / "mine") as bridge:
        editor = edit(furnished(), bridge=bridge, picture=as_png()).choose("Find cover", DOWNLOAD)
        expect(editor.message).to_contain_text(str(tmp_path / "mine"))
        editor.wait().expect_count("proposal", 3)


def test_a_click_waits_for_consent_and_outlines_a_key_cycles_a_box_settles_and_twins_are_found(
    edit, bridge, install_model
):
    editor = edit(field(), bridge=bridge, picture=as_png(maps.room())).choose("Click to outline").stroke((620, 350))
    expect(editor.button(DOWNLOAD)).to_be_visible()
    # The weights are put in place by hand, so that the bridge's download has nothing left to fetch.
    install_model(bridge.data_dir)
    expect(editor.choose(DOWNLOAD).button(re.compile("Other outline .1 of"))).to_be_visible(timeout=MODEL_PATIENCE_MS)
    [first] = editor.proposals()
    assert first.contains(Point(620, 350))
    editor.choose("List").box.get_by_role("slider").fill("100")
    [second] = editor.hover((900, 100)).choose(re.compile("Other outline")).proposals()
    assert not second.equals(first)
    assert editor.press("Shift+C").proposals()[0].equals(first)
    editor.box.get_by_role("slider").fill("0")
    [settled] = editor.stroke((550, 210), (690, 490)).wait().proposals()
    assert overlap(settled, box(*maps.TABLE)) > 0.8
    editor.set("Kind", "furniture").press("Enter").expect_cover(furniture=1).expect_shot("Half cover")

    editor.stroke((205, 75), (295, 165)).wait().set("Kind", "pillar")
    barrels = editor.choose("Others like this").wait().proposals()
    assert [sum(it.contains(Point(place)) for it in barrels) for place in maps.BARRELS] == [1, 1, 1]
    editor.choose("Accept").expect_cover(furniture=1, pillar=len(barrels))


def test_a_search_can_be_cancelled_and_outlives_a_look_at_another_scene(edit, seeing_bridge):
    # The crate lies beside the picture, which is thus the one that the model has seen in the test above.
    here = field(tiles=[maps.tile("maps/crate.png", 1100, 0, 100, 100)])
    elsewhere = field(_id="elsewhere", width=1100)
    editor = edit(here, elsewhere, bridge=seeing_bridge, picture=as_png(maps.room())).choose("Find cover", "Cancel")
    expect(editor.box.locator("progress")).to_be_hidden()
    assert editor.proposals() == []
    begun_or_done = editor.choose("Find cover").box.locator("progress[value], .oslona-strip").first
    expect(begun_or_done).to_be_visible(timeout=MODEL_PATIENCE_MS)
    editor.look_at(elsewhere)
    expect(editor.button("Find cover")).to_be_enabled()
    assert editor.proposals() == []
    expect(editor.look_at(here).thumbnails.first).to_be_visible(timeout=MODEL_PATIENCE_MS)
    assert any(it.contains(Point(1150, 50)) for it in editor.wait().proposals())
    sure = [int(text.partition("%")[0]) for text in editor.choose("List").rows.locator("small").all_text_contents()]
    assert sure
    assert sure == sorted(sure, reverse=True)


def test_a_shot_at_someone_behind_the_taverns_bar_gets_half_cover(edit, shared, seeing_bridge):
    tavern = json.loads((shared / "painted/tavern.dd2vtt").read_text(encoding="utf-8"))
    size = tavern["resolution"]["map_size"]
    lines = [*tavern["line_of_sight"], *(portal["bounds"] for portal in tavern["portals"] if portal["closed"])]
    ends = [(a["x"], a["y"], b["x"], b["y"]) for line in lines for a, b in itertools.pairwise(line)]
    walls = [wall(*end, f"wall{number}") for number, end in enumerate(ends)]
    # The real scene has see-through walls along its bar, which the file holds as open portals.
    gaps = [portal["bounds"] for portal in tavern["portals"] if not portal["closed"]]
    walls += [wall(a["x"], a["y"], b["x"], b["y"], f"gap{number}", sight=0) for number, (a, b) in enumerate(gaps)]
    # The bar runs along row 4, from column 11 to column 16.
    scene = field([archer(13, 7), orc(13, 3)], walls=walls, width=100 * size["x"], height=100 * size["y"])
    editor = edit(scene, bridge=seeing_bridge, picture=base64.b64decode(tavern["image"]))
    found = editor.choose("Find cover").wait().expect_shot("No cover").guesses()
    assert len(found) >= 12
    editor.choose(ACCEPT_ALL).expect_shot("Half cover").reload().choose("Find cover").wait()
    expect(editor.message).to_contain_text("Nothing new was found")
    assert len(editor.stored()) == len(found)
