"""Declaring cover without a macro."""

from playwright.sync_api import expect

from tests.module.layouts import archer, creature, goblin, item, orc, scene, wall

MISS, HIT = {"Orc": "miss 17"}, {"Orc": "hit 15"}
RAILING = wall(7, 2, 7, 5, sight=0)
BOX = {"x": 600, "y": 200, "width": 90, "height": 300}


def open_sheet(tab, document):
    tab.js(f"play.openSheet({document})")
    return tab.page.locator(".application").first


def edit_item(tab, name):
    sheet = open_sheet(tab, f"play.item('{name}')")
    sheet.get_by_role("button", name="Change mode").click()
    return sheet


def save_sheet(table, sheet):
    sheet.get_by_role("button", name="Save").click()
    expect(sheet).to_be_hidden()
    table.catch_up()


def test_the_sheets_of_walls_tokens_tiles_and_regions(play):
    things = {
        "walls": [{**RAILING, "_id": "it"}],
        "tiles": [{"_id": "it", **BOX, "texture": {"anchorX": 0, "anchorY": 0}}],
        "regions": [{"_id": "it", "name": "Cart", "shapes": [{"type": "rectangle", **BOX}]}],
    }
    table = play(scene(archer(), orc(), {"_id": "it", "name": "Crate", "x": 600, "y": 300}, **things))
    gm = table.gm.aim("Archer", "Orc")
    for collection in ("walls", "tokens", "tiles", "regions"):
        document = f"canvas.scene.{collection}.get('it')"
        sheet = open_sheet(gm, document)
        sheet.get_by_label("Preset").select_option(label="Furniture (half cover)")
        save_sheet(table, sheet)
        assert gm.use("Bow", 16).rows == MISS, collection

        sheet = open_sheet(gm, document)
        expect(sheet.get_by_label("Preset")).to_have_value("furniture")
        sheet.get_by_label("Height" if collection == "tokens" else "Top").fill("0.5")
        save_sheet(table, sheet)
        assert gm.use("Bow", 16).rows == HIT, collection


def test_a_regions_sheet_makes_ground_and_saving_it_adds_and_loses_nothing(seat):
    tag = {"preset": "Building", "guessed": True}
    table = seat(scene(archer(), orc(), regions=[{"_id": "it", "shapes": [{"type": "rectangle", **BOX}]}]))
    gm, region = table.gm.aim("Archer", "Orc"), "canvas.scene.regions.get('it')"

    def saved(sheet):
        save_sheet(table, sheet)
        flags = gm.js(f"{region}.flags.oslona")
        return {key: it for key, it in flags.items() if it not in (None, "") and it is not False}

    gm.change(f"{region}.update(it)", {"flags.oslona": tag})
    assert saved(open_sheet(gm, region)) == tag
    sheet = open_sheet(gm, region)
    sheet.get_by_label("Preset").select_option("")
    sheet.get_by_label("Ground level").fill("20")
    assert saved(sheet) == {"ground": 20}
    gm.wait_for_texts("badges", ["Total cover"])
    sheet = open_sheet(gm, region)
    sheet.get_by_label("Bridge or gallery").check()
    assert saved(sheet) == {"ground": 20, "deck": True}
    gm.wait_for_texts("badges", ["No cover"])


def test_the_scene_sheet(seat):
    table = seat(scene(archer(), orc(), walls=[RAILING]))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    sheet = open_sheet(gm, "canvas.scene")
    sheet.get_by_label("See-through walls give").select_option("half")
    save_sheet(table, sheet)
    assert ala.use("Bow", 16).rows == MISS

    sheet = open_sheet(gm, "canvas.scene")
    sheet.get_by_label("Switch Oslona off").check()
    save_sheet(table, sheet)
    card = ala.use("Bow", 16)
    assert (card.rows, card.cover.count(), len(table.log())) == (HIT, 0, 1)


