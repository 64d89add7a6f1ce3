"""Move plans, each with its reason."""

from oslona_bridge.basics.degrees import NAMES
from oslona_bridge.engine.protocol.tactics import Facing, Move, Plan, PlanCall
from oslona_bridge.engine.rulings.asking import token_on
from oslona_bridge.engine.rulings.wording import degree_words, listed_words, obstacle_words
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.text.catalogue import say
from oslona_rules.tactics import planner
from oslona_rules.tactics.ground import Land
from oslona_rules.tactics.job import Job


def plan(board: Board, call: PlanCall) -> Job[Plan]:
    token, bounds = token_on(board, call.token), board.dimensions.picture_bounds()
    moves = yield from planner.plan_moves(board.scene, Land(bounds), token, call.speed, call.settings)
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
    """Returns one sentence: the mover's cover from the best to the worst, and then its own best shot."""
    groups = ([facing for facing in facings if facing.cover == degree] for degree in reversed(NAMES))
    sentence = "; ".join([*(_cover_clause(group) for group in groups if group), _shot_clause(facings)])
    return f"{sentence[0].upper()}{sentence[1:]}."


def _cover_clause(group: list[Facing]) -> str:
    """All the facings of a group have the same cover."""
    obstacles = dict.fromkeys(obstacle_words(it.obstacle, it.obstacle_name) for it in group if it.obstacle)
    return say(
        "terminal.cover_behind" if obstacles else "terminal.cover_against",
        degree=degree_words(group[0].cover),
        enemies=_some([facing.name for facing in group]),
        obstacles=_some(list(obstacles)),
    )


def _shot_clause(facings: list[Facing]) -> str:
    best = min(facings, key=lambda facing: NAMES.index(facing.shot))
    key = {"none": "terminal.clear_shot", "total": "terminal.no_shot"}.get(best.shot, "terminal.shot")
    return say(key, name=best.name, degree=degree_words(best.shot))


def _some(names: list[str]) -> str:
    return listed_words(names) if len(names) < 3 else say("terminal.and_more", first=names[0], count=len(names) - 1)
