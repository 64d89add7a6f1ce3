"""The scene check as the review page shows it: every place, its storeys and its cures."""

from collections.abc import Sequence, Set
from hashlib import sha256

from oslona_bridge.basics.errors import NotFoundError, Phrase, at_most
from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.tactics.audits import SEVERITIES, Severity, everything_found
from oslona_bridge.engine.tactics.cures import Cure, change_for, cures_for
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.storeys import NamedStorey, storeys_holding, storeys_of
from oslona_rules.tactics.audit import SceneFinding
from oslona_rules.tactics.wall_faults import Spot

MOST_WARNINGS = 50


class CheckedPlace(Model):
    key: str
    """It names the place for as long as the same walls, or the same token, are found there."""
    x: float
    y: float
    name: str
    """The name of the token that it is about."""
    feet: float
    """The width of a gap, or the length of a run of walls."""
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
    """What could not be read, if that is the finding."""
    cures: list[Cure]


class Checked(Model):
    findings: list[CheckedFinding]
    dismissed: list[str]
    """The keys of what was found but is left out."""
    storeys: list[NamedStorey]
    units: str


class SceneCheck:
    """What is found on one board. Making it takes up to a second, and so may each of its methods."""

    def __init__(self, board: Board, warnings: Sequence[Phrase]) -> None:
        self.board, self._warnings = board, list(warnings)
        self._found = {finding.kind: finding for finding in everything_found(board, warnings)}
        self._storeys = storeys_of(board)

    def report(self, dismissed: Set[str]) -> Checked:
        shown = [finding for finding in self._found.values() if not dismissed >= set(_keys_of(finding))]
        return Checked(
            findings=[self._checked(finding, dismissed) for finding in shown],
            dismissed=[key for finding in self._found.values() for key in _keys_of(finding) if key in dismissed],
            storeys=self._storeys,
            units=self.board.dimensions.document.grid.units or "",
        )

    def cured(self, kind: str, cure_id: str, places: Set[str]) -> Change:
        """Returns the change that mends these places. It refuses one that is no longer there to be mended."""
        finding = self._found.get(kind)
        spots = [spot for spot in finding.spots if _key_of(kind, spot) in places] if finding else []
        cure = next((it for it in cures_for(kind, self.board) if it.id == cure_id), None)
        if finding is None or cure is None or len(spots) < len(places):
            raise NotFoundError("finding_gone")
        return change_for(kind, cure, spots, self.board)

    def _checked(self, finding: SceneFinding, dismissed: Set[str]) -> CheckedFinding:
        kind = finding.kind
        return CheckedFinding(
            kind=kind,
            severity=SEVERITIES[finding.severity],
            places=[self._place(kind, spot) for spot in finding.spots if _key_of(kind, spot) not in dismissed],
            warnings=at_most(MOST_WARNINGS, self._warnings) if kind == "skipped" else [],
            cures=cures_for(kind, self.board),
        )

    def _place(self, kind: str, spot: Spot) -> CheckedPlace:
        board, is_token = self.board, kind == "token_in_wall"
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
