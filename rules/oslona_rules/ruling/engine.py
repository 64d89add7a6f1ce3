"""The one way to a ruling. Rolls, files, replay, maps and plans all come through here."""

from collections.abc import Iterable
from dataclasses import replace

from oslona_rules.degree import NONE, TOTAL, Degree
from oslona_rules.ruling.decide import Ruling, decide
from oslona_rules.scene.features import MELEE
from oslona_rules.scene.question import Question, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail, measure
from oslona_rules.sight.view import View

RULES_VERSION = 2
"""Raised whenever a ruling may come out differently, so that a replay can tell."""


def rule(scene: Scene, question: Question, settings: Settings, use: Use, detail: Detail = Detail.REASONS) -> Ruling:
    """Measure how much of the target is hidden, and decide what that means for this use."""
    return rule_on_each(scene, question, settings, (use,), detail)[0]


def rule_on_each(
    scene: Scene,
    question: Question,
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
    if question.target.status is TOTAL and _are_inside_the_same_creature(scene, question):
        question = replace(question, target=replace(question.target, status=NONE))
    views: dict[bool, list[View]] = {}
    rulings = []
    for use in uses:
        counts = creatures_count(settings, use)
        if counts not in views:
            views[counts] = measure(
                scene, question, settings, creatures_count=counts, detail=detail, quick_only=quick_only
            )
        rulings.append(decide(views[counts], question, settings, use))
    return rulings


def rule_on_plain_degree(degree: Degree, question: Question, settings: Settings, use: Use) -> Ruling:
    """Return the ruling for a shot whose geometry is already known to give this degree, beyond doubt."""
    view = View(degree, degree, degree, hidden=0.0, vantage=(question.source.x, question.source.y))
    return decide([view], question, settings, use)


def _are_inside_the_same_creature(scene: Scene, question: Question) -> bool:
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
