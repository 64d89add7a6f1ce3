"""Things that are painted once, and then stamped on a map as often as they are wanted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from shapely import affinity

from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape
from tools.training.painting.easel import Easel

Painter = Callable[[Easel], Shape]
"""It paints one thing round the place (0, 0), with its back at the top, and returns its outline."""


class Design(NamedTuple):
    kind: str | None
    """It is None for what gets no label."""
    side: int
    height: float
    paint: Painter


def design(kind: str | None, side: int, height: float) -> Callable[[Painter], Design]:
    return lambda paint: Design(kind, side, height, paint)


class Asset:
    def __init__(self, design: Design, map_easel: Easel) -> None:
        easel = Easel(design.side, map_easel.chance, map_easel.style, origin=design.side / 2)
        self.design, self.outline = design, design.paint(easel)
        self.pixels = np.dstack([easel.pixels, np.sign(easel.pixels.sum(axis=2))])
        _, _, self.right, self.front = self.outline.bounds
        self.back = -self.outline.bounds[1]


@dataclass(frozen=True)
class Copy:
    asset: Asset
    at: Point
    degrees: float = 0
    scale: float = 1

    @property
    def outline(self) -> Shape:
        return affinity.affine_transform(self.asset.outline, [*self._turn[:, :2].flat, *self.at])

    @property
    def _turn(self) -> cv2.typing.MatLike:
        return cv2.getRotationMatrix2D((0, 0), -self.degrees, self.scale)

    def cast_shadow(self, easel: Easel) -> None:
        style, height = easel.style, self.asset.design.height
        if height and style.shadow and (layers := self._layers(easel)):
            below, own = layers
            reach, solid = height * style.pixels_per_square, np.ascontiguousarray(own[..., 3])
            shifts = [np.c_[np.eye(2), np.multiply(style.sun, reach * it / 4)] for it in range(5)]
            cast = np.max([cv2.warpAffine(solid, it, solid.shape[::-1]) for it in shifts], axis=0)
            blur = [round(reach / 9) * 2 + 1] * 2
            soft = cv2.blur(cast, blur) if style.medium in ("inked", "rendered") else cast
            below *= 1 - style.shadow * cv2.blur(soft, (5, 5))[..., None]

    def stamp(self, easel: Easel) -> None:
        """A rendered thing is lit on the side of the sun, as if its edges were rounded."""
        if layers := self._layers(easel):
            below, own = layers
            light = easel.chance.uniform(0.92, 1.08) if easel.style.grain else 1
            if easel.style.medium == "rendered" and self.asset.design.height:
                down, across = np.gradient(cv2.GaussianBlur(own[..., 3] + own[..., 1], (0, 0), 2))
                own[..., :3] *= (1 + np.copysign(2, easel.style.sun[0]) * across + 2 * down).clip(0.4)[..., None]
            below += own[..., :3] * light - below * own[..., 3:]

    def _layers(self, easel: Easel) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike] | None:
        """Returns the part of the map round this copy, and the copy's own pixels there."""
        scale, turn = easel.style.pixels_per_square, self._turn
        reach = 0.3 + 0.35 * self.asset.design.height + 0.1 * self.asset.design.side
        corners = (np.array(self.outline.bounds) + np.array([-1, -1, 1, 1]) * reach) * scale
        left, top, right, bottom = corners.astype(int).clip(0)
        if not (below := easel.pixels[top:bottom, left:right]).size:
            return None
        turn[:, 2] = np.multiply(self.at, scale) - (left, top) - turn[:, :2].sum(axis=1) * len(self.asset.pixels) / 2
        return below, cv2.warpAffine(self.asset.pixels, turn, below.shape[1::-1])
