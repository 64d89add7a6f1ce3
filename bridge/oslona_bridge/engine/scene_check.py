"""The scene check: in brief for the command line, and with every place, its storeys and its cures for the page."""

from collections.abc import Sequence, Set
from dataclasses import replace
from hashlib import sha256
from typing import Literal, get_args

from pydantic import computed_field

from oslona_bridge.basics.errors import NotFoundError, Phrase, at_most
from oslona_bridge.basics.fields import NAMES, DegreeName, Json, Model
from oslona_bridge.engine.cures import Cure, changes_for, cures_for
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.lenient import dig, listed
from oslona_bridge.foundry.neighbours.taken_over import taken_from_modules
from oslona_bridge.foundry.storeys import (
    OVERLAP,
    NamedStorey,
    ground_of,
    stands_on,
    storey_at,
    storeys_holding,
    storeys_of,
)
from oslona_bridge.foundry.tokens import SIDES
from oslona_bridge.text.catalogue import in_words, say
from oslona_rules.degree import Degree
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.question import Settings
from oslona_rules.tactics import audit
from oslona_rules.tactics.audit import SceneFinding
from oslona_rules.tactics.computation import Computation
from oslona_rules.tactics.wall_faults import Spot

MOST_PLACES = 5
MOST_IDS = 20
Severity = Literal["note", "warning", "problem"]
OF_TOKENS = ("token_in_wall", "no_ground")
"""The places of these findings are tokens."""
NOT_SEARCHED = SceneFinding("not_searched", audit.FindingSeverity.WARNING)
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class AuditPlace(Model):
    x: float
    y: float
    ids: list[str]
    feet: float
    name: str


class AuditFinding(Model):
    kind: str
    severity: Severity
    count: int
    places: Sequence[AuditPlace] = ()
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
    findings: list[AuditFinding]
    sides: list[SideCover]


def everything_found(board: Board, warnings: Sequence[Phrase]) -> list[audit.SceneFinding]:
    """Returns what needs the GM's attention, the most severe first. `warnings` are those from loading the scene."""
    dimensions = board.dimensions
    found = []
    if warnings:
        found.append(audit.SceneFinding("skipped", audit.FindingSeverity.PROBLEM))
    if not dimensions.units_known:
        found.append(audit.SceneFinding("unknown_units", audit.FindingSeverity.WARNING))
    if taken_from_modules(board):
        found.append(audit.SceneFinding("taken_over", audit.FindingSeverity.NOTE))
    if perched := _perched(board):
        found.append(audit.SceneFinding("no_ground", audit.FindingSeverity.WARNING, perched))
    defaults = frozenset(kind for kind, degree in dimensions.document.flags.oslona.kinds.items() if degree in NAMES)
    for finding in audit.findings(board.scene, defaults, dimensions.picture_bounds()):
        # A line that was drawn as an obstacle, or the side of a region, is no wall that a cure could mend.
        spots = tuple(it for it in finding.spots if all(key in board.walls or key in board.tokens for key in it.ids))
        if spots or not finding.spots:
            found.append(replace(finding, spots=spots))
    return sorted(found, key=lambda finding: -finding.severity)


def _perched(board: Board) -> tuple[Spot, ...]:
    """Returns the creatures that cannot fly and have been raised with nothing to stand on, the highest first."""
    perched = [
        (it, it.stance) for it in board.scene.tokens.values() if it.active and it.stance and it.stance.is_perched
    ]
    # The rules know only the storeys that the map's maker has named, and walls and pictures may show more.
    floors = [it.elevation * board.dimensions.feet_per_unit for it in storeys_of(board)] if perched else []
    spots = (
        Spot(token.x, token.y, (token.id,), stance.typed - stance.floor, token.name)
        for token, stance in perched
        if all(abs(stance.typed - floor) > OVERLAP for floor in floors)
    )
    return tuple(sorted(spots, key=lambda it: (-it.feet, it.ids)))


def pictured_storeys(board: Board, storeys: Sequence[NamedStorey], source: Json) -> list[NamedStorey]:
    """Returns the storeys that have a picture, whether the bridge has it or the scene's export only names it."""
    levels = {dig(it, "_id"): it for it in listed(source.get("levels")) if isinstance(dig(it, "_id"), str)}
    ground = storey_at(storeys, None, ground_of(board))

    def has_picture(storey: NamedStorey) -> bool:
        own = levels.get(storey.level, source if storey is ground else None)
        return bool(board.picture_of(storey) or dig(own, "background", "src") or dig(own, "img") or dig(own, "image"))

    return list(filter(has_picture, storeys))


def _bare_pictures(board: Board, source: Json) -> list[NamedStorey]:
    """A file keeps no note of searches, so a picture counts as searched if its storey has any obstacle."""
    storeys, now = storeys_of(board), board.with_old_regions_taken_over()
    every: list[Wall | Solid] = [*now.scene.all_solids(), *now.scene.all_walls()]
    parts = [it for it in every if it.id in now.obstacles]
    return [it for it in pictured_storeys(board, storeys, source) if not stands_on(board, storeys, it, parts)]


def cover_of_sides(board: Board, settings: Settings) -> Computation[list[SideCover]]:
    by_side = yield from audit.cover_by_side(board.scene, settings)
    return [
        SideCover(side=SIDES[side], pairs=counts.total(), degrees={NAMES[it]: counts[it] for it in Degree})
        for side, counts in sorted(by_side.items(), reverse=True)
    ]


def audit_of(board: Board, source: Json, warnings: Sequence[Phrase], settings: Settings) -> Computation[Audit]:
    findings = [_in_brief(found, board, warnings) for found in everything_found(board, warnings)]
    if bare := _bare_pictures(board, source):
        names = [it.name for it in bare if it.name]
        findings.append(AuditFinding(kind=NOT_SEARCHED.kind, severity="warning", count=len(bare), details=names))
        findings.sort(key=lambda it: -SEVERITIES.index(it.severity))
    return Audit(scene=board.name, findings=findings, sides=(yield from cover_of_sides(board, settings)))


