"""Prepared cover as a file: its preview, its undo, and files that are not what they seem. No bridge is paired."""

import json
from hashlib import sha256

from playwright.sync_api import expect

from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.stored import Part
from oslona_bridge.drafts.work import preparation_of
from oslona_bridge.foundry.changes import PATHS
from tests.module.layouts import archer, orc, scene, wall
from tests.support.layouts import obstacle, polygon

COVER = """() => {
  const set = flags => Object.fromEntries(Object.entries(flags.oslona ?? {}).filter(([, value]) => value !== null));
  const scene = game.scenes.contents.at(-1);
  const obstacles = Object.values(scene.flags.oslona?.obstacles ?? []);
  return {
    walls: scene.walls.map(it => [it.c, it.sight, set(it.flags)]).sort(),
    regions: scene.regions.map(it => [it.name, it.color, set(it.flags), it.shapes.map(shape => shape.x).sort()]).sort(),
    obstacles: obstacles.map(it => [it.preset, it.outline[0][0]]).sort(),
    tiles: scene.tiles.map(it => set(it.flags)),
    railings: scene.flags.oslona?.kinds?.see_through ?? null,
  };
}"""
SOLID = {"move": 20, "sight": 20, "light": 20, "sound": 20}


def crate(x):
    return {"type": "rectangle", "x": x, "y": 600, "width": 80, "height": 80, "hole": False}


def region(key, preset, *places, **more):
    return {"_id": key, "name": key, "shapes": [*map(crate, places)], "flags": {"oslona": {"preset": preset}}, **more}


def box(column, preset="furniture"):
    return obstacle(column, 8, column + 1, 9, preset)


def yard(**more):
    walls = [wall(7, 2, 7, 5, "rail", sight=0), wall(0, 0, 3, 0, "short"), wall(3.2, 0, 6, 0, "next")]
    regions = [region("Crates", "furniture", 100, 200), region("Shrubs", "bush", 900, color="#00ff00")]
    tiles = [{"_id": "statue", "x": 400, "y": 100, "width": 100, "height": 100}]
    frame = {"width": 2000, "height": 2000, "padding": 0, "grid": {"type": 1, "size": 100, "distance": 5}}
    flags = {"oslona": {"obstacles": {"table": box(1), "stool": box(2), "bench": box(3)}}}
    return scene(archer(), orc(), walls=walls, regions=regions, tiles=tiles, flags=flags, **frame | more)


EVERY_KIND = [
    ("scene", "scene", {"flags.oslona.kinds.see_through": "half"}),
    ("walls", "rail", {"flags.oslona.preset": "low_wall"}),
    ("walls", "short", {"c": [0, 0, 320, 0]}),
    ("walls", "newWall000000000", {"c": [600, 0, 600, 100], **SOLID}),
    ("tiles", "statue", {"flags.oslona.preset": "pillar"}),
    ("obstacles", "table", {"preset": "boulder"}),
    ("obstacles", "stool", {"outline": box(12)["outline"]}),
    ("obstacles", "bench", None),
    ("obstacles", "rock", box(4, "boulder")),
    ("regions", "Shrubs", None),
]


def prepared(*parts, source=None):
    """Returns the file of a draft that was saved after each of these lists of fields had been set."""
    now, sealed = PreparedScene.load(source or yard(), []), []
    frame = {"frame": now.board.holder_itself.frame.model_dump(mode="json")}
    for part in parts:
        framed = [(name, key, fields | frame if "outline" in (fields or ()) else fields) for name, key, fields in part]
        changes = [change for thing in framed for change in now.change_of(*thing)]
        sealed.append(Part(id=sha256(repr(part).encode()).hexdigest()[:16], changes=changes))
        now, _ = now.after(changes, strictly=True)
    return preparation_of(now, sealed, "draft").model_dump(mode="json")


def of_version_1(*changes):
    marks = {"id": "field", "name": "field", "width": 2000, "height": 2000, "padding": 0, "grid": 100, "walls": []}
    changes = [dict(zip(("collection", "id", "before", "after"), it, strict=True)) for it in changes]
    return {"format": "oslona-preparation", "version": 1, "scene": marks, "baseline": "b", "changes": changes}


def choose(gm, content):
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
    gm, preparation = unpaired(table), prepared(EVERY_KIND)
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
            "1 outline moved, reshaped or renamed (furniture)",
            "1 outline removed (furniture)",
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
        "regions": [["Crates", None, {"preset": "furniture"}, [100, 200]]],
        "obstacles": [["boulder", 100], ["boulder", 400], ["furniture", 1200]],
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


def test_a_later_file_brings_only_what_is_new_and_keeps_work_done_in_foundry(seat):
    gm = unpaired(seat(yard()))
    choose(gm, prepared(EVERY_KIND))
    agree(gm, "Apply", "applied")
    gm.change("canvas.scene.walls.get('rail').setFlag('oslona', 'preset', 'glass')")
    gm.change("canvas.scene.update(it)", {"flags.oslona.obstacles": {"own": box(15), "-=rock": None}})
    first = gm.js(COVER)

    choose(gm, prepared(EVERY_KIND, [("walls", "next", {"flags.oslona.cover": "half"})]))
    expect(gm.dialog.locator("li")).to_have_text(["1 wall tagged (half cover)"])
    agree(gm, "Apply", "applied")
    now = gm.js(COVER)
    assert [flags for *_, flags in now["walls"]] == [{}, {"cover": "half"}, {}, {"preset": "glass"}]
    assert now["obstacles"] == first["obstacles"] == [["boulder", 100], ["furniture", 1200], ["furniture", 1500]]
    undo(gm)
    assert gm.js(COVER) == first


