"""Prepared cover as a file: its preview, its undo, and files that are not what they seem. No bridge is paired."""

import copy
import json

from playwright.sync_api import expect

from oslona_bridge.drafts.work import preparation_of
from oslona_bridge.foundry.changes import PATHS
from tests.module.layouts import archer, orc, scene, wall

COVER = """() => {
  const set = flags => Object.fromEntries(Object.entries(flags.oslona ?? {}).filter(([, value]) => value !== null));
  const scene = game.scenes.contents.at(-1);
  return {
    walls: scene.walls.map(it => [it.c, it.sight, set(it.flags)]).sort(),
    regions: scene.regions.map(it => [it.name, it.color, set(it.flags), it.shapes.map(shape => shape.x).sort()]).sort(),
    tiles: scene.tiles.map(it => set(it.flags)),
    railings: scene.flags.oslona?.kinds?.see_through ?? null,
  };
}"""


def crate(x):
    return {"type": "rectangle", "x": x, "y": 600, "width": 80, "height": 80, "hole": False}


def region(key, preset, *places, **more):
    return {"_id": key, "name": key, "shapes": [*map(crate, places)], "flags": {"oslona": {"preset": preset}}, **more}


def yard(**more):
    walls = [wall(7, 2, 7, 5, "rail", sight=0), wall(0, 0, 3, 0, "short"), wall(3.2, 0, 6, 0, "next")]
    regions = [region("Crates", "furniture", 100, 200), region("Shrubs", "bush", 900, color="#00ff00")]
    tiles = [{"_id": "statue", "x": 400, "y": 100, "width": 100, "height": 100}]
    frame = {"width": 2000, "height": 2000, "padding": 0, "grid": {"type": 1, "size": 100, "distance": 5}}
    return scene(archer(), orc(), walls=walls, regions=regions, tiles=tiles, **frame | more)


def prepared():
    """Returns the yard with one change of every kind."""
    now = copy.deepcopy(yard(flags={"oslona": {"kinds": {"see_through": "half"}}}))
    now["walls"][0]["flags"]["oslona"] = {"preset": "low_wall"}
    now["walls"][1]["c"][2] = 320
    now["walls"].append(wall(6, 0, 6, 1, "new"))
    now["tiles"][0]["flags"] = {"oslona": {"preset": "pillar"}}
    now["regions"] = [region("Crates", "furniture", 100), region("Rocks", "boulder", 200, 300)]
    now["tokens"] = [archer(5, 5)]
    return now


def choose(gm, content):
    content = content if isinstance(content, str | dict | list) else content.model_dump_json()
    text = content if isinstance(content, str) else json.dumps(content)
    if not gm.dialog.count():
        gm.tool("prepared")
    file = {"name": "yard.json", "mimeType": "application/json", "buffer": text.encode()}
    gm.dialog.get_by_label("Import a file").set_input_files(file)


def agree(gm, label, said):
    before = gm.notices.count()
    gm.dialog.get_by_role("button", name=label, exact=True).click()
    expect(gm.notices.nth(before)).to_contain_text(said)


def undo(gm):
    gm.tool("prepared")
    gm.dialog.get_by_role("button", name="Undo…").first.click()
    agree(gm, "Undo", "were undone")


def unpaired(table):
    return table.open("gm", stored={"greeted": True})


def test_a_file_is_previewed_applied_once_and_undone_after_a_reload(play):
    table = play(yard())
    gm, preparation = unpaired(table), preparation_of(yard(), prepared())
    before = gm.js(COVER)
    choose(gm, preparation)
    expect(gm.dialog.locator("li")).to_have_text(
        [
            "The scene's default for “see-through wall”: half cover",
            "1 wall tagged (low wall)",
            "1 wall whose ends move",
            "1 wall added",
            "1 tile tagged (pillar)",
            "1 outline tagged (boulder)",
            "1 outline added (boulder)",
            "1 outline removed (bush)",
        ]
    )
    gm.dialog.get_by_role("button", name="Cancel").click()
    assert gm.js(COVER) == before

    choose(gm, preparation)
    agree(gm, "Apply", "The cover was applied")
    after = gm.js(COVER)
    assert after == {
        "walls": [
            [[0, 0, 320, 0], 20, {}],
            [[320, 0, 600, 0], 20, {}],
            [[600, 0, 600, 100], 20, {}],
            [[700, 200, 700, 500], 0, {"preset": "low_wall"}],
        ],
        "regions": [
            ["Crates", None, {"preset": "furniture"}, [100]],
            ["Rocks", "#7b4fc9", {"preset": "boulder"}, [200, 300]],
        ],
        "tiles": [{"preset": "pillar"}],
        "railings": "half",
    }
    assert not {it["name"] for it in table.world.operations} & {"Token", "Actor"}

    written = len(table.world.operations)
    choose(gm, preparation)
    expect(gm.dialog).to_contain_text("There is nothing to change")
    agree(gm, "Apply", "Nothing was changed")
    assert len(table.world.operations) == written
    undo(gm.reload())
    assert gm.js(COVER) == before


