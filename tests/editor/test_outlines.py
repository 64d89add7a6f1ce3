"""The editor's geometry, checked against shapely, and its storeys, checked against the bridge's."""

import json
import random
from math import cos, sin, sqrt

import pytest
from shapely import LineString, Point, Polygon, box, union_all

from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.storeys import storeys_of

LOAD = """async () => {
  for (const name of ["editor/outlines", "editor/spaces", "editor/gestures", "editor/strokes", "pictures/storeys"])
    Object.assign(globalThis, await import(`/modules/oslona/scripts/${name}.mjs`));
}"""
GRID = {"type": 1, "size": 100}


@pytest.fixture(scope="module")
def js(browser, host):
    page = browser.new_page()
    page.goto(f"http://127.0.0.1:{host.port}/blank.html")
    page.evaluate(LOAD)
    yield page.evaluate
    page.close()


@pytest.mark.parametrize(
    ("kind", "centres"),
    [
        (1, [(50, 50), (50, 150), (150, 50)]),
        (2, [(0, 57.74), (50, 144.34), (100, 57.74)]),
        (3, [(50, 57.74), (0, 144.34), (150, 57.74)]),
        (4, [(57.74, 0), (57.74, 100), (144.34, 50)]),
        (5, [(57.74, 50), (57.74, 150), (144.34, 0)]),
    ],
)
def test_spaces_lie_where_foundry_has_them(js, kind, centres):
    for x, y in centres:
        space = Polygon(js("([type, at]) => spaceAt({ type, size: 100 }, at)", [kind, [x + 30, y - 30]]))
        assert space.centroid.distance(Point(x, y)) < 1
        assert space.area == pytest.approx(10_000 if kind == 1 else 5_000 * sqrt(3), rel=0.02)


@pytest.mark.parametrize("kind", range(6))
def test_brushed_spaces_join_into_few_simple_outlines(js, kind):
    chance = random.Random(kind)
    for count in (1, 10, 40, 90, 600):
        points = [[chance.uniform(-200, 400), chance.uniform(-200, 400)] for _ in range(count)]
        spaces, outlines = js(
            """([type, points]) => {
              const all = points.map(point => spaceAt({ type, size: 75 }, point));
              const spaces = [...new Map(all.map(space => [String(space), space])).values()];
              return [spaces, joined(spaces)];
            }""",
            [kind, points],
        )
        wanted, made = union_all([Polygon(it) for it in spaces]), [Polygon(it) for it in outlines]
        assert all(wanted.distance(Point(point)) < 1 for point in points)
        assert all(it.is_valid for it in made)
        assert union_all(made).symmetric_difference(wanted).area == 0
        assert sum(it.area for it in made) == wanted.area
        pieces = getattr(wanted, "geoms", [wanted])
        assert len(made) <= sum(1 + 2 * len(piece.interiors) for piece in pieces)


def drawn(js, tool, *strokes):
    """Returns the outlines that some strokes make. A stroke of one point is a click."""
    return js(
        """([tool, grid, strokes]) => {
          const gesture = TOOLS[tool](grid);
          return strokes.flatMap(stroke => {
            gesture.press(stroke[0]);
            for (const point of stroke) gesture.move(point);
            return gesture.release(stroke.at(-1));
          });
        }""",
        [tool, GRID, [[list(point) for point in stroke] for stroke in strokes]],
    )


def test_gestures(js):
    [stroke] = drawn(js, "brush", [(10, 10), (490, 10)])
    assert len(stroke) == 4
    assert Polygon(stroke).equals(box(0, 0, 500, 100))
    turned = [[[0, 0], [400, 300], [370, 340], [-30, 40]]]
    assert drawn(js, "turned", [(0, 0), (400, 300)], [(170, 190)]) == turned
    assert drawn(js, "turned", [(0, 0)], [(400, 300)], [(170, 190)]) == turned
    assert drawn(js, "polygon", [(0, 0)], [(99, 0)], [(0, 99)], [(4, 4)]) == [[[0, 0], [99, 0], [0, 99]]]
    for tool in ("box", "circle", "turned", "polygon"):
        assert drawn(js, tool, [(50, 50), (51, 52)]) == []


def test_a_round_brush_gives_one_simple_outline_with_few_corners(js):
    chance = random.Random(0)
    ring = [[400 * cos(step / 5), 400 * sin(step / 5)] for step in range(34)]
    scribbles = [[[chance.uniform(-500, 500), chance.uniform(-500, 500)] for _ in range(6)] for _ in range(12)]
    for path in [[[7, 7], [7, 7]], [[0, 0], [3000, 1100]], ring, *scribbles]:
        outline = js("path => outlineOfStroke(path, 100)", path)
        made, painted = Polygon(outline), LineString(path).buffer(100)
        assert made.is_valid
        assert len(outline) < 8 + painted.length / 70
        assert painted.difference(made).area < 0.15 * painted.area
        assert Polygon(painted.exterior).buffer(30).contains(made)
    assert not Polygon(js("path => outlineOfStroke(path, 100)", ring)).intersects(Point(0, 0).buffer(250))


def test_an_outline_is_tangled_exactly_when_it_is_no_simple_polygon(js):
    chance = random.Random(0)
    places = [[x, y] for x in range(5) for y in range(5)]
    outlines = [chance.sample(places, chance.randint(3, 6)) for _ in range(500)]
    assert js("all => all.map(isTangled)", outlines) == [not Polygon(it).is_valid for it in outlines]


def test_without_a_bridge_the_declared_storeys_are_those_that_it_would_give(js, shared):
    sources = [json.loads(file.read_text("utf-8")) for file in sorted((shared / "scenes").glob("v*.json"))]
    declaring = [it for it in sources if it.get("levels") or it.get("flags", {}).get("levels", {}).get("sceneLevels")]
    assert len(declaring) >= 4
    for source in declaring:
        # Walls and floors may show the bridge more storeys than a scene declares.
        bare = source | {"walls": [], "tiles": [], "regions": [], "tokens": []}
        own = js(
            """source => storeysOf({ _source: source }).map(({ level, elevation, name, top }) =>
              ({ level, elevation, name, top }))""",
            bare,
        )
        assert own == [it.model_dump() for it in storeys_of(Board.load(bare, []))], source["name"]
