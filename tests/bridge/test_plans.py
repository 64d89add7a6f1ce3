"""`oslona plan`. T stands in a passage at square 3,0, and the nearest cover from A is at square 0,0."""

import pytest

from tests.support.layouts import SEE_THROUGH, rectangle, scene, tag, token, wall

PASSAGE = [wall(-9, 0, 30, 0), wall(-9, 1, 30, 1), wall(1, 0, 1, 1, move=0, **SEE_THROUGH, **tag(preset="arrow_slit"))]
HERO = token("T", 3, 0, disposition=1)
BEHAVIORS = {
    "dnd5e's": (25, {"type": "dnd5e.difficultTerrain", "system": {"types": ["mud"]}}),
    "Foundry's": (20, {"type": "modifyMovementCost", "system": {"difficulties": {"walk": 1.5, "fly": 1}}}),
    "for flyers alone": (15, {"type": "modifyMovementCost", "system": {"difficulties": {"walk": None, "fly": 3}}}),
    "disabled": (15, {"type": "dnd5e.difficultTerrain", "disabled": True}),
}


@pytest.mark.parametrize(("feet", "behavior"), BEHAVIORS.values(), ids=BEHAVIORS)
def test_a_region_slows_the_walk(lines, saved, feet, behavior):
    mud = {"_id": "mud", "shapes": [rectangle(1, 0, 3, 1)], "behaviors": [behavior]}
    layout = scene(token("A", 9, 0, disposition=-1), HERO, PASSAGE, regions=[mud])
    best = lines("plan", saved(layout), "--token", "T", "--json")[0]["moves"][0]
    assert (best["x"], best["feet"], best["provokes"]) == (50, feet, [])


def test_a_move_names_whom_it_provokes(lines, saved):
    layout = scene(token("A", 4, 0, disposition=-1), HERO, PASSAGE)
    best = lines("plan", saved(layout), "--token", "T", "--json")[0]["moves"][0]
    assert best["provokes"] == ["A"]
    assert best["reason"].endswith("an opportunity attack from A on the way.")


def test_a_side_gets_one_move_each(lines, saved):
    layout = scene(token("A", 9, 0, disposition=-1), HERO, token("B", 2, 0, disposition=1), PASSAGE)
    moves = lines("plan", saved(layout), "--token", "B", "--with-side", "--json")[0]["moves"]
    assert [(move["token"], move["x"]) for move in moves] == [("T", 50), ("B", -50)]