def test_a_later_file_takes_back_what_the_gm_has_dropped_and_keeps_work_done_in_foundry(seat):
    gm = unpaired(seat(yard()))
    choose(gm, preparation_of(yard(), prepared()))
    agree(gm, "Apply", "applied")
    gm.change("canvas.scene.regions.getName('Rocks').update({shapes: it})", [crate(200), crate(300), crate(1500)])
    first = gm.js(COVER)

    second = yard()
    second["walls"][0]["flags"]["oslona"] = {"preset": "glass"}
    choose(gm, preparation_of(yard(), second))
    agree(gm, "Apply", "applied")
    now = gm.js(COVER)
    assert [flags for *_, flags in now["walls"]] == [{}, {}, {"preset": "glass"}]
    assert [(name, colour, places) for name, colour, _, places in now["regions"]] == [
        ("Crates", None, [100, 200]),
        ("Rocks", "#7b4fc9", [1500]),
        ("Shrubs", "#00ff00", [900]),
    ]
    undo(gm)
    assert gm.js(COVER) == first


def test_an_outline_is_retagged_though_others_have_joined_its_region_and_a_new_name_stays(seat):
    gm = unpaired(seat(scene()))

    def send(preset):
        choose(gm, preparation_of(scene(padding=0), scene(regions=[region("drawnOnThePage00", preset, 100)])))

    send("furniture")
    agree(gm, "Apply", "applied")
    gm.change("canvas.scene.regions.get('drawnOnThePage00').update(it)", {"name": "Bar", "shapes": [crate(100)]})
    send("furniture")
    agree(gm, "Apply", "Nothing was changed")
    gm.change("canvas.scene.regions.get('drawnOnThePage00').update(it)", {"shapes": [crate(100), crate(900)]})
    for said in ("applied", "Nothing was changed"):
        send("boulder")
        agree(gm, "Apply", said)
    kinds = sorted((flags["preset"], places) for _, _, flags, places in gm.js(COVER)["regions"])
    assert kinds == [("boulder", [100]), ("furniture", [900])]


def test_what_no_longer_matches_is_named_and_left_alone(seat):
    live = yard()
    live["walls"] = [wall(7, 2, 7, 5, "rail", {"preset": "glass"}, sight=0), live["walls"][2]]
    live["regions"][1]["behaviors"] = [{"_id": "trap", "type": "executeScript"}]
    gm = unpaired(seat(live))
    before = gm.js(COVER)
    choose(gm, preparation_of(yard(), prepared()))
    left_out = gm.dialog.locator("[data-failed] li")
    expect(left_out).to_contain_text(
        [
            "The wall at x 700, y 200: changed in Foundry since",
            "The wall at x 0, y 0: not in this scene",
            "The region at x 900, y 600: changed in Foundry since",
        ]
    )
    agree(gm, "Apply", "applied")
    after = gm.js(COVER)
    assert (after["walls"][-1], after["regions"][-1]) == (before["walls"][-1], before["regions"][-1])
    assert after["railings"] == "half"


def test_nothing_is_drawn_on_a_map_that_lies_elsewhere_on_the_canvas(seat):
    gm = unpaired(seat(yard(padding=0.25)))
    before = gm.js(COVER)
    choose(gm, preparation_of(yard(), prepared()))
    expect(gm.dialog).to_contain_text("The wall at x 600, y 0: this scene has another size or padding")
    agree(gm, "Apply", "applied")
    after = gm.js(COVER)
    assert (len(after["walls"]), after["regions"], after["tiles"]) == (3, before["regions"], [{"preset": "pillar"}])


