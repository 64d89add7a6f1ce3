"""What the bridge asks of the model's process. These functions run there, and only there do they import the model."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from oslona_bridge.basics.errors import UserError
from oslona_bridge.finding import weights
from oslona_bridge.finding.candidates import Candidate, Likeness
from oslona_bridge.finding.crops import Shown
from oslona_bridge.finding.proposals import Proposal
from oslona_rules.geometry.plane import Bounds, Point

if TYPE_CHECKING:
    from oslona_bridge.finding.model.outliner import Outliner


@dataclass(frozen=True, slots=True)
class ModelFiles:
    weights: Path
    embeddings: Path
    """The folder of cached embeddings."""


def prepare(files: ModelFiles, shown: Shown) -> list[Candidate]:
    """Caches the crop's embedding, and finds nothing."""
    _outliner(files).view_of(shown)
    return []


def search(files: ModelFiles, shown: Shown) -> list[Candidate]:
    return _outliner(files).search(shown)


def outlines_at(files: ModelFiles, shown: list[Shown], point: Point) -> list[Candidate]:
    return _outliner(files).outlines_at(shown, point)


def outline_in(files: ModelFiles, shown: list[Shown], box: Bounds) -> Candidate:
    return _outliner(files).outline_in(shown, box)


def likeness_of(files: ModelFiles, shown: list[Shown], example: Proposal) -> Likeness:
    return _outliner(files).likeness_of(shown, example)


def twins(files: ModelFiles, shown: Shown, likeness: Likeness) -> list[Candidate]:
    return _outliner(files).twins(shown, likeness)


@cache
def _outliner(files: ModelFiles) -> "Outliner":
    weights.verify(files.weights)
    try:
        from oslona_bridge.finding.model.outliner import Outliner
    except ImportError as error:
        raise UserError("libraries_broken", text=str(error)) from None
    return Outliner(files.weights, files.embeddings)
