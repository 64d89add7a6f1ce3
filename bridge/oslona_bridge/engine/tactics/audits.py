"""The scene check, with what to do about each finding."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import computed_field

from oslona_bridge.basics.degrees import NAMES, DegreeName
from oslona_bridge.basics.fields import Model
from oslona_bridge.basics.phrases import Phrase
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.tokens import SIDES
from oslona_bridge.text.catalogue import say
from oslona_bridge.text.errors import in_words
from oslona_rules.degree import Degree
from oslona_rules.scene.question import Settings
from oslona_rules.tactics import audit
from oslona_rules.tactics.job import Job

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
    coded_details: Sequence[Phrase] = ()
    """Where the details are warnings in English, these are the same warnings for a reader of another language."""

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


def findings_of(board: Board, warnings: Sequence[Phrase]) -> list[Finding]:
    """Returns what needs the GM's attention, the most severe first. `warnings` are those from loading the scene."""
    dimensions = board.dimensions
    findings = []
    if warnings:
        first = warnings[:MOST_PLACES]
        english = [in_words(warning) for warning in first]
        findings.append(
            Finding(kind="skipped", severity="problem", count=len(warnings), details=english, coded_details=first)
        )
    if not dimensions.units_known:
        findings.append(
            Finding(kind="unknown_units", severity="warning", count=1, details=[dimensions.document.grid.units or ""])
        )
    defaults = frozenset(kind for kind, degree in dimensions.document.flags.oslona.kinds.items() if degree in NAMES)
    for found in audit.findings(board.scene, defaults):
        places = []
        for spot in found.spots[:MOST_PLACES]:
            x, y = dimensions.to_pixels(spot.x, spot.y)
            places.append(Place(x=x, y=y, ids=list(spot.ids[:MOST_IDS]), feet=round(spot.feet, 2), name=spot.name))
        findings.append(
            Finding(kind=found.kind, severity=SEVERITIES[found.severity], count=len(found.spots), places=places)
        )
    return sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity))


def audit_of(board: Board, findings: list[Finding], settings: Settings) -> Job[Audit]:
    """Adds to the findings how much cover each side has, which takes long enough to be a job."""
    by_side = yield from audit.cover_by_side(board.scene, settings)
    sides = [
        SideCover(side=SIDES[side], pairs=counts.total(), degrees={NAMES[it]: counts[it] for it in Degree})
        for side, counts in sorted(by_side.items(), reverse=True)
    ]
    return Audit(scene=board.name, findings=findings, sides=sides)
