"""What changes a ruling after the geometry."""

import pytest

from tests.support.layouts import fence, heights, ruling, scene, steps, tag, token, wall

HALF, MOST, ALL = (fence(5, **tag(cover=name)) for name in ("half", "three_quarters", "total"))


def hiding(share):
    """A wall so near the target's centre that leaning hardly matters."""
    return wall(10.49, -9, 10.49, share)


@pytest.mark.parametrize(
    ("share", "players", "expected", "alternative"),
    [
        (0.48, "T", "half", "none"),
        (0.48, "", "none", "half"),
        (0.52, "A", "none", "half"),
        (0.52, "AT", "half", "none"),
        (0.73, "T", "three_quarters", "half"),
        (0.77, "A", "half", "three_quarters"),
        (0.96, "T", "total", "three_quarters"),
        (0.99, "A", "three_quarters", "total"),
        (0.46, "T", "none", None),
        (0.54, "A", "half", None),
        (1.2, "A", "total", None),
    ],
)
def test_doubt_goes_to_the_player(share, players, expected, alternative):
    ends = (token(name, x, 0, disposition=int(name in players)) for name, x in (("A", 0), ("T", 10)))
    account = ruling(scene(*ends, hiding(share)))
    assert (account.degree, account.alternative, account.close_call) == (expected, alternative, bool(alternative))


def test_a_token_that_a_player_owns_is_a_players():
    assert ruling(scene(token("T", 10, 0, actor={"player_owned": True}), hiding(0.48))).degree == "half"


def test_a_flyer_is_not_refused_for_a_wall_of_unknown_height():
    flyer = token("A", 0, 0, elevation=10)
    account = ruling(scene(flyer, fence(5)))
    assert (account.degree, account.blocked, account.bonus, account.close_call) == ("total", False, 5, True)
    assert ruling(scene(flyer, fence(5), fence(7, **heights(0, 50)))).blocked
    assert ruling(scene(token("A", 0, 0, elevation=9), fence(5))).blocked


def test_a_status_is_a_floor():
    sheltered = token("T", 10, 0, statuses=["coverHalf"])
    assert steps(ruling(scene(sheltered))) == [("geometry", "none"), ("status", "half")]
    assert ruling(scene(sheltered, HALF)).bonus == 2
    assert ruling(scene(sheltered, MOST)).bonus == 5
    assert ruling(scene(token("T", 10, 0, statuses=["coverTotal"]))).blocked


def item(identifier, **fields):
    return {"id": "it", "name": "The Item", "identifiers": [identifier], **fields}


@pytest.mark.parametrize(
    ("owned", "action", "used", "obstacle", "expected"),
    [
        (item("sharpshooter"), "rwak", None, MOST, "none"),
        (item("sharpshooter"), "mwak", None, HALF, "half"),
        (item("sharpshooter"), "rwak", None, ALL, "total"),
        (item("spell-sniper", edition="2014"), "rsak", None, MOST, "none"),
        (item("spell-sniper", edition="2014"), "msak", None, HALF, "half"),
        (item("spell-sniper", edition="2024"), "msak", None, HALF, "none"),
        (item("sacred-flame"), "save", "it", MOST, "none"),
        (item("sacred-flame"), "save", "another", MOST, "three_quarters"),
        (item("sacred-flame", edition="2014"), "save", "it", ALL, "total"),
        (item("wand-of-the-war-mage-2", edition="2014"), "rsak", None, HALF, "none"),
        (item("1-wand-of-the-war-mage"), "msak", None, MOST, "three_quarters"),
        (item("1-wand-of-the-war-mage", active=False), "rsak", None, HALF, "half"),
        (item("x", identifiers=["strzelec-wyborowy", "sharpshooter"]), "rwak", None, HALF, "none"),
        (item("strzelec", flags={"feature": "sharpshooter"}), "rwak", None, HALF, "none"),
        (item("x", flags={"ignores": {"degree": "half", "scope": "item"}}), "mwak", "it", HALF, "none"),
        (item("x", flags={"ignores": {"degree": "half", "scope": "item"}}), "mwak", "another", HALF, "half"),
    ],
)
def test_features(owned, action, used, obstacle, expected):
    assert ruling(scene(token("A", 0, 0, items=[owned]), obstacle), action, used).degree == expected


@pytest.mark.parametrize("spell", [item("sending"), item("far-whisper", flags={"noClearPath": True})])
def test_a_spell_that_needs_no_clear_path_is_not_refused(spell):
    layout = scene(token("A", 0, 0, items=[spell]), ALL)
    assert (ruling(layout, "save", "it").blocked, ruling(layout, "save", "another").blocked) == (False, True)


