"""Paints the demo's map: `python -m tools.generate.demo_picture`. Every place is in squares from the top left.

What scene.json has tagged or outlined is painted where it stands. The rest is only paint, for Find cover to find.
"""

import json
import random
from itertools import pairwise, product
from math import cos, hypot, pi, radians, sin

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

from oslona_bridge.demo import PICTURE_FILE, SCENE_FILE

Points = list[tuple[float, float]]
Colour = str | tuple[int, ...]

WIDTH, HEIGHT = 22, 14
PAINTED, SAVED = 140, 70
"""Pixels to a square. Painting larger and then scaling down smooths the edges."""
INK = "#2b1d12"
LIGHT_WOOD, DARK_WOOD, STONE = "#c08a4c", "#7d4a26", "#9b9a94"

chance = random.Random(5)
canvas = Image.new("RGB", (WIDTH * PAINTED, HEIGHT * PAINTED), "#6f9147")
pen = ImageDraw.Draw(canvas, "RGBA")


def shade(colour: str, factor: float) -> tuple[int, ...]:
    return tuple(min(255, round(channel * factor)) for channel in ImageColor.getrgb(colour))


def varied(colour: str, spread: float = 0.08) -> tuple[int, ...]:
    return shade(colour, 1 + chance.uniform(-spread, spread))


def pixels(points: Points) -> Points:
    return [(x * PAINTED, y * PAINTED) for x, y in points]


