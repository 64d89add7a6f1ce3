"""Themes under the sky, and in caves. Each paints from the ground up."""

from itertools import pairwise, product
from math import atan2, degrees

from shapely import LineString, MultiLineString, affinity, get_coordinates, union_all
from shapely.ops import substring

from tools.training.painting import barriers, furniture, ground, nature, structures, textures
from tools.training.painting.assets import Copy, Design
from tools.training.painting.materials import beside, leaf, lump, slab, stone, usual
from tools.training.painting.scene import Scene


def village(scene: Scene) -> None:
    ground.earth(scene)
    roads = [ground.road(scene) for _ in range(scene.chance.randint(1, 2))]
    for road in roads:
        _along(scene, road, structures.roof, 40, 1.6)
    scene.scatter([structures.roof], 8, overlap=-0.3)
    barriers.build(scene, scene.chance.choice([barriers.FENCE, barriers.DRY_WALL]), ground.winding(scene))
    scene.scatter([structures.well, structures.cart, structures.cart], 8)
    _stores(scene, 5)
    _wilds(scene, 8)


def fort(scene: Scene) -> None:
    chance, middle = scene.chance, scene.anywhere(scene.whole.buffer(-scene.side * 0.35))
    ground.earth(scene, 0.4)
    ground.road(scene)
    yard = lump(chance, middle, scene.side * chance.uniform(0.4, 0.55), chance.choice([4, 5, 7, 10]), 0.15)
    yard = yard.buffer(-3).buffer(3) if chance.random() < 0.5 else yard
    barriers.build(scene, chance.choice([barriers.PALISADE, barriers.STOCKADE]), yard.boundary)
    scene.scatter([structures.tent] * 5 + [structures.wagon] * 2 + [structures.roof], 36, yard.buffer(-2), -0.3)
    lines = [[at := scene.anywhere(), beside(at, chance.uniform(0, 360), chance.uniform(2, 4), 0)] for _ in range(4)]
    barriers.build(scene, barriers.BARRICADE, MultiLineString(lines))
    scene.scatter([furniture.fire, furniture.bench, furniture.table, structures.cart, nature.fallen_log], 10, yard)
    _stores(scene, 5)
    scene.taken.append(yard)
    _wilds(scene, 14)


def farm(scene: Scene) -> None:
    chance, turn = scene.chance, scene.chance.choice([0, scene.chance.uniform(0, 90)])
    ground.earth(scene, 0.1)
    cuts = [pairwise([-17, chance.uniform(-8, -4), chance.uniform(2, 7), 17]) for _ in "xy"]
    plots = []
    for (left, right), (top, bottom) in chance.sample(list(product(*cuts)), 6):
        at = beside((scene.side / 2, scene.side / 2), turn, (left + right) / 2, (top + bottom) / 2)
        plots.append(slab(at, turn, right - left - 3.4, bottom - top - 3.4).buffer(1, chance.choice([1, 4])))
        if chance.random() < 0.5:
            ground.field(scene, plots[-1].buffer(-0.6), turn + chance.choice([0, 90]))
    ground.road(scene)
    scene.scatter([structures.roof], 2)
    kinds = [barriers.FENCE, barriers.HEDGE, barriers.DRY_WALL, barriers.FENCE, barriers.FENCE, barriers.LOW_WALL]
    for plot, barrier in zip(plots, kinds, strict=True):
        run = substring(LineString(plot.boundary.coords), 0, chance.uniform(0.6, 0.93), normalized=True)
        barriers.build(scene, barrier, run)
    scene.scatter([structures.hay_bale] * 3 + [structures.cart, structures.well], 12)
    _wilds(scene, 5)


def ruin(scene: Scene) -> None:
    easel, chance, turn = scene.easel, scene.chance, scene.chance.choice([0, scene.chance.uniform(0, 90)])
    ground.earth(scene, 0.4)
    places = [scene.anywhere(scene.whole.buffer(-3)) for _ in range(4)]
    halls = [slab(at, turn, chance.randint(6, 12), chance.randint(5, 9)) for at in places]
    paving, colour = chance.choice([textures.flagstones, textures.cobbles])(chance), usual(easel, stone).times(0.8)
    for hall in halls:
        easel.fill(
            hall - lump(chance, scene.anywhere(hall), 4, 25, 0.5).buffer(-0.3).buffer(0.3),
            colour,
            0,
            0,
            paving,
            turn,
            inked=False,
        )
    runs = []
    for hall in halls:
        start, rim = 0.0, LineString(hall.boundary.coords)
        while start < rim.length - 2:
            runs.append(run := substring(rim, start, end := start + chance.uniform(2, 8)))
            start, (x, y) = end + chance.uniform(0.8, 2.5), run.coords[-1]
            for _ in range(25):
                at = chance.gauss(x, 0.5), chance.gauss(y, 0.5)
                chip = leaf(at, chance.uniform(0, 3), chance.uniform(0.1, 0.28), 0.15)
                easel.dab(chip, colour.times(chance.uniform(0.8, 1.5)), True)
    low = chance.choice([barriers.LOW_WALL, barriers.DRY_WALL])
    for run in runs:
        barriers.build(scene, chance.choice([low, low, barriers.HIGH_WALL]), run)
    scene.scatter([furniture.pillar] * 3 + [furniture.statue, furniture.altar, nature.boulder], 14)
    _wilds(scene, 6)


