"""The one way to a ruling. Rolls, files, replay, maps and plans all come through here.

`rule` has the shot measured, and `decide` then applies doubt, statuses, features and the GM's word to what was found.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from oslona_rules.degree import NONE, TOTAL, Degree
from oslona_rules.scene.features import ACTIONS, MELEE, Feature
from oslona_rules.scene.question import AreaOrigin, CoverQuestion, Settings, Use
from oslona_rules.scene.scene import Obstacle, Scene
from oslona_rules.scene.standing import origin_on_the_ground, standing
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.zones import Zone, deciding_zone
from oslona_rules.sight.measure import Detail, measure
from oslona_rules.sight.view import View

RULES_VERSION = 3
"""Raised whenever a ruling may come out differently, so that a replay can tell."""


@dataclass(slots=True)
class RulingStep:
    kind: str
    degree: Degree
    """The degree after the step."""
    name: str | None = None
    feet: int | None = None
    """The depth of a wood."""


@dataclass(slots=True)
class Ruling:
    degree: Degree
    blocked: bool
    """The attack or spell is refused, or the creature is left out of the area."""
    close_call: bool
    alternative: Degree | None
    """What the other reading of a close call would have come to."""
    sealed_off: bool
    """The creature has total cover from an area, and no way round corners leads to it within the area's radius."""
    obstacles: tuple[Obstacle, ...]
    steps: tuple[RulingStep, ...]
    view: View


def rule(
    scene: Scene, question: CoverQuestion, settings: Settings, use: Use, detail: Detail = Detail.REASONS
) -> Ruling:
    """Measure how much of the target is hidden, and decide what that means for this use."""
    return rule_on_each(scene, question, settings, (use,), detail)[0]


def rule_on_each(
    scene: Scene,
    question: CoverQuestion,
    settings: Settings,
    uses: Iterable[Use],
    detail: Detail = Detail.REASONS,
    *,
    quick_only: bool = False,
) -> list[Ruling]:
    """Return a ruling for each use, in order.

    A use changes the geometry only where a house rule takes creatures out of it, so most uses share one measurement.
    With `quick_only`, a shot that may take more than a few milliseconds raises CrowdedShotError at once, and the caller
    can ask again where nobody waits for it.
    """
    question = on_the_ground(scene, question)
    if question.target.status is TOTAL and _are_inside_the_same_creature(scene, question):
        question = replace(question, target=replace(question.target, status=NONE))
    zones = (zone for group in scene.zones.values() for zone in group)
    zone = deciding_zone(zones, question.source, question.target) if scene.zones else None
    views: dict[bool, list[View]] = {}
    rulings = []
    for use in uses:
        counts = creatures_count(settings, use)
        if counts not in views:
            views[counts] = measure(
                scene, question, settings, creatures_count=counts, detail=detail, quick_only=quick_only
            )
        rulings.append(decide(views[counts], question, settings, use, zone))
    return rulings


def on_the_ground(scene: Scene, question: CoverQuestion) -> CoverQuestion:
    """Return the question with both ends at their real elevations, where the scene's own tokens are already."""
    source, target, tokens = question.source, question.target, scene.tokens
    if isinstance(source, AreaOrigin):
        source = origin_on_the_ground(scene, source)
    elif tokens.get(source.id) is not source:
        source = standing(scene, source)
    if tokens.get(target.id) is not target:
        target = standing(scene, target)
    is_same = source is question.source and target is question.target
    return question if is_same else replace(question, source=source, target=target)


def rule_on_plain_degree(degree: Degree, question: CoverQuestion, settings: Settings, use: Use) -> Ruling:
    """Return the ruling for a shot whose geometry is already known to give this degree, beyond doubt."""
    view = View(degree, degree, degree, hidden=0.0, vantage=(question.source.x, question.source.y))
    return decide([view], question, settings, use)


def _are_inside_the_same_creature(scene: Scene, question: CoverQuestion) -> bool:
    """Whether both ends have total cover as a status, and lie in the space of a third creature that swallowed them."""
    source, target = question.source, question.target
    return (
        isinstance(source, Token)
        and source.status is TOTAL
        and any(
            host.id not in (source.id, target.id)
            and host.footprint.reach > max(source.footprint.reach, target.footprint.reach)
            and host.holds(source.x, source.y)
            and host.holds(target.x, target.y)
            for host in scene.tokens.values()
        )
    )


def creatures_count(settings: Settings, use: Use) -> bool:
    return settings.creatures != "never" and not (settings.creatures == "not_melee" and use.action in MELEE)


@dataclass(slots=True)
class _Reading:
    """What the map comes to, before anyone's side or features are looked at."""

    view: View
    degree: Degree
    strict: Degree
    generous: Degree
    obstacles: tuple[Obstacle, ...]
    steps: list[RulingStep]


