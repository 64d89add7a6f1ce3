"""Where a token can hide, and what cover each of its enemies leaves it where it stands."""

from dataclasses import replace

from oslona_bridge.basics.fields import DEGREES, NAMES
from oslona_bridge.engine.asking import token_on
from oslona_bridge.engine.cover_maps import is_large, outline_of_a_space
from oslona_bridge.engine.plans import land_of
from oslona_bridge.engine.protocol.tactics import Exposure, HidingCall, HidingMap, HidingSpace
from oslona_bridge.foundry.board import Board
from oslona_rules.tactics.computation import Computation
from oslona_rules.tactics.hiding import cover_in_place, hiding_places, watchers_of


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
