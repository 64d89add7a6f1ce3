"""Dividing foliage into the crowns of single trees."""

from collections.abc import Iterator

import cv2
import numpy as np
from shapely import Point as Dot

from oslona_rules.geometry.plane import Bounds
from oslona_rules.geometry.shapes import Shape, rings_of

GRID_CELLS = 96
"""Crowns are looked for on a grid with this many cells along the longer side of the foliage."""
LEAST_RADIUS_SQUARES = 0.6
LEAST_OF_WIDEST = 0.55
"""A lobe that is narrower than this part of the widest one is only a branch."""
LEAST_SPACING = 1.1
"""The next trunk stands at least this many radii from a crown's middle."""
LEAST_NEW_SHARE = 0.45
ENOUGH_FILLED = 0.68
"""Once crowns fill this part of the outline, the rest is taken for their own unevenness."""


def crowns_of(foliage: Shape, square: float, picture: Bounds) -> Iterator[Shape]:
    """Yields the circles that fill an outline, widest first. A crown that the picture's edge cuts reaches beyond it.

    Crowns that have grown together still show as the lobes of the outline.
    """
    left, top, right, bottom = foliage.bounds
    step = max(right - left, bottom - top) / GRID_CELLS
    corner = np.array([left, top]) - 2 * step
    filled = np.zeros((GRID_CELLS + 5, GRID_CELLS + 5), np.uint8)
    cv2.fillPoly(filled, [np.rint((np.array(next(rings_of(foliage))) - corner) / step).astype(np.int32)], 1)
    places = np.stack(np.meshgrid(*[np.arange(len(filled))] * 2), axis=-1) * step + corner
    margin = 0.15 * square
    beyond = ((places < np.add(picture[:2], margin)) | (places > np.subtract(picture[2:], margin))).any(axis=-1)
    radii = cv2.distanceTransform(filled | beyond, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) * step * filled
    # The widest circle would otherwise always touch the picture's edge, where nothing confines it.
    to_edge = np.minimum(places - picture[:2], picture[2:] - places).min(axis=-1)
    worth = np.where(beyond, 0, np.minimum(radii, 0.8 * radii + 0.25 * to_edge))
    least, taken = max(LEAST_RADIUS_SQUARES * square, LEAST_OF_WIDEST * worth.max()), np.zeros(filled.shape, bool)
    while worth.max() >= least and (taken & (filled > 0)).sum() < ENOUGH_FILLED * filled.sum():
        cell = np.unravel_index(worth.argmax(), worth.shape)
        distances = np.linalg.norm(places - places[cell], axis=-1)
        crown = distances < radii[cell]
        if (crown & ~taken).sum() >= LEAST_NEW_SHARE * crown.sum():
            yield Dot(places[cell]).buffer(float(radii[cell]) * 1.1, 4)
            taken |= crown
            worth[distances < LEAST_SPACING * radii[cell]] = 0
        else:
            worth[distances < 0.2 * radii[cell]] = 0
