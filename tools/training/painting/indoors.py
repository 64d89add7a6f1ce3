"""Themes of walled rooms, and how each kind of room is furnished."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from shapely import LineString, box, union_all

from oslona_rules.geometry.shapes import Shape
from tools.training.labelled_maps import Thing
from tools.training.painting import furniture, ground, nature, textures
from tools.training.painting.assets import Copy, Design
from tools.training.painting.easel import Colour
from tools.training.painting.materials import beside, cloth, linen, slab, stone, usual, wood
from tools.training.painting.scene import Scene

Furnisher = Callable[[Scene, Shape], None]
_DARK = Colour(0.1, 0.15, 0.09)


def house(scene: Scene) -> None:
    _building(scene, _taproom, [_bedroom, _bedroom, _store, _study], 0.75, scene.chance.choice([35, 50, 75]))


def library(scene: Scene) -> None:
    _building(scene, _stacks, [_stacks, _store, _study], 0.5, 80)


def temple(scene: Scene) -> None:
    _building(scene, _nave, [_crypt, _crypt, _store], 0.05, 110)


def _building(scene: Scene, main: Furnisher, others: Sequence[Furnisher], wooden: float, largest: float) -> None:
    """`wooden` is how often floors and walls are of wood. The walls are placed first, but painted last."""
    easel, chance = scene.easel, scene.chance
    if chance.random() < 0.5:
        ground.earth(scene)
    else:
        easel.fill(scene.whole, chance.choice([_DARK, linen(chance)]), inked=False)
    margins = [chance.randint(0, it) for it in (1, 1, 2, 2)]
    shell = box(margins[0], margins[1], scene.side - margins[2], scene.side - margins[3])
    rooms, cuts = _divided(scene, shell, largest)
    lines, half = [*cuts, *map(LineString, pairwise(shell.boundary.coords))], chance.uniform(0.08, 0.24)
    walls = [it.buffer(half, cap_style="square") for it in lines]
    spots = [(it.interpolate(chance.randrange(int(it.length)) + 0.5).coords[0], it.bounds) for it in lines * 2]
    doors = [((at[0], at[1]), 90 * (left == right)) for at, (left, _, right, _) in spots if chance.random() < 0.5]
    scene.taken += walls + [slab(at, turn, 0.9, 1.6) for at, turn in doors]
    is_new, is_plan = True, easel.style.medium in ("flat", "lines")
    for room in rooms:
        if is_new:
            paving = chance.choice([textures.flagstones] * 4 + [textures.cobbles, textures.chequers])
            material, pattern = (wood, textures.planks) if chance.random() < wooden else (stone, paving)
            floor = usual(easel, material).times(chance.choice([0.7, 1.3]))
            texture = pattern(chance) ** chance.uniform(0.4, 1)
        floor = floor._replace(saturation=0.25, value=0.85) if easel.style.medium == "flat" else floor
        bare = is_plan and easel.style.palette % 3 > 0
        easel.fill(room, floor, 0, chance.uniform(0, 0.3), None if bare else texture, chance.choice([0, 90]))
        is_new = chance.random() < 0.5
    for rank, room in enumerate(sorted(rooms, key=lambda it: -it.area)):
        flat = scene.asset(chance.choice([furniture.rug] * 3 + [furniture.sigil, furniture.stairs]), 3)
        copy = Copy(flat, scene.anywhere(room.buffer(-1.4)), chance.choice([0, 90]))
        if chance.random() < 0.65 and room.contains(copy.outline) and (rank or main is not _nave):
            scene.add(copy)
            scene.taken += [copy.outline] * (flat.design is furniture.stairs)
        (chance.choice(others) if rank else main)(scene, inside := room.buffer(-half))
        _line_walls(scene, inside, [furniture.chest, furniture.sack, furniture.chair, nature.weed, furniture.fire], 4)
    material, pattern = (wood, textures.planks) if chance.random() < wooden * 0.7 else (stone, textures.flagstones)
    colour, texture = _DARK if chance.random() < (0.7 if is_plan else 0.2) else usual(easel, material), pattern(chance)
    easel.fill(union_all(walls), colour, 1.6)
    for wall, line in zip(walls, lines, strict=True):
        easel.fill(wall.buffer(-0.025), colour, 0, 0.2, texture, 90 * (line.bounds[0] == line.bounds[2]), inked=False)
    for at, turn in doors:
        easel.fill(slab(at, turn, 0.95, 2 * half), colour.times(0.8))
        easel.fill(slab(at, turn, 0.8, 0.14), usual(easel, wood), 0.2)
    scene.things += [Thing("wall", it) for it in walls]


def _divided(scene: Scene, room: Shape, largest: float) -> tuple[list[Shape], list[LineString]]:
    """Returns rooms of at most this area, and the lines between them."""
    left, top, right, bottom = map(round, room.bounds)
    if room.area <= largest:
        return [room], []
    if right - left > bottom - top:
        x = scene.chance.randint(left + 3, right - 3)
        first, cut = box(left, top, x, bottom), LineString([(x, top), (x, bottom)])
    else:
        y = scene.chance.randint(top + 3, bottom - 3)
        first, cut = box(left, top, right, y), LineString([(left, y), (right, y)])
    (rooms, cuts), (more_rooms, more_cuts) = (_divided(scene, it, largest) for it in (first, room - first))
    return rooms + more_rooms, [*cuts, *more_cuts, cut]


def _line_walls(scene: Scene, room: Shape, designs: Sequence[Design], tries: int, row: int = 1) -> None:
    """Stands things with their backs to the walls, in rows of up to so many."""
    chance, (left, top, right, bottom) = scene.chance, room.bounds
    sides = [((left, top), 0), ((right, top), 90), ((right, bottom), 180), ((left, bottom), 270)]
    for _ in range(tries):
        asset, (corner, turn) = scene.asset(chance.choice(designs)), chance.choice(sides)
        start = asset.right + 0.04 + max(0, chance.uniform(-1, (bottom - top if turn % 180 else right - left) - 1))
        for step in range(chance.randint(1, row)):
            copy = Copy(asset, beside(corner, turn, start + step * (2 * asset.right + 0.04), asset.back + 0.03), turn)
            if room.contains(copy.outline):
                scene.put(copy)


def _tables(scene: Scene, room: Shape, tries: int) -> None:
    chance = scene.chance
    for _ in range(tries):
        table = scene.asset(furniture.table, 3)
        seat = scene.asset(chance.choice([furniture.chair] * 3 + [furniture.bench]))
        at, turn = scene.anywhere(room.buffer(-1.2)), chance.choice([0, 90, 0, 90, chance.uniform(0, 90)])
        top, gap = Copy(table, at, turn), chance.uniform(0.05, 0.28)
        if room.contains(space := top.outline.buffer(0.5)) and scene.is_free(space):
            is_chair = seat.design is furniture.chair
            alongs = (-table.right / 2, table.right / 2) if is_chair and table.right > 0.85 else (0,)
            places = [(side, x, table.back) for side in (0, 180) for x in alongs]
            places += [(90, 0, table.right), (270, 0, table.right)] * (is_chair and chance.random() < 0.6)
            for side, x, y in places:
                askew = chance.uniform(-14, 14) * is_chair
                scene.add(Copy(seat, beside(at, turn + side, x, -y - gap), turn + side + askew))
            scene.add(top)


def _rows(scene: Scene, area: Shape, design: Design, gaps: tuple[float, float], turn: int = 0) -> None:
    """Fills an area with copies of one thing, which leave these gaps beside and behind each other."""
    asset, (left, top, right, bottom) = scene.asset(design), area.bounds
    steps = (2 * asset.right + gaps[0], asset.back + asset.front + gaps[1])[:: -1 if turn % 180 else 1]
    counts = (np.divide((right - left, bottom - top), steps) + 0.3).astype(int).clip(1)
    for place in np.ndindex(*counts):
        x, y = (np.array(place) - (counts - 1) / 2) * steps + area.centroid.coords[0]
        if area.buffer(0.5).contains((copy := Copy(asset, (x, y), turn)).outline):
            scene.put(copy)


def _taproom(scene: Scene, room: Shape) -> None:
    _line_walls(scene, room.buffer(-1.1), [furniture.counter], 1)
    _line_walls(scene, room, [furniture.barrel, furniture.bookcase, furniture.counter], 4, 3)
    _tables(scene, room, 50)


def _bedroom(scene: Scene, room: Shape) -> None:
    _line_walls(scene, room, [furniture.bed], 2 + round(room.area / 12))
    _line_walls(scene, room, [furniture.wardrobe, furniture.wardrobe, furniture.counter, furniture.chest], 8)
    _tables(scene, room, 4)


def _store(scene: Scene, room: Shape) -> None:
    _line_walls(scene, room, [furniture.crate, furniture.barrel, furniture.bookcase, furniture.sack], 8, 4)
    scene.scatter([furniture.crate, furniture.barrel], 4, room.buffer(-0.7))


def _study(scene: Scene, room: Shape) -> None:
    _line_walls(scene, room, [furniture.bookcase, furniture.bookcase, furniture.wardrobe, furniture.counter], 6, 3)
    _tables(scene, room, 6)


def _stacks(scene: Scene, room: Shape) -> None:
    _line_walls(scene, room, [furniture.bookcase], 6, 5)
    _tables(scene, room, 2)
    _rows(
        scene,
        room.buffer(-1.2),
        furniture.bookcase,
        (0.03, scene.chance.uniform(0.9, 1.5)),
        scene.chance.choice([0, 90]),
    )


def _crypt(scene: Scene, room: Shape) -> None:
    _line_walls(scene, room, [furniture.statue, furniture.pillar], 4)
    _rows(scene, room.buffer(-1), scene.chance.choice([furniture.altar, furniture.pillar]), (1.6, 1.8))


def _nave(scene: Scene, room: Shape) -> None:
    (left, top, right, bottom), middle = room.bounds, room.centroid.x
    scene.easel.fill(box(middle - 0.55, top + 2.5, middle + 0.55, bottom), cloth(scene.chance).times(0.7))
    scene.put(Copy(scene.asset(furniture.altar), (middle, top + 1.6)))
    pillar, statue = scene.asset(furniture.pillar), scene.asset(furniture.statue)
    for side in (-1, 1):
        scene.put(Copy(statue, (middle + side * 2, top + 0.9)))
        for y in np.arange(top + 1.5, bottom - 0.7, 2.5).tolist():
            scene.put(Copy(pillar, (middle + side * ((right - left) / 2 - 0.9), y)))
        block = box(middle + side * 0.7, top + 3, middle + side * max(1, (right - left) / 2 - 1.3), bottom - 0.7)
        _rows(scene, block, furniture.pew, (0.2, 0.6), 180)