def test_a_file_of_version_1_makes_obstacles_and_replaces_an_earlier_one_of_its_baseline(seat):
    gm = unpaired(seat(scene(walls=[wall(7, 2, 7, 5, "rail")], padding=0.25)))
    tagging = "walls", "rail", {"flags.oslona.preset": None}, {"flags.oslona.preset": "low_wall"}

    def send(preset, *columns):
        shapes = [polygon((x, 1), (x + 1, 1), (x, 2)) for x in columns]
        choose(
            gm,
            of_version_1(
                tagging, ("regions", "drawnOnThePage00", None, {"shapes": shapes, "flags.oslona.preset": preset})
            ),
        )

    send("furniture", 1, 2)
    agree(gm, "Apply", "applied")
    gm.change("canvas.scene.walls.get('rail').setFlag('oslona', 'preset', 'glass')")
    for said in ("applied", "Nothing was changed"):
        send("boulder", 2, 3)
        agree(gm, "Apply", said)
    now = gm.js(COVER)
    assert (now["regions"], now["obstacles"]) == ([], [["boulder", 200], ["boulder", 300]])
    assert now["walls"][0][2] == {"preset": "glass"}
    assert gm.js("Object.values(canvas.scene.flags.oslona.obstacles)[0].frame.x") == 1000


def test_a_file_of_version_1_takes_one_shape_from_a_gms_region_that_has_gained_another(seat):
    gm = unpaired(seat(scene(regions=[region("Crates", "furniture", 100, 200, 900)])))
    before = gm.js(COVER)
    choose(gm, of_version_1(("regions", "Crates", {"shapes": [crate(100), crate(200)]}, {"shapes": [crate(100)]})))
    agree(gm, "Apply", "applied")
    assert gm.js(COVER)["regions"][0][3] == [100, 900]
    undo(gm)
    assert gm.js(COVER) == before


def test_what_no_longer_matches_is_named_and_left_alone(seat):
    live = yard()
    live["walls"] = [wall(7, 2, 7, 5, "rail", {"preset": "glass"}, sight=0), live["walls"][2]]
    live["regions"][1]["behaviors"] = [{"_id": "trap", "type": "executeScript"}]
    live["flags"]["oslona"]["obstacles"]["bench"]["preset"] = "pillar"
    gm = unpaired(seat(live))
    before = gm.js(COVER)
    choose(gm, prepared(EVERY_KIND))
    left_out = gm.dialog.locator("[data-failed] li")
    expect(left_out).to_contain_text(
        [
            "The wall at x 700, y 200: changed in Foundry since",
            "The wall at x 0, y 0: not in this scene",
            "The obstacle at x 300, y 800: changed in Foundry since",
            "The region at x 900, y 600: changed in Foundry since",
        ]
    )
    agree(gm, "Apply", "applied")
    after = gm.js(COVER)
    assert (after["walls"][-1], after["regions"][-1]) == (before["walls"][-1], before["regions"][-1])
    assert (after["railings"], after["obstacles"][-1]) == ("half", ["pillar", 300])


def test_what_was_prepared_on_a_bare_map_lands_on_the_picture_of_a_padded_and_larger_scene(play):
    bare = {"name": "field", "width": 1000, "height": 1000, "padding": 0, "grid": {"type": 1, "size": 50}}
    walls = [{"c": [350.4, 100, 350.4, 250], "sight": 0}, {"c": [0, 0, 150, 0]}]
    work = [
        ("walls", "wall-1", {"flags.oslona.preset": "glass"}),
        ("walls", "newWall000000000", {"c": [150, 0, 160, 0], **SOLID}),
        ("obstacles", "table", obstacle(3, 3, 3.45, 4)),
    ]
    imported = [wall(12, 7, 12, 10, "rail", sight=0), wall(5, 5, 8, 5, "short")]
    table = play(scene(archer(6, 11.5), orc(12, 11.5), walls=imported, padding=0.25))
    gm = table.gm
    choose(gm, prepared(work, source=bare | {"walls": walls}))
    agree(gm, "Apply", "applied")
    assert gm.js(COVER)["walls"][::2] == [
        [[1200, 700, 1200, 1000], 0, {"preset": "glass"}],
        [[800, 500, 820, 500], 20, {}],
    ]
    assert gm.aim("Archer", "Orc").use("Bow", 16).reasons == ["Half cover, +2: furniture in the way"]


