"""Universal VTT marks windows, railings and counters alike. The shot crosses x = 5 at y = 3.5."""

import pytest

NORTH_WALL = [(0, 0), (10, 0)]
LAYOUTS = {
    "a window in a wall": ("three_quarters", [[(5, 0), (5, 7)]], [[(5, -3), (5, 0)]]),
    "a bay of three windows": (
        "three_quarters",
        [[(4, 0), (4, 1)], [(4, 1), (5, 2)], [(5, 2), (5, 7)]],
        [[(4, -3), (4, 0)]],
    ),
    "a window by itself": ("three_quarters", [[(5, 0), (5, 7)]], []),
    "a pane across a passage": ("three_quarters", [[(5, 3), (5, 4)]], [[(0, 3), (10, 3)], [(0, 4), (10, 4)]]),
    "a counter that runs out from a wall": ("none", [[(5, 0), (5, 7)]], [NORTH_WALL]),
    "a railing round a terrace": ("none", [[(5, 0), (5, 7)], [(5, 7), (9, 7)]], []),
}


@pytest.mark.parametrize(("expected", "portals", "walls"), LAYOUTS.values(), ids=LAYOUTS)
def test_what_an_open_portal_gives(lines, saved, expected, portals, walls):
    def points(line):
        return [{"x": x, "y": y} for x, y in line]

    source = {
        "resolution": {"map_size": {"x": 10, "y": 8}, "pixels_per_grid": 100},
        "line_of_sight": [points(line) for line in walls],
        "portals": [{"bounds": points(line), "closed": False} for line in portals],
    }
    places = "--place", "A=150,350", "--place", "T=750,350"
    assert lines("check", saved(source, "map.dd2vtt"), *places, "--all", "--json")[0]["degree"] == expected
