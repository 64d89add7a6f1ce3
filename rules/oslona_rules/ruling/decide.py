"""From geometry to a ruling, one step at a time."""

from dataclasses import dataclass

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.scene.features import Feature
from oslona_rules.scene.question import Origin, Question, Settings, Use
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.view import View


@dataclass(frozen=True, slots=True)
class Step:
    kind: str
    degree: Degree
    """After the step."""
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
    actor = question.actor
    degree, low, high, obstacles = view.degree, view.low, view.high, view.obstacles
    steps = [Step(view.method, degree)]
    if view.least:
        kind, obstacle = view.least
        least = obstacle.highest_degree if kind == "inside" else HALF
        if least > low:
            degree, low, high = max(degree, least), least, max(high, least)
            steps.append(Step(kind, degree))
            obstacles = (obstacle, *(other for other in obstacles if other.id != obstacle.id))

    other = None
    if low is not high:
        if question.target.player != (actor is not None and actor.player):
            degree = high if question.target.player else low
            steps.append(Step("doubt", degree))
        other = low if degree is high else high
    doubtful_total = degree is TOTAL and view.unknown_height
    if doubtful_total:
        steps.append(Step("unknown_height", degree))
        other = NONE

    features = [f for f in question.all_features if _applies(f, use)]
    later = _later_steps(degree, question, features)
    if later:
        steps += later
        degree = later[-1].degree
    if other is not None and (later := _later_steps(other, question, features)):
        other = later[-1].degree

    blocked = False
    if degree is TOTAL and (not doubtful_total or TOTAL in (question.target.status, question.override)):
        blocked, step = _total_cover(question, settings, features)
        if step:
            steps.append(step)
    close_call = low is not high or doubtful_total
    return Ruling(degree, blocked, close_call, None if other is degree else other, obstacles, tuple(steps), view)


def _applies(feature: Feature, use: Use) -> bool:
    return use.action in feature.trait.actions and (feature.item == use.item or not feature.trait.item_only)


def _later_steps(degree: Degree, question: Question, features: list[Feature]) -> list[Step]:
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
    """Whether it blocks the roll, and the step that says so where that is not plain."""
    area = isinstance(question.source, Origin)
    if area and settings.areas == "reach":
        return False, Step("area_reaches", TOTAL)
    for feature in features:
        if feature.trait.no_clear_path:
            return False, Step("no_clear_path", TOTAL, feature.name)
        if area and feature.trait.spreads:
            return False, Step("spreads", TOTAL, feature.name)
    return True, Step("left_out", TOTAL) if area else None
