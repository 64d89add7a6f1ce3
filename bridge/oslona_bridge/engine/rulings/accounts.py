"""A ruling in full, as the GM may see it and as the log keeps it."""

from pydantic import Field

from oslona_bridge.basics.degrees import NAMES, DegreeName
from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.protocol.questions import Outcome
from oslona_bridge.engine.rulings.answers import outcome_of
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_rules.ruling.decide import Ruling
from oslona_rules.scene.question import Question
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.measure import Detail


class Decider(Model):
    """An obstacle that decided a ruling."""

    id: str
    kind: str
    name: str = ""
    highest_degree: DegreeName = Field(alias="ceiling")
    """The most cover that it can give. The log stores this under the key `ceiling`."""
    secret: bool = False


class Shade(Model):
    corners: list[tuple[float, float]]
    kind: str


class Silhouette(Model):
    """In feet: x from the attacker's left, y up from the target's feet."""

    width: float
    height: float
    measured: float
    shades: list[Shade]


class Account(Outcome):
    deciders: tuple[Decider, ...] = ()
    silhouette: Silhouette | None = None
    target_at: tuple[float, float] | None = None
    """The target's centre, which for an opportunity attack is not where it now stands."""


def account_for(board: Board, case: Case, detail: Detail = Detail.REASONS) -> Account:
    """Rules on a case, and returns the ruling in full."""
    return account_of(board.dimensions, *rule_on(board, case, detail))


def account_of(dimensions: Dimensions, question: Question, ruling: Ruling) -> Account:
    silhouette = None
    if seen := ruling.view.silhouette:
        shades = [
            Shade(corners=[(round(x, 3), round(y, 3)) for x, y in ring], kind=obstacle.kind)
            for ring, obstacle in seen.shadows
        ]
        silhouette = Silhouette(width=seen.width, height=seen.height, measured=seen.measured, shades=shades)
    return Account(
        **outcome_of(dimensions, ruling),
        deciders=tuple(map(_decider, ruling.obstacles)),
        silhouette=silhouette,
        target_at=dimensions.to_pixels(question.target.x, question.target.y),
    )


def _decider(obstacle: Obstacle) -> Decider:
    secret = isinstance(obstacle, Wall) and obstacle.secret
    return Decider(
        id=obstacle.id,
        kind=obstacle.kind,
        name=obstacle.name,
        highest_degree=NAMES[obstacle.highest_degree],
        secret=secret,
    )


def same_ruling(one: Outcome, other: Outcome) -> bool:
    """Returns whether two outcomes agree in their verdict and their steps, wherever they were measured from."""
    return all(
        getattr(one, key) == getattr(other, key) for key in ("degree", "blocked", "close_call", "hidden", "steps")
    )
