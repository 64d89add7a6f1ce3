"""From sightings to things and groups, which needs no model. Places are in squares."""

import numpy as np
import pytest
from shapely import Point, affinity, box, union_all

from oslona_bridge.finding.assembling import assembled
from oslona_bridge.finding.candidates import KnownCover, chosen
from oslona_bridge.finding.groups import MOST_GROUPS, group_numbers
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.finding.sightings import KINDS, Sighting
from tests.support.layouts import board_of, scene, wall

SQUARE = 100


def seen(shape, kind, confidence=0.9, look=0, *, is_stretch=False):
    """Sightings with the same number for their look are alike, and others share nothing."""
    kinds = np.eye(len(KINDS), dtype=np.float32)[KINDS.index(kind)] * 0.9 + 0.1 / len(KINDS)
    looks = np.eye(64, dtype=np.float32)[look]
    return Sighting(affinity.scale(shape, SQUARE, SQUARE, origin=(0, 0)), kinds, confidence, looks, is_stretch)


def things_of(*sightings, walls=()):
    known = KnownCover(SearchedStorey(board_of(scene(*walls))))
    return chosen(assembled(sightings, known, SQUARE), known)


def presets_and_areas(*sightings, **more):
    return [(it.preset, pytest.approx(it.shape.area / SQUARE**2, rel=0.2)) for it in things_of(*sightings, **more)]


def test_the_slopes_of_a_roof_are_one_building_and_its_chimney_is_nothing():
    slopes = seen(box(2, 2, 8, 4), "building"), seen(box(2, 4.05, 8, 6), "building")
    assert presets_and_areas(*slopes, seen(box(3, 2.5, 4, 3.5), "furniture", look=1)) == [("building", 24)]


def test_stretches_from_two_crops_and_an_outlined_piece_are_one_wall():
    stretches = [seen(box(left, 5, right, 5.5), "palisade", is_stretch=True) for left, right in ((0, 9), (8.8, 20))]
    assert presets_and_areas(*stretches, seen(box(4, 5, 7, 5.5), "palisade")) == [("palisade", 11)]


def test_a_ring_of_wall_comes_in_two_halves_and_its_yard_stays_open():
    ring = box(0, 0, 10, 10) - box(0.5, 0.5, 9.5, 9.5)
    halves = things_of(seen(ring, "low_wall", is_stretch=True))
    assert [it.preset for it in halves] == ["low_wall"] * 2
    assert union_all([it.shape for it in halves]).area == pytest.approx(ring.area * SQUARE**2, rel=0.05)


def test_a_room_s_wall_is_asked_about_only_where_no_wall_is_drawn():
    painted = seen(box(0, 4.8, 12, 5.2), "wall", is_stretch=True)
    assert presets_and_areas(painted) == [(None, 4.8)]
    assert presets_and_areas(painted, walls=[wall(0, 5, 6, 5)]) == [(None, 2.2)]
    assert presets_and_areas(painted, walls=[wall(0, 5, 12, 5)]) == []


@pytest.mark.parametrize(("count", "presets"), [(2, ["boulder"] * 2), (6, ["low_wall"])])
def test_a_row_of_stones_is_a_wall(count, presets):
    assert [it.preset for it in things_of(*(seen(box(x, 0, x + 0.9, 0.9), "stone") for x in range(count)))] == presets


@pytest.mark.parametrize(("radius", "presets"), [(0.2, []), (0.5, ["boulder"]), (2, ["rock"])])
def test_a_stone_is_named_by_its_size(radius, presets):
    assert [it.preset for it in things_of(seen(Point(5, 5).buffer(radius), "stone"))] == presets


def test_a_doubtful_outline_is_offered_unnamed_only_if_it_is_large():
    doubtful = seen(box(5, 5, 9, 9), "building", 0.2, look=1), seen(box(12, 5, 13, 6), "furniture", 0.2, look=2)
    assert presets_and_areas(seen(box(0, 0, 2, 1), "furniture"), *doubtful) == [("furniture", 2), (None, 16)]


def test_the_same_boxes_are_seats_at_a_table_and_crates_away_from_it():
    boxes = [seen(box(x, 2, x + 0.7, 2.7), "furniture", 0.7, look=1) for x in (2, 3, 4)]
    assert len(things_of(seen(box(2, 2.8, 5, 4.3), "furniture"), *boxes)) == 1
    assert len(things_of(seen(box(2, 8, 5, 9.5), "furniture"), *boxes)) == 4


def test_a_thing_takes_the_kind_of_its_lookalikes():
    kinds = ["tall_furniture", "furniture", "tall_furniture", "tall_furniture"]
    shelves = [seen(box(0, 3 * row, 3, 3 * row + 0.5), kind) for row, kind in enumerate(kinds)]
    assert {it.preset for it in things_of(*shelves)} == {"tall_furniture"}


def test_lookalikes_of_one_preset_are_a_group_and_the_group_that_hides_most_comes_first():
    rows = [("furniture", 1, 2), ("furniture", 2, 4), ("tall_furniture", 3, 3)]
    things = things_of(
        *(
            seen(box(3 * x, 3 * look, 3 * x + 1, 3 * look + 1), kind, look=look)
            for kind, look, n in rows
            for x in range(n)
        )
    )
    by_row = {(round(it.shape.bounds[1] / 300), group) for it, group in zip(things, group_numbers(things), strict=True)}
    assert by_row == {(3, 0), (2, 1), (1, 2)}


def test_a_map_of_unlike_things_still_has_few_groups():
    things = things_of(*(seen(box(3 * it, 0, 3 * it + 1, 1), "furniture", look=it) for it in range(50)))
    assert (len(things), set(group_numbers(things))) == (50, set(range(MOST_GROUPS)))