def box(
    x: float, y: float, width: float, height: float, degrees: float = 0, along: float = 0, across: float = 0
) -> Points:
    """Returns a box whose centre is moved from (x, y) by `along` and `across`, and which is turned about (x, y)."""
    c, s = cos(radians(degrees)), sin(radians(degrees))
    corners = [(along + i * width / 2, across + j * height / 2) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return [(x + dx * c - dy * s, y + dx * s + dy * c) for dx, dy in corners]


def blob(x: float, y: float, radius: float, roughness: float = 0.0, corners: int = 40) -> Points:
    reaches = [radius * (1 + chance.uniform(-roughness, roughness)) for _ in range(corners)]
    return [(x + r * cos(2 * pi * n / corners), y + r * sin(2 * pi * n / corners)) for n, r in enumerate(reaches)]


def line(points: Points, colour: Colour, width: float) -> None:
    pen.line(pixels(points), colour, max(1, round(width * PAINTED)), "curve")


def shape(points: Points, colour: Colour, edge: float = 0.03, ink: Colour = INK) -> None:
    pen.polygon(pixels(points), colour)
    if edge:
        line([*points, *points[:2]], ink, edge)


def soft(points: Points, colour: str, blur: float, opacity: int = 255) -> None:
    mask = Image.new("L", canvas.size)
    ImageDraw.Draw(mask).polygon(pixels(points), opacity)
    canvas.paste(colour, mask=mask.filter(ImageFilter.BoxBlur(blur * PAINTED)))


def shadow(points: Points, height: float = 0.1) -> None:
    soft([(x + height, y + height) for x, y in points], "#101408", 0.09, 150)


def mottle(size: float, strength: float) -> None:
    """Makes the whole picture uneven, in patches of about this many squares."""
    across, down = round(WIDTH / size), round(HEIGHT / size)
    noise = Image.frombytes("L", (across, down), chance.randbytes(across * down))
    noise = noise.resize(canvas.size, Image.Resampling.BICUBIC).point(lambda it: 128 + (it - 128) * strength)
    canvas.paste(ImageChops.overlay(canvas, noise.convert("RGB")))


def planks(x: float, y: float, length: float, width: float, colour: str, degrees: float = 0, count: int = 4) -> None:
    for number in range(count):
        across = (number + 0.5) * width / count - width / 2
        shape(box(x, y, length, width / count, degrees, across=across), varied(colour), 0.014, shade(colour, 0.5))
        for _ in range(round(length * 4)):
            at = chance.uniform(-0.4, 0.4) * length, across + chance.uniform(-0.3, 0.3) * width / count
            line(box(x, y, length / 6, 0, degrees, *at)[:2], (*shade(colour, 0.6), 90), 0.008)
    edge = box(x, y, length, width, degrees)
    line([*edge, *edge[:2]], INK, 0.035)


def mug(x: float, y: float) -> None:
    shape(blob(x, y, 0.075), "#d8d2c0", 0.015)
    shape(blob(x, y, 0.045), "#b5741a", 0)


def table(x: float, y: float, length: float, width: float, degrees: float = 0, colour: str = LIGHT_WOOD) -> None:
    shadow(box(x, y, length, width, degrees))
    planks(x, y, length, width, colour, degrees)
    for corner in box(x, y, length * 0.55, width * 0.35, degrees)[::2]:
        mug(*corner)


def staves(x: float, y: float, radius: float, colour: str) -> None:
    shape(blob(x, y, radius), varied(colour), 0.025)
    for step in (-0.6, -0.2, 0.2, 0.6):
        half = radius * (1 - step**2) ** 0.5
        line([(x - half, y + step * radius), (x + half, y + step * radius)], shade(colour, 0.55), 0.014)


def round_table(x: float, y: float) -> None:
    shadow(blob(x, y, 0.58))
    staves(x, y, 0.58, LIGHT_WOOD)
    mug(x - 0.2, y + 0.12)
    shape(blob(x + 0.17, y - 0.12, 0.14), "#e6e0d0", 0.015)


def barrel(x: float, y: float) -> None:
    shadow(blob(x, y, 0.4))
    shape(blob(x, y, 0.4), varied(DARK_WOOD))
    shape(blob(x, y, 0.34), "#55565c", 0.015)
    staves(x, y, 0.28, "#a9713a")


def crate(x: float, y: float, degrees: float) -> None:
    shadow(box(x, y, 0.85, 0.85, degrees))
    planks(x, y, 0.85, 0.85, "#b98f55", degrees)
    shape(box(x, y, 1.0, 0.12, degrees + 45), varied("#9a6f3a"), 0.015)
    for side in range(4):
        shape(box(x, y, 0.85, 0.11, degrees + 90 * side, across=0.37), varied("#9a6f3a"), 0.02)


def boulder(x: float, y: float, radius: float) -> None:
    border = blob(x, y, radius, 0.28, 8)
    shadow(border, 0.13)
    top = [(x - 0.06 + (px - x) * 0.55, y - 0.08 + (py - y) * 0.55) for px, py in border]
    for n, (px, py) in enumerate(border):
        lit = 0.85 - 0.2 * (px - x + py - y) / radius
        shape([border[n - 1], border[n], top[n], top[n - 1]], shade(STONE, lit), 0.012, shade(STONE, 0.5))
    shape(top, shade(STONE, 1.15), 0.012, shade(STONE, 0.6))
    line([*border, *border[:2]], INK, 0.035)


def tree(x: float, y: float, radius: float, colour: str) -> None:
    shadow(blob(x, y, radius, 0.08), 0.22)
    for reach, light in ((1, 0.62), (0.78, 0.8), (0.55, 1), (0.28, 1.2)):
        count = round(16 * reach * radius) + 3
        for number in range(count):
            angle, out = 2 * pi * number / count, (reach - 0.22) * radius * chance.uniform(0.9, 1.08)
            at = x + out * cos(angle) - 0.1 * (1 - reach), y + out * sin(angle) - 0.1 * (1 - reach)
            tone = shade(colour, light * chance.uniform(0.92, 1.08))
            shape(blob(*at, 0.27 * radius, 0.14, 18), tone, 0.02, shade(colour, light * 0.55))
    for _ in range(round(160 * radius**2)):
        dx, dy = (chance.uniform(-radius, radius) for _ in range(2))
        if hypot(dx, dy) < 0.9 * radius:
            shape(blob(x + dx, y + dy, 0.04, 0.4, 5), (*shade(colour, chance.uniform(0.6, 1.5)), 150), 0)


def trunk(x: float, y: float, radius: float, bark: str) -> None:
    border = blob(x, y, radius, 0.07, 16)
    shadow(border, 0.14)
    shape(border, bark)
    for ring in (0.8, 0.6, 0.4, 0.2):
        shape(blob(x, y, radius * ring, 0.04, 20), varied("#c9a56b"), 0.012, "#8a6a3c")


def masonry(x0: float, y0: float, x1: float, y1: float, thickness: float) -> None:
    """Paints a wall that runs along a row or a column."""
    length, degrees = hypot(x1 - x0, y1 - y0), 0 if y0 == y1 else 90
    x, y, count = (x0 + x1) / 2, (y0 + y1) / 2, max(1, round(length / 0.45))
    shadow(box(x, y, length, thickness, degrees), 0.07)
    for number in range(count):
        along = (number + 0.5) * length / count - length / 2
        shape(box(x, y, length / count, thickness, degrees, along), varied(STONE, 0.14), 0.022)


def ground() -> None:
    for _ in range(9000):
        x, y = chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT)
        line([(x, y), (x + chance.uniform(-0.05, 0.05), y - 0.1)], (*varied("#6f9147", 0.3), 150), 0.015)
    north = [(x / 2, 6.2 + x / 34 + chance.uniform(-0.12, 0.12)) for x in range(-1, 32)]
    soft([*north, *((x, y + 2 + chance.uniform(-0.1, 0.1)) for x, y in reversed(north))], "#b39b70", 0.14)
    soft([(-1, 9.2), (3, 8), (5.5, 8), (8.4, 9.6), (8.8, 15), (-1, 15)], "#a8926c", 0.2)
    for row in range(20):
        for column in range(12):
            shape(box(15.25 + column / 2, 2.25 + row / 2, 0.5, 0.5), varied("#77736c", 0.05), 0.015, "#625e58")
    mottle(1.5, 0.1)


