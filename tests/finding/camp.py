"""A small map that the tests paint, in a style that the heads were not trained on. Places are in squares."""

import json
import random
from base64 import b64encode
from functools import cache
from io import BytesIO

from shapely import Polygon, affinity, box

from tools.training.painting import things
from tools.training.painting.easel import Colour, Easel

SIDE = 17
SQUARE = 100
"""The canvas has this many pixels to a square, and the picture has fewer."""
TREE = 13, 5


@cache
def painted():
    """Returns the picture, and each thing's outline in canvas pixels by its name."""
    easel = Easel(SIDE, random.Random("camp"))
    easel.fill(box(-1, -1, SIDE + 1, SIDE + 1), Colour(0.22, 0.45, 0.6))
    easel.wash(Colour(0.1, 0.4, 0.55), 0.6, 3)
    shapes = {
        "tree": things.tree(easel, TREE, 3.2, Colour(0.33, 0.6, 0.4), "leaves")[0].shape,
        "table": things.table(easel, (4, 4), 0)[0].shape,
        "boulder": things.boulder(easel, (14, 14), 30)[0].shape,
        "fence": things.fence(easel, (5, 15.5), 10)[0].shape,
    }
    for number, (x, y) in enumerate([(3, 9), (6.5, 11), (9.5, 12.5)]):
        crate = affinity.rotate(box(x - 0.5, y - 0.5, x + 0.5, y + 0.5), 25 * number)
        easel.fill(crate, Colour(0.07, 0.6, 0.45), height=1)
        easel.fill(crate.buffer(-0.12), Colour(0.08, 0.55, 0.65))
        easel.fill(affinity.rotate(box(x - 0.5, y - 0.06, x + 0.5, y + 0.06), 45 + 25 * number), Colour(0.07, 0.6, 0.5))
        shapes[f"crate {number}"] = crate
    return easel.image(), {name: affinity.scale(it, SQUARE, SQUARE, origin=(0, 0)) for name, it in shapes.items()}


def shape_of(name):
    return painted()[1][name]


def middle_of(name):
    return shape_of(name).centroid.coords[0]


def overlap(outline, name):
    """Returns the area that an outline shares with a thing, as a share of the area that they cover together."""
    found, true = Polygon(outline), shape_of(name)
    return (found & true).area / (found | true).area


def picture_file(image=None, kind="PNG", **options):
    (image or painted()[0]).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def universal_vtt(picture=None, **fields):
    resolution = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": SIDE, "y": SIDE}, "pixels_per_grid": SQUARE}
    image = b64encode(picture_file() if picture is None else picture).decode()
    return json.dumps({"format": 0.3, "resolution": resolution, "line_of_sight": [], "image": image, **fields}).encode()


def export(**fields):
    """Returns the same map as Foundry exports it, with no picture and no padding unless that is given."""
    grid = {"type": 1, "size": SQUARE, "distance": 5, "units": "ft"}
    size = {"width": SIDE * SQUARE, "height": SIDE * SQUARE, "padding": 0}
    return {"_id": "camp", "name": "Camp", "grid": grid, **size, "walls": [], **fields}


def tile(file, x, y, width=1, height=1, **fields):
    place = {"x": x * SQUARE, "y": y * SQUARE, "width": width * SQUARE, "height": height * SQUARE}
    return {"_id": f"tile{x}x{y}", "texture": {"src": file}, **place, **fields}
