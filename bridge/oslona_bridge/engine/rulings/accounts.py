"""A ruling in full, as the GM may see it and as the log keeps it."""

from pydantic import Field

from oslona_bridge.basics.fields import DEGREES, NAMES, DegreeName, Model
from oslona_bridge.engine.protocol.questions import Outcome
from oslona_bridge.engine.rulings.answers import outcome_fields
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_bridge.engine.rulings.shares import Limit, told_share
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_rules.ruling.engine import Ruling
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.question import CoverQuestion
from oslona_rules.scene.scene import Obstacle


class Decider(Model):
    """An obstacle that decided a ruling."""

    id: str
    kind: str
    name: str = ""
    highest_degree: DegreeName = Field(alias="ceiling")
    """The most cover that it can give. The log stores this under the key `ceiling`."""
    secret: bool = False
    at: tuple[float, float] | None = None
    """A point inside a tagged area, in canvas pixels. It tells which of a region's shapes was meant."""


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


def account_for(board: Board, case: Case) -> Account:
    """Rules on a case, and returns the ruling in full."""
    return account_of(board.dimensions, *rule_on(board, case))


def account_of(dimensions: Dimensions, question: CoverQuestion, ruling: Ruling) -> Account:
    silhouette = None
    if seen := ruling.view.silhouette:
        shades = [
            Shade(corners=[(round(x, 3), round(y, 3)) for x, y in ring], kind=obstacle.kind)
            for ring, obstacle in seen.shadows
        ]
        silhouette = Silhouette(width=seen.width, height=seen.height, measured=seen.measured, shades=shades)
    return Account(
        **outcome_fields(dimensions, ruling, lambda obstacle: obstacle.kind),
        deciders=tuple(decider_of(dimensions, obstacle) for obstacle in ruling.obstacles),
        silhouette=silhouette,
        target_at=dimensions.to_pixels(question.target.x, question.target.y),
    )


def decider_of(dimensions: Dimensions, obstacle: Obstacle) -> Decider:
    inside = obstacle.shape.representative_point() if isinstance(obstacle, Solid) and obstacle.kind != "floor" else None
    secret = isinstance(obstacle, Wall) and obstacle.secret
    return Decider(
        id=obstacle.id,
        kind=obstacle.kind,
        name=obstacle.name,
        highest_degree=NAMES[obstacle.highest_degree],
        secret=secret,
        at=None if inside is None else dimensions.to_pixels(inside.x, inside.y),
    )


def with_told_share(account: Account) -> Account:
    """Returns a stored account with the `percent` and `capped_by` that version 0.1.0 did not store."""
    if "percent" in account.model_fields_set or not account.steps:
        return account
    told = told_share(
        DEGREES[account.steps[0].degree],
        account.hidden,
        [step.kind for step in account.steps],
        (blocked for *_, blocked in account.lines),
        (Limit(decider.kind, DEGREES[decider.highest_degree]) for decider in account.deciders),
    )
    return account.model_copy(update=told._asdict())


def same_ruling(one: Outcome, other: Outcome) -> bool:
    """Returns whether two outcomes agree in their verdict and their steps, wherever they were measured from."""
    return all(
        getattr(one, key) == getattr(other, key) for key in ("degree", "blocked", "close_call", "hidden", "steps")
    )
