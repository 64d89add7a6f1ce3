"""Kinds and heights, ground and woods: setting them, seeing them on the map, and what they do to a shot."""

from playwright.sync_api import expect

from tests.editor.layouts import CRATE, GRID, TABLE, corners, field, obstacle
from tests.module.layouts import archer, orc

HOUSE = (400, 200, 600, 500)
CLIFF = (400, 50, 950, 750)


def ground(box, height, **more):
    return {"outline": corners(*box), "ground": height, **more}


def test_a_height_is_typed_for_many_at_once_and_nonsense_is_refused(edit):
    things = {"table": obstacle(TABLE, top=2, guessed=True), "rock": obstacle(CRATE, "rock")}
    editor = edit(field(obstacles=things, grid=GRID | {"distance": 1.5, "units": "m"}))
    editor.expect_labels("Furniture 2 m?", "Rock 1.8 m").stroke((650, 300))
    expect(editor.field("Height")).to_have_value("2")
    expect(editor.field("Height")).to_have_attribute("placeholder", "0.9")
    editor.stroke((50, 50), (950, 750)).enter("Height", "2,5 m").expect_labels("Furniture 2.5 m", "Rock 2.5 m")
    typed = {"preset": "furniture", "height": 2.5}, {"preset": "rock", "height": 2.5}
    editor.expect_fields(*typed)
    for text, cause in {"tall": "“tall” is not", "3 ft": "“3 ft” is not", "0": "more than 0", "99999": "most"}.items():
        expect(editor.enter("Height", text).message).to_contain_text(cause)
        expect(editor.field("Height")).to_have_value("2.5")
    editor.expect_fields(*typed).enter("Height", "").expect_fields({"preset": "furniture"}, {"preset": "rock"})
    editor.press("Control+z", "Control+z").expect_labels("Furniture 2 m?", "Rock 1.8 m")


def test_heights_are_pasted_in_the_units_of_their_new_scene(edit):
    metric = field(_id="metric", grid=GRID | {"distance": 1.5, "units": "m"})
    editor = edit(field(obstacles={"pit": ground(CRATE, -10)}), metric).stroke((300, 600)).press("Control+c")
    editor.look_at(metric).expect_boxes().hover((500, 400)).press("Control+v").expect_fields({"ground": -3})


def test_a_house_stops_a_shot_once_its_guess_is_confirmed_until_it_is_made_low(edit):
    editor = edit(field(obstacles={"house": obstacle(HOUSE, "building", guessed=True)})).stroke((500, 250))
    editor.expect_labels("Building 15 ft?").choose("Confirm the guess").expect_fields({"preset": "building"})
    editor.expect_shot("Total cover").stroke((500, 250)).press("1", "Enter").expect_shot("No cover")
    editor.set("Kind", "palisade").expect_fields({"preset": "palisade"}).expect_shot("Total cover")


def test_a_height_on_an_upper_storey_is_measured_from_its_floor(edit):
    bands = {"levels": {"sceneLevels": [["0", "20", "Ground"], ["20", "40", "Loft"]]}}
    shelf = obstacle(HOUSE, "tall_furniture", bottom=20, top=21)
    editor = edit(field([archer(elevation=20), orc(elevation=20)], {"shelf": shelf}, bands)).turn_to("Loft")
    editor.expect_labels("Tall furniture 1 ft").expect_shot("No cover")
    editor.stroke((500, 250)).enter("Height", "9").expect_shot("Total cover")
    editor.set("Kind", "ground").expect_fields({"ground": 10, "floor": 20}).expect_shot("Total cover")


def test_a_cliff_is_outlined_and_its_height_typed_or_scrolled(edit):
    editor = edit(field()).choose("Box").set("Kind", "ground").stroke(CLIFF[:2], CLIFF[2:])
    editor.expect_labels("+10 ft").press("3", "0", "Enter").expect_fields({"ground": 30}).expect_shot("Total cover")
    editor.scroll((500, 600), -6).expect_fields({"ground": 0}).expect_shot("No cover")
    editor.scroll((500, 600), -2, shift=True).expect_labels("-2 ft").press("Control+z", "Control+z")
    editor.expect_fields({"ground": 30}).field("Ground level").hover()
    editor.mouse.wheel(0, -100)
    editor.expect_fields({"ground": 35}).scroll((200, 600), 1).press("Escape").scroll((500, 600), -1)
    editor.stroke((500, 600)).enter("Ground level", "")
    expect(editor.message).to_contain_text("Ground needs a height")
    editor.reload().expect_fields({"ground": 35})


