"""What searches have found, as a draft keeps it until the GM accepts or rejects it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, NamedTuple

from pydantic import Field, ValidationError

from oslona_bridge.basics.errors import UserError, first_problem
from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.engine.protocol.finding import FindLike, Pointing, Proposal, Search
from oslona_bridge.engine.scene_check import pictured_storeys
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import Change, change_of, make
from oslona_bridge.foundry.outlines import Obstacle, Outline, holder_id, parts_of, reframed
from oslona_bridge.foundry.storeys import NamedStorey, stands_on, storey_at, storey_named, storeys_of
from oslona_bridge.foundry.tagging import new_obstacle
from oslona_rules.geometry.shapes import Shape, polygon

SAME_OBJECT = 0.5
"""Two outlines are taken for the same object if they share more than this much of what they cover together."""
MOST_CHOICES = 20


class KeptProposal(Obstacle):
    """It is accepted while the scene has an obstacle of the same id."""

    confidence: Annotated[float, Field(ge=0, le=1)] = 1
    rejected: bool | None = None
    choices: tuple[Outline, ...] | None = Field(None, max_length=MOST_CHOICES)
    """The outlines that a click gave, its own among them."""


def checked(changes: Sequence[Change], proposals: Mapping[str, Json]) -> Sequence[Change]:
    """Returns an editor's changes, unless they would leave a proposal that cannot be read."""
    own = (it for it in changes if it.collection == "proposals")
    try:
        for proposal in filter(None, make(own, lambda _, key: proposals.get(key)).things.get("proposals", {}).values()):
            KeptProposal.model_validate(proposal)
    except ValidationError as error:
        raise UserError("change_refused", cause=first_problem(error)) from None
    return changes


class Added(NamedTuple):
    changes: list[Change]
    ids: list[str]
    """Those of the proposals that stand for what was found."""


def added(board: Board, proposals: Mapping[str, Json], search: Search, found: Sequence[Proposal]) -> Added:
    """Returns the changes that add a search's results to a draft's proposals. `board` is the one that was searched.

    What the GM has accepted, rejected or been offered is not proposed again, unless they have pointed at it.
    """
    storeys = storeys_of(board)
    storey = storey_named(storeys, search)
    known = _shapes_on(board, storeys, storey, {key: Obstacle.model_validate(it) for key, it in proposals.items()})
    known |= _shapes_on(board, storeys, storey, board.obstacles)
    result = Added([], [])

    def like(proposal: Proposal) -> list[str]:
        shape = polygon(proposal.outline)
        near = ((key, it) for key, it in known.items() if it.intersects(shape))
        return [key for key, it in near if it.intersection(shape).area > SAME_OBJECT * it.union(shape).area]

    def propose(proposal: Proposal, **more: object) -> None:
        fields = {"preset": proposal.preset, "confidence": proposal.confidence, **more}
        change = new_obstacle(board, storeys, storey, proposal.outline, fields, proposal.tile)
        result.changes.append(change.model_copy(update={"collection": "proposals"}))
        result.ids.append(change.id)

    def undecided(keys: Iterable[str | None]) -> list[str]:
        return [key for key in keys if key and key in proposals and key not in board.obstacles]

    if isinstance(search, Pointing) and found:
        for key in undecided(dict.fromkeys([*like(found[0]), search.replaces])):
            result.changes.extend(change_of("proposals", key, proposals[key], None))
        propose(found[0], choices=[[list(corner) for corner in it.outline] for it in found[:MOST_CHOICES]])
        return result
    for proposal in found:
        if not (keys := like(proposal)):
            propose(proposal)
        elif isinstance(search, FindLike):
            for key in (it for it in undecided(keys) if not proposals[it].get("rejected")):
                result.changes.extend(change_of("proposals", key, proposals[key], {"preset": proposal.preset}))
                result.ids.append(key)
    return result


def search_noted(scene: PreparedScene, board: Board, search: Search) -> list[Change]:
    """Returns the change by which a draft remembers that a storey's whole picture was searched, whatever was found."""
    storey = storey_at(scene.storeys, search.level, search.elevation)
    return scene.change_of("searches", storey.key, {"done": True}) if board.picture_of(search) else []


def unsearched(scene: PreparedScene, board: Board) -> list[NamedStorey]:
    """Returns the storeys whose pictures have not been searched. `board` has the pictures that are known.

    A draft that keeps no note of a search may still have its proposals. Those of a click have `choices`.
    """
    found = {key: Obstacle.model_validate(it) for key, it in scene.things["proposals"].items() if not it.get("choices")}
    return [
        storey
        for storey in pictured_storeys(board, scene.storeys, scene.source)
        if storey.key not in scene.things["searches"] and not _shapes_on(board, scene.storeys, storey, found)
    ]


def _shapes_on(
    board: Board, storeys: Sequence[NamedStorey], storey: NamedStorey, obstacles: Mapping[str, Obstacle]
) -> dict[str, Shape]:
    """Returns the outline of each obstacle that stands on a storey, in canvas pixels."""
    shapes = {}
    for key, obstacle in obstacles.items():
        if holder := board.holder(holder_id(key)):
            _, solids = parts_of(key, obstacle.model_copy(update={"cover": "half"}), holder, board.dimensions)
            if stands_on(board, storeys, storey, solids):
                shapes[key] = polygon(reframed(obstacle.outline, obstacle.frame, holder.frame))
    return shapes
