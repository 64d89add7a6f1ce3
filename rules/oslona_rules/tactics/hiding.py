"""Finds the spaces in which a token has cover enough to hide: three-quarters or total, from every enemy.

That is one of the things that the Hide action of 2024 asks. Light and senses are not judged.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from oslona_rules.degree import NONE, THREE_QUARTERS, Degree
from oslona_rules.geometry.plane import Point
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import CoverQuestion, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import on_foot
from oslona_rules.scene.tokens import PRONE, Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.computation import Computation, as_part
from oslona_rules.tactics.cover_map import least_cover
from oslona_rules.tactics.planner import at_the_end_of, check_speed, distance
from oslona_rules.tactics.walking import Land, Walk, walks

ENOUGH = THREE_QUARTERS
LOOKING = Use(None)
"""Sharpshooter and its like let an attack ignore cover, but let nobody see through it."""


class Watcher(NamedTuple):
    """An enemy that a token must hide from."""

    token: Token
    kept: Degree | None = None
    """The degree that the GM keeps for the two, which holds until one of them moves."""


class HidingPlace(NamedTuple):
    centre: Point
    degree: Degree
    """The least cover that any enemy leaves."""
    needs_prone: bool


def watchers_of(scene: Scene, token: Token, left_out: Set[str], kept: Mapping[str, Degree]) -> list[Watcher]:
    """Return every enemy that is awake, the nearest first.

    Nobody hides from a neutral creature, and one that hides does so from both sides.
    """
    enemies = [
        other
        for other in scene.tokens.values()
        if other.active and other.is_awake and other.id not in left_out and _side(other) not in (0, _side(token))
    ]
    return [Watcher(it, kept.get(it.id)) for it in sorted(enemies, key=lambda it: (distance(token, it), it.id))]


def _side(token: Token) -> int:
    """A player's companion is often left hostile, as Foundry makes every new token."""
    return 1 if token.player else token.side


def cover_in_place(
    scene: Scene, token: Token, watchers: Sequence[Watcher], settings: Settings
) -> Computation[list[Degree]]:
    """Return the cover that each enemy leaves a token that has not moved, so that its status and kept degrees count."""
    degrees = []
    for enemy, kept in watchers:
        question = CoverQuestion(enemy, token, override=kept)
        degrees.append(rule(scene, question, settings, LOOKING, Detail.DEGREE).degree)
        yield 0.0
    return degrees


def hiding_places(
    scene: Scene, land: Land, token: Token, watchers: Sequence[Watcher], speed: float, settings: Settings
) -> Computation[list[HidingPlace]]:
    """Return the places with enough cover that the token can walk to. With no enemy there are none.

    A prone token gets half as far, whether it crawls or first stands up.
    """
    check_speed(scene, speed)
    if not watchers:
        return []
    enemies, postures = [it.token for it in watchers], _postures(token, speed)
    mover = replace(on_foot(scene, token), status=NONE)
    _, *open_walks = yield from walks(
        scene, land, _posed(mover, prone=False), enemies, speed / 2 if token.prone else speed
    )

    found = []
    for prone in postures:
        degree = min((yield from cover_in_place(scene, _posed(token, prone=prone), watchers, settings)))
        if degree >= ENOUGH:
            found.append(HidingPlace((token.x, token.y), degree, prone))
            break
    for number, prone in enumerate(postures):
        measuring = _cover_after(scene, _posed(mover, prone=prone), open_walks, enemies, settings)
        measured = list(zip(open_walks, (yield from as_part(measuring, number / len(postures))), strict=True))
        found += [HidingPlace(walk.path[-1], degree, prone) for walk, degree in measured if degree >= ENOUGH]
        open_walks = [walk for walk, degree in measured if degree < ENOUGH]
    return found


def _postures(token: Token, speed: float) -> tuple[bool, ...]:
    """Return whether the token is prone, for each posture that it can take, upright first.

    With no speed it can neither drop nor rise, and a flyer that dropped would fall.
    """
    return (token.prone,) if not speed or token.is_flying else (False, True)


def _posed(token: Token, *, prone: bool) -> Token:
    if prone == token.prone:
        return token
    return replace(token, prone=prone, height=token.height * PRONE if prone else token.height / PRONE)


def _cover_after(
    scene: Scene, mover: Token, ways: Sequence[Walk], enemies: Sequence[Token], settings: Settings
) -> Computation[list[Degree]]:
    ends = [walk.path[-1] for walk in ways]
    return least_cover(
        scene, enemies, mover, ends, settings, LOOKING, body_at=lambda it: at_the_end_of(ways[it], mover), wanted=ENOUGH
    )
