"""Gathering like things into groups, so that the GM names each group once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oslona_bridge.finding.candidates import Candidate
from oslona_rules.geometry.shapes import Shape, box_sides
from oslona_rules.scene.obstacles import PRESETS

UNLIKE_BY_SIZE = 0.15
"""Two things are this much more unlike for each factor of e between their widths, and again between their lengths."""
MOST_UNLIKE = 0.6
"""Two groups of one preset are joined while their things are less unlike than this on average."""
MOST_GROUPS = 16
"""Beyond this many, even unlike groups of one preset are joined."""
COMMON_LOOK = 0.5
"""This share of the things' mean look is set aside, as all that one artist draws looks somewhat alike."""


def unlikeness(shapes: Sequence[Shape], looks: Sequence[NDArray[np.float32]]) -> NDArray[np.float32]:
    """Returns how unlike each two things are. It is 0 for twins, and about 1 for things that share nothing."""
    own = np.array(looks) - COMMON_LOOK * np.mean(looks, axis=0)
    own /= np.linalg.norm(own, axis=1, keepdims=True) + 1e-6
    sides = np.log(np.maximum([box_sides(it) for it in shapes], 1e-3)).astype(np.float32)
    return np.asarray(1 - own @ own.T + UNLIKE_BY_SIZE * np.abs(sides[:, None] - sides).sum(axis=-1), np.float32)


def group_numbers(candidates: Sequence[Candidate]) -> list[int]:
    """Returns the number of each candidate's group. The group that can change most shots has 0.

    What was found by a tile's name has no look, and is grouped by its preset alone.
    """
    seen = [number for number, it in enumerate(candidates) if it.look is not None]
    groups = [[seen[it] for it in group] for group in _clusters([candidates[it] for it in seen])]
    named: dict[str | None, list[int]] = {}
    for number, candidate in enumerate(candidates):
        if candidate.look is None:
            named.setdefault(candidate.preset, []).append(number)
    ranked = sorted([*groups, *named.values()], key=lambda group: -sum(_weight(candidates[it]) for it in group))
    numbers = {member: number for number, group in enumerate(ranked) for member in group}
    return [numbers[it] for it in range(len(candidates))]


def _clusters(things: Sequence[Candidate]) -> list[list[int]]:
    """Joins the two most alike groups again and again. This is clustering by average linkage."""
    if not things:
        return []
    apart = unlikeness([it.painted for it in things], [it.look for it in things if it.look is not None])
    kinds = np.array(["tree" if it.is_tree else it.preset or "" for it in things])
    apart[kinds[:, None] != kinds] = np.inf
    np.fill_diagonal(apart, np.inf)
    groups = {number: [number] for number in range(len(things))}
    nearest = apart.argmin(axis=1)
    while True:
        first = int(apart[range(len(things)), nearest].argmin())
        second = int(nearest[first])
        if apart[first, second] > (MOST_UNLIKE if len(groups) <= MOST_GROUPS else np.finfo(np.float32).max):
            return list(groups.values())
        joined = np.average(apart[[first, second]], axis=0, weights=[len(groups[first]), len(groups[second])])
        apart[first] = apart[:, first] = joined
        apart[second] = apart[:, second] = np.inf
        groups[first] += groups.pop(second)
        stale = np.isin(nearest, (first, second))
        nearest[stale] = apart[stale].argmin(axis=1)


def _weight(candidate: Candidate) -> float:
    """A thing is in the way of shots in step with its girth, and a wrong guess costs more the more cover it gives."""
    degree = PRESETS[candidate.preset].highest_degree if candidate.preset else 1
    return float(candidate.painted.convex_hull.length * (1 + int(degree)))
