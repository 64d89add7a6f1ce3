"""Cover that changes in a fight: the GM destroys, tips and moves props, and resets the battlefield."""

from playwright.sync_api import expect

from tests.module.battlefield import (
    DEEDS,
    choose,
    destroy,
    menu_of,
    move_prop,
    on_screen,
    reset_battlefield,
    right_click,
    tip_over,
)
from tests.module.layouts import archer, orc, scene, wall
from tests.support.layouts import obstacle, rectangle, tag

HALF, NONE = {"Orc": "miss 17"}, {"Orc": "hit 15"}
TABLE = obstacle(6, 2, 6.9, 5, name="Oak table")
HELD = "canvas.scene.flags.oslona.obstacles"
# An undo leaves a null where a key was missing, and a move leaves the frame that the outline was set in.
WHOLE_SCENE = """JSON.stringify(
  [canvas.scene, ...canvas.scene.walls, ...canvas.scene.tiles, ...canvas.scene.regions].map(
    ({ _source: { flags, c, x, y, shapes } }) => [flags, c, x, y, shapes?.map(({ x, y }) => [x, y])],
  ),
  (key, value) => (key === "frame" ? undefined : (value ?? undefined)),
)"""


def start_combat(gm):
    gm.do("create", "Combat", {"sceneId": "field", "round": 2, "turn": 0, "order": ["Orc", "Archer"]})


def test_what_a_card_names_is_destroyed_from_it_and_restored_by_a_right_click(play):
    table = play(scene(archer(), orc(), **tag(obstacles={"table": TABLE})))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    assert (card.rows, "Oak table" in ala.card().cover.inner_text()) == (HALF, False)
    card.click("Oak table…")
    choose(gm, "Mark it destroyed")
    assert (ala.use("Bow", 16).rows, card.rows) == (NONE, HALF)
    assert [len(tab.play("shapes", "oslona.battlefield")) for tab in (gm, ala)] == [6, 0]
    expect(right_click(ala, 6.5, 4.5)).to_have_count(0)

    gm.reload().wait_for_status("connected")
    expect(right_click(gm, 6.5, 4.5)).to_contain_text("Oak table: destroyed")
    choose(gm, "Restore it")
    assert (ala.use("Bow", 16).rows, gm.js(f"{HELD}.table"), gm.js(DEEDS)) == (HALF, TABLE, [])
    assert gm.play("shapes", "oslona.battlefield") == []


def test_a_reset_takes_back_one_combat_after_it_has_ended_and_the_gm_has_reloaded(seat):
    shelf = obstacle(6, 2, 6.9, 5, "tall_furniture", height=9)
    table = seat(scene(archer(), orc(), **tag(obstacles={"shelf": shelf, "stool": obstacle(3, 6, 4, 7)})))
    gm = table.gm.aim("Archer", "Orc")
    destroy(gm, 3.5, 6.5)
    start_combat(gm)
    gm.wait_for_texts("badges", ["Total cover"])
    tip_over(gm, 6.5, 4.5)
    assert gm.use("Bow", 16).reasons == ["Half cover, +2: a low wall in the way"]
    move_prop(gm, (6.5, 4.5), (8.5, 6.5))
    assert gm.use("Bow", 16).rows == NONE
    destroy(gm, 8.5, 6.5)
    gm.change("game.combat.delete()")

    reset_battlefield(gm.reload().wait_for_status("connected"))
    assert gm.js(f"[{HELD}.shelf, {HELD}.stool.destroyed]") == [shelf, True]
    gm.aim("Archer", "Orc").wait_for_texts("badges", ["Total cover"])


def test_tagged_walls_tiles_and_regions_change_as_obstacles_do(seat):
    low = {"preset": "furniture"}
    corners = [(6, 3), (6.9, 3), (6.9, 4), (6, 4), (6, 3)]
    crate = [wall(*corners[n], *corners[n + 1], f"side{n}", low, sight=0) for n in range(4)]
    picture = {"_id": "picture", "x": 500, "y": 600, "width": 100, "height": 100}
    frame = {"x": 550, "y": 650, "width": 100, "height": 100}
    tiles = [
        {"_id": "tile", "x": 300, "y": 600, "width": 100, "height": 100, **tag(**low)},
        picture | tag(obstacles={"chest": obstacle(5.1, 6.1, 5.9, 6.9, frame=frame)}),
    ]
    regions = [{"_id": "region", "name": "Cart", "shapes": [rectangle(7, 6, 8, 7)], **tag(**low)}]
    gm = seat(scene(archer(), orc(), walls=crate, tiles=tiles, regions=regions)).gm.aim("Archer", "Orc")
    before = gm.js(WHOLE_SCENE)
    gm.use("Bow", 16).click("Furniture…")
    choose(gm, "Mark it destroyed")
    assert gm.use("Bow", 16).rows == NONE
    for column in (3.5, 5.5, 7.5):
        move_prop(gm, (column, 6.5), (6.5, 3.5))
        assert gm.use("Bow", 16).rows == HALF
        destroy(gm, 6.5, 3.5)
        assert gm.use("Bow", 16).rows == NONE
        expect(right_click(gm, 6.5, 3.5)).to_contain_text("destroyed")
        choose(gm, "Restore it")
        right_click(gm, 6.5, 3.5)
        choose(gm, "Undo the move")
    move_prop(gm, (5.5, 6.5), (5.5, 1.5))
    assert gm.js("canvas.scene.tiles.get('picture').y") == 100
    reset_battlefield(gm)
    assert gm.js(WHOLE_SCENE) == before


