"""Seeded damage to good input. It may be refused, but only ever on purpose."""

import copy
import json
import random

from oslona_bridge.engine.protocol.session import Code
from tests.support.client import Client, Refused
from tests.support.layouts import TERRAIN, fence, heights, rectangle, scene, tag, thing, token, wall
from tests.support.other_modules import with_every_module

ODD = [
    None,
    True,
    "",
    "x",
    "7",
    "\ud800",
    -1,
    0,
    0.01,
    2,
    99,
    1e7,
    -1e7,
    1e-9,
    1e308,
    2**70,
    float("nan"),
    [],
    {},
    [[]],
    [0],
    {"x": {}},
]
SURFACE = {"type": "defineSurface", "system": {"placement": "both"}}
SHAPES = [
    rectangle(3, -1, 4, 2, rotation=10),
    {"type": "polygon", "points": [0, 0, 900, 90, 900, 0, 0, 90], "hole": True},
    {"type": "emanation", "base": {"type": "token", "x": 500, "y": 0, "width": 1}, "radius": 50},
    {"type": "grid", "offsets": [{"i": 0, "j": 5}]},
    {"type": "cone", "x": 500, "y": 0, "radius": 90, "angle": 60},
]
RICH = scene(
    token(
        "A",
        0,
        0,
        elevation=12,
        depth=2,
        shape=0,
        items=[{"id": "i", "identifiers": ["fireball"], "flags": {"ignores": {}}}],
    ),
    token("B", 5, 0, 2, actor=None, level="up"),
    {
        "_id": "C",
        "x": 700,
        "y": 0,
        "actorId": "c",
        "delta": {"effects": [{"statuses": ["prone"]}], "items": [{"flags": {"oslona": {"spreads": True}}}]},
    },
    thing("D", 8, 0, **tag(preset="furniture", height=2)),
    fence(4, door=1, ds=0, dir=1, levels=["up"], **heights(0, 3)),
    wall(9, -1, 9.5, 2, **TERRAIN, **tag(cover="half", top=4)),
    width=1200,
    height=300,
    padding=0.1,
    levels=[{"_id": "up", "elevation": {"bottom": 10, "top": 20}}, {"_id": "down"}],
    regions=[
        {"shapes": SHAPES, **tag(cover="half")},
        {"shapes": SHAPES[:1], "elevation": {"bottom": 10}, "behaviors": [SURFACE]},
    ],
    tiles=[{**rectangle(2, 0, 6, 1), "elevation": 9, "flags": {"levels": {"blockSightMovement": True}}}],
    **tag(kinds={"terrain": "half"}, wallHeight=9),
)
UVTT = {
    "resolution": {"map_origin": {"x": 1, "y": 1}, "map_size": {"x": 9, "y": 4}, "pixels_per_grid": 100},
    "line_of_sight": [[{"x": 5, "y": 0}, {"x": 5, "y": 3}]],
    "objects_line_of_sight": [[{"x": 7, "y": 1}, {"x": 8, "y": 1}, {"x": 8, "y": 2}]],
    "portals": [{"bounds": [{"x": 5, "y": 3}, {"x": 5, "y": 4}], "closed": True}],
}
ROUNDS = 400


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from slots(value[key])


def damaged(value, rng):
    value = json.loads(json.dumps(value))
    for _ in range(rng.randint(1, 3)):
        holder, key = rng.choice(list(slots(value)) or [({}, "x")])
        holder[key] = copy.deepcopy(rng.choice(ODD))
    return value


def test_damaged_files(run, saved):
    statuses = []
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        data = bytearray(json.dumps(damaged(rng.choice([RICH, RICH, with_every_module(seed % 4), UVTT]), rng)).encode())
        if seed % 8 == 0:
            data[rng.randrange(len(data))] = rng.randrange(256)
        command = rng.choice(
            [
                ["check", "--all"],
                ["check", "--all", "--method", "corners", "--json"],
                ["audit", "--json"],
                ["plan", "--token", "P", "--speed", 5],
            ]
        )
        status, _, err = run(*command, saved(bytes(data)), "--place", "P=150,250")
        assert status == 0 or err.splitlines()[-1].startswith("oslona: "), f"seed {seed}"
        statuses.append(status)
    assert set(statuses) == {0, 2}


def test_damaged_calls(bridge, client):
    area = {"kind": "wall", "templates": [{"t": "ray", "x": 1, "y": 2, "distance": 9}], "regions": [{"shapes": SHAPES}]}
    asked = {"scene": "scene", "attacker": "A", "target": "T"}
    decision = client.decision()
    calls = [
        ("scene.put", {"scene": RICH, "seq": 0}),
        (
            "scene.change",
            {
                "scene": "scene",
                "seq": 1,
                "changes": [{"collection": "tokens", "id": "A", "document": RICH["tokens"][0]}],
            },
        ),
        (
            "rule",
            {"question": asked | {"area": area, "item": {"id": "i"}}, "settings": {"method": "corners"}, "counter": 1},
        ),
        ("rule", {"question": asked | {"measure_from": "B", "retreat": {"path": [{"x": 1, "y": 1}], "reach": 5}}}),
        ("rule", {"question": asked | {"kept": "half"}}),
        ("log.decision", decision),
        ("log.override", {"id": "o", "decision": decision["id"], "time": 1, "degree": "none", "reason": "why"}),
        ("map", {"scene": "scene", "enemies": ["A"], "token": "T", "radius": 5}),
        ("plan", {"scene": "scene", "token": "T", "speed": 5}),
        ("hiding", {"scene": "scene", "token": "T", "speed": 5, "spaces": [[50, 50]], "kept": {"A": "half"}}),
    ]
    with Client.module(bridge, "bystander") as bystander:
        bystander.call("scene.put", scene=scene(token("B", 5, 0)))
        for seed in range(ROUNDS):
            rng = random.Random(seed)
            method, params = rng.choice(calls)
            client.call("scene.put", scene=RICH)
            try:
                client.call(method, **damaged(params | {"id": f"id-{seed}"}, rng))
            except Refused as error:
                assert error.code != Code.INTERNAL, f"seed {seed}: {bridge.output}"
        assert bystander.degree() == "half"
    with Client.review(bridge) as page:
        for row in page.call("decisions"):
            assert page.call("decision", id=row["id"])["row"] == row
        assert page.call("export", format="csv").count(b"\r\n") > 1
    assert "Traceback" not in bridge.output
