"""Each part of the rule, as it reaches a roll."""

import json

import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, as_foundry_loads, barrier, creature, goblin, item, orc, scene, screen, wall
from tests.support.layouts import ground, obstacle, tag

MISS, HIT = {"Orc": "miss 17"}, {"Orc": "hit 15"}


def test_declared_cover_and_heights(seat):
    table = seat(scene(archer(), orc(), walls=[screen("arrow_slit")]))
    ala = table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    assert (card.rows, card.reasons) == ({"Orc": "miss 20"}, ["Three-quarters cover, +5: an arrow slit in the way"])
    table.gm.change("canvas.scene.walls.get('screen').setFlag('oslona', 'preset', 'low_wall')")
    assert ala.use("Bow", 16).rows == MISS
    ala.change("play.token('Archer').update({ elevation: 60 })")
    assert ala.use("Bow", 16).rows == HIT


def test_doubt_goes_to_the_player_and_the_gm_can_change_it_in_one_click(play):
    # The wall hides exactly half of either token from the other, wherever it leans.
    edge = wall(4.5, 3.5, 4.5, 9, oslona={"cover": "half"})
    table = play(scene(archer(3, 3, width=0.02, height=0.02, y=349), orc(5, 3), walls=[edge]))
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    assert card.rows == HIT
    expect(card.cover).to_contain_text("close call")
    assert table.ala.card().cover.count() == 0
    card.click("Change to: Half cover")
    expect(card.cover).to_contain_text("set by the GM")
    table.catch_up()
    assert card.rows == MISS
    assert [(line["close_call"], line["ruled"], line["degree"]) for line in table.log()] == [(True, "none", "half")]


def test_a_wall_of_unknown_height_does_not_refuse_a_flyer(seat):
    table = seat(scene(archer(elevation=30), orc(), walls=[barrier()]))
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    assert card.rows == {"Orc": "miss 20"}
    expect(card.cover).to_contain_text("its height is unknown")


def test_sharpshooter_covers_a_thrown_weapon_but_not_a_stab(play):
    feat = item("Strzelec wyborowy", "feat", flags={"babele": {"originalName": "Sharpshooter"}})
    table = play(scene(archer(items=[feat]), orc(), goblin()))
    ala = table.ala.aim("Archer", "Orc")
    ala.wait_for_texts("badges", ["Half cover, +2\nStrzelec wyborowy: No cover"])
    assert ala.use("Bow", 16).rows == HIT
    assert ala.use("Guiding Bolt", 16).rows == MISS
    assert ala.use("Dagger", 16).rows == MISS
    dialog = ala.open_dialog("Dagger", 16)
    dialog.locator("[name=attackMode]").select_option("thrown")
    expect(dialog).to_contain_text("Strzelec wyborowy ignores it")
    assert ala.submit_dialog().rows == HIT


def test_features_go_by_edition_and_by_attunement(seat):
    sniper = item("Spell Sniper", "feat", source={"rules": "2014"})
    wand = item("Wand", "equipment", identifier="1-wand-of-the-war-mage", attunement="required", attuned=False)
    table = seat(scene(archer(items=[sniper, wand]), orc(), goblin()))
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Guiding Bolt", 16).rows == HIT
    assert ala.use("Spiritual Weapon", 16).rows == MISS
    ala.change("play.item('Wand').update({ 'system.attuned': true })")
    assert ala.use("Spiritual Weapon", 16).rows == HIT
    ala.change("play.item('Wand').delete()")
    assert ala.use("Spiritual Weapon", 16).rows == MISS
    ala.change("play.item('Spell Sniper').update({ 'system.source.rules': '2024' })")
    assert ala.use("Spiritual Weapon", 16).rows == HIT


def test_an_opportunity_attack_is_ruled_from_where_the_target_left_reach(seat):
    table = seat(scene(archer(3, 3), orc(4, 3), walls=[wall(5, 0, 5, 5)]))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    gm.do("create", "Combat", {"sceneId": "field", "round": 1, "turn": 0, "order": ["Orc", "Archer"]})
    gm.do("move", "Orc", [4, 5], [6, 5], [6, 2])
    assert ala.use("Dagger", 16).rows == HIT
    assert ala.use("Bow", 16).is_refusal
    gm.change("game.combat.update({ turn: 1 })")
    assert ala.use("Dagger", 16).is_refusal


def test_an_item_remembers_the_token_that_it_is_measured_from(seat):
    table = seat(scene(archer(), orc(), goblin(), creature("Spectral Mace", 8, 3, owner="ala")))
    ala = table.ala.aim("Archer", "Orc")
    dialog = ala.open_dialog("Spiritual Weapon", 16)
    expect(dialog).to_contain_text("Half cover")
    dialog.get_by_label("Measure from").select_option("SpectralMace")
    expect(dialog).to_contain_text("No cover")
    assert ala.submit_dialog().rows == HIT

    # The next casting summons a new token, and the caster ducks behind a wall.
    table.gm.change("play.create('Token', { ...play.token('Spectral Mace').toObject(), _id: 'again' })")
    table.gm.change("play.token('SpectralMace').delete()")
    table.gm.do("create", "Wall", barrier())
    assert ala.use("Spiritual Weapon", 16).rows == HIT
    assert ala.use("Bow", 16).is_refusal


