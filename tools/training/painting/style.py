"""One artist's habits."""

import random
from typing import Literal, NamedTuple, Self

from oslona_rules.geometry.plane import Point

Medium = Literal["inked", "rendered", "watercolour", "flat", "lines"]


class Style(NamedTuple):
    ink_pixels: int
    shadow: float
    sun: Point
    """The shadow of a thing of height 1 is moved by this many squares."""
    grain: float
    medium: Medium = "inked"
    pixels_per_square: int = 64
    ink_light: float = 0.2
    """An outline has this share of the light of what it encloses."""
    palette: int = 0
    """It seeds the colours that most things of one material share."""

    @classmethod
    def plain(cls, chance: random.Random) -> Self:
        return cls(
            ink_pixels=chance.choice([0, 1, 1, 2, 2, 3]),
            shadow=chance.choice([0, 0.25, 0.4, 0.55, 0.7]),
            sun=(chance.uniform(-0.2, 0.2), chance.uniform(-0.2, 0.2)) if chance.random() < 0.6 else (0, 0),
            grain=chance.choice([0.01, 0.04, 0.07, 0.1]),
        )

    @classmethod
    def of(cls, chance: random.Random, medium: Medium, pixels_per_square: int) -> Self:
        ink, light, shadow, grain = {
            "inked": (chance.choice([1, 2, 2, 3]), chance.uniform(0.08, 0.3), chance.uniform(0.3, 0.75), 0.035),
            "rendered": (0, 0.5, chance.uniform(0.4, 0.65), 0.055),
            "watercolour": (chance.choice([1, 2]), chance.uniform(0.15, 0.4), chance.uniform(0.3, 0.5), 0.03),
            "flat": (chance.choice([1, 2, 3]), chance.uniform(0.1, 0.6), chance.choice([0, 0, 0.25]), 0),
            "lines": (chance.choice([2, 3]), 0.08, chance.choice([0, 0, 0.25]), 0),
        }[medium]
        sun = chance.uniform(-0.2, 0.2), chance.uniform(-0.1, 0.2)
        sun = sun if chance.random() < 0.7 else (0, 0)
        ink = min(ink, round(pixels_per_square / 36))
        return cls(ink, shadow, sun, grain, medium, pixels_per_square, light, chance.getrandbits(32))