def buildings() -> None:
    for wall in json.loads(SCENE_FILE.read_bytes())["walls"]:
        x0, y0, x1, y1 = (coordinate / 100 for coordinate in wall["c"])
        if "door" in wall or wall.get("sight") == 30:
            line([(x0, y0), (x1, y1)], DARK_WOOD, 0.12)
        else:
            masonry(x0, y0, x1, y1, 0.3)


def furnishings() -> None:
    table(6, 10.52, 2, 0.85)
    table(2.1, 11.45, 3.4, 0.8, colour=DARK_WOOD)
    round_table(3.6, 9.3)
    round_table(7.7, 12.6)
    table(18.6, 4, 2.2, 1)
    table(19.4, 10.6, 1.8, 0.9, 90)
    for x, y in ((0.6, 13.35), (3.3, 13.3), (4.5, 13.1), (20.3, 2.8), (20.3, 6.8), (14.3, 11.4)):
        barrel(x, y)
    for x, y, degrees in ((13.9, 5.6, 12), (12.6, 5.3, -20), (20.2, 8.1, 0)):
        crate(x, y, degrees)


def wilds() -> None:
    boulder(16.6, 0.95, 0.65)
    boulder(12.9, 13.05, 0.7)
    trunk(4.04, 2.66, 0.7, "#54381f")
    trunk(11.68, 11.09, 0.36, "#d9d5c8")
    tree(1.3, 4.9, 0.7, "#3f7a34")
    tree(12.1, 1.9, 1.9, "#35703c")


def outline_of(name: str) -> Points:
    obstacle = json.loads(SCENE_FILE.read_bytes())["flags"]["oslona"]["obstacles"][name]
    return [(x / 100, y / 100) for x, y in obstacle["outline"]]


def ledge() -> None:
    """Paints a plateau in the map's corner, with its rock face outside its outline."""
    top = outline_of("ledge")
    edge = top[1:]
    foot = [(x * 1.11, y * 1.13) for x, y in edge]
    shadow([top[0], *foot], 0.2)
    for (a, b), (c, d) in zip(pairwise(edge), pairwise(foot), strict=True):
        for start, end in pairwise((0, 0.3, 0.65, 1)):
            face = [between(a, b, start), between(a, b, end), between(c, d, end), between(c, d, start)]
            shape(face, varied("#7b766c", 0.22), 0.018)
    shape(top, "#93a95f", 0)
    for _ in range(500):
        x, y = chance.uniform(0, 2.6), chance.uniform(0.1, 2.7)
        line([(x, y), (x + chance.uniform(-0.05, 0.05), y - 0.1)], (*varied("#93a95f", 0.25), 150), 0.015)
    line(edge, "#c9c4b2", 0.09)


def between(start: tuple[float, float], end: tuple[float, float], share: float) -> tuple[float, float]:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def hut() -> None:
    """Paints a shingled roof whose ridge runs from west to east."""
    eaves = outline_of("hut")
    (left, top), _, (right, bottom), _ = eaves
    shadow(eaves, 0.24)
    rows, columns = 10, 8
    width, height = (right - left) / columns, (bottom - top) / rows
    for row, column in product(range(rows), range(columns)):
        tile = box(left + (column + 0.5) * width, top + (row + 0.5) * height, width, height)
        shape(tile, varied("#b5573a" if row < rows / 2 else "#853c29"), 0.014, "#54251a")
    line([(left, (top + bottom) / 2), (right, (top + bottom) / 2)], DARK_WOOD, 0.1)
    line([*eaves, *eaves[:2]], INK, 0.04)
    shape(box(right - 0.42, top + 0.45, 0.3, 0.3), STONE)
    shape(box(right - 0.42, top + 0.45, 0.16, 0.16), INK, 0)


def copse() -> None:
    for x, y, radius in ((5.85, 2, 0.65), (7.35, 1.5, 0.65), (5.6, 3.3, 0.65), (6.9, 2.45, 0.62), (6.15, 2.7, 0.6)):
        tree(x, y, radius, "#2d6a4c")
    tree(6.6, 1.75, 0.62, "#357a54")


def main() -> None:
    for paint in (ground, buildings, furnishings, wilds, ledge, hut, copse):
        paint()
    mottle(0.06, 0.06)
    canvas.reduce(PAINTED // SAVED).save(PICTURE_FILE, quality=72, method=6)


if __name__ == "__main__":
    main()
