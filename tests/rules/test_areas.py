import pytest

from tests.support.layouts import WINDOW, fence, heights, ruling, scene, steps, token, wall

BEYOND, BEFORE = 800, 200
"""Pixels east: past the wall at x = 500, and short of it."""


def blast(x, y=50, **fields):
    return {"templates": [{"t": "circle", "x": x, "y": y, **fields}]}


def test_cover_is_measured_from_the_origin_not_the_caster():
    assert ruling(scene(fence(5)), area=blast(BEYOND)).degree == "none"
    assert ruling(scene(fence(11, **heights(0, 3))), area=blast(1400)).degree == "half"


def test_an_origin_does_not_lean():
    layout = scene({"c": [100, -900, 100, 80]})
    assert (ruling(layout).degree, ruling(layout, area=blast(50), attacker=None).degree) == ("none", "total")


def test_an_area_reaches_into_total_cover_unless_played_by_the_book():
    layout, book = scene(fence(5)), {"areas": "book"}
    account = ruling(layout, area=blast(BEFORE))
    assert (account.blocked, account.bonus, steps(account)[-1]) == (False, 5, ("area_reaches", "total"))
    assert ruling(layout, settings=book, area=blast(BEFORE)).blocked


@pytest.mark.parametrize(("edition", "left_out"), [("2014", False), ("2024", True)])
def test_a_2014_fireball_spreads_around_corners(edition, left_out):
    fireball = {"id": "it", "identifiers": ["fireball"], "edition": edition}
    layout = scene(token("A", 0, 0, items=[fireball]), fence(5))
    assert ruling(layout, "save", "it", settings={"areas": "book"}, area=blast(BEFORE)).blocked is left_out


def test_an_origin_on_a_wall_is_on_the_casters_side():
    assert ruling(scene(fence(5)), area=blast(500)).degree == "total"
    assert ruling(scene(fence(5), token("A", 7, 5)), area=blast(500)).degree == "none"


def test_a_creature_that_holds_the_origin_is_no_obstacle():
    assert ruling(scene(token("B", 5, -1, 3)), area=blast(550)).degree == "none"
    assert ruling(scene(token("B", 5, -1, 3)), area=blast(450)).degree == "half"


def test_the_caster_is_in_the_way_of_a_sphere_but_not_of_its_own_cone():
    behind_the_caster = {"x": -10, "y": 50}
    assert ruling(scene(), area={"templates": [behind_the_caster | {"t": "circle"}]}).degree == "half"
    assert ruling(scene(fence(1, **WINDOW)), area={"templates": [behind_the_caster | {"t": "cone"}]}).degree == "none"


def test_a_cone_has_its_casters_elevation():
    layout = scene(token("A", 0, 0, elevation=30), fence(5, **heights(0, 8)))
    assert ruling(layout, area={"kind": "cone", "templates": [{"t": "cone", "x": 100, "y": 50}]}).degree == "none"
    assert ruling(layout, area=blast(100)).degree == "total"


def test_an_area_with_no_elevation_is_on_the_storey_of_the_fight():
    upstairs = token("A", 0, 0, elevation=10), token("T", 10, 0, elevation=10)
    assert ruling(scene(*upstairs, fence(9, **heights(0, 19)), fence(8, **heights(0, 9))), area=blast(950)).hidden == 0
    assert ruling(scene(*upstairs, fence(8, **heights(0, 10))), area=blast(750)).degree == "none"


@pytest.mark.parametrize(
    ("area", "origin"),
    [
        ({"templates": [{"t": "ray", "x": 100, "y": 50, "distance": 60}], "kind": "line"}, (100, 50)),
        ({"templates": [{"t": "rect", "x": 600, "y": 0, "distance": 200**0.5, "direction": 45}]}, (700, 100)),
        ({"templates": [{"t": "ray", "x": 600, "y": 50, "distance": 10}], "kind": "cube"}, (700, 50)),
        ({"templates": [{"t": "rect", "x": 100, "y": 0, "distance": 21}], "kind": "cube", "from_self": True}, (50, 50)),
        (
            {"templates": [{"t": "ray", "x": 700, "y": -500, "distance": 60, "direction": 90}], "kind": "wall"},
            (700, 50),
        ),
        ({"templates": [{"x": 100, "y": 900}, {"x": 900, "y": 300}]}, (900, 300)),
        ({"regions": [{"shapes": [{"type": "circle", "x": 700, "y": 0, "radius": 400}]}]}, (700, 0)),
        ({"regions": [{"shapes": [{"type": "cone", "x": 100, "y": 0, "radius": 400, "angle": 53}]}]}, (100, 0)),
        ({"regions": [{"shapes": [{"type": "line", "x": 100, "y": 0, "length": 900, "width": 100}]}]}, (100, 0)),
        ({"regions": [{"shapes": [{"type": "ring", "x": 700, "y": 0, "radius": 200}]}]}, (700, 0)),
        ({"regions": [{"shapes": [{"type": "rectangle", "x": 600, "y": 0, "width": 200, "height": 200}]}]}, (700, 100)),
        (
            {"regions": [{"shapes": [{"type": "emanation", "base": {"x": 0, "y": 0, "width": 1}, "radius": 300}]}]},
            (50, 50),
        ),
    ],
)
def test_the_origin_of_every_shape(area, origin):
    assert ruling(scene(), area=area).vantage == origin


@pytest.mark.parametrize(("caster_y", "expected"), [(-4, "total"), (9, "none")])
def test_an_origin_on_a_wall_that_runs_east_is_on_the_casters_side(caster_y, expected):
    layout = scene(token("A", 10, caster_y), token("T", 10, 5), wall(0, 3, 20, 3))
    assert ruling(layout, area={"templates": [{"x": 1050, "y": 300}]}).degree == expected