def test_ground_leaves_clicks_and_drags_to_what_is_on_it(edit):
    editor = edit(field(obstacles={"hill": ground(CLIFF, 10), "table": obstacle(TABLE)}))
    editor.stroke((450, 100), (900, 700)).expect_boxes(TABLE, role="selected").expect_boxes(CLIFF, TABLE)
    editor.stroke((450, 100)).expect_boxes(CLIFF, role="selected").stroke((650, 300), (550, 300))
    editor.expect_boxes(CLIFF, (500, 200, 590, 500)).choose("Box").set("Kind", "ground").stroke((700, 550), (900, 700))
    editor.press("-", "5", "Enter", "Escape").stroke((800, 600)).expect_boxes((700, 550, 900, 700), role="selected")
    editor.stroke((50, 20), (980, 780)).enter("Height", "4")
    editor.expect_fields({"ground": 10}, {"ground": -5}, {"preset": "furniture", "height": 4})


def test_one_kind_leaves_no_field_of_another_and_a_line_is_no_ground(edit):
    thing = obstacle(TABLE, cover="total", height=4, top=9, guessed=True)
    editor = edit(field(obstacles={"it": thing})).stroke((650, 300))
    for kind, fields in [
        ("stairs", {"ground": 0, "groundTo": 10, "step": 1}),
        ("ramp", {"ground": 0, "groundTo": 10}),
        ("bridge", {"ground": 10, "deck": True}),
        ("dense_foliage", {"preset": "foliage", "cover": "three_quarters"}),
        ("ground", {"ground": 10}),
        ("tent", {"preset": "tent"}),
    ]:
        editor.set("Kind", kind).expect_fields(fields)
    editor.choose("Line").stroke((100, 100), (300, 100)).set("Kind", "ground").stroke((100, 600), (300, 600))
    expect(editor.message).to_contain_text("A line cannot be ground")
    editor.choose("Select").stroke((200, 100)).set("Kind", "bridge")
    expect(editor.field("Kind")).to_have_value("furniture")
    editor.expect_fields({"preset": "tent"}, {"preset": "furniture"})


def test_a_ramp_rises_where_its_arrow_points(edit):
    def points_to():
        [arrow] = editor.wait().shapes("arrow")
        x, y = arrow.exterior.coords[0]
        return round((x - 550) / 120), round((y - 350) / 120)

    # The ramp's high end lies in the line of fire, and then its low one.
    editor = edit(field()).choose("Box").set("Kind", "ramp").stroke((450, 780), (650, 260))
    editor.expect_labels("Ramp 0 → 10 ft").expect_shot("Total cover").press("t", "t").expect_shot("No cover")
    editor.press("Delete").choose("Box").stroke((350, 200), (750, 500))
    assert points_to() == (1, 0)
    editor.choose("Turn the arrow")
    assert points_to() == (0, 1)


def test_a_stroke_of_the_brush_is_one_wood(edit):
    editor = edit(field([archer(0), orc(11)], width=1200)).choose("Woods").press("[", "[")
    editor.stroke((500, 100), (500, 600)).expect_fields({"preset": "foliage"}).expect_shot("No cover")
    editor.press("Control+z", "]", "]", "]").stroke((500, 250), (500, 450)).expect_shot("Half cover")
    editor.press("Control+z").set("Kind", "dense_foliage").stroke((100, 350), (900, 350), (500, 600), (400, 200))
    editor.expect_fields({"preset": "foliage", "cover": "three_quarters"}).expect_shot("Three-quarters cover")
    expect(editor.choose("Box").field("Kind")).to_have_value("furniture")


def test_a_forest_has_few_labels_and_the_odd_tree_is_among_them(edit):
    boxes = [(x, y, x + 48, y + 48) for x in range(0, 1000, 50) for y in range(0, 750, 50)]
    trees = {f"tree{number}": obstacle(box, "canopy") for number, box in enumerate(boxes)}
    trees["tree150"]["height"] = 60
    labels = edit(field(obstacles=trees)).expect_count("obstacle", 300).labels()
    assert set(labels) == {"Tree's crown 40 ft", "Tree's crown 60 ft"}
    assert len(labels) < 30