def _in_brief(found: audit.SceneFinding, board: Board, warnings: Sequence[Phrase]) -> AuditFinding:
    count, details = len(found.spots) or 1, []
    if found.kind == "skipped":
        count, details = len(warnings), [in_words(warning) for warning in warnings[:MOST_PLACES]]
    elif found.kind == "taken_over":
        details = [in_words(it) for it in taken_from_modules(board)]
        count = len(details)
    elif found.kind == "unknown_units":
        details = [board.dimensions.document.grid.units or ""]
    places = []
    for spot in found.spots[:MOST_PLACES]:
        x, y = board.dimensions.to_pixels(spot.x, spot.y)
        places.append(AuditPlace(x=x, y=y, ids=list(spot.ids[:MOST_IDS]), feet=round(spot.feet, 2), name=spot.name))
    return AuditFinding(
        kind=found.kind, severity=SEVERITIES[found.severity], count=count, places=places, details=details
    )


MOST_WARNINGS = 50


class CheckedPlace(Model):
    key: str
    """It names the place for as long as the same walls, or the same token, are found there."""
    x: float
    y: float
    name: str
    """The name of the token that it is about."""
    feet: float
    """The width of a gap, the length of a run of walls, or how far a token has been raised."""
    lines: list[tuple[float, float, float, float]]
    """The two ends of a gap or of each wall, in canvas pixels."""
    storeys: list[int]
    """The indexes of the storeys that it is on."""


class CheckedFinding(Model):
    kind: str
    """It is also the key by which a finding with no places is dismissed."""
    severity: Severity
    places: list[CheckedPlace]
    warnings: list[Phrase]
    """What could not be read, or what was taken from other modules, if that is the finding."""
    cures: list[Cure]


class Checked(Model):
    findings: list[CheckedFinding]
    dismissed: list[str]
    """The keys of what was found but is left out."""
    storeys: list[NamedStorey]
    unsearched: list[NamedStorey]
    """Those whose pictures have not been searched for cover."""
    units: str


class SceneCheck:
    """What is found on one board. Making it takes up to a second, and so may each of its methods."""

    def __init__(self, board: Board, warnings: Sequence[Phrase]) -> None:
        self.board, self._warnings = board, list(warnings)
        self._found = {finding.kind: finding for finding in everything_found(board, warnings)}
        self._storeys = storeys_of(board)

    def report(self, dismissed: Set[str], unsearched: Sequence[NamedStorey] = ()) -> Checked:
        found = sorted([*([NOT_SEARCHED] if unsearched else []), *self._found.values()], key=lambda it: -it.severity)
        shown = [finding for finding in found if not dismissed >= set(_keys_of(finding))]
        return Checked(
            findings=[self._checked(finding, dismissed) for finding in shown],
            dismissed=[key for finding in found for key in _keys_of(finding) if key in dismissed],
            unsearched=list(unsearched),
            storeys=self._storeys,
            units=self.board.dimensions.document.grid.units or "",
        )

    def cured(self, kind: str, cure_id: str, places: Set[str], shown: NamedStorey) -> list[Change]:
        """Returns the changes that mend these places. It refuses one that is no longer there to be mended."""
        finding = self._found.get(kind)
        spots = [spot for spot in finding.spots if _key_of(kind, spot) in places] if finding else []
        cure = next((it for it in cures_for(kind, self.board) if it.id == cure_id), None)
        if finding is None or cure is None or len(spots) < len(places):
            raise NotFoundError("finding_gone")
        return changes_for(kind, cure, spots, self.board, self._storeys, shown)

    def _checked(self, finding: SceneFinding, dismissed: Set[str]) -> CheckedFinding:
        kind = finding.kind
        return CheckedFinding(
            kind=kind,
            severity=SEVERITIES[finding.severity],
            places=[self._place(kind, spot) for spot in finding.spots if _key_of(kind, spot) not in dismissed],
            warnings=self._lines_of(kind),
            cures=cures_for(kind, self.board),
        )

    def _lines_of(self, kind: str) -> list[Phrase]:
        if kind == "taken_over":
            return taken_from_modules(self.board)
        return at_most(MOST_WARNINGS, self._warnings) if kind == "skipped" else []

    def _place(self, kind: str, spot: Spot) -> CheckedPlace:
        board, is_token = self.board, kind in OF_TOKENS
        x, y = board.dimensions.to_pixels(spot.x, spot.y)
        if spot.sides:
            start, end = (board.dimensions.to_pixels(*side) for side in spot.sides)
            lines = [(*start, *end)]
        else:
            lines = [] if is_token else [board.walls[key].c for key in spot.ids]
        holding = [storeys_holding(board, self._storeys, "tokens" if is_token else "walls", key) for key in spot.ids]
        # A gap is only where both of its walls are. A run is wherever any of its walls is.
        quantifier = all if spot.sides else any
        storeys = [number for number, it in enumerate(self._storeys) if quantifier(it in each for each in holding)]
        return CheckedPlace(
            key=_key_of(kind, spot), x=x, y=y, name=spot.name, feet=round(spot.feet, 2), lines=lines, storeys=storeys
        )


def _keys_of(finding: SceneFinding) -> list[str]:
    return [_key_of(finding.kind, spot) for spot in finding.spots] or [finding.kind]


def _key_of(kind: str, spot: Spot) -> str:
    """Drafts keep these keys, so the way in which they are made must not change."""
    return f"{kind}:{sha256(' '.join(spot.ids).encode()).hexdigest()[:12]}"
