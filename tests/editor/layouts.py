"""Scenes for the editor's tests. The archer shoots along y = 350 at an orc whose space begins at x = 700."""

from io import BytesIO

from tests.module.layouts import archer, orc, scene
from tests.module.maps import plain, tile

TABLE = (600, 200, 690, 500)
"""Cover in this box is right in front of the orc."""
CRATE = (200, 550, 400, 700)
GRID = {"type": 1, "size": 100, "distance": 5, "units": "ft"}


def field(tokens=None, obstacles=None, flags=None, **more):
    flags = (flags or {}) | ({"oslona": {"obstacles": obstacles}} if obstacles else {})
    size = {"width": 1000, "height": 800, "padding": 0, "grid": GRID}
    return scene(*(tokens or (archer(), orc())), **size | more, flags=flags)


def corners(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def obstacle(box, preset="furniture", **more):
    return {"outline": corners(*box), "preset": preset, **more}


def furnished(**more):
    """A table, a barrel and a statue as tiles with telling names, and a rug, which gives no cover."""
    places = {
        "oak_table": (600, 200, 90, 300),
        "barrel": (200, 600, 80, 80),
        "statue": (400, 600, 80, 80),
        "rug": (300, 100, 200, 100),
    }
    return field(tiles=[tile(f"maps/{name}.png", *place, _id=name) for name, place in places.items()], **more)


def as_png(picture=None):
    file = BytesIO()
    (picture or plain("grey")).save(file, "PNG")
    return file.getvalue()
