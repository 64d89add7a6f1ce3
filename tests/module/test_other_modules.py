"""Other modules' data reaches the bridge while those modules are switched off, and nothing else of theirs does."""

import json

from oslona_bridge.foundry.neighbours.fields import ActorScopes, DocumentScopes, paths_of
from tests.module.layouts import archer, attack, goblin, item, orc, scene, screen
from tests.module.maps import plain, upload
from tests.support.layouts import rectangle
from tests.support.other_modules import (
    HEIGHT_TOOLS,
    SIMBULS,
    TERRAIN_TYPES,
    blocking,
    flagged,
    paint,
    painted,
    region,
    set_cover,
)

HIT, HALF, THREE_QUARTERS = {"Orc": "hit 15"}, {"Orc": "miss 17"}, {"Orc": "miss 20"}
TYPES_SETTING = f"{HEIGHT_TOOLS}.terrainTypes"


def test_each_change_to_their_data_reaches_the_next_roll(play):
    thicket = region(rectangle(6, 2, 9, 5), **set_cover("Cover_half"))
    table = play(scene(archer(), orc(), goblin(**flagged("item-piles", data={"enabled": True})), regions=[thicket]))
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Bow", 16).reasons == ["Half cover, +2: set by a region of the scene"]
    for change, rows in [
        ("play.token('Orc').actor.setFlag('simplecover5e', 'upgradeCover.attack', 1)", THREE_QUARTERS),
        ("play.token('Archer').actor.setFlag('dnd5e', 'helpersReduceCover', 1)", HALF),
        ("canvas.scene.regions.get('R').delete()", HIT),
        ("play.token('Goblin').setFlag('item-piles', 'data.enabled', false)", HALF),
        (f"play.token('Goblin').setFlag('{SIMBULS}', 'coverLevel', 0)", HIT),
    ]:
        table.gm.change(change)
        assert ala.use("Bow", 16).rows == rows, change
    table.gm.do("create", "Region", region(rectangle(3, 0, 5, 8), **blocking(sight=20, move=20)))
    assert ala.use("Bow", 16).is_refusal


def test_painted_terrain_follows_the_scene_and_the_worlds_types(seat):
    table = seat(scene(archer(), orc()), settings={TYPES_SETTING: json.dumps(TERRAIN_TYPES)})
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Bow", 16).rows == HIT
    table.gm.change("canvas.scene.update(it)", painted(3, 0, 6, 8, paint(3, kind="hedge"), version=1))
    assert ala.use("Bow", 16).rows == THREE_QUARTERS
    table.gm.js(f"game.settings.register('{HEIGHT_TOOLS}', 'terrainTypes', {{ scope: 'world' }})")
    zone = {"id": "hedge", "usesHeight": False}
    table.gm.change(f"game.settings.set('{HEIGHT_TOOLS}', 'terrainTypes', it)", [zone])
    assert ala.use("Bow", 16).rows == HIT


def test_an_item_that_ignores_cover(seat):
    sling = item("Seeking Sling", "weapon", attack("ranged"), properties=["ignoreCover"])
    gm = seat(scene(archer(items=[sling]), orc(), walls=[screen("glass")])).gm.aim("Archer", "Orc")
    assert gm.use("Seeking Sling", 16).rows == HIT
    assert gm.use("Bow", 16).is_refusal


def test_a_roof_gives_total_cover_once_its_picture_is_known(seat, host):
    texture = {"src": upload(host, "thatch.png", plain((200, 180, 60)))}
    roof = rectangle(0, 0, 10, 8, _id="roof", elevation=15, texture=texture)
    table = seat(scene(archer(5, 3, elevation=30), orc(), tiles=[roof]), dnd5e=5)
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Bow", 16).rows == HIT
    table.gm.change("canvas.scene.tiles.get('roof').update({ restrictions: { light: true, weather: true } })")
    ala.wait_for_texts("badges", ["Total cover"])


def test_nothing_else_of_theirs_is_sent(seat):
    def with_secrets(*scopes):
        return {scope: {"note": "SECRET", "data": {"macro": "SECRET"}} for scope in scopes}

    flags = with_secrets(SIMBULS, "item-piles", "terrainmapper", "levels", "wall-height", "simplecover5e", "dnd5e")
    behaviors = [{"_id": "run", "type": "executeScript", "system": {"source": "SECRET"}}]
    behaviors += set_cover("Cover_half", note="SECRET")["behaviors"]
    terrain = painted(0, 7, 2, 8, paint(1) | {"note": "SECRET"})["flags"]
    areas = [region(rectangle(6, 2, 9, 5), behaviors=behaviors, flags=flags)]
    field = scene(archer(actor_flags=flags), orc(flags=flags), regions=areas, flags=flags | terrain)
    table, sent = seat(field, settings={TYPES_SETTING: [TERRAIN_TYPES[0] | {"textFormat": "SECRET"}]}), []
    listen = lambda socket: socket.url.startswith(table.bridge.url) and socket.on("framesent", sent.append)  # noqa: E731
    table.gm = table.open("gm", prepare=lambda page: page.on("websocket", listen)).wait_for_status("connected")
    assert table.gm.aim("Archer", "Orc").use("Bow", 16).rows == HALF
    assert (any("Stone" in text for text in sent), any("SECRET" in text for text in sent)) == (True, False)


def test_the_module_sends_every_field_that_the_bridge_reads(seat):
    tables = seat(scene()).gm.js(
        "async () => ({ ...await import('/modules/oslona/scripts/dnd5e/foreign-fields.mjs') })"
    )
    sent = {
        f"{scope}.{path}"
        for table in ("PLACED_FLAGS", "SCENE_FLAGS", "ACTOR_FLAGS")
        for scope, paths in tables[table].items()
        for path in paths
    }
    unsent = {*paths_of(DocumentScopes), *paths_of(ActorScopes)} - sent
    # DnD5e Helpers shares its model with its successor, which added these.
    assert unsent == {"dnd5e-helpers.coverLevelDead", "dnd5e-helpers.coverLevelProne"}
