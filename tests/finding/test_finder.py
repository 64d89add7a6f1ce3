"""The finder with the real model, on a painted camp."""

import asyncio
import os
from contextlib import suppress
from math import dist

import psutil
import pytest
from PIL import Image
from shapely import Polygon, box

from oslona_bridge.basics.errors import UserError
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding.finder import Finder
from oslona_bridge.finding.proposals import SearchedStorey, middle_of
from oslona_rules.geometry.plane import Bounds
from tests.finding import camp
from tests.support.layouts import board_of

WHOLE = Bounds(0, 0, camp.SIDE * camp.SQUARE, camp.SIDE * camp.SQUARE)


def storey_of(**fields):
    return SearchedStorey(board_of(camp.export(**fields)), MapPicture(camp.painted()[0], WHOLE))


def model_processes():
    found = set()
    for child in psutil.Process().children():
        # A child may end while it is looked at.
        with suppress(psutil.NoSuchProcess):
            if child.status() != psutil.STATUS_ZOMBIE and "spawn_main" in " ".join(child.cmdline()):
                found.add(child)
    return found


@pytest.fixture(scope="module")
def finder(data_dir, wait):
    yield (made := Finder(data_dir))
    wait(made.close())


@pytest.fixture(scope="module")
def search(finder, wait):
    """The proposals of one search, and each share of progress that it reported."""
    shares = []
    return wait(finder.find(storey_of(), shares.append)), shares


@pytest.mark.parametrize(
    ("name", "preset"),
    [("table", "furniture"), ("crate 1", "furniture"), ("boulder", "boulder"), ("fence", "low_wall")],
)
def test_a_painted_thing_is_proposed_once_with_its_preset(search, name, preset):
    assert [it.preset for it in search[0] if camp.overlap(it.outline, name) > 0.5] == [preset]


def test_a_tree_is_a_trunk_at_its_middle_with_its_crown(search):
    (trunk,) = [it for it in search[0] if Polygon(it.outline).intersects(camp.shape_of("tree"))]
    assert trunk.preset == "thick_trunk"
    assert Polygon(trunk.outline).area < camp.SQUARE**2
    assert dist(middle_of(trunk.outline), camp.middle_of("tree")) < camp.SQUARE / 2
    assert (trunk.crown.preset, trunk.crown.height, trunk.crown.group) == ("canopy", 40, trunk.group)
    assert camp.overlap(trunk.crown.outline, "tree") > 0.8


def test_the_crates_are_one_group_and_the_tree_matters_most(search):
    groups = {
        name: it.group
        for it in search[0]
        for name in camp.painted()[1]
        if camp.overlap((it.crown or it).outline, name) > 0.5
    }
    assert groups["crate 0"] == groups["crate 1"] == groups["crate 2"] not in (groups["boulder"], groups["fence"])
    assert groups["tree"] == 0


def test_proposals_are_shown_before_the_search_ends(finder, wait):
    shown = []

    async def meanwhile(proposals):
        shown.append(proposals)

    wait(finder.find(storey_of(), meanwhile=meanwhile))
    assert any(it.crown for it in shown[0])


def test_a_further_click_adds_its_thing_to_an_outline_or_takes_it_out(finder, wait):
    boulder, point = camp.shape_of("boulder"), camp.middle_of("boulder")
    beside = box(point[0] - 500, point[1] - 20, boulder.bounds[0] + 30, point[1] + 20)
    added, *_ = wait(finder.amended(storey_of(), beside.exterior.coords, point, adds=True))
    assert Polygon(added).area == pytest.approx((beside | boulder).area, rel=0.2)

    around = boulder.envelope.buffer(100)
    taken, *_ = wait(finder.amended(storey_of(), around.exterior.coords, point, adds=False))
    assert Polygon(taken).area == pytest.approx((around - boulder).area, rel=0.1)
    assert wait(finder.amended(storey_of(), box(0, 0, 50, 50).exterior.coords, point, adds=True)) == []


def test_proposals_come_best_first_in_few_points_and_few_are_wrong(search):
    proposals, shares = search
    assert [it.confidence for it in proposals] == sorted((it.confidence for it in proposals), reverse=True)
    assert all(Polygon(it.outline).is_valid and len(it.outline) <= 20 for it in proposals)
    assert len(proposals) <= len(camp.painted()[1]) + 2
    assert shares == [0, 0.5, 1]


def test_a_second_search_adds_nothing_to_what_was_accepted(search, finder, wait):
    parts = [part for it in search[0] for part in it.parts]
    accepted = {f"found{number}": {"outline": it.outline, **it.tag} for number, it in enumerate(parts)}
    assert wait(finder.find(storey_of(flags={"oslona": {"obstacles": accepted}}))) == []


def test_a_click_gives_different_outlines_and_the_thing_itself_first(finder, wait):
    best, *others = wait(finder.outlines_at(storey_of(), camp.middle_of("crate 0")))
    assert camp.overlap(best.outline, "crate 0") > 0.8
    assert others
    assert all(it.outline != best.outline for it in others)


def test_a_loose_box_that_is_dragged_backwards_settles_on_the_thing(finder, wait):
    left, top, right, bottom = camp.shape_of("boulder").buffer(15).bounds
    assert camp.overlap(wait(finder.outline_in(storey_of(), Bounds(right, bottom, left, top))).outline, "boulder") > 0.8


def test_the_best_twins_of_a_crate_are_the_other_crates_however_they_are_turned(finder, wait):
    example, *_ = wait(finder.outlines_at(storey_of(), camp.middle_of("crate 0")))
    twins = wait(finder.others_like(storey_of(), example))
    names = [name for it in twins[:2] for name in camp.painted()[1] if camp.overlap(it.outline, name) > 0.6]
    assert sorted(names) == ["crate 1", "crate 2"]
    assert not any(camp.overlap(it.outline, name) for it in twins for name in ("crate 0", "tree", "fence"))


def test_work_on_the_whole_map_that_is_cancelled_leaves_the_finder_working(finder, wait):
    async def cancel_half_way():
        task = asyncio.create_task(finder.prepare(storey_of(), lambda share: share and task.cancel()))
        await asyncio.wait([task])
        return task.cancelled()

    assert wait(cancel_half_way())
    assert wait(finder.outlines_at(storey_of(), camp.middle_of("table")))


def test_the_model_s_process_is_replaced_if_it_dies_and_ends_when_idle(finder, data_dir, wait):
    def click(by):
        return wait(by.outlines_at(storey_of(), camp.middle_of("table")))

    outlines = click(finder)
    process = psutil.Process(wait(finder._worker.run(os.getpid)))
    before = model_processes() - {process}
    process.kill()
    with pytest.raises(UserError, match="model_stopped"):
        click(finder)
    assert click(finder) == outlines
    wait(finder.close())
    assert not model_processes() - before

    click(Finder(data_dir, idle_seconds=0))
    assert psutil.wait_procs(model_processes() - before, timeout=60)[1] == []


@pytest.mark.parametrize(
    ("picture", "point", "code"),
    [
        (None, (5, 5), "picture_missing"),
        (MapPicture(Image.new("RGB", (8, 8)), WHOLE), (-1, 5), "point_off_picture"),
        (MapPicture(Image.new("RGB", (8, 8)), Bounds(0, 0, 1e6, 1e6)), (5, 5), "picture_too_wide"),
    ],
)
def test_what_cannot_be_searched_is_refused_by_name(finder, wait, picture, point, code):
    with pytest.raises(UserError, match=code):
        wait(finder.outlines_at(SearchedStorey(board_of(camp.export()), picture), point))
