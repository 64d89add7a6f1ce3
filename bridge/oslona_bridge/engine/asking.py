"""From a question about ids and pixels, and the tokens that a user is dragging, to one that the rules can answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from oslona_bridge.basics.errors import NotFoundError, UserError, first_problem
from oslona_bridge.basics.fields import DEGREES, DegreeName, Model, Text
from oslona_bridge.basics.limits import MAX_TRAIL
from oslona_bridge.engine.protocol import questions as wire
from oslona_bridge.engine.protocol.questions import Dragged
from oslona_bridge.foundry.areas import origin_of
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.tokens import features_of, space_for
from oslona_rules.ruling.engine import Ruling, on_the_ground, rule
from oslona_rules.ruling.retreat import Waypoint, last_within_reach
from oslona_rules.scene.features import Action
from oslona_rules.scene.question import AreaOrigin, CoverQuestion, Settings, Use
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail


class Case(Model):
    """Everything but the scene that a ruling depends on."""

    question: wire.Question
    settings: Settings = Settings()
    action: Action | None = None
    item: Text | None = None
    override: DegreeName | None = None

    def with_settings(self, settings: Mapping[str, Any]) -> "Case":
        """Returns this case with some of its settings changed."""
        return self.model_copy(update={"settings": replace(self.settings, **settings)})


def rule_on(board: Board, case: Case, detail: Detail = Detail.REASONS) -> tuple[CoverQuestion, Ruling]:
    """Rules on a case, and returns the ruling with the question as the rules understood it."""
    board = board.without_barriers(case.question.own_barriers)
    question = question_of(board, case.question, case.override)
    return question, rule(board.scene, question, case.settings, Use(case.action, case.item), detail)


def token_on(board: Board, key: str) -> Token:
    try:
        return board.scene.tokens[key]
    except KeyError:
        raise NotFoundError("no_token", id=key) from None


def question_of(board: Board, asked: wire.Question, override: DegreeName | None = None) -> CoverQuestion:
    """Returns the question with tokens in place of ids, and with a retreating target where it was last in reach."""
    target = token_on(board, asked.target)
    attacker = token_on(board, asked.attacker) if asked.attacker else None
    viewer = token_on(board, asked.measure_from) if asked.measure_from else attacker
    source = (_origin(board, asked.area, viewer, target) if asked.area else None) or viewer
    if source is None:
        raise UserError("no_source")
    if asked.retreat and isinstance(source, Token):
        dimensions = board.dimensions
        _, (dx, dy) = space_for(board.tokens[target.id], dimensions)
        path = [
            Waypoint(
                at.x * dimensions.feet_per_pixel + dx,
                at.y * dimensions.feet_per_pixel + dy,
                at.elevation * dimensions.feet_per_unit,
            )
            for at in asked.retreat.path
        ]
        target = last_within_reach(board.scene, source, target, path, asked.retreat.reach)
    features = tuple(features_of(asked.item)) if asked.item else ()
    override = override or asked.kept
    question = CoverQuestion(source, target, attacker, DEGREES[override] if override else None, features)
    return on_the_ground(board.scene, question)


def _origin(board: Board, area: wire.Area, caster: Token | None, target: Token) -> AreaOrigin | None:
    try:
        return origin_of(
            board.dimensions, board.scene, area.templates, area.regions, area.kind, area.from_self, caster, target
        )
    except ValidationError as error:
        raise UserError("area_unreadable", cause=first_problem(error)) from None


def as_dropped(board: Board, dragged: Sequence[Dragged]) -> Board:
    """Returns the board with each token at its new place, having come straight from where it stands."""
    tokens = {}
    for place in dragged:
        token = board.tokens[token_on(board, place.token).id]
        trail = ((token.x, token.y), *token.trail)[:MAX_TRAIL]
        tokens[token.id] = token.source_with(x=place.x, y=place.y, elevation=place.elevation, trail=trail)
    return board.changed({"tokens": tokens}, []) if tokens else board