def decide(
    views: list[View], question: CoverQuestion, settings: Settings, use: Use, zone: Zone | None = None
) -> Ruling:
    """Apply the rules to a measurement, in order: a minimum, doubt, a zone, status, features, the GM, total cover."""
    reading = _reading_of(views[0]) if len(views) == 1 else _on_an_unknown_side(views, question)
    view, degree, strict, generous, steps = (
        reading.view,
        reading.degree,
        reading.strict,
        reading.generous,
        reading.steps,
    )

    alternative = None
    if strict is not generous:
        if (for_the_player := _doubt_for_the_player(question, strict, generous)) is not None:
            degree = for_the_player
            steps.append(RulingStep("doubt", degree))
        alternative = strict if degree is generous else generous
    doubtful_total = degree is TOTAL and (view.unknown_height or view.guess is not None)
    if doubtful_total:
        steps.append(RulingStep("guess" if view.guess else "unknown_height", degree))
        alternative = NONE
        if view.guess:
            reading.obstacles = _with_first(view.guess, reading.obstacles)

    features = [feature for feature in question.all_features if _applies(feature, use)] if use.action else []
    upgrade = _upgrade_of(question.target, use) if question.target.features else None
    if later := _later_steps(degree, question, features, zone, upgrade):
        steps += later
        degree = later[-1].degree
    if alternative is not None and (later := _later_steps(alternative, question, features, zone, upgrade)):
        alternative = later[-1].degree

    blocked = False
    if degree is TOTAL and (not doubtful_total or TOTAL in (question.target.status, question.override)):
        blocked, step = _total_cover(question, settings, features, view.sealed_off)
        if step:
            steps.append(step)
    return Ruling(
        degree=degree,
        blocked=blocked,
        close_call=strict is not generous or doubtful_total,
        alternative=None if alternative is degree else alternative,
        obstacles=reading.obstacles,
        sealed_off=degree is TOTAL and view.sealed_off and not doubtful_total,
        steps=tuple(steps),
        view=view,
    )


def _reading_of(view: View) -> _Reading:
    reading = _Reading(
        view, view.degree, view.strict, view.generous, view.obstacles, [RulingStep(view.method, view.degree)]
    )
    if minimum := view.minimum:
        reading.generous = max(view.generous, minimum.degree)
        if not minimum.in_doubt:
            reading.degree, reading.strict = max(view.degree, minimum.degree), minimum.degree
        kind = "unknown_side" if minimum.in_doubt else minimum.reason
        reading.steps.append(RulingStep(kind, reading.degree, feet=minimum.feet))
        reading.obstacles = _with_first(minimum.obstacle, view.obstacles)
    return reading


def _with_first(first: Obstacle, obstacles: tuple[Obstacle, ...]) -> tuple[Obstacle, ...]:
    return (first, *(it for it in obstacles if it.id != first.id))


def _on_an_unknown_side(views: list[View], question: CoverQuestion) -> _Reading:
    """Where the side of a wall that a token is on changes the degree, it is a close call between the two extremes.

    The plain reading is the lower one, since a wrong refusal is worse than a wrong roll.
    """
    readings = sorted(map(_reading_of, views), key=lambda it: (it.strict + it.generous, it.degree, it.view.hidden))
    lowest, highest = readings[0], readings[-1]
    if (lowest.strict, lowest.generous) == (highest.strict, highest.generous):
        return lowest
    goes_high = _doubt_for_the_player(question, lowest.strict, highest.generous) is highest.generous
    shown = highest if goes_high else lowest
    steps = [*shown.steps, RulingStep("unknown_side", shown.degree)]
    return replace(shown, strict=lowest.strict, generous=highest.generous, steps=steps)


def _doubt_for_the_player(question: CoverQuestion, strict: Degree, generous: Degree) -> Degree | None:
    """Return the reading that is better for the players' side, or None if both ends are theirs or neither is."""
    attacker_is_player = question.actor is not None and question.actor.player
    if question.target.player == attacker_is_player:
        return None
    return generous if question.target.player else strict


def _applies(feature: Feature, use: Use) -> bool:
    return use.action in feature.trait.actions and (feature.item == use.item or not feature.trait.item_only)


def _upgrade_of(target: Token, use: Use) -> Feature | None:
    """Return the target's feature that adds most to its cover. Before an action is chosen, it must hold for all."""
    actions = {use.action} if use.action else set(ACTIONS)
    raising = (it for it in target.features if it.trait.raises and actions.issubset(it.trait.actions))
    return max(raising, key=lambda it: it.trait.raises, default=None)


def _later_steps(
    degree: Degree, question: CoverQuestion, features: list[Feature], zone: Zone | None, upgrade: Feature | None
) -> list[RulingStep]:
    """Return the steps by which a zone, a status, features and the GM change a degree. Most rulings have none."""
    steps = []
    if zone and (zone.degree > degree or (zone.is_exclusive and zone.degree < degree)):
        degree = zone.degree
        steps.append(RulingStep("zone", degree))
    if question.target.status > degree:
        degree = question.target.status
        steps.append(RulingStep("status", degree))
    if upgrade and NONE < degree < TOTAL:
        degree = Degree(min(degree + upgrade.trait.raises, TOTAL))
        steps.append(RulingStep("raised", degree, upgrade.name))
    for feature in features:
        if feature.trait.reduces and NONE < degree < TOTAL:
            degree = Degree(max(degree - feature.trait.reduces, NONE))
            steps.append(RulingStep("reduced", degree, feature.name))
    for feature in features:
        if NONE < degree <= feature.trait.ignores:
            steps.append(RulingStep("feature", NONE, feature.name))
            break
    if question.override is not None:
        steps.append(RulingStep("override", question.override))
    return steps


def _total_cover(
    question: CoverQuestion, settings: Settings, features: list[Feature], sealed_off: bool
) -> tuple[bool, RulingStep | None]:
    """Return whether it blocks the roll, and the step that says so where that is not plain."""
    area = isinstance(question.source, AreaOrigin)
    if area and settings.areas == "reach":
        return False, RulingStep("area_reaches", TOTAL)
    for feature in features:
        if feature.trait.no_clear_path:
            return False, RulingStep("no_clear_path", TOTAL, feature.name)
        if area and feature.trait.spreads and not sealed_off:
            return False, RulingStep("spreads", TOTAL, feature.name)
    return True, RulingStep("left_out", TOTAL) if area else None
