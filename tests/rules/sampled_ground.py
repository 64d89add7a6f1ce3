"""The ground by brute force, for the ray caster: its height at any points, from the pieces as they were drawn.

It knows nothing of the patches that the rules cut them into, nor of more than one storey.
"""

from math import ceil, cos, sin

import numpy as np
import shapely


class SampledGround:
    def __init__(self, scene):
        pieces = [it for it in scene.all_solids() if it.kind == "ground"]
        # Of two of the same area, the higher decides.
        pieces.sort(key=lambda it: (round(it.shape.area, 6), -it.height, it.id), reverse=True)
        self.pieces, self.decks = [it for it in pieces if not it.slab], [it for it in pieces if it.slab]

    def at(self, xs, ys, *, on_decks=False):
        """The largest piece is painted first, so the one of least area decides."""
        heights = np.zeros(np.shape(xs))
        for piece in self.pieces:
            heights = np.where(shapely.intersects_xy(piece.shape, xs, ys), _surface(piece, xs, ys), heights)
        for deck in self.decks if on_decks else ():
            heights = np.where(shapely.intersects_xy(deck.shape, xs, ys), np.maximum(heights, deck.height), heights)
        return heights

    def under(self, shape, share=1 / 4, *, on_decks=True):
        """The highest ground that lies under this share of a shape."""
        xs, ys = points_in(shape)
        return float(np.quantile(self.at(xs, ys, on_decks=on_decks), 1 - share, method="higher"))

    def beside(self, spots):
        """The highest ground within a foot of each spot, which is what a wall there stands on."""
        angles = np.linspace(0, 2 * np.pi, 32)
        xs, ys = spots[:, :1] + np.cos(angles), spots[:, 1:] + np.sin(angles)
        return self.at(xs, ys, on_decks=True).max(axis=1)

    def edges(self):
        """Lines across which its height may change."""
        lines = [it.shape.boundary for it in self.pieces]
        for piece in (it for it in self.pieces if it.ramp):
            c, s = cos(piece.ramp.angle), sin(piece.ramp.angle)
            for along in np.linspace(piece.ramp.start, piece.ramp.end, _treads(piece.ramp) + 1):
                lines.append(shapely.LineString([(along * c - it * s, along * s + it * c) for it in (-999, 999)]))
        return lines


def points_in(shape):
    left, top, right, bottom = shape.bounds
    steps = (np.arange(80) + 0.5) / 80
    xs, ys = np.meshgrid(left + steps * (right - left), top + steps * (bottom - top))
    inside = shapely.intersects_xy(shape, xs, ys)
    return xs[inside], ys[inside]


def _treads(ramp):
    return 1 + max(1, round(abs(ramp.rise) / ramp.step) if ramp.step else ceil(abs(ramp.rise)))


def _surface(piece, xs, ys):
    if not (ramp := piece.ramp):
        return piece.height
    along = (xs * cos(ramp.angle) + ys * sin(ramp.angle) - ramp.start) / (ramp.end - ramp.start)
    return piece.height + ramp.rise * np.clip(np.floor(along * _treads(ramp)) / (_treads(ramp) - 1), 0, 1)
