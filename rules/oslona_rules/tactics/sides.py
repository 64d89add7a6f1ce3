"""Who fights whom."""

from math import hypot

from oslona_rules.scene.question import Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token

SHOOTING = Use("rwak")
"""A plan is made before anyone chooses a weapon, so it takes every attack to be a shot with a ranged one."""


def enemies_of(scene: Scene, token: Token) -> list[Token]:
    """The opposite side, the nearest first. Failing that any other side, and failing that everyone else."""
    others = [other for other in scene.tokens.values() if other.active and other.id != token.id]
    opposite = -token.side or -1
    enemies = (
        [other for other in others if other.side == opposite]
        or [other for other in others if other.side != token.side]
        or others
    )
    return sorted(enemies, key=lambda other: (distance(token, other), other.id))


def distance(one: Token, other: Token) -> float:
    return hypot(one.x - other.x, one.y - other.y, one.elevation - other.elevation)