def test_a_refused_attack_can_be_measured_from_another_token_on_its_card(seat):
    table = seat(scene(archer(), orc(), creature("Owl", 8, 3, owner="ala"), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Spiritual Weapon", 16).is_refusal
    ala.card().cover.get_by_label("Measure from").select_option("Owl")
    assert ala.wait_for_roll().rows == HIT


def test_world_settings_change_the_ruling(seat):
    table = seat(scene(archer(), orc(), goblin(4, 3, y=360)))
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Bow", 16).rows == HIT
    table.gm.change("game.settings.set('oslona', 'method', 'corners')")
    table.gm.do("move", "Goblin", [6, 3.4])
    assert ala.use("Bow", 16).rows == MISS
    table.gm.change("game.settings.set('oslona', 'method', 'body')")
    assert ala.use("Bow", 16).rows == HIT
    table.gm.do("move", "Goblin", [4, 3])
    assert ala.use("Bow", 16).rows == MISS
    table.gm.change("game.settings.set('oslona', 'creatures', 'never')")
    assert ala.use("Bow", 16).rows == HIT


def test_every_grid(seat):
    grids = [(0, 5, "ft"), (1, 1.5, "m"), (2, 5, "ft"), (3, 1, "hex"), (4, 5, "ft"), (5, 5, "")]
    table = seat(scene(archer(), orc(), walls=[screen("low_wall")]))
    ala = table.ala.aim("Archer", "Orc")
    for kind, distance, units in grids:
        table.gm.change("canvas.scene.update({ grid: it })", {"type": kind, "distance": distance, "units": units})
        for spaces, rows in ((0, MISS), (12, HIT)):
            ala.change("play.token('Archer').update({ elevation: it })", spaces * distance)
            assert ala.use("Bow", 16).rows == rows, (kind, spaces)


def test_wall_height_lets_a_shot_over(seat):
    table = seat(scene(archer(elevation=40), orc(), walls=[{**barrier(), "flags": {"wall-height": {"top": 5}}}]))
    assert table.ala.aim("Archer", "Orc").use("Bow", 16).rows == HIT


def test_a_floor_between_levels_stops_a_shot(seat):
    levels = [
        {"_id": "ground", "name": "Ground", "elevation": {"bottom": 0, "top": 10}},
        {"_id": "upper", "name": "Upper", "elevation": {"bottom": 10, "top": 20}},
    ]
    floor = {
        "_id": "floor",
        "shapes": [{"type": "rectangle", "x": 0, "y": 0, "width": 1000, "height": 800}],
        "elevation": {"bottom": 10, "top": 20},
        "behaviors": [{"_id": "surface", "type": "defineSurface", "system": {"sight": True, "move": True}}],
    }
    tokens = archer(level="upper", elevation=10), orc(level="ground")
    table = seat(scene(*tokens, levels=levels, regions=[floor]), dnd5e=6)
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Bow", 16).reasons == ["Total cover: a floor in the way"]
    table.gm.change("canvas.scene.regions.get('floor').behaviors.get('surface').update({ disabled: true })")
    assert ala.use("Bow", 16).rows == HIT


def test_a_floor_tile_of_the_levels_module_and_a_shot_off_its_edge(seat):
    floor = {"_id": "floor", "x": 0, "y": 0, "width": 1000, "height": 800, "rotation": 0, "elevation": 10}
    tiles = [floor | {"flags": {"levels": {"rangeTop": 19}}}]
    table = seat(scene(archer(elevation=10), orc(), tiles=tiles), dnd5e=5)
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Bow", 16).reasons == ["Three-quarters cover, +5: a floor in the way"]
    table.gm.change("canvas.scene.tiles.get('floor').update({ width: canvas.scene.tokens.get('Archer').x + 100 })")
    assert ala.use("Bow", 16).rows == HIT


@pytest.mark.parametrize("name", ["v07-underbark-tavern.json", "v12-wellspring-lodge-gridless.json"])
def test_attacks_on_a_real_scene_are_adjusted_and_logged(play, shared, name):
    loaded = as_foundry_loads(json.loads((shared / "scenes" / name).read_text(encoding="utf-8")))
    table = play(loaded)
    pairs = table.gm.js("""async () => {
      const pairs = {};
      for (const attacker of canvas.scene.tokens) {
        for (const target of canvas.scene.tokens.filter(token => token !== attacker)) {
          const { degree, blocked } = await game.modules.get("oslona").api.cover(attacker, target);
          if (degree !== "total" || blocked) pairs[degree] ??= [attacker.name, target.name];
        }
        if (pairs.none && pairs.half && pairs.total) return pairs;
      }
    }""")
    assert table.gm.aim(*pairs["none"]).use("Bow", 16).rows == {pairs["none"][1]: "hit 15"}
    assert table.gm.aim(*pairs["half"]).use("Bow", 16).rows == {pairs["half"][1]: "miss 17"}
    assert table.gm.aim(*pairs["total"]).use("Bow", 16).is_refusal
    logged = [(line["degree"], [line["attacker"], line["target"]]) for line in table.log()]
    assert logged == [(degree, pairs[degree]) for degree in ("none", "half", "total")]


def test_ground_that_is_drawn_in_play_counts_at_once_and_no_token_is_written_to(seat):
    table = seat(scene(archer(), orc()))
    table.gm.change("canvas.scene.setFlag('oslona', 'obstacles.pit', it)", ground(7, 1, 8, 6, -3.5))
    assert table.ala.aim("Archer", "Orc").use("Bow", 16).rows == MISS
    assert table.gm.js("play.token('Orc').elevation") == 0


def test_a_crate_stands_beside_a_raised_creature_that_has_no_flying_speed(seat):
    table = seat(scene(archer(), orc(elevation=20), **tag(obstacles={"crate": obstacle(6.4, 2, 6.9, 5)})))
    assert table.ala.aim("Archer", "Orc").use("Bow", 16).rows == MISS