def test_the_item_sheet(seat):
    table = seat(scene(archer(items=[item("Sokole oko", "feat")]), orc(), goblin(), creature("Owl", 8, 3, owner="ala")))
    gm = table.gm.aim("Archer", "Orc")
    sheet = edit_item(gm, "Sokole oko")
    sheet.get_by_label("Counts as").select_option("sharpshooter")
    save_sheet(table, sheet)
    assert (gm.use("Bow", 16).rows, gm.use("Dagger", 16).rows) == (HIT, MISS)

    sheet = edit_item(gm, "Dagger")
    sheet.get_by_role("button", name="Make it ignore cover").click()
    gm.dialog.get_by_label("For", exact=True).select_option("item")
    gm.dialog.get_by_role("button", name="Save").click()
    expect(gm.dialog).to_be_hidden()
    table.catch_up()
    save_sheet(table, sheet)
    assert (gm.use("Dagger", 16).rows, gm.use("Guiding Bolt", 16).rows) == (HIT, MISS)

    sheet = edit_item(table.ala.aim("Archer", "Orc"), "Guiding Bolt")
    assert sheet.get_by_label("Counts as").count() == 0
    sheet.get_by_label("Measure from").fill("Owl")
    save_sheet(table, sheet)
    assert table.ala.use("Guiding Bolt", 16).rows == HIT


def test_one_action_tags_all_selected_walls(seat):
    walls = [wall(7, 2, 7, 3.5, "a", sight=0), wall(7, 3.5, 7, 5, "b", sight=0), wall(9, 0, 9, 5, "c")]
    gm = seat(scene(archer(), orc(), walls=walls)).gm.aim("Archer", "Orc")
    gm.tool("tag")
    expect(gm.notices).to_contain_text("Select the walls")
    gm.js("['a', 'b'].forEach(id => canvas.walls.get(id).control())")
    gm.tool("tag")
    gm.dialog.get_by_label("Preset").select_option("portcullis")
    gm.dialog.get_by_role("button", name="Tag them").click()
    gm.wait_for_texts("badges", ["Three-quarters cover, +5"])
    assert gm.js("canvas.scene.walls.map(wall => wall.flags.oslona.preset)") == ["portcullis", "portcullis", None]


def test_heights_that_leave_nothing_standing_are_pointed_out(play):
    walls = [wall(7, 2, 7, 3, "a"), wall(7, 3, 7, 5, "b")]
    table = play(scene(archer(), orc(), walls=walls, tiles=[{"_id": "it", **BOX, "elevation": 10}]))
    gm, ala = table.gm, table.ala

    def enter(document, **numbers):
        sheet = open_sheet(gm, document)
        for key, number in numbers.items():
            sheet.locator(f'[name="flags.oslona.{key}"]').fill(str(number))
        save_sheet(table, sheet)

    enter("canvas.scene.walls.get('a')", bottom=2, top=5)
    assert gm.notices.count() == 0
    enter("canvas.scene.walls.get('a')", bottom=5, top=2)
    expect(gm.notices.last).to_contain_text("top (2) is not above its bottom (5)")
    enter("canvas.scene.tiles.get('it')", top=3)
    expect(gm.notices.last).to_contain_text("top (3) is not above its bottom (10)")
    enter("play.token('Orc')", height=-1)
    expect(gm.notices.last).to_contain_text("height of -1")
    enter("canvas.scene", wallHeight=0)
    expect(gm.notices.last).to_contain_text("height of 0")

    gm.js("['a', 'b'].forEach(id => canvas.walls.get(id).control())")
    gm.tool("tag")
    gm.dialog.get_by_label("Top").fill("5")
    gm.dialog.get_by_role("button", name="Tag them").click()
    expect(gm.notices.last).to_contain_text("top (5) is not above its bottom (5)")
    assert (gm.notices.count(), ala.notices.count()) == (5, 0)


def test_a_top_with_no_bottom_is_held_against_the_lowest_floor(seat):
    cellar = {"levels": {"sceneLevels": [[-10, 0, "Cellar"]]}}
    gm = seat(scene(walls=[wall(0, 0, 1, 0)]), scene(walls=[wall(0, 0, 1, 0)], _id="house", flags=cellar)).gm
    for name in ("house", "field"):
        gm.change("game.scenes.get(it).walls.get('wall').setFlag('oslona', 'top', -1)", name)
    expect(gm.notices).to_contain_text(["top (-1) is not above its bottom (0)"])
    assert gm.notices.count() == 1
