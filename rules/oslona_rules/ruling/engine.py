"""The one way to a ruling. Rolls, files, replay, maps and plans all come through here."""

from collections.abc import Iterable

from oslona_rules.ruling.decide import Ruling, decide
from oslona_rules.scene.features import MELEE
from oslona_rules.scene.question import Question, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.sight.measure import Detail, measure
from oslona_rules.sight.view import View

RULES_VERSION = 1
"""Raised whenever a ruling may come out differently, so that a replay can tell."""


def rule(scene: Scene, question: Question, settings: Settings, use: Use, detail: Detail = Detail.REASONS) -> Ruling:
    """Measure how much of the target is hidden, and decide what that means for this use."""
    return rule_on_each(scene, question, settings, (use,), detail)[0]


def rule_on_each(
    scene: Scene, question: Question, settings: Settings, uses: Iterable[Use], detail: Detail = Detail.REASONS
) -> list[Ruling]:
    """Return a ruling for each use, in order.

    A use changes the geometry only where a house rule takes creatures out of it, so most uses share one measurement.
    """
    views: dict[bool, View] = {}
    rulings = []
    for use in uses:
        creatures_count = _creatures_count(settings, use)
        if creatures_count not in views:
            views[creatures_count] = measure(scene, question, settings, creatures_count=creatures_count, detail=detail)
        rulings.append(decide(views[creatures_count], question, settings, use))
    return rulings


def _creatures_count(settings: Settings, use: Use) -> bool:
    return settings.creatures != "never" and not (settings.creatures == "not_melee" and use.action in MELEE)
