"""Rulings as a player may see them.

These are plain dicts in the shape of the protocol's Answer and Outcome: building the models would add a fifth to
the time of a question.
"""

from oslona_bridge.basics.degrees import NAMES, DegreeName
from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.questions import Rule
from oslona_bridge.engine.rulings.asking import question_of
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_rules.ruling.decide import Ruling
from oslona_rules.ruling.engine import rule_on_each
from oslona_rules.scene.features import ACTIONS, Action
from oslona_rules.scene.question import Use
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.walls import Wall


def answer(board: Board, call: Rule, ticket: str, override: DegreeName | None) -> Json:
    """Returns the protocol's Answer. The weapon is not known yet, so it holds an outcome for every action and item."""
    question, settings = question_of(board, call.question, override), call.settings
    items = dict.fromkeys(feature.item for feature in question.all_features if feature.trait.item_only)
    uses = [Use(None)]
    if question.all_features or settings.creatures == "not_melee":
        uses += [Use(action, item) for item in (None, *items) for action in ACTIONS]
    usual, *others = rule_on_each(board.scene, question, settings, uses)

    specials = []
    if others:
        by_use = dict(zip(uses[1:], others, strict=True))
        general = {action: by_use[Use(action)] for action in ACTIONS}
        for item in items:
            specials += _specials(board.dimensions, item, {it: by_use[Use(it, item)] for it in ACTIONS}, general)
        specials += _specials(board.dimensions, None, general, dict.fromkeys(ACTIONS, usual))
    return {
        "counter": call.counter,
        "ticket": ticket,
        "outcome": outcome_of(board.dimensions, usual),
        "specials": specials,
    }


def _specials(
    dimensions: Dimensions, item: str | None, rulings: dict[Action, Ruling], others: dict[Action, Ruling]
) -> list[Json]:
    """Returns a Special for each ruling that differs from the one in `others`, with all the actions that share it."""
    different = [action for action in ACTIONS if rulings[action] != others[action]]
    specials = []
    while different:
        ruling = rulings[different[0]]
        actions = [action for action in different if rulings[action] == ruling]
        different = [action for action in different if action not in actions]
        specials.append({"actions": actions, "item": item, "outcome": outcome_of(dimensions, ruling)})
    return specials


def outcome_of(dimensions: Dimensions, ruling: Ruling) -> Json:
    """Returns the protocol's Outcome, which leaves out what a player must not learn."""
    view, scale = ruling.view, 1 / dimensions.feet_per_pixel
    obstacles: list[Json] = []
    for obstacle in ruling.obstacles:
        if (seen := _seen(obstacle)) not in obstacles:
            obstacles.append(seen)
    return {
        "degree": NAMES[ruling.degree],
        "bonus": ruling.degree.bonus,
        "blocked": ruling.blocked,
        "close_call": ruling.close_call,
        "alternative": None if ruling.alternative is None else NAMES[ruling.alternative],
        "hidden": view.hidden,
        "obstacles": obstacles,
        "steps": [{"kind": step.kind, "degree": NAMES[step.degree], "name": step.name} for step in ruling.steps],
        "vantage": dimensions.to_pixels(*view.vantage),
        "lines": [(round(x * scale), round(y * scale), blocked) for x, y, blocked in view.lines],
    }


def _seen(obstacle: Obstacle) -> Json:
    if isinstance(obstacle, Token):
        return {"kind": obstacle.kind, "token": obstacle.id, "name": obstacle.name if obstacle.known else None}
    secret = isinstance(obstacle, Wall) and obstacle.secret and obstacle.kind == "door"
    return {"kind": "wall" if secret else obstacle.kind, "token": None, "name": None}
