"""From all that the model has seen in a map's crops to one candidate for each thing. Sizes are in squares."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import STRtree

from oslona_bridge.finding.candidates import Candidate, KnownCover, candidate_of, few_cornered, tree_of, unrepeated
from oslona_bridge.finding.groups import unlikeness
from oslona_bridge.finding.joining import joined_masses, joined_walls, rest_of, thickness_of
from oslona_bridge.finding.sightings import LARGE_AREA, LEAST_FOR_LARGE, SMALLEST_CROWN, WALLS, Sighting
from oslona_rules.geometry.shapes import box_sides, least_width

LEAST_CONFIDENCE = 0.37
LEAST_BEST_CONFIDENCE = 0.6
"""A map on which even the best outline is more doubtful than this has nothing on it but perhaps walls."""
SAME_THING = 0.6
"""Two sightings that overlap by this much are of one thing."""
LOOKALIKE = 0.35
"""Things share their kinds and confidences while their unlikeness is below about this."""
DOUBT_OF_A_SEAT = 0.7
"""A thing loses this share of its confidence if it and all its lookalikes stand at tables."""
WIDEST_SEAT = 1.2
SMALLEST = {"stone": 0.3, "bush": 0.4}
"""A stone or a plant of less area is stepped over, however clearly it is drawn."""
NARROWEST_ROCK = 1.2
SMALLEST_SHELTER = 1.3
"""A tent or a roof of less area would hold nobody, so it is a crate."""
THICKEST_MADE_THING = 1.3
"""Thicker furniture is a rug or a floor."""
MOST_OF_A_ROOM = 0.4
"""A wall that is likelier than this to be a room's is offered unnamed."""

_MADE = ("furniture", "tall_furniture", "low_wall", "palisade")
_HOLDERS = ("building", "stone", "tent")


def assembled(sightings: Sequence[Sighting], known: KnownCover, square: float) -> list[Candidate]:
    """Returns the things on a map. `square` is 5 ft in canvas pixels."""
    blobs = [it for it in sightings if not it.is_stretch and _fits_its_kind(it, square) and not known.is_room(it.shape)]
    things = _agreeing(_without_parts(_one_of_each(blobs)), square)
    if all(it.confidence < LEAST_BEST_CONFIDENCE for it in things):
        things = []
    roofs, walls, others, large = (list[Sighting]() for _ in range(4))
    for thing in things:
        if thing.confidence >= LEAST_CONFIDENCE:
            kind = thing.likeliest()
            (roofs if kind == "building" else walls if kind in (*WALLS, "stone") else others).append(thing)
        elif thing.confidence >= LEAST_FOR_LARGE and thing.shape.area > LARGE_AREA * square**2:
            large.append(thing)
    stretches = [it for it in sightings if it.is_stretch]
    walls += list(rest_of(stretches, [*roofs, *walls, *others, *large], known, square))
    whole = *others, *joined_masses(roofs, square), *joined_walls(walls, square)
    return [*(named(it, square) for it in whole), *(_as(None, it, square) for it in joined_masses(large, square))]


def named(thing: Sighting, square: float) -> Candidate:
    """Returns a thing as the preset that its likeliest kind and its size make it."""
    kind: str | None = thing.likeliest()
    if thing.is_stretch:
        is_of_a_room = thing.chance_of(["wall"]) > MOST_OF_A_ROOM * thing.chance_of([*WALLS, "stone"])
        kind = None if is_of_a_room else thing.likeliest(("low_wall", "palisade"))
    elif kind == "stone":
        kind = "rock" if least_width(thing.shape) >= NARROWEST_ROCK * square else "boulder"
    elif kind in ("tent", "building") and thing.shape.area < SMALLEST_SHELTER * square**2:
        kind = "furniture"
    elif kind == "tree":
        if thing.shape.area >= SMALLEST_CROWN * square**2:
            return replace(tree_of(thing.shape, thing.confidence, square), look=thing.look)
        kind = "bush"
    return _as(kind, thing, square)


def _as(preset: str | None, thing: Sighting, square: float) -> Candidate:
    return replace(candidate_of(few_cornered(thing.shape, square), preset, thing.confidence), look=thing.look)


def _fits_its_kind(sighting: Sighting, square: float) -> bool:
    """One that is too doubtful to be named may be of any thickness."""
    kind = sighting.likeliest()
    if kind in _MADE and sighting.confidence >= LEAST_CONFIDENCE:
        return thickness_of(sighting.shape) < THICKEST_MADE_THING * square
    return bool(sighting.shape.area >= SMALLEST.get(kind, 0) * square**2)


def _one_of_each(blobs: Sequence[Sighting]) -> list[Sighting]:
    """Returns the best sighting of each thing, with the kind that all its sightings give it together."""
    ranked = sorted(blobs, key=lambda it: -it.confidence)
    shapes = np.array([it.shape for it in ranked])
    index, areas, things = STRtree(shapes), shapely.area(shapes), []
    for number in unrepeated(list(shapes), [it.likeliest() == "tree" for it in ranked]):
        near = index.query(shapes[number])
        near = near[abs(np.log(areas[near] / areas[number])) < -np.log(SAME_THING)]
        shared = shapely.area(shapely.intersection(shapes[near], shapes[number]))
        same = [ranked[it] for it in near[shared > SAME_THING * (areas[near] + areas[number] - shared)]]
        weights = np.array([it.confidence for it in same], np.float32)
        things.append(replace(ranked[number], kinds=weights @ [it.kinds for it in same] / weights.sum()))
    return things


def _without_parts(things: Sequence[Sighting]) -> list[Sighting]:
    """What lies on a much larger roof, rock or tent is a part of that, such as a chimney."""
    holders = [it.shape for it in things if it.likeliest() in _HOLDERS and it.confidence >= LEAST_FOR_LARGE]
    index = STRtree(holders)
    return [
        thing
        for thing in things
        if not any(holders[it].area > 3 * thing.shape.area for it in index.query(thing.shape.centroid, "within"))
    ]


def _agreeing(things: Sequence[Sighting], square: float) -> list[Sighting]:
    """Artists use one piece of art many times, so each thing is also judged by those that look like it."""
    if not things:
        return []
    weights = np.exp(-((unlikeness([it.shape for it in things], [it.look for it in things]) / LOOKALIKE) ** 2))
    weights /= weights.sum(axis=1, keepdims=True)
    own = np.array([it.confidence for it in things], np.float32)
    confidences = (own + weights @ own) / 2 * (1 - DOUBT_OF_A_SEAT * (weights @ _are_at_tables(things, square)) ** 2)
    agreed = zip(things, weights @ [it.kinds for it in things], confidences.tolist(), strict=True)
    return [replace(it, kinds=kinds, confidence=confidence) for it, kinds, confidence in agreed]


def _are_at_tables(things: Sequence[Sighting], square: float) -> list[bool]:
    """A chair is drawn as large as another artist's crate, but it is found beside something wider."""
    tables = [it.shape for it in things if it.likeliest() == "furniture" and it.confidence >= LEAST_CONFIDENCE]
    index, widths = STRtree(tables), np.array([box_sides(it)[1] for it in tables])

    def is_at_table(thing: Sighting) -> bool:
        _, width = box_sides(thing.shape)
        near = index.query(thing.shape, "dwithin", 0.6 * width)
        may_be_seat = thing.likeliest() in (*_MADE, "pillar") and width < WIDEST_SEAT * square
        return may_be_seat and any(
            widths[it] > 1.25 * width and tables[it].area > 1.8 * thing.shape.area for it in near
        )

    return [is_at_table(it) for it in things]