def test_the_open_layer_tool_of_levels_makes_no_staircase_and_gives_no_heights(seat):
    gm = unpaired(seat(yard(), modules=["levels"]))
    choose(gm, prepared(EVERY_KIND))
    agree(gm, "Apply", "applied")
    assert gm.js("canvas.scene.walls.get('newWall000000000').flags['wall-height']") is None
    undo(gm)
    assert gm.js("[canvas.scene.regions.get('Shrubs').behaviors.size, CONFIG.Levels.UI.tokensOnly]") == [0, False]
    gm.change("canvas.scene.createEmbeddedDocuments('Region', [{name: 'Stairs'}])")
    gm.until("() => canvas.scene.regions.getName('Stairs').behaviors.size === 1")


def test_an_imported_copy_is_found_by_its_walls_though_every_id_and_its_name_differ(seat):
    copied = yard(_id="copy")
    for number, document in enumerate([*copied["walls"], *copied["tiles"]]):
        document["_id"] = f"other{number}"
    table = seat(scene(archer(), _id="viewed"), copied)
    gm = unpaired(table)
    choose(gm, prepared(EVERY_KIND))
    expect(gm.dialog.get_by_label("Apply it to")).to_have_value("copy")
    agree(gm, "Apply", "applied to “copy")
    after = gm.js(COVER)
    assert (after["walls"][-1][2], after["tiles"]) == ({"preset": "low_wall"}, [{"preset": "pillar"}])

    choose(gm, prepared(source=scene(_id="elsewhere", width=100, height=100)))
    expect(gm.dialog).to_contain_text("No scene of this world looks like “elsewhere”")
    expect(gm.dialog.get_by_role("button", name="Apply")).to_have_count(0)


def test_a_write_that_another_module_vetoes_is_reported_and_can_be_undone(seat):
    gm = unpaired(seat(yard()))
    before = gm.js(COVER)
    gm.js("globalThis.veto = Hooks.on('preUpdateScene', () => false)")
    choose(gm, prepared(EVERY_KIND))
    agree(gm, "Apply", "Foundry or another module refused a change")
    assert gm.js(COVER)["obstacles"] == before["obstacles"]
    undo(gm)
    assert gm.js(COVER) == before


def test_a_file_that_is_not_sound_is_refused_whole_with_its_cause(seat):
    table = seat(yard())
    gm, good = unpaired(table), prepared(EVERY_KIND)
    written = len(table.world.operations)

    def changing(collection, before, after, key="a" * 16):
        change = {"collection": collection, "id": key, "before": before, "after": after}
        return holding(good["parts"][0]["changes"][0], change)

    def holding(*changes, key="p" * 16):
        return good | {"parts": [{"id": key, "changes": changes}]}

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
        changing("scene", {}, {"flags.oslona.received.x": True}),
        changing("obstacles", None, {"preset": "furniture"}),
        changing("obstacles", None, box(1) | {"outline": [[1, 2]]}),
        changing("obstacles", None, box(1) | {"frame": {"x": 1}}),
        changing("obstacles", None, box(1) | {"script": "x"}),
        changing("obstacles", {}, {"outline": None}, "table"),
        *(changing("obstacles", None, box(1), key) for key in ("__proto__", "a.constructor", "-=table", "a.b.c")),
    ]
    cases = [
        ("", "not a JSON file"),
        (json.dumps(good)[:-9], "cut short"),
        ("null", "not a file of prepared cover"),
        (yard(), "a whole scene"),
        (good | {"version": 3}, "A newer version"),
        (good | {"scene": {"name": 1}}, "is damaged"),
        (holding(*[{"collection": "regions"}] * 2001), "more than 2000 regions"),
        (holding(None), "Change number 1"),
        (holding(key="a.b"), "is damaged"),
        (of_version_1() | {"changes": None}, "is damaged"),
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
        """async () => Object.entries((await import("/modules/oslona/scripts/shared/fields.mjs")).PATHS)
          .map(([collection, tests]) => [collection, Object.keys(tests).sort()])"""
    )
    assert dict(known) == {collection: sorted(paths) for collection, paths in PATHS.items()}


def test_a_sending_to_more_scenes_than_the_history_counts_is_undone_whole(seat):
    frame = {"width": 2000, "height": 2000, "padding": 0, "grid": {"type": 1, "size": 100, "distance": 5}}
    rooms = [scene(_id=f"room{number}", **frame) for number in range(110)]
    gm = unpaired(seat(*rooms))
    with_cover = "game.scenes.filter(it => Object.keys(it.flags.oslona?.obstacles ?? {}).length).length"
    show = """async ([window, preparations]) => {
      const previews = await import("/modules/oslona/scripts/ui/preview-all.mjs");
      globalThis.result = previews[window](...preparations, new AbortController().signal);
    }"""

    preparations = [prepared([("obstacles", "rock", box(4, "boulder"))], source=room) for room in rooms]
    gm.js(show, ["previewSendingAll", [preparations]])
    gm.dialog.get_by_role("button", name="Apply", exact=True).click()
    assert (gm.js("result")["scenes"], gm.js(with_cover)) == (110, 110)
    gm.js(show, ["previewUndoingAll", []])
    gm.dialog.get_by_role("button", name="Undo", exact=True).click()
    assert (gm.js("result")["scenes"], gm.js(with_cover)) == (110, 0)
