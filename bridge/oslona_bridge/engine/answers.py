"""Rulings as a player may see them, with the hidden share told so that it never contradicts the degree.

They are plain dicts in the shape of the protocol's Answer and Outcome: building the models would add a fifth to the
time of a question.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from oslona_bridge.basics.fields import NAMES, Json
from oslona_bridge.engine.asking import question_of
from oslona_bridge.engine.protocol.questions import Rule
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_rules.degree import HALF, PLAIN, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.ruling.engine import Ruling, rule_on_each
from oslona_rules.scene.features import ACTIONS, Action
from oslona_rules.scene.ground import Ground
from oslona_rules.scene.obstacles import SPELL, Wall
from oslona_rules.scene.question import AreaOrigin, CoverQuestion, Use
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.profile import form_of

PLACING_STEPS = frozenset({"in_the_way", "inside", "right_behind", "woods"})
"""In these steps the first obstacle gives a degree by where it stands, whatever share it hides."""
LEAST_TOLD_RISE = 4.9
"""A smaller difference in feet is a step or a table, and is told only if the ground decided."""
_NEXT_DEGREE_FROM = {HALF: PLAIN.three_quarters, THREE_QUARTERS: PLAIN.total}


class ObstacleLimit(NamedTuple):
    """An obstacle's kind, and the most cover that it gives."""

    kind: str
    highest_degree: Degree


class ToldShare(NamedTuple):
    """The protocol's Outcome describes these fields."""

    percent: int | None = None
    capped_by: str | None = None


NOTHING_HIDDEN = ToldShare(percent=0)
ALL_HIDDEN = ToldShare(percent=100)


def told_share(
    measured: Degree,
    hidden: float,
    steps: Sequence[str],
    blocked_lines: Iterable[bool],
    limits: Iterable[ObstacleLimit],
) -> ToldShare:
    """Returns what to tell of a ruling whose first step gave the `measured` degree. `steps` holds the steps' kinds."""
    if not PLACING_STEPS.isdisjoint(steps):
        return ToldShare()
    if steps[0] == "corners":
        lines = list(blocked_lines)
        is_capped = measured is HALF and sum(lines) > len(lines) / 2
        return ToldShare(capped_by=_capping_kind(measured, limits) if is_capped else None)
    if measured in _NEXT_DEGREE_FROM and hidden >= _NEXT_DEGREE_FROM[measured]:
        # If no obstacle caps the degree, a low one hides all of a crouching target but not of a standing one.
        return ToldShare(capped_by=_capping_kind(measured, limits))
    # The share is rounded down, because 49.6% is no cover and 99.6% is not all.
    return ToldShare(percent=max(1, int(hidden * 100 + 1e-6)) if hidden else 0)


def _capping_kind(measured: Degree, limits: Iterable[ObstacleLimit]) -> str | None:
    return next((limit.kind for limit in limits if limit.highest_degree is measured), None)


_UNCHOSEN = Use(None)
"""The use of an attacker who has not chosen an action yet."""


class Asked(NamedTuple):
    """A call with the board that it is about. None of it ever changes, so any thread may answer it."""

    board: Board
    call: Rule
    ticket: str


def answer(asked: Asked, *, quick_only: bool) -> Json:
    """Returns the protocol's Answer. The weapon is not known yet, so it holds an outcome for every action and item.

    With `quick_only`, a shot that may take more than a few milliseconds raises CrowdedShotError.
    """
    board, call, ticket = asked
    if call.question.own_barriers:
        board = board.without_barriers(call.question.own_barriers)
    question, settings = question_of(board, call.question), call.settings
    is_upgraded = any(feature.trait.raises for feature in question.target.features)
    if question.all_features or is_upgraded or settings.creatures == "not_melee":
        items = dict.fromkeys(feature.item for feature in question.all_features if feature.trait.item_only)
        uses = [Use(action, item) for item in (None, *items) for action in ACTIONS]
        usual, *others = rule_on_each(board.scene, question, settings, [_UNCHOSEN, *uses], quick_only=quick_only)
        by_use = dict(zip(uses, others, strict=True))
        general = {action: by_use[Use(action)] for action in ACTIONS}
        specials = []
        for item in items:
            specials += _specials(board, question, item, {it: by_use[Use(it, item)] for it in ACTIONS}, general)
        specials += _specials(board, question, None, general, dict.fromkeys(ACTIONS, usual))
    else:
        (usual,), specials = rule_on_each(board.scene, question, settings, (_UNCHOSEN,), quick_only=quick_only), []
    return {
        "counter": call.counter,
        "ticket": ticket,
        "outcome": outcome_of(board, question, usual),
        "specials": specials,
    }


def _specials(
    board: Board, question: CoverQuestion, item: str | None, rulings: dict[Action, Ruling], others: dict[Action, Ruling]
) -> list[Json]:
    """Returns a Special for each ruling that differs from the one in `others`, with all the actions that share it."""
    different = [action for action in ACTIONS if rulings[action] != others[action]]
    specials = []
    while different:
        ruling = rulings[different[0]]
        actions = [action for action in different if rulings[action] == ruling]
        different = [action for action in different if action not in actions]
        specials.append({"actions": actions, "item": item, "outcome": outcome_of(board, question, ruling)})
    return specials


