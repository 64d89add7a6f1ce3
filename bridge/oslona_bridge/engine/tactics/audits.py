"""The scene check in brief, as the command line gives it."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import computed_field

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import NAMES, DegreeName, Model
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.tokens import SIDES
from oslona_bridge.text.catalogue import in_words, say
from oslona_rules.degree import Degree
from oslona_rules.scene.question import Settings
from oslona_rules.tactics import audit
from oslona_rules.tactics.computation import Computation

MOST_PLACES = 5
MOST_IDS = 20
Severity = Literal["note", "warning", "problem"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class Place(Model):
    x: float
    y: float
    ids: list[str]
    feet: float
    name: str


class Finding(Model):
    kind: str
    severity: Severity
    count: int
    places: Sequence[Place] = ()
    """The worst few places, in canvas pixels."""
    details: Sequence[str] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        return say(f"audit.{self.kind}")


class SideCover(Model):
    side: str
    pairs: int
    """How many pairs were ruled on. Each is one of the side's creatures and an enemy within 120 ft."""
    degrees: dict[DegreeName, int]


class Audit(Model):
    scene: str
    findings: list[Finding]
    sides: list[SideCover]


def everything_found(board: Board, warnings: Sequence[Phrase]) -> list[audit.SceneFinding]:
    """Returns what needs the GM's attention, the most severe first. `warnings` are those from loading the scene."""
    dimensions = board.dimensions
    found = []
    if warnings:
        found.append(audit.SceneFinding("skipped", audit.FindingSeverity.PROBLEM))
    if not dimensions.units_known:
        found.append(audit.SceneFinding("unknown_units", audit.FindingSeverity.WARNING))
    defaults = frozenset(kind for kind, degree in dimensions.document.flags.oslona.kinds.items() if degree in NAMES)
    found += audit.findings(board.scene, defaults, dimensions.picture_bounds())
    return sorted(found, key=lambda finding: -finding.severity)


def cover_of_sides(board: Board, settings: Settings) -> Computation[list[SideCover]]:
    by_side = yield from audit.cover_by_side(board.scene, settings)
    return [
        SideCover(side=SIDES[side], pairs=counts.total(), degrees={NAMES[it]: counts[it] for it in Degree})
        for side, counts in sorted(by_side.items(), reverse=True)
    ]


def audit_of(board: Board, warnings: Sequence[Phrase], settings: Settings) -> Computation[Audit]:
    findings = [_in_brief(found, board, warnings) for found in everything_found(board, warnings)]
    return Audit(scene=board.name, findings=findings, sides=(yield from cover_of_sides(board, settings)))


def _in_brief(found: audit.SceneFinding, board: Board, warnings: Sequence[Phrase]) -> Finding:
    count, details = len(found.spots) or 1, []
    if found.kind == "skipped":
        count, details = len(warnings), [in_words(warning) for warning in warnings[:MOST_PLACES]]
    elif found.kind == "unknown_units":
        details = [board.dimensions.document.grid.units or ""]
    places = []
    for spot in found.spots[:MOST_PLACES]:
        x, y = board.dimensions.to_pixels(spot.x, spot.y)
        places.append(Place(x=x, y=y, ids=list(spot.ids[:MOST_IDS]), feet=round(spot.feet, 2), name=spot.name))
    return Finding(kind=found.kind, severity=SEVERITIES[found.severity], count=count, places=places, details=details)
