"""Move plans, each with its reason."""

from oslona_bridge.basics.degrees import NAMES
from oslona_bridge.engine.protocol.tactics import Facing, Move, Plan, PlanCall
from oslona_bridge.engine.rulings.asking import token_on
from oslona_bridge.engine.rulings.english import DEGREE_WORDS, obstacle_words
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_rules.tactics import planner
from oslona_rules.tactics.job import Job


def plan(board: Board, call: PlanCall) -> Job[Plan]:
    token, bounds = token_on(board, call.token), board.dimensions.picture_bounds()
    moves = yield from planner.plan_moves(board.scene, token, call.speed, call.settings, bounds)
    return Plan(moves=[_move(board.dimensions, move) for move in moves])


def _move(dimensions: Dimensions, move: planner.Move) -> Move:
    facings = [
        Facing(
            enemy=it.enemy.id,
            name=it.enemy.name or it.enemy.id,
            cover=NAMES[it.cover],
            shot=NAMES[it.shot],
            obstacle=it.obstacle.kind if it.obstacle else None,
            obstacle_name=(it.obstacle.name or None) if it.obstacle else None,
        )
        for it in move.facings
    ]
    path = [dimensions.to_pixels(x, y) for x, y in move.walk.path]
    x, y = path[-1]
    return Move(x=x, y=y, feet=round(move.walk.feet, 1), path=path, facings=facings, reason=_reason(facings))


def _reason(facings: list[Facing]) -> str:
    parts = []
    for degree in reversed(NAMES):
        if group := [facing for facing in facings if facing.cover == degree]:
            behind = dict.fromkeys(obstacle_words(it.obstacle, it.obstacle_name) for it in group if it.obstacle)
            against = _some([facing.name for facing in group])
            parts.append(
                f"{DEGREE_WORDS[degree]} against {against}" + (f" behind {_some(list(behind))}" if behind else "")
            )
    best = min(facings, key=lambda facing: NAMES.index(facing.shot))
    shots = {"none": f"a clear shot at {best.name}", "total": "no shot of its own"}
    parts.append(shots.get(best.shot, f"a shot at {best.name}, who has {DEGREE_WORDS[best.shot]}"))
    sentence = "; ".join(parts)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _some(names: list[str]) -> str:
    return " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more"
