"""Where a token can walk to: its best moves, and the places in which it can hide."""

from dataclasses import replace

from oslona_bridge.basics.fields import DEGREES, NAMES
from oslona_bridge.engine.accounts import degree_words, listed_words, obstacle_words
from oslona_bridge.engine.asking import token_on
from oslona_bridge.engine.cover_maps import is_large, outline_of_a_space
from oslona_bridge.engine.protocol.tactics import (
    Exposure,
    Facing,
    HidingCall,
    HidingMap,
    HidingSpace,
    Move,
    Plan,
    PlanCall,
    SideMove,
)
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.obstacles import difficult_terrain_of
from oslona_bridge.text.catalogue import say
from oslona_rules.tactics import planner
from oslona_rules.tactics.computation import Computation
from oslona_rules.tactics.hiding import cover_in_place, hiding_places, watchers_of
from oslona_rules.tactics.planner import plan_side
from oslona_rules.tactics.walking import Land


def plan(board: Board, call: PlanCall) -> Computation[Plan]:
    token = token_on(board, call.token)
    moves = yield from planner.plan_moves(board.scene, land_of(board), token, call.speed, call.settings)
    return Plan(moves=[_move(board, move) for move in moves])


def plan_with_side(board: Board, call: PlanCall) -> Computation[dict[str, Move]]:
    """Returns a move for each living creature on the token's side, by its id, in the order in which to make them."""
    side = token_on(board, call.token).side
    speeds = {key: call.speed for key, it in board.scene.tokens.items() if it.active and it.side == side}
    moves = yield from plan_side(board.scene, land_of(board), speeds, call.settings)
    return {key: _move(board, move) for key, move in moves.items()}


def side_moves(board: Board, call: PlanCall) -> Computation[list[SideMove]]:
    """Returns the same moves as a list, since JavaScript does not keep the order of an object's keys."""
    moves = yield from plan_with_side(board, call)
    return [SideMove(token=key, move=move) for key, move in moves.items()]


def land_of(board: Board) -> Land:
    return Land(
        board.dimensions.picture_bounds(), tuple(difficult_terrain_of(board.regions.values(), board.dimensions))
    )


def _move(board: Board, move: planner.PlannedMove) -> Move:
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
    path = [board.dimensions.to_pixels(x, y) for x, y in move.walk.path]
    x, y = path[-1]
    provokes = [board.scene.tokens[key].name or key for key in move.walk.provokes]
    feet, reason = round(move.walk.feet, 1), _reason(facings, provokes)
    return Move(x=x, y=y, feet=feet, path=path, facings=facings, provokes=provokes, reason=reason)


def _reason(facings: list[Facing], provokes: list[str]) -> str:
    """Returns one sentence: the mover's cover from the best to the worst, its own best shot, and whom it provokes."""
    groups = ([facing for facing in facings if facing.cover == degree] for degree in reversed(NAMES))
    clauses = [*(_cover_clause(group) for group in groups if group), _shot_clause(facings)]
    if provokes:
        clauses.append(say("terminal.provokes", enemies=_some(provokes)))
    sentence = "; ".join(clauses)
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


def hiding_map(board: Board, call: HidingCall) -> Computation[HidingMap]:
    board = _as_known(board, call)
    scene, dimensions, token = board.scene, board.dimensions, token_on(board, call.token)
    secret = [key for key, it in scene.tokens.items() if it.secret and call.for_player]
    kept = {key: DEGREES[name] for key, name in call.kept.items()}
    watchers = watchers_of(scene, token, {*call.defeated, *secret}, kept)
    land, feet = land_of(board), dimensions.feet_per_pixel
    if call.spaces is not None:
        land = replace(land, known=[(x * feet, y * feet) for x, y in call.spaces])
    spaces = []
    for place in (yield from hiding_places(scene, land, token, watchers, call.speed, call.settings)):
        x, y = dimensions.to_pixels(*place.centre)
        spaces.append(HidingSpace(x=x, y=y, degree=NAMES[place.degree], needs_prone=place.needs_prone))
    degrees = yield from cover_in_place(scene, token, watchers, call.settings)
    enemies = [Exposure(enemy=it.token.id, cover=NAMES[degree]) for it, degree in zip(watchers, degrees, strict=True)]
    return HidingMap(outline=outline_of_a_space(board), spaces=spaces, is_large=is_large(board, token), enemies=enemies)


def _as_known(board: Board, call: HidingCall) -> Board:
    """Returns the board without the tokens that the asker does not know of.

    Hiding them is not enough here, because a hidden token is still an enemy, and still fills its space.
    """
    hidden = [key for key, it in board.tokens.items() if it.hidden and call.for_player]
    gone = [key for key in (*hidden, *call.unseen) if key != call.token and key in board.tokens]
    return board.changed({"tokens": dict.fromkeys(gone)}, []) if gone else board