def test_the_steps_come_in_order_and_the_override_wins():
    layout = scene(
        token("A", 0, 0, items=[item("sharpshooter")]), token("T", 10, 0, statuses=["coverThreeQuarters"]), HALF
    )
    account = ruling(layout, "rwak", override="total")
    assert steps(account) == [
        ("geometry", "half"),
        ("status", "three_quarters"),
        ("feature", "none"),
        ("override", "total"),
    ]
    assert (account.blocked, account.steps[2].name) == (True, "The Item")


def test_a_roll_measured_from_another_token_keeps_its_owners_features():
    layout = scene(token("A", 0, 0, items=[item("spell-sniper")]), token("Owl", 7, 0), fence(5), token("B", 9, 0))
    assert ruling(layout, "mwak", measure_from="Owl").degree == "half"
    assert ruling(layout, "rsak", measure_from="Owl").degree == "none"


@pytest.mark.parametrize(("reach", "caught_at"), [(5, (150, 150)), (10, (250, 150))])
def test_an_opportunity_attack_is_ruled_where_the_target_left_reach(reach, caught_at):
    layout = scene(token("T", 6, 1), fence(4, door=1))
    account = ruling(layout, retreat={"path": [{"x": 100, "y": 0}, {"x": 100, "y": 100}], "reach": reach})
    assert (account.degree, account.target_at) == ("none", caught_at)
    assert ruling(layout, retreat={"path": [{"x": 900, "y": 100}], "reach": reach}).degree == "total"


@pytest.mark.parametrize(("elevation", "caught_at"), [(0, (150, 50)), (30, (650, 50)), (-30, (650, 50))])
def test_a_target_that_passed_high_overhead_or_far_below_was_never_in_reach(elevation, caught_at):
    layout = scene(token("T", 6, 0, elevation=elevation))
    path = [{"x": 100, "y": 0, "elevation": elevation}]
    assert ruling(layout, retreat={"path": path, "reach": 5}).target_at == caught_at


def test_item_flags_that_a_sheet_left_blank_are_unset():
    blank = item("sharpshooter", flags={"feature": "", "ignores": "", "noClearPath": None, "spreads": ""})
    assert ruling(scene(token("A", 0, 0, items=[blank]), HALF), "rwak").degree == "none"


def test_total_cover_as_a_status_does_not_part_two_inside_the_same_creature():
    worm, swallowed = token("Worm", 9, -1, 4), token("T", 10, 0, statuses=["coverTotal"])

    def attacked_from(x, statuses, *more):
        return ruling(scene(swallowed, token("A", x, 0, statuses=statuses), *more)).degree

    assert attacked_from(11, ["coverTotal"], worm) == "none"
    assert attacked_from(11, [], worm) == "total"
    assert attacked_from(11, ["coverTotal"]) == "total"
    assert attacked_from(14, ["coverTotal"], worm, token("Toad", 14, 0, 2)) == "total"


RETREATS = {
    "to the south": (1, token("T", 0, 6), {"x": 0, "y": 100}, (50, 150)),
    "on the diagonal": (1, token("T", 5, 5), {"x": 100, "y": 100}, (150, 150)),
    "past a corner": (1, token("T", 1, 5), {"x": 100, "y": -300}, (150, 150)),
    "with no grid": (0, token("T", 0, 6), {"x": 0, "y": 100}, (50, 200)),
    "with no grid, on a slant": (0, token("T", 3, 4), {"x": 60, "y": 80}, (140, 170)),
}


@pytest.mark.parametrize(("kind", "target", "start", "caught_at"), RETREATS.values(), ids=RETREATS)
def test_a_retreat_is_caught_at_the_edge_of_reach(kind, target, start, caught_at):
    layout = scene(target, grid={"type": kind, "size": 100, "distance": 5, "units": "ft"})
    assert ruling(layout, retreat={"path": [start], "reach": 5}).target_at == pytest.approx(caught_at)


def test_a_target_that_takes_off_is_caught_before_it_is_out_of_reach():
    layout = scene(token("A", 0, 0, 2), token("T", 6, 0, elevation=40))
    assert ruling(layout, retreat={"path": [{"x": 200, "y": 0}], "reach": 10}).target_at == (350, 50)
    steeper = scene(token("A", 0, 0, 2), token("T", 6, 0, elevation=80))
    assert ruling(steeper, retreat={"path": [{"x": 200, "y": 0}], "reach": 10}).target_at == (250, 50)


def test_sight_lines_end_across_the_target_and_say_which_are_blocked():
    def lines(*things):
        return [(round(x), round(y), blocked) for x, y, blocked in ruling(scene(*things)).lines]

    assert lines(hiding(0.6)) == [(1050, y, y < 60) for y in (10, 30, 50, 70, 90)]
    assert lines(token("T", 0, 10)) == [(x, 1050, False) for x in (90, 70, 50, 30, 10)]
    assert [{blocked for *_, blocked in lines(fence(10, **heights(0, top)))} for top in (2, 3)] == [{False}, {True}]
