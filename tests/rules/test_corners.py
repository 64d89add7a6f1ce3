import pytest

from tests.support.layouts import TERRAIN, WINDOW, fence, heights, outline, rectangle, ruling, scene, tag, token, wall

LAYOUTS = {
    "open ground": ("none", []),
    "lines that run along a corridor": ("none", [wall(-1, 0, 12, 0), wall(-1, 1, 12, 1)]),
    "lines that touch door posts": ("none", [wall(5, -9, 5, 0), wall(5, 1, 5, 9)]),
    "two lines blocked": ("half", [wall(10, -9, 10, 0.8)]),
    "a line through a joint of two walls": (
        "half",
        [wall(5, -9, 5, 0), wall(5, 0, 5, 0.1), wall(5, 0.9, 5, 1), wall(5, 1, 5, 9)],
    ),
    "four lines blocked at a slit": ("three_quarters", [wall(10, -9, 10, 0.4), wall(10, 0.6, 10, 9)]),
    "total is for the body to say": ("total", [fence(5)]),
    "a corner beyond a wall is out": ("total", [fence(0.8)]),
    "a window": ("three_quarters", [fence(5, **WINDOW)]),
    "creatures never pass half": ("half", [token("B", 5, -1, 3)]),
    "a creature beside the line": ("none", [token("B", 5, 1)]),
    "a creature blocks with its whole space": ("half", [token("B", 9, 1), token("T", 10, 2), token("A", 0, -5)]),
    "a flyer": ("none", [token("B", 5, 0, elevation=20)]),
    "one terrain wall": ("none", [fence(5, **TERRAIN)]),
    "a boulder's edge": ("half", outline(9, -3, 9.9, 0.6, **TERRAIN)),
    "a kerb": ("none", [fence(10, **heights(0, 1))]),
    "a low wall": ("half", [fence(10, **heights(0, 3))]),
    "a fence between neighbours": ("half", [token("T", 1, 0), fence(1, **tag(cover="half"))]),
    "round a pillar in melee": ("none", [token("T", 1, 1), *outline(1, 0, 2, 1)]),
    "the best space of a large target": ("none", [token("T", 10, 0, 2), wall(10, -9, 10, 0.9), token("A", 0, 1)]),
}


@pytest.mark.parametrize(("expected", "things"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout(expected, things):
    assert ruling(scene(*things), settings={"method": "corners"}).degree == expected


def test_a_declared_area_blocks_lines():
    regions = [{"shapes": [rectangle(5, -2, 6, 3)], **tag(preset="thick_trunk")}]
    assert ruling(scene(regions=regions), settings={"method": "corners"}).degree == "three_quarters"


@pytest.mark.parametrize(("reach", "blocked", "expected"), [(0.6, 3, "half"), (0.95, 5, "three_quarters")])
def test_hexes_have_six_corners(reach, blocked, expected):
    source = scene(wall(9.9, -9, 9.9, reach), grid={"type": 2, "size": 100})
    account = ruling(source, settings={"method": "corners"})
    assert (len(account.lines), sum(line[2] for line in account.lines), account.degree) == (6, blocked, expected)


def test_three_blocked_lines_of_four_are_three_quarters():
    account = ruling(scene(wall(9.5, -9, 9.5, 0.4), wall(10.2, 0.8, 10.2, 9)), settings={"method": "corners"})
    assert (sum(blocked for *_, blocked in account.lines), account.degree) == (3, "three_quarters")


@pytest.mark.parametrize(("share", "plain"), [(0.96, "half"), (0.99, "total")])
def test_nearly_total_cover_is_a_close_call_against_what_the_corners_say(share, plain):
    account = ruling(scene(wall(10.49, -9, 10.49, share)), settings={"method": "corners"})
    assert (account.degree, account.close_call, {account.degree, account.alternative}) == (
        plain,
        True,
        {"half", "total"},
    )
