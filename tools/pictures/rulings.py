"""Draws the rulings of docs/rules.md and docs/geometry.md with `oslona check -o`."""

from pathlib import Path

import orjson

from oslona_bridge.basics.fields import Json
from oslona_bridge.cli.main import main
from tests.support.layouts import (
    SEE_THROUGH,
    TERRAIN,
    circle,
    heights,
    outline,
    rectangle,
    scene,
    tag,
    tagged,
    token,
    wall,
)
from tools.pictures import IMAGES

A_SHOT = "--from", "A", "--to", "T"


def pair(attacker: tuple[str, int, int], target: tuple[str, int, int]) -> list[Json]:
    """The two ends of a shot, each given as a name and a square."""
    return [token(key, x, y) | {"name": name} for key, (name, x, y) in zip("AT", (attacker, target), strict=True)]


RANGER_AND_BANDIT = pair(("Ranger", 0, 1), ("Bandit", 7, 1))
SLIT = [wall(7, -2, 7, 1.4), wall(7, 1.6, 7, 5)]
LOW_WALL = wall(6.9, -0.5, 6.9, 3.5, **SEE_THROUGH, **tag(preset="low_wall"))

PICTURES = {
    "rule-slit": (scene(RANGER_AND_BANDIT, SLIT), A_SHOT),
    "rule-lean": (scene(RANGER_AND_BANDIT, SLIT), ("--from", "T", "--to", "A")),
    "rule-low-wall": (scene(RANGER_AND_BANDIT, LOW_WALL), A_SHOT),
    "rule-trunk": (scene(RANGER_AND_BANDIT, **tagged(circle(6.5, 1.5, 2), preset="narrow_trunk")), A_SHOT),
    "rule-ally": (scene(RANGER_AND_BANDIT, token("Fighter", 4, 1)), A_SHOT),
    "rule-ground": (
        scene(pair(("Ranger", 0, 1), ("Lookout", 7, 1)), **tagged(rectangle(5, -0.5, 9, 3.5), ground=15)),
        A_SHOT,
    ),
    "rule-area": (scene(pair(("Wizard", 0, 1), ("Bandit", 7, 1)), LOW_WALL), (*A_SHOT, "--origin", "1000,100")),
    "rule-corners": (
        scene(pair(("Ranger", 0, 0), ("Bandit", 7, 2)), wall(6, 2.2, 6, 5)),
        (*A_SHOT, "--method", "corners"),
    ),
    "geometry-wall": (scene(RANGER_AND_BANDIT, wall(6, -1, 6.6, 1.62)), A_SHOT),
    "geometry-heights": (
        scene(RANGER_AND_BANDIT, wall(6.2, -1, 6.2, 1.35), wall(3.5, -1, 6.4, 2.6, **heights(0, 3.4))),
        A_SHOT,
    ),
    "geometry-prism": (
        scene(RANGER_AND_BANDIT, **tagged(rectangle(5.2, 0.4, 6.9, 1.9, rotation=20), preset="boulder")),
        A_SHOT,
    ),
    "geometry-terrain": (scene(RANGER_AND_BANDIT, outline(3.5, -0.5, 6.5, 1.72, **TERRAIN)), A_SHOT),
}


def draw_all(folder: Path) -> None:
    for name, (source, arguments) in PICTURES.items():
        file = folder / f"{name}.json"
        file.write_bytes(orjson.dumps(source))
        if main(["check", str(file), *arguments, "-o", str(IMAGES / f"{name}.png")]):
            raise SystemExit(f"{name} was not drawn.")