def test_an_imported_copy_is_found_by_its_walls_though_every_id_and_its_name_differ(seat):
    copied = yard(_id="copy")
    for number, document in enumerate([*copied["walls"], *copied["tiles"]]):
        document["_id"] = f"other{number}"
    table = seat(scene(archer(), _id="viewed"), copied)
    gm = unpaired(table)
    choose(gm, preparation_of(yard(), prepared()))
    expect(gm.dialog.get_by_label("Apply it to")).to_have_value("copy")
    agree(gm, "Apply", "applied to “copy")
    after = gm.js(COVER)
    assert (after["walls"][-1][2], after["tiles"]) == ({"preset": "low_wall"}, [{"preset": "pillar"}])

    choose(gm, preparation_of(scene(_id="elsewhere"), scene(_id="elsewhere")))
    expect(gm.dialog).to_contain_text("No scene of this world looks like “elsewhere”")
    expect(gm.dialog.get_by_role("button", name="Apply")).to_have_count(0)


def test_a_write_that_another_module_vetoes_is_reported_and_can_be_undone(seat):
    gm = unpaired(seat(yard()))
    before = gm.js(COVER)
    gm.js("globalThis.veto = Hooks.on('preCreateRegion', () => false)")
    choose(gm, preparation_of(yard(), prepared()))
    agree(gm, "Apply", "Foundry or another module refused a change")
    assert gm.js(COVER)["regions"] == before["regions"]
    undo(gm)
    assert gm.js(COVER) == before


def test_a_file_that_is_not_sound_is_refused_whole_with_its_cause(seat):
    table = seat(yard())
    gm, good = unpaired(table), preparation_of(yard(), prepared()).model_dump(mode="json")
    written = len(table.world.operations)

    def changing(collection, before, after, key="a" * 16):
        change = {"collection": collection, "id": key, "before": before, "after": after}
        return good | {"changes": [good["changes"][0], change]}

    tag = {"flags.oslona.cover": "half"}
    bad_changes = [
        changing("tokens", {}, tag, "Orc"),
        changing("actors", {}, {"name": "x"}),
        changing("__proto__", {}, {}),
        changing("scene", {}, {"name": "x"}),
        changing("scene", {}, None),
        changing("tiles", {}, None, "statue"),
        changing("walls", {}, {"ds": 1}),
        changing("walls", {}, {"constructor": 1}),
        changing("walls", {}, {"c": None}),
        changing("walls", {}, {"flags.oslona.preset": "<b>"}),
        changing("walls", None, {"c": [0, 0, 1]}),
        changing("walls", None, {"c": [0, 0, 1, 1]}, "a.b"),
        changing("walls", None, None),
        changing("regions", None, {"shapes": [crate(1)]}),
        changing("regions", None, {"shapes": [crate("1")], **tag}),
        changing("regions", None, {"shapes": [crate(1)], "behaviors": [{"type": "executeScript"}], **tag}),
    ]
    cases = [
        ("", "not a JSON file"),
        (json.dumps(good)[:-9], "cut short"),
        ("null", "not a file of prepared cover"),
        (yard(), "a whole scene"),
        (good | {"version": 2}, "A newer version"),
        (good | {"scene": {"name": 1}}, "is damaged"),
        (good | {"changes": [{"collection": "regions"}] * 2001}, "more than 2000 regions"),
        (good | {"changes": [None]}, "Change number 1"),
        *((content, "Change number 2") for content in bad_changes),
    ]
    for content, cause in cases:
        choose(gm, content)
        expect(gm.dialog.get_by_role("alert")).to_contain_text(cause)
        gm.dialog.get_by_role("alert").evaluate("it => it.replaceChildren()")
    assert len(table.world.operations) == written

    choose(gm, good | {"scene": good["scene"] | {"name": "<img src=x>"}})
    expect(gm.dialog).to_contain_text("prepared for “<img src=x>”")
    known = gm.js(
        """async () => Object.entries((await import("/modules/oslona/scripts/changes/fields.mjs")).PATHS)
          .map(([collection, tests]) => [collection, Object.keys(tests).sort()])"""
    )
    assert dict(known) == {collection: sorted(paths) for collection, paths in PATHS.items()}
