"""The reference cases and the real scenes, which are not part of the project."""

import json
import math

import pytest

from oslona_bridge.files.scenes import read_scenes
from oslona_bridge.foundry.board import Board


def test_every_reference_case(shared, lines, saved):
    cases = json.loads((shared / "cases.json").read_text("utf-8"))
    assert cases
    for case in cases:
        source = ("--origin", ",".join(map(str, case["origin"]))) if "origin" in case else ("--from", "A")
        command = "check", saved(case["scene"]), *source, "--to", "T", "--json"
        expected = {key: case[key] for key in ("degree", "save_bonus", "close_call") if key in case}
        assert lines(*command)[0].items() >= expected.items(), case["name"]
        if "degree_by_corners" in case:
            assert lines(*command, "--method", "corners")[0]["degree"] == case["degree_by_corners"], case["name"]


@pytest.mark.parametrize("file", ["reported.json", "heights.json", "neighbours.json"])
def test_every_reported_case(shared, lines, saved, file):
    cases = json.loads((shared / file).read_text("utf-8"))
    assert cases
    for case in cases:
        (ruled,) = lines("check", saved(case["scene"]), *case["args"], "--json")
        assert any(ruled.items() >= expected.items() for expected in case["expect"]), case["name"]


def test_every_real_scene_takes_every_command(shared, run, lines, tmp_path):
    files = [file for file in sorted((shared / "scenes").iterdir()) if file.suffix != ".md"]
    assert files
    for file in files:
        warnings = []
        source = max(read_scenes(file, warnings), key=lambda it: len(it["walls"]))
        board = Board.load(source, warnings)
        assert warnings == [], file.name
        x, y = list(board.walls.values())[len(board.walls) // 2].c[:2]
        step = 2.3 * board.dimensions.document.grid.size
        options = [
            file,
            "--scene",
            source["name"],
            f"--place=Hero={x - step},{y}",
            f"--place=Foe={x + step},{y + step}",
        ]

        rulings = lines("check", *options, "--all", "--json")
        assert len(rulings) == math.perm(len(board.tokens) + 2, 2), file.name
        assert all(0 <= it["hidden"] <= 1 for it in rulings), file.name
        moves = lines("plan", *options, "--token", "Foe", "--json")[0]["moves"]
        assert moves and all(move["feet"] <= 30 and move["reason"] for move in moves), file.name
        assert sum(len(it["places"]) for it in lines("audit", *options, "--json")[0]["findings"]) <= 35, file.name
        assert run("map", *options, "--from", "Hero", "--radius", 40, "-o", tmp_path / "map.svg")[0] == 0, file.name
