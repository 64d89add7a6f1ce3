"""Whole maps, each of one theme and in one style."""

import random
from io import BytesIO
from math import ceil

import cv2
import numpy as np
from PIL import Image, ImageEnhance, ImageFilter
from shapely import affinity

from oslona_bridge.files.map_picture import MapPicture
from oslona_rules.geometry.plane import Bounds
from tools.training.labelled_maps import LabelledMap, Thing
from tools.training.painting import indoors, outdoors
from tools.training.painting.easel import Easel
from tools.training.painting.scene import Scene
from tools.training.painting.style import Medium, Style

_PAINTS: dict[Medium, int] = {"inked": 6, "rendered": 4, "watercolour": 3, "flat": 1, "lines": 1}
_PLANS: dict[Medium, int] = {"flat": 1, "lines": 1}
_THEMES = [
    *((it, _PAINTS, (12, 17)) for it in (indoors.house, indoors.library, indoors.temple)),
    (indoors.house, _PLANS, (12, 17)),
    *((it, _PAINTS, (20, 30)) for it in (outdoors.village, outdoors.fort, outdoors.farm)),
    *(
        (it, _PAINTS, (17, 26))
        for it in (outdoors.ruin, outdoors.woods, outdoors.spruce_woods, outdoors.crags, outdoors.market)
    ),
]
"""Each has its arrangement, the odds of each medium, and the fewest and the most squares to a side."""
_PAINTED_PIXELS = 1400
"""A map is painted larger than it is returned, which smooths its edges."""


def painted_map(seed: int) -> LabelledMap:
    """Any twelve seeds in a row give every theme."""
    chance, (arrange, media, sides) = random.Random(seed), _THEMES[seed % len(_THEMES)]
    side = chance.randint(*sides)
    [medium] = chance.choices(list(media), list(media.values()))
    scene = Scene(Easel(side, chance, Style.of(chance, medium, _PAINTED_PIXELS // side)))
    arrange(scene)
    square, (seen, doubtful) = ceil(1024 / side), scene.labels()
    image = _finished(scene.easel, square)
    things = tuple(Thing(it.kind, affinity.scale(it.shape, square, square, origin=(0, 0))) for it in seen)
    doubtful = affinity.scale(doubtful, square, square, origin=(0, 0))
    return LabelledMap(MapPicture(image, Bounds(0, 0, *image.size)), square, things, doubtful)


def _finished(easel: Easel, square: int) -> Image.Image:
    """Adds what lies over the whole picture: paper, light, a grid, and the losses of a file."""
    chance, medium, side = easel.chance, easel.style.medium, easel.side * square
    pixels = np.asarray(cv2.resize(easel.pixels, (side, side), interpolation=cv2.INTER_AREA), np.float32)
    if medium == "watercolour":
        stains = cv2.resize(0.03 * easel.noise(70) + 0.015 * easel.noise(3), (side, side))[..., None]
        pixels = (pixels ** chance.uniform(0.65, 0.9) + stains) * np.array([1, 0.98, 0.92], np.float32)
    elif medium == "rendered" or (medium == "inked" and chance.random() < 0.35):
        light = np.full((64, 64, 3), chance.uniform(0.55, 0.95)) * chance.choice([(1, 1, 1), (0.8, 0.9, 1.15)])
        for _ in range(chance.randint(2, 7)):
            distance = np.hypot(*(np.indices((64, 64)) - np.array([[[chance.uniform(0, 64)]] for _ in "xy"])))
            light += np.exp(-((distance / chance.uniform(6, 16)) ** 2))[..., None] * (0.5, 0.37, 0.2)
        pixels *= cv2.resize(light.clip(0, 1.35).astype(np.float32), (side, side))
    if chance.random() < (0.8 if medium in _PLANS else 0.5):
        strength, ink = chance.uniform(0.12, 0.45), chance.choice([0, 0, 0, medium != "lines"])
        for lines in (pixels[::square], pixels[:, ::square]):
            lines += strength * (ink - lines)
    image = Image.fromarray((pixels.clip(0, 1) * 255).astype(np.uint8))
    image = ImageEnhance.Color(image).enhance(chance.uniform(0.7, 1.2))
    image = image.filter(ImageFilter.GaussianBlur(chance.choice([0, 0, 0.4, 0.8])))
    image.save(file := BytesIO(), "JPEG", quality=chance.randint(50, 95))
    return Image.open(file).convert("RGB")
