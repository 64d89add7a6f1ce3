"""Spells that make cover, for as long as their areas are on the map."""

from playwright.sync_api import expect

from tests.module.battlefield import AREAS, end_wall, place_wall
from tests.module.layouts import archer, creature, mage, orc, scene
from tests.module.spells import wall_spell
from tests.module.test_tagging import open_sheet
from tests.support.running import oslona

NONE = {"Orc": "hit 15"}


def test_a_wall_of_stone_refuses_shots_until_it_ends_and_the_log_replays(play_everywhere):
    spells = [wall_spell("Wall of Stone", size=10, kind="utility"), wall_spell("Fog Cloud", "sphere", kind="utility")]
    table = play_everywhere(scene(archer(items=spells), orc()))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    flags = gm.js("canvas.scene.flags")
    place_wall(ala, "Fog Cloud", (7, 3))
    place_wall(ala, "Wall of Stone", (5, 1.5), (5, 3.5))
    assert ala.use("Bow", 16).is_refusal
    assert [tab.card().reasons for tab in (gm, ala)] == [["Total cover: Wall of Stone in the way"]] * 2
    gm.reload().wait_for_status("connected")
    assert ala.use("Bow", 16).is_refusal
    end_wall(ala, "Wall of Stone")
    assert ala.use("Bow", 16).rows == NONE
    assert gm.js("[canvas.scene.flags, canvas.scene.walls.size]") == [flags, 0]
    logged = [line["id"] for line in table.log() if line["obstacle_name"] == "Wall of Stone"]
    replayed = oslona("replay", logged[0], "--data-dir", table.bridge.data_dir).stdout
    assert (len(logged), "1 the same, 0 different" in replayed) == (2, True), replayed


def test_a_barrier_gives_no_cover_against_its_own_save_but_does_against_another(play):
    table = play(scene(archer(), mage(items=[wall_spell("Blade Barrier", "cylinder", 10)]), orc()))
    gm = table.gm.aim("Mage")
    place_wall(gm, "Blade Barrier", (4, 3.5))
    assert gm.save("Orc", 10).total == 10
    gm.aim("Mage").use("Fireball", at=[{"x": 400, "y": 350}])
    saved = gm.save("Orc", 10)
    assert (saved.total, saved.reasons) == (15, ["Three-quarters cover, +5: Blade Barrier in the way"])


def test_homebrew_is_a_barrier_by_its_sheet_and_a_secret_cast_is_named_to_the_gm_alone(seat):
    table = seat(scene(archer(), orc(), creature("Lich", 7, 0, items=[wall_spell("Wall of Bones")])))
    gm, ala = table.gm.aim("Lich"), table.ala.aim("Archer", "Orc")
    sheet = open_sheet(gm, "play.item('Wall of Bones')")
    sheet.get_by_role("button", name="Change mode").click()
    sheet.get_by_label("Its area gives cover").select_option("half")
    sheet.get_by_label("Height of that cover").fill("8")
    sheet.get_by_role("button", name="Save").click()
    expect(sheet).to_be_hidden()
    gm.until("() => play.item('Wall of Bones').flags.oslona?.barrier")
    gm.js("Hooks.on('dnd5e.preUseActivity', (...[, , , message]) => void (message.data.whisper = ['gm']))")
    place_wall(gm, "Wall of Bones", (5, 0.5))
    card = ala.use("Bow", 16)
    assert card.reasons == ["Half cover, +2: Wall of Bones in the way"]
    assert ala.card().reasons == ["Half cover, +2: a spell's wall in the way"]
    card.change_to("none", "A spell's wall decided this")
    gm.change(f"{AREAS}.contents[0].update({{ hidden: true }})")
    assert ala.use("Bow", 16).rows == NONE
