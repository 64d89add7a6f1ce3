"""The logic that the canvas and the review page share, checked against shapely."""

import random
from math import sqrt

import pytest
from shapely import Point, Polygon, box, union_all

LOAD = """async () => {
  for (const name of ["outlines", "spaces", "gestures", "review"])
    Object.assign(globalThis, await import(`/modules/oslona/scripts/editor/${name}.mjs`));
  globalThis.square = (x, confidence = 1, side = 100) =>
    ({ preset: "furniture", confidence, outline: [[x, 0], [x + side, 0], [x + side, side], [x, side]] });
  globalThis.watched = () => {
    const scene = new Set();
    const keyOf = ({ preset, outline }) => `${preset} ${outline[1][0]}`;
    const review = new Review(({ removed, added }) => {
      for (const entry of removed) if (!scene.delete(keyOf(entry))) throw new Error("It was never added");
      for (const entry of added) scene.add(keyOf(entry));
    });
    return { review, cover: () => [...scene].sort() };
  };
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
          const gesture = new GESTURES[tool](grid);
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
    assert drawn(js, "polygon", [(0, 0)], [(99, 99)], [(99, 0)], [(0, 200)], [(0, 0)]) == []
    for tool in ("box", "circle", "turned", "polygon"):
        assert drawn(js, tool, [(50, 50), (51, 52)]) == []


def test_only_what_is_accepted_counts_and_undo_takes_each_step_back(js):
    forwards, backwards = js("""() => {
      const { review, cover } = watched();
      const [sure, likely] = review.propose([square(0, 0.9), square(200, 0.6), square(400, 0.3)]);
      const steps = [
        () => ((review.threshold = 0.5), review.acceptAll()),
        () => review.setPreset([likely], "boulder"),
        () => review.reject([sure]),
        () => review.draw("bush", [square(600).outline]),
      ];
      const forwards = [cover(), ...steps.map(step => (step(), cover()))];
      return [forwards, steps.map(() => (review.undo(), cover()))];
    }""")
    assert forwards == [
        [],
        ["furniture 100", "furniture 300"],
        ["boulder 300", "furniture 100"],
        ["boulder 300"],
        ["boulder 300", "bush 700"],
    ]
    assert backwards == forwards[-2::-1]


def test_a_second_search_repeats_nothing_until_all_is_rejected(js):
    counts = js("""() => {
      const { review } = watched();
      const search = shift => review.propose([0, 200, 400].map(x => square(x + shift)));
      const [first, second] = search(0);
      review.accept([first]);
      review.reject([second]);
      const again = search(9).length;
      review.rejectAll();
      return [again, search(9).length];
    }""")
    assert counts == [0, 2]


def test_a_click_replaces_the_proposal_under_it_and_cycles(js):
    offered, widths = js("""() => {
      const { review } = watched();
      review.threshold = 0.8;
      review.propose([square(0, 0.9)]);
      const id = review.proposeChoices([square(0, 0.1, 110), square(0, 0.1, 50), square(0, 0.1, 300)]);
      return [review.offered.length, [1, 1, 1, -1].map(step => (review.cycle(id, step), review.get(id).outline[1][0]))];
    }""")
    assert (offered, widths) == (1, [50, 300, 110, 300])


def test_undo_leaves_alone_what_the_scene_has_lost(js):
    assert js("""() => {
      const { review, cover } = watched();
      review.draw("furniture", [square(0).outline]);
      review.draw("furniture", [square(200).outline]);
      review.adopt([square(0), square(400)]);
      review.undo();
      return [cover(), review.accepted.map(({ outline }) => outline[1][0]), review.canUndo];
    }""") == [["furniture 300"], [500], False]