def test_a_trees_trunk_and_crown_change_together_and_a_wood_stays(seat):
    picture = {"_id": "oak", "x": 0, "y": 500, "width": 300, "height": 300}
    frame = {"x": 150, "y": 650, "width": 300, "height": 300}
    parts = {"trunk": (1.3, 6.3, 1.7, 6.7, "narrow_trunk"), "crown": (0, 5, 3, 8, "foliage")}
    tile = picture | tag(obstacles={key: obstacle(*it, frame=frame) for key, it in parts.items()})
    held = {
        "trunk": obstacle(4.3, 3.3, 4.7, 3.7, "narrow_trunk"),
        "crown": obstacle(2.5, 1.5, 6.5, 5.5, "foliage"),
        "wood": obstacle(9, 0, 23, 14, "foliage"),
        "birch": obstacle(15.8, 6.8, 16.2, 7.2, "narrow_trunk"),
    }
    gm = seat(scene(archer(), orc(), tiles=[tile], **tag(obstacles=held))).gm.aim("Archer", "Orc")
    before = gm.js(WHOLE_SCENE)
    gm.use("Bow", 16).click("Tree…")
    choose(gm, "Mark it destroyed")
    assert gm.use("Bow", 16).rows == NONE
    expect(right_click(gm, 3, 2)).to_contain_text("Tree: destroyed")
    choose(gm, "Restore it")
    move_prop(gm, (3, 2), (4.5, -1.5))
    assert gm.js(f"[{HELD}.trunk.outline[0], {HELD}.crown.outline[0]]") == [[430, -170], [250, -350]]
    move_prop(gm, (0.5, 5.5), (1.5, 7.5))
    assert gm.js("canvas.scene.tiles.get('oak').y") == 600
    destroy(gm, 16, 7)
    assert gm.js(f"[{HELD}.birch.destroyed, 'destroyed' in {HELD}.wood]") == [True, False]
    reset_battlefield(gm)
    assert gm.js(WHOLE_SCENE) == before


def test_an_open_window_lists_and_resets_what_another_gm_has_done_since(seat):
    table = seat(scene(archer(), orc(), **tag(obstacles={"table": TABLE, "stool": obstacle(3, 6, 4, 7)})))
    gm, cogm = table.gm, table.open("cogm").wait_for_status("connected")
    tip_over(gm, 6.5, 4.5)
    gm.tool("battlefield")
    rows = gm.dialog.locator(".oslona-battlefield li span")
    expect(rows).to_have_count(1)
    destroy(cogm, 3.5, 6.5)
    expect(rows).to_have_text(["Oak table: tipped over", "Furniture: destroyed"])
    gm.dialog.get_by_role("button", name="Reset the battlefield").click()
    expect(rows).to_have_count(0)
    assert gm.js(f"[{HELD}.table, 'destroyed' in {HELD}.stool]") == [TABLE, False]


def test_what_two_gms_do_at_once_is_all_taken_back_by_a_reset(seat):
    held = {"table": TABLE, "stool": obstacle(3, 6, 4, 7)}
    table = seat(scene(archer(), orc(), **tag(obstacles=held)))
    gm, cogm = table.gm, table.open("cogm").wait_for_status("connected")
    tipping = right_click(gm, 6.5, 4.5).get_by_role("menuitem", name="Tip it over")
    destroying = right_click(cogm, 3.5, 6.5).get_by_role("menuitem", name="Mark it destroyed")
    with table.crossing(2):
        tipping.click()
        destroying.click()
    for tab in (gm, cogm):
        tab.until(f"() => {DEEDS}.length === 2 && {HELD}.stool.destroyed && {HELD}.table.preset === 'low_wall'")
    reset_battlefield(gm)
    assert gm.js(f"[{HELD}.table, 'destroyed' in {HELD}.stool, {DEEDS}]") == [TABLE, False, []]


def test_foundry_keeps_its_own_right_button_and_a_move_can_be_given_up(seat):
    bar = obstacle(5, 2, 9, 6)
    gm = seat(scene(archer(), orc(), walls=[wall(6, 5, 7, 5, door=1)], **tag(obstacles={"bar": bar}))).gm
    mouse, (x, y) = gm.page.mouse, on_screen(gm, 5.5, 2.5)
    mouse.move(x, y)
    mouse.down(button="right")
    for step in (40, 0):
        mouse.move(x + step, y)
    mouse.up(button="right")
    expect(menu_of(gm)).to_have_count(0)
    for token_or_door in ((7.5, 3.5), (6.5, 5)):
        expect(right_click(gm, *token_or_door)).to_have_count(0)
    right_click(gm, 5.5, 2.5).get_by_role("menuitem", name="Move it").click()
    gm.page.keyboard.press("Escape")
    mouse.click(x, y + 200)
    assert gm.js(f"[canvas.presses, {DEEDS}, {HELD}.bar]") == [[2, 2, 2, 2, 0], [], bar]


def test_a_reset_leaves_what_the_gm_has_changed_since_and_says_so(seat):
    gm = seat(
        scene(archer(), orc(), **tag(obstacles={"table": TABLE, "ruin": obstacle(3, 6, 4, 7, destroyed=True)}))
    ).gm
    tip_over(gm, 6.5, 4.5)
    gm.change("canvas.scene.setFlag('oslona', 'obstacles.table.preset', 'boulder')")
    reset_battlefield(gm)
    expect(gm.notices.last).to_contain_text("1 change was not taken back")
    right_click(gm, 3.5, 6.5)
    choose(gm, "Restore it")
    assert gm.js(f"[{HELD}.table.preset, 'destroyed' in {HELD}.ruin]") == ["boulder", False]
