"""A ruling in full, as the GM may see it and as the log keeps it, and in English for the terminal and for pictures."""

from pydantic import Field

from oslona_bridge.basics.fields import DEGREES, NAMES, DegreeName, Model
from oslona_bridge.engine.answers import PLACING_STEPS, ObstacleLimit, outcome_fields, told_share
from oslona_bridge.engine.asking import Case, rule_on
from oslona_bridge.engine.protocol.questions import Length, Outcome, Rise, Step
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.text.catalogue import say, words_of
from oslona_rules.ruling.engine import Ruling
from oslona_rules.scene.ground import Ground
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.question import CoverQuestion
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.profile import form_of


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
        **outcome_fields(dimensions, question, ruling, lambda obstacle: obstacle.kind),
        deciders=tuple(decider_of(dimensions, obstacle, question) for obstacle in ruling.obstacles),
        silhouette=silhouette,
        target_at=dimensions.to_pixels(question.target.x, question.target.y),
    )


def decider_of(dimensions: Dimensions, obstacle: Obstacle, question: CoverQuestion | None = None) -> Decider:
    """Ground is named by the form that it has for a question, such as a cliff."""
    inside = obstacle.shape.representative_point() if isinstance(obstacle, Solid) and obstacle.kind != "floor" else None
    secret = isinstance(obstacle, Wall) and obstacle.secret
    return Decider(
        id=obstacle.id,
        kind=form_of(obstacle, question) if question and isinstance(obstacle, Ground) else obstacle.kind,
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
        (ObstacleLimit(decider.kind, DEGREES[decider.highest_degree]) for decider in account.deciders),
    )
    return account.model_copy(update=told._asdict())


def same_ruling(one: Outcome, other: Outcome) -> bool:
    """Returns whether two outcomes agree in their verdict and their steps, wherever they were measured from."""
    return all(
        getattr(one, key) == getattr(other, key) for key in ("degree", "blocked", "close_call", "hidden", "steps")
    )


MOST_OBSTACLES = 3


def degree_words(degree: DegreeName) -> str:
    """Returns a degree as it is written inside a sentence."""
    return say(f"degree.{degree}").lower()


def obstacle_words(kind: str, name: str | None) -> str:
    """Returns an obstacle's own name if it has one, but for a floor, whose name is that of a whole storey."""
    if name and kind != "floor":
        return name
    return _say_or(f"obstacle.{kind}", kind)


def listed_words(names: list[str]) -> str:
    """Returns the names joined with "and", or "" if there are none."""
    if len(names) < 2:
        return "".join(names)
    return say("reason.and", first=names[0], second=listed_words(names[1:]))


def length_words(length: Length) -> str:
    return say("length", value=f"{length.value:g}", units=length.units)


def verdict(account: Account) -> str:
    """Returns the degree with its bonus, as in "half cover, +2 (close call)"."""
    words = degree_words(account.degree)
    if account.bonus and not account.blocked:
        words = say("verdict.bonus", degree=words, bonus=account.bonus)
    return say("verdict.close_call", verdict=words) if account.close_call else words


def reason(account: Account) -> str:
    """Returns what was measured, followed by a clause for each later step."""
    clauses = [_measured(account)]
    if account.capped_by:
        obstacle = obstacle_words(account.capped_by, None)
        if clauses == [say("reason.in_the_way", obstacles=obstacle)]:
            # The next clause names the only obstacle, so this one would add nothing.
            clauses.clear()
        clauses.append(say(f"at_most.{account.steps[0].degree}", obstacle=obstacle))
    if account.rise:
        clauses.append(_rise_words(account.rise))
    clauses += (_step_words(step) for step in account.steps[1:] if step.kind != "woods")
    if account.sealed_off:
        clauses.append(say("reason.sealed_off"))
    return "; ".join(clauses)


def _measured(account: Account) -> str:
    names = list(dict.fromkeys(obstacle_words(decider.kind, decider.name) for decider in account.deciders))
    if account.branches:
        return say("step.woods", length=length_words(account.branches))
    if names and any(step.kind in PLACING_STEPS for step in account.steps):
        return say("reason.in_the_way", obstacles=names[0])
    obstacles = listed_words(names[:MOST_OBSTACLES])
    if account.steps[0].kind == "corners":
        blocked = sum(blocked for *_, blocked in account.lines)
        key = "reason.corners_by" if obstacles else "reason.corners"
        return say(key, count=blocked, lines=len(account.lines), obstacles=obstacles)
    if account.percent is None:
        return say("reason.in_the_way" if account.capped_by else "reason.crouching_by", obstacles=obstacles)
    if not account.percent:
        return say("reason.hides_nothing" if obstacles else "reason.clear", obstacles=obstacles)
    return say("reason.hidden_by" if obstacles else "reason.hidden", percent=account.percent, obstacles=obstacles)


def _rise_words(rise: Rise) -> str:
    return say(
        "reason.above" if rise.value > 0 else "reason.below",
        target=say("party.target"),
        length=length_words(Length(value=abs(rise.value), units=rise.units)),
        source=say("party.area" if rise.from_area else "party.attacker"),
    )


def _step_words(step: Step) -> str:
    named = f"named_step.{step.kind}"
    key = named if step.name and named in words_of() else f"step.{step.kind}"
    return _say_or(key, step.kind, name=step.name or say("unnamed.feature"))


def _say_or(key: str, otherwise: str, **values: str) -> str:
    """The log may hold kinds of step and of obstacle that a newer Oslona wrote, and that have no words here."""
    return say(key, **values) if key in words_of() else otherwise