def outcome_of(board: Board, question: CoverQuestion, ruling: Ruling) -> Json:
    """Returns the protocol's Outcome, which leaves out what a player must not learn."""
    if len(ruling.steps) > 1 and ruling.steps[1].kind == "in_the_way" and _is_secret_creature(ruling.obstacles[0]):
        # Only a creature takes that step, so a player is shown the least share that gives the same degree.
        first, _, *later = ruling.steps
        steps = (replace(first, degree=HALF), *later)
        ruling = replace(ruling, steps=steps, view=replace(ruling.view, hidden=max(ruling.view.hidden, PLAIN.half)))
    return outcome_fields(board.dimensions, question, ruling, _seen_kind, board.obstacles)


def outcome_fields(
    dimensions: Dimensions,
    question: CoverQuestion,
    ruling: Ruling,
    kind_of: Callable[[Obstacle], str],
    outlines: Container[str] = (),
) -> Json:
    """Returns an Outcome with the ruling's steps as they are. `kind_of` names the obstacle that caps the degree.

    An obstacle is given its id if that is among the `outlines`, or if a spell made it.
    """
    view, scale = ruling.view, 1 / dimensions.feet_per_pixel
    # Most shots are plainly open or plainly hidden, and need no more thought.
    if view.method == "geometry" and not (view.hidden or ruling.obstacles):
        told = NOTHING_HIDDEN
    elif view.degree is TOTAL and view.hidden == 1:
        told = ALL_HIDDEN
    else:
        told = told_share(
            ruling.steps[0].degree,
            view.hidden,
            [step.kind for step in ruling.steps],
            (line.blocked for line in view.lines),
            (ObstacleLimit(kind_of(obstacle), obstacle.highest_degree) for obstacle in ruling.obstacles),
        )
    obstacles: list[Json] = []
    for obstacle in ruling.obstacles:
        has_id = obstacle.id in outlines or obstacle.kind == SPELL
        seen = _seen(obstacle, question) | {"outline": obstacle.id if has_id else None}
        if seen not in obstacles:
            obstacles.append(seen)
    outcome: Json = {
        "degree": NAMES[ruling.degree],
        "bonus": ruling.degree.bonus,
        "blocked": ruling.blocked,
        "close_call": ruling.close_call,
        "alternative": None if ruling.alternative is None else NAMES[ruling.alternative],
        "hidden": view.hidden,
        "percent": told.percent,
        "capped_by": told.capped_by,
        "sealed_off": ruling.sealed_off,
        "rise": None,
        "branches": None,
        "obstacles": obstacles,
        "steps": [
            {"kind": step.kind, "degree": NAMES[step.degree], "name": step.name, "feet": step.feet}
            for step in ruling.steps
        ],
        "vantage": dimensions.to_pixels(*view.vantage),
        "lines": [(round(line.x * scale), round(line.y * scale), line.blocked) for line in view.lines],
    }
    if ruling.obstacles or view.thin_branches or question.source.stance or question.target.stance:
        outcome |= _heights(dimensions, question, ruling)
    return outcome


def length_of(dimensions: Dimensions, feet: float) -> Json:
    """Returns the protocol's Length: to a whole foot, or to a tenth of any larger unit."""
    units, scale = (dimensions.document.grid.units, dimensions.feet_per_unit) if dimensions.units_known else ("ft", 1)
    return {"value": round(feet / scale, 0 if scale == 1 else 1), "units": units}


def _heights(dimensions: Dimensions, question: CoverQuestion, ruling: Ruling) -> Json:
    """Returns an Outcome's `rise` and `branches`, where there is something to tell."""
    source, target = question.source, question.target
    depth = next((step.feet for step in ruling.steps if step.feet), ruling.view.thin_branches)
    told = {"branches": length_of(dimensions, depth)} if depth else {}
    rise = target.elevation - source.elevation
    # No height helps against a wall that has none.
    is_endless = any(not isinstance(it, Token) and it.top == inf for it in ruling.obstacles[:1])
    height_matters = not is_endless and any(end.stance and end.stance.support for end in (source, target))
    has_ground_decided = any(isinstance(it, Ground) for it in ruling.obstacles)
    if (height_matters and abs(rise) >= LEAST_TOLD_RISE) or (has_ground_decided and abs(rise) >= 1):
        told["rise"] = length_of(dimensions, rise) | {"from_area": isinstance(source, AreaOrigin)}
    return told


def _seen(obstacle: Obstacle, question: CoverQuestion) -> Json:
    if isinstance(obstacle, Ground):
        return {"kind": form_of(obstacle, question), "token": None, "name": None}
    if isinstance(obstacle, Token) and not obstacle.secret:
        return {"kind": obstacle.kind, "token": obstacle.id, "name": obstacle.name if obstacle.known else None}
    name = obstacle.name if obstacle.kind == SPELL and obstacle.known else None
    return {"kind": _seen_kind(obstacle), "token": None, "name": name}


def _seen_kind(obstacle: Obstacle) -> str:
    if isinstance(obstacle, Wall) and obstacle.secret and obstacle.kind == "door":
        return "wall"
    return "something" if _is_secret_creature(obstacle) else obstacle.kind


def _is_secret_creature(obstacle: Obstacle) -> bool:
    return isinstance(obstacle, Token) and obstacle.secret
