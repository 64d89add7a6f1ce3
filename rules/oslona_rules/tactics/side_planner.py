"""Moves for several tokens at once."""

from collections.abc import Mapping

from oslona_rules.scene.question import Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.tactics.ground import Land
from oslona_rules.tactics.job import Job, as_part
from oslona_rules.tactics.planner import Move, at_the_end_of, move_by, plan_moves
from oslona_rules.tactics.sides import distance, enemies_of


def plan_side(scene: Scene, land: Land, speeds: Mapping[str, float], settings: Settings) -> Job[dict[str, Move]]:
    """Return one move for each token whose speed is given, by its id, in the order in which to make them.

    The token that is nearest to an enemy chooses first, and each later one plans among those that have moved, so no two
    end in one space. Each move's cover is what it has once all have moved.
    """

    def danger(key: str) -> tuple[float, str]:
        token = scene.tokens[key]
        return min((distance(token, enemy) for enemy in enemies_of(scene, token)), default=0.0), key

    chosen: dict[str, Move] = {}
    after = scene
    for number, key in enumerate(sorted(speeds, key=danger)):
        planning = plan_moves(after, land, scene.tokens[key], speeds[key], settings, most=1)
        (chosen[key],) = yield from as_part(planning, number / len(speeds))
        after = after.changed(tokens={key: at_the_end_of(chosen[key].walk, scene.tokens[key])})
    for key, move in chosen.items():
        chosen[key] = move_by(after, move.walk, scene.tokens[key], [it.enemy for it in move.facings], settings)
        yield 1.0
    return chosen
