"""From geometry to a ruling, one step at a time."""

from dataclasses import dataclass

from oslona_rules.degree import NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.scene.features import Feature
from oslona_rules.scene.question import Origin, Question, Settings, Use
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.view import View


@dataclass(frozen=True, slots=True)
class Step:
    kind: str
    degree: Degree
    """The degree after the step."""
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Ruling:
    degree: Degree
    blocked: bool
    """The attack or spell is refused, or the creature is left out of the area."""
    close_call: bool
    alternative: Degree | None
    """What the other reading of a close call would have come to."""
    obstacles: tuple[Obstacle, ...]
    steps: tuple[Step, ...]
    view: View


def decide(view: View, question: Question, settings: Settings, use: Use) -> Ruling:
    """Apply the rules to a measurement, in order: a minimum, doubt, status, features, the GM, and total cover."""
    steps = [Step(view.method, view.degree)]
    degree, strict, generous, obstacles = view.degree, view.strict, view.generous, view.obstacles

    if (minimum := view.minimum) and minimum.degree > strict:
        degree, strict, generous = max(degree, minimum.degree), minimum.degree, max(generous, minimum.degree)
        steps.append(Step(minimum.reason, degree))
        obstacles = (minimum.obstacle, *(other for other in obstacles if other.id != minimum.obstacle.id))

    alternative = None
    if strict is not generous:
        if (for_the_player := _doubt_for_the_player(question, strict, generous)) is not None:
            degree = for_the_player
            steps.append(Step("doubt", degree))
        alternative = strict if degree is generous else generous
    doubtful_total = degree is TOTAL and view.unknown_height
    if doubtful_total:
        steps.append(Step("unknown_height", degree))
        alternative = NONE

    features = [feature for feature in question.all_features if _applies(feature, use)]
    if later := _later_steps(degree, question, features):
        steps += later
        degree = later[-1].degree
    if alternative is not None and (later := _later_steps(alternative, question, features)):
        alternative = later[-1].degree

    blocked = False
    if degree is TOTAL and (not doubtful_total or TOTAL in (question.target.status, question.override)):
        blocked, step = _total_cover(question, settings, features)
        if step:
            steps.append(step)
    return Ruling(
        degree=degree,
        blocked=blocked,
        close_call=strict is not generous or doubtful_total,
        alternative=None if alternative is degree else alternative,
        obstacles=obstacles,
        steps=tuple(steps),
        view=view,
    )


def _doubt_for_the_player(question: Question, strict: Degree, generous: Degree) -> Degree | None:
    """Return the reading that is better for the players' side, or None if both ends are theirs or neither is."""
    attacker_is_player = question.actor is not None and question.actor.player
    if question.target.player == attacker_is_player:
        return None
    return generous if question.target.player else strict


def _applies(feature: Feature, use: Use) -> bool:
    return use.action in feature.trait.actions and (feature.item == use.item or not feature.trait.item_only)


def _later_steps(degree: Degree, question: Question, features: list[Feature]) -> list[Step]:
    """Return the steps by which a status, a feature and the GM change a degree. Most rulings have none."""
    steps = []
    if question.target.status > degree:
        degree = question.target.status
        steps.append(Step("status", degree))
    for feature in features:
        if NONE < degree <= min(feature.trait.ignores, THREE_QUARTERS):
            steps.append(Step("feature", NONE, feature.name))
            break
    if question.override is not None:
        steps.append(Step("override", question.override))
    return steps


def _total_cover(question: Question, settings: Settings, features: list[Feature]) -> tuple[bool, Step | None]:
    """Return whether it blocks the roll, and the step that says so where that is not plain."""
    area = isinstance(question.source, Origin)
    if area and settings.areas == "reach":
        return False, Step("area_reaches", TOTAL)
    for feature in features:
        if feature.trait.no_clear_path:
            return False, Step("no_clear_path", TOTAL, feature.name)
        if area and feature.trait.spreads:
            return False, Step("spreads", TOTAL, feature.name)
    return True, Step("left_out", TOTAL) if area else None
