"""Seamless patterns of light and shade, about 1 on average, that are four squares wide."""

import random

import cv2
import numpy as np

from oslona_bridge.finding.model.graph import Floats
from tools.training.painting.style import Style

_SIDE = 320
_DOWN, _ACROSS = np.mgrid[:_SIDE, :_SIDE].astype(np.float32) / _SIDE


def spread(texture: Floats, style: Style, degrees: float, corner: tuple[int, int], size: tuple[int, ...]) -> Floats:
    """Returns a turned texture for the part of a picture that has this top left pixel and these rows and columns."""
    if style.medium == "lines":
        texture = np.where(texture < 0.62, 0.45, 1).astype(np.float32)
    turn = (
        cv2.getRotationMatrix2D((0, 0), -degrees, 4 * style.pixels_per_square / _SIDE) - np.c_[np.zeros((2, 2)), corner]
    )
    light = np.asarray(cv2.warpAffine(texture, turn, (size[1], size[0]), borderMode=cv2.BORDER_WRAP), np.float32)
    return 1 + (light - 1) * {"flat": 0.3, "watercolour": 0.65}.get(style.medium, 1)


def streaks(chance: random.Random, across: int, down: int, strength: float) -> Floats:
    """It is noise with so many waves each way."""
    coarse = np.random.default_rng(chance.getrandbits(32)).standard_normal((down, across), np.float32)
    fine = cv2.remap(coarse, _ACROSS * across, _DOWN * down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return np.asarray(1 + strength * fine, np.float32)


def mottle(chance: random.Random, strength: float = 0.08) -> Floats:
    return streaks(chance, 12, 12, strength) * streaks(chance, 35, 35, strength) * streaks(chance, 110, 110, strength)


def courses(chance: random.Random, rows: int, columns: int, stagger: float, lap: float = 0, curve: float = 0) -> Floats:
    """Lays slabs in rows. With a lap each row shades the next, as on a roof, and a curve rounds their lower corners."""
    numbers, wobble = np.random.default_rng(chance.getrandbits(32)), chance.choice([0, 0.002, 0.004])
    row, down = np.divmod((_DOWN + streaks(chance, 24, 24, wobble) - 1) * rows, 1)
    shifts = stagger * (np.arange(rows) % 2 + numbers.random(rows) * (not curve))
    column, across = np.divmod(_ACROSS * columns + shifts.astype(np.float32)[row.astype(int) % rows], 1)
    lower = 1 - down - curve * (2 * across - 1) ** 2
    edge = np.minimum(np.minimum(across, 1 - across) / columns, np.minimum(down, lower) / rows) * _SIDE
    shades = numbers.normal(1, chance.uniform(0.03, 0.11), (rows, columns))
    own = shades[row.astype(int) % rows, column.astype(int) % columns] * (1 + lap * (down - 0.5))
    return np.asarray(own * np.clip(chance.uniform(0.3, 0.6) + edge.clip(0) * 0.4, 0, 1), np.float32)


def planks(chance: random.Random) -> Floats:
    return courses(chance, chance.randint(10, 22), chance.randint(1, 2), 1) * streaks(chance, 7, 150, 0.09)


def flagstones(chance: random.Random) -> Floats:
    rows, columns, stagger = chance.choice([(4, 4, 0), (8, 8, 0), (8, 6, 0.5), (12, 8, 0.5), (16, 10, 0.5)])
    return courses(chance, rows, columns, stagger) * mottle(chance, 0.04)


def chequers(chance: random.Random) -> Floats:
    dark = (np.floor(_ACROSS * 8) + np.floor(_DOWN * 8)) % 2
    return np.asarray(courses(chance, 8, 8, 0) * (1.15 - chance.uniform(0.2, 0.8) * dark), np.float32)


def cobbles(chance: random.Random) -> Floats:
    count, numbers = chance.randint(6, 18), np.random.default_rng(chance.getrandbits(32))
    light = np.full((_SIDE, _SIDE), chance.uniform(0.4, 0.65), np.float32)
    middles = (np.indices((count, count)).reshape(2, -1).T + 0.8 * numbers.random((count**2, 2))) * _SIDE / count
    seeds = np.ones((_SIDE, _SIDE), np.uint8)
    seeds[tuple(middles.astype(int).T)] = 0
    distance, cells = cv2.distanceTransformWithLabels(np.pad(seeds, 60, "wrap"), cv2.DIST_L2, 5)
    inner, cells = np.s_[60:-60, 60:-60], cells.astype(np.float32)
    stones = (cv2.dilate(cells, np.ones((3, 3), np.uint8)) == cells)[inner]
    light[stones] = (1.12 + 0.08 * np.sin(cells**2) - 0.3 * (distance * count / _SIDE) ** 2)[inner][stones]
    return light * mottle(chance, 0.04)


def thatch(chance: random.Random) -> Floats:
    layers = (_DOWN * chance.randint(3, 7) + streaks(chance, 70, 5, 0.12)) % 1
    return np.asarray((0.75 + 0.4 * layers) * streaks(chance, 150, 14, 0.16) * mottle(chance, 0.04), np.float32)


def stripes(chance: random.Random) -> Floats:
    return np.where(np.floor(_ACROSS * chance.choice([10, 14, 20])) % 2, 1.45, 0.8).astype(np.float32)