def woods(scene: Scene) -> None:
    _forest(scene, [nature.broadleaf])


def spruce_woods(scene: Scene) -> None:
    _forest(scene, [nature.spruce] * 7 + [nature.broadleaf])


def crags(scene: Scene) -> None:
    """Half of these maps are caves. Nobody can say whether the rock round a cave is cover."""
    chance, is_cave = scene.chance, scene.chance.random() < 0.5
    ground.earth(scene, 1 if is_cave else 0.6)
    if is_cave:
        rough = lump(chance, (scene.side / 2, scene.side / 2), scene.side * 0.62, 30, 0.35).buffer(-1)
        bays = [lump(chance, (x, y), 1.2, 9, 0.5) for x, y in get_coordinates(rough.segmentize(1))]
        hollow = union_all([rough, *bays])
        solid, colour = scene.whole.buffer(1) - hollow, usual(scene.easel, stone)
        scene.easel.fill(solid, colour.times(0.7), 2, texture=textures.cobbles(chance))
        scene.easel.fill(solid - affinity.scale(hollow, 1.08, 1.08), colour.times(0.12))
        scene.taken.append(solid)
        scene.doubtful.append(solid)
    ground.pond(scene)
    scene.scatter([nature.crag], 20, overlap=chance.choice([-0.4, 0.3]))
    scene.scatter([nature.boulder, nature.pebble], 60, overlap=0.1)
    if not is_cave:
        _wilds(scene, 4)


def market(scene: Scene) -> None:
    chance = scene.chance
    paving = chance.choice([textures.cobbles, textures.cobbles, textures.flagstones, textures.mottle])(chance)
    scene.easel.fill(scene.whole, stone(chance), texture=paving, inked=False)
    scene.easel.wash(stone(chance).times(0.7), 0.45, 3)
    _along(scene, LineString(scene.whole.buffer(-1.5).boundary.coords), structures.roof, 7, -0.5)
    for _ in range(3):
        _along(scene, ground.winding(scene), structures.stall, 14, 1)
    scene.scatter([structures.tent, structures.wagon, structures.cart, structures.well, furniture.statue], 12)
    scene.scatter([furniture.table, furniture.counter], 8)
    _stores(scene, 12)
    scene.scatter([nature.broadleaf, nature.bush, furniture.bench], 6)


def _along(scene: Scene, street: LineString, design: Design, tries: int, gap: float) -> None:
    for _ in range(tries):
        here = street.interpolate(distance := scene.chance.uniform(0, street.length - 1))
        onward, asset = street.interpolate(distance + 1), scene.asset(design, 5)
        turn = degrees(atan2(onward.y - here.y, onward.x - here.x)) + scene.chance.choice([0, 180])
        copy = Copy(asset, beside((here.x, here.y), turn, 0, -gap - asset.front), turn)
        if scene.whole.intersects(copy.outline.centroid):
            scene.put(copy, -0.1)


def _stores(scene: Scene, heaps: int) -> None:
    for _ in range(heaps):
        scene.scatter([furniture.crate, furniture.barrel, furniture.sack], 6, slab(scene.anywhere(), 0, 1.8, 1.8))


def _wilds(scene: Scene, trees: int) -> None:
    scene.scatter([nature.bush, nature.boulder, nature.pebble, nature.weed], 24)
    scene.scatter([scene.chance.choice([nature.broadleaf, nature.broadleaf, nature.spruce])], trees, overlap=0.5)


def _forest(scene: Scene, trees: list[Design]) -> None:
    """Only the crowns keep each other at a distance, so they hide what stands on the ground."""
    ground.earth(scene, 0.2)
    ground.road(scene)
    ground.pond(scene)
    clear = scene.taken.copy()
    scene.scatter([nature.bush] * 3 + [nature.boulder, nature.pebble, nature.weed] * 2 + [nature.fallen_log], 55)
    scene.scatter([structures.tent, structures.wagon, nature.crag], 2)
    scene.taken = clear
    scene.scatter(trees, scene.chance.randint(2, 6) * scene.side, overlap=scene.chance.uniform(0.3, 0.8))
