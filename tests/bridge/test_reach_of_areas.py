"""How far a placed area reaches, and who is sealed off from it."""

import pytest

from oslona_bridge.engine.asking import question_of
from oslona_bridge.engine.protocol.questions import Question
from tests.support.layouts import board_of, outline, scene, wall

AT = {"x": 500, "y": 50}
ONE_SPACE = {"type": "token", "x": 0, "y": 0, "width": 1, "height": 1}


@pytest.mark.parametrize(
    ("area", "feet"),
    [
        ({"templates": [{"t": "circle", "distance": 20, **AT}]}, 20),
        ({"templates": [{"t": "cone", "distance": 15, **AT}]}, 15),
        ({"templates": [{"t": "ray", "distance": 100, **AT}]}, 100),
        ({"templates": [{"t": "rect", "distance": 28.28, "direction": 45, **AT}]}, 14.14),
        ({"templates": [{"t": "ray", "distance": 20, **AT}], "kind": "cube"}, 14.14),
        ({"templates": [AT]}, None),
        ({"regions": [{"shapes": [{"type": "circle", "radius": 400, **AT}]}]}, 20),
        ({"regions": [{"shapes": [{"type": "cone", "radius": 300, "angle": 53, **AT}]}]}, 15),
        ({"regions": [{"shapes": [{"type": "line", "length": 2000, "width": 100, **AT}]}]}, 100),
        ({"regions": [{"shapes": [{"type": "ring", "radius": 200, "outerWidth": 20, **AT}]}]}, 11),
        ({"regions": [{"shapes": [{"type": "rectangle", "width": 400, "height": 400, **AT}]}]}, 14.14),
        ({"regions": [{"shapes": [{"type": "emanation", "radius": 200, "base": ONE_SPACE}]}]}, 13.54),
    ],
)
def test_every_shape_of_area_has_its_reach(area, feet):
    question = question_of(board_of(scene()), Question(scene="scene", attacker="A", target="T", area=area), None)
    assert question.source.radius == pytest.approx(feet, abs=0.01)


@pytest.mark.parametrize("grid", [{"distance": 5, "units": "ft"}, {"distance": 1.5, "units": "m"}])
@pytest.mark.parametrize(
    ("walls", "feet", "is_sealed_off"),
    [(outline(9, -1, 12, 2), 40, True), (wall(9, -2, 9, 3), 40, False), (wall(9, -2, 9, 3), 20, True)],
    ids=["a shut room", "round the corner", "too far round"],
)
def test_a_spell_spreads_no_further_than_its_radius(lines, saved, grid, walls, feet, is_sealed_off):
    command = "check", saved(scene(walls, grid=grid)), "--origin", "750,50", "--to", "T", "--spreads", feet, "--json"
    (by_default,), (by_the_book,) = lines(*command), lines(*command, "--areas", "book")
    assert (by_default["targetable"], by_default["sealed_off"]) == (True, is_sealed_off)
    assert ("sealed off" in by_default["reason"]) == is_sealed_off
    assert by_the_book["targetable"] == (not is_sealed_off)


@pytest.mark.parametrize("options", [("--from", "A", "--spreads", 20), ("--origin", "0,0", "--spreads", 0)])
def test_a_spread_needs_an_origin_and_a_radius(run, saved, options):
    status, _, errors = run("check", saved(scene()), "--to", "T", *options)
    assert (status, "--spreads is the radius of an area" in errors) == (2, True)
