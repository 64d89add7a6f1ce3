"""Scenes as tests write them: in squares of 5 ft and 100 pixels, with tokens placed by their top-left square."""

from oslona_bridge.engine.accounts import account_of
from oslona_bridge.engine.asking import Case, rule_on
from oslona_bridge.foundry.board import Board

TERRAIN = {"sight": 10}
WINDOW = {"sight": 30}
CURTAIN = {"move": 0}
SEE_THROUGH = {"sight": 0}


def token(name, x, y, size=1, statuses=(), items=(), actor=None, **fields):
    facts = {"statuses": list(statuses), "items": list(items), **(actor or {})}
    place = {"x": x * 100, "y": y * 100, "width": size, "height": size}
    return {"_id": name, "name": name, **place, "actorId": name, "actor": facts, "disposition": 0, **fields}


def thing(name, x, y, size=1, **fields):
    """A token with no actor."""
    return {**token(name, x, y, size, **fields), "actorId": None, "actor": None}


def wall(x0, y0, x1, y1, **fields):
    return {"c": [x0 * 100, y0 * 100, x1 * 100, y1 * 100], **fields}


def fence(x, **fields):
    """Right across the line of a shot from west to east."""
    return wall(x, -20, x, 20, **fields)


def outline(left, top, right, bottom, **fields):
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return [wall(*a, *b, **fields) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]


def rectangle(left, top, right, bottom, **fields):
    size = {"width": (right - left) * 100, "height": (bottom - top) * 100}
    return {"type": "rectangle", "x": left * 100, "y": top * 100, **size, **fields}


def circle(x, y, feet):
    """A region's shape, this many feet across."""
    return {"type": "circle", "x": x * 100, "y": y * 100, "radius": feet * 10}


def polygon(*corners):
    return {"type": "polygon", "points": [value * 100 for corner in corners for value in corner]}


def tagged(*shapes, **flags):
    """The `regions` of a scene that has just one."""
    return {"regions": [{"_id": "R", "shapes": list(shapes), **tag(**flags)}]}


def obstacle(left, top, right, bottom, preset="furniture", **fields):
    """An upright box, as it is stored under `flags.oslona.obstacles`."""
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return {"preset": preset, "outline": [[round(100 * x), round(100 * y)] for x, y in corners], **fields}


def with_obstacles(source, *obstacles):
    """The scene with these obstacles, whose ids are o1, o2 and so on."""
    held = {f"o{number}": it for number, it in enumerate(obstacles, 1)}
    return source | {"flags": source.get("flags", {}) | {"oslona": {"obstacles": held}}}


def ground(left, top, right, bottom, height, **fields):
    """An obstacle that is ground alone."""
    return {"outline": obstacle(left, top, right, bottom)["outline"], "ground": height, **fields}


def tag(**flags):
    return {"flags": {"oslona": flags}}


def heights(bottom, top):
    return {"flags": {"wall-height": {"bottom": bottom, "top": top}}}


def scene(*things, **fields):
    """Of tokens and walls. Unless they are given, A stands at 0,0 and T ten squares east of it."""
    flat = [one for entry in things for one in (entry if isinstance(entry, list) else [entry])]
    tokens = {"A": token("A", 0, 0), "T": token("T", 10, 0)} | {it["_id"]: it for it in flat if "c" not in it}
    walls = [{"_id": f"w{number}", **it} for number, it in enumerate((it for it in flat if "c" in it), 1)]
    grid = {"type": 1, "size": 100, "distance": 5, "units": "ft"}
    return {"_id": "scene", "name": "Yard", "grid": grid, "tokens": list(tokens.values()), "walls": walls, **fields}


def board_of(source):
    warnings = []
    board = Board.load(source, warnings)
    assert warnings == []
    return board


def ruling(source, action=None, item=None, override=None, settings=None, **question):
    """A against T, unless the question says otherwise."""
    board = board_of(source)
    question = {"scene": "scene", "attacker": "A", "target": "T", **question}
    case = Case(question=question, settings=settings or {}, action=action, item=item, override=override)
    return account_of(board.dimensions, *rule_on(board, case))


def degree(*things, **fields):
    return ruling(scene(*things, **fields)).degree


def steps(account):
    return [(step.kind, step.degree) for step in account.steps]


def accepted(proposal):
    """Returns the obstacle that the module streams for an accepted proposal."""
    return {"_id": "accepted", "preset": proposal["preset"], "outline": proposal["outline"]}
