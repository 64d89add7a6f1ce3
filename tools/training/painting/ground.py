"""What lies flat out of doors, and gives no cover."""

from math import tau

import cv2
import numpy as np
from shapely import LineString

from oslona_rules.geometry.shapes import Shape, rings_of
from tools.training.painting import textures
from tools.training.painting.easel import Colour
from tools.training.painting.materials import beside, foliage, leaf, linen, lump, stone, wood
from tools.training.painting.scene import Scene


def earth(scene: Scene, bare: float = 0.25) -> None:
    """Covers the map in grass or, as often as `bare` says, in sand, snow, mud or rock."""
    easel, chance = scene.easel, scene.chance
    grass = Colour(chance.uniform(0.16, 0.3), chance.uniform(0.35, 0.7), chance.uniform(0.35, 0.65))
    barren = chance.choice([_soil(scene), stone(chance), stone(chance), linen(chance), Colour(0.57, 0.08, 0.88)])
    colour = barren if chance.random() < bare else grass
    easel.fill(scene.whole, colour, texture=textures.mottle(chance, chance.uniform(0.02, 0.08)), inked=False)
    if easel.style.medium not in ("flat", "lines"):
        patches = chance.choice([_soil(scene), colour.times(0.7), foliage(chance)])
        easel.wash(patches, chance.uniform(0.3, 0.8), chance.uniform(1.5, 5))
        for _ in range(chance.choice([300, 1500, 4000])):
            blade = leaf(scene.anywhere(), chance.uniform(0, tau), 0.16, 0.04)
            easel.dab(blade, colour.times(chance.uniform(0.65, 1.3)))


def winding(scene: Scene) -> LineString:
    """Returns a line that crosses the whole map."""
    chance, middle = scene.chance, scene.anywhere(scene.whole.buffer(-scene.side / 4))
    turn, sway, wave = chance.uniform(0, 180), chance.uniform(0, 2), chance.uniform(3, 6)
    return LineString([beside(middle, turn, it, sway * np.sin(it / wave)) for it in range(-scene.side, scene.side)])


def road(scene: Scene) -> LineString:
    """Paints a track or a paved street with frayed edges, and keeps it clear."""
    easel, chance, line = scene.easel, scene.chance, winding(scene)
    strip, scale = line.buffer(chance.uniform(0.7, 1.4)), easel.style.pixels_per_square
    colour, texture = chance.choice([(_soil(scene), textures.mottle)] * 2 + [(stone(chance), textures.cobbles)])
    if easel.style.medium in ("flat", "lines"):
        easel.fill(strip, colour)
    else:
        rings = [(np.array(it) * scale).astype(np.int32) for it in rings_of(strip)]
        mask = cv2.blur(cv2.fillPoly(np.zeros(easel.pixels.shape[:2], np.float32), rings, 1), (scale, scale))
        share = np.clip(mask * (chance.uniform(2, 5) + 0.6 * easel.noise(12)) - 0.8, 0, 0.95)
        easel.blend(share.astype(np.float32), colour, texture(chance))
    scene.taken.append(strip)
    return line


def pond(scene: Scene) -> None:
    chance = scene.chance
    shore = lump(chance, scene.anywhere(), chance.uniform(1.2, 3.5), 10, 0.45).buffer(-0.5).buffer(0.7)
    if scene.is_free(shore):
        water = Colour(chance.uniform(0.42, 0.6), chance.uniform(0.3, 0.65), chance.uniform(0.3, 0.6))
        scene.easel.fill(shore.buffer(0.2), _soil(scene), texture=textures.mottle(chance), inked=False)
        scene.easel.fill(shore, water, 0, -0.4, textures.streaks(chance, 14, 35, 0.06))
        scene.taken.append(shore)


def field(scene: Scene, plot: Shape, degrees: float) -> None:
    chance = scene.chance
    furrows = textures.courses(chance, chance.randint(6, 10), 1, 1, 0.6) ** 0.6 * textures.mottle(chance, 0.1)
    scene.easel.fill(plot, chance.choice([wood, foliage])(chance), 0, 0, furrows, degrees, inked=False)


def _soil(scene: Scene) -> Colour:
    return Colour(scene.chance.uniform(0.07, 0.12), scene.chance.uniform(0.3, 0.5), scene.chance.uniform(0.35, 0.72))
