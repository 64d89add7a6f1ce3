"""What searches have found, as a draft keeps it, and the groups in which the GM is asked about it.

A thing is one proposal, whose outline is what the picture shows of it. A tree is two: its crown, and a trunk that
names the crown.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field, ValidationError

from oslona_bridge.basics.errors import UserError, first_problem
from oslona_bridge.basics.fields import Count, Id, Json, Text
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.engine.protocol.finding import FindLike, Pointing, Proposal, Search
from oslona_bridge.engine.scene_check import pictured_storeys
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import Change, change_of, make
from oslona_bridge.foundry.outlines import Obstacle, Outline, holder_id, parts_of, reframed
from oslona_bridge.foundry.storeys import NamedStorey, stands_on, storey_at, storey_named, storeys_of
from oslona_bridge.foundry.tagging import new_obstacle
from oslona_rules.geometry.plane import Bounds
from oslona_rules.geometry.shapes import Shape, polygon

SAME_OBJECT = 0.5
"""Two outlines are taken for the same object if they share more than this much of what they cover together."""
MOST_CHOICES = 20
_FOUND_KEYS = {"outline", "frame", "levels", "floor", "ceiling", "preset", "guessed", "confidence", "group", "crown"}
"""A search of a whole picture ends with no other keys in a proposal."""


class KeptProposal(Obstacle):
    """It is accepted while the scene has an obstacle of the same id."""

    confidence: Annotated[float, Field(ge=0, le=1)] = 1
    rejected: bool | None = None
    choices: tuple[Outline, ...] | None = Field(None, max_length=MOST_CHOICES)
    """The outlines that a click gave, its own among them."""
    group: Count | None = None
    """Like things of one search and storey share it, the lowest mattering most. Those with none go by their kind."""
    stray: bool | None = None
    """The GM has taken it out of its group."""
    answered: bool | None = None
    """The GM has named it. That may have been in Foundry, whose obstacles the draft does not follow."""
    guess: Text | None = None
    """The kind that it was taken for, once its group has been answered."""
    crown: Id | None = None
    """It is the trunk of the tree that has this proposal for its crown."""
    origin: Obstacle | None = None
    """Its outline and frame before the GM changed them. A search knows it by those too."""
    interim: bool | None = None
    """Its search had not ended. If that was broken off, the next one replaces it."""


def checked(changes: Sequence[Change], proposals: Mapping[str, Json]) -> Sequence[Change]:
    """Returns an editor's changes, unless they would leave a proposal that cannot be read."""
    own = (it for it in changes if it.collection == "proposals")
    try:
        for proposal in filter(None, make(own, lambda _, key: proposals.get(key)).things.get("proposals", {}).values()):
            KeptProposal.model_validate(proposal)
    except ValidationError as error:
        raise UserError("change_refused", cause=first_problem(error)) from None
    return changes


def open_groups(scene: PreparedScene) -> int:
    """Returns how many groups await an answer, on all storeys. Accepting a guess does not answer it."""

    def group_of(key: str, it: KeptProposal) -> object:
        return key if it.stray else (it.preset, it.levels, it.floor) if it.group is None else it.group

    def is_open(key: str, it: KeptProposal) -> bool:
        holder, obstacle = scene.board.holder(holder_id(key)), scene.board.obstacles.get(key)
        is_shown = holder and not holder.hidden and not it.crown
        return bool(is_shown and not (it.answered or it.rejected) and (not obstacle or obstacle.guessed))

    kept = ((key, KeptProposal.model_validate(it)) for key, it in scene.things["proposals"].items())
    return len({group_of(key, it) for key, it in kept if is_open(key, it)})


def storeys_asking(scene: PreparedScene) -> list[NamedStorey]:
    """Returns the storeys on which a group awaits an answer."""
    proposals = scene.things["proposals"]
    outlines = {key: Obstacle.model_validate(it) for key, it in proposals.items()}

    def is_asking(storey: NamedStorey) -> bool:
        own = {key: proposals[key] for key in _shapes_on(scene.board, scene.storeys, storey, outlines)}
        return open_groups(replace(scene, things={**scene.things, "proposals": own})) > 0

    return list(filter(is_asking, scene.storeys))


class Added(NamedTuple):
    changes: list[Change]
    ids: list[str]
    """Those of the things that stand for what was found. A tree's is that of its crown."""


class _Outlined(NamedTuple):
    key: str
    shape: Shape
    bounds: Bounds


class Additions:
    """Adds the results of one search to a draft's proposals.

    What the GM has accepted, rejected or been offered is not proposed again, unless they have pointed at it. A search
    may give its results several times. Each then replaces the last, but for what the GM has touched in between.
    """

    def __init__(self, board: Board, search: Search) -> None:
        """`board` is the one that is searched."""
        self._board, self._search, self._storeys = board, search, storeys_of(board)
        self._storey = storey_named(self._storeys, search)
        self._written: dict[str, Json] = {}
        """This search's proposals, as it last wrote them."""

    def take_over(self, proposals: Mapping[str, Json]) -> None:
        """Counts as this search's own what an earlier one of the storey left when it was broken off."""
        touched = {it.get("crown", key) for key, it in proposals.items() if not _is_as_found(it)}
        left = {key: it for key, it in proposals.items() if it.get("interim") and it.get("crown", key) not in touched}
        self._written = {it.key: left[it.key] for it in self._outlines(left)} | self._written

    def of(
        self,
        found: Sequence[Proposal],
        proposals: Mapping[str, Json],
        obstacles: Mapping[str, Obstacle],
        *,
        is_interim: bool = False,
    ) -> Added:
        """Returns the changes to make to the draft's proposals, given those and the scene's obstacles as they are."""
        untouched = self._untouched(proposals, obstacles)
        others = {key: it for key, it in proposals.items() if key not in untouched}
        touched = {key: it for key, it in self._written.items() if key not in untouched}
        present = [*self._outlines(others), *self._outlines(obstacles)]
        # What the GM has moved or dropped is also known by the place where it was found.
        origins = {key: it | it["origin"] for key, it in others.items() if it.get("origin")}
        known = [*present, *self._outlines(origins | touched)]
        replaceable = self._outlines({key: it for key, it in untouched.items() if "crown" not in it})
        trunks = {it["crown"]: key for key, it in proposals.items() if it.get("crown")}
        first_group = 1 + max((it.get("group") or 0 for it in others.values()), default=0)
        wanted: dict[str, Json | None] = dict.fromkeys(untouched)
        ids: list[str] = []

        def propose(proposal: Proposal, **more: object) -> None:
            # A thing keeps its id from one result to the next, so that the GM's selection and undo still find it.
            free = (key for key in _alike(proposal, replaceable) if wanted[key] is None)
            old = next((key for key in free if holder_id(key) == (proposal.tile or "")), None)
            group = first_group + proposal.group
            shared = {"confidence": proposal.confidence, "group": group, "interim": is_interim or None}
            key, fields = self._made(proposal.crown or proposal, proposal.tile, shared | more)
            wanted[old or key] = fields
            ids.append(old or key)
            if proposal.crown:
                trunk, fields = self._made(proposal, proposal.tile, shared | {"crown": old or key})
                wanted[trunks.get(old, trunk)] = fields

        def undecided(keys: Sequence[str]) -> list[str]:
            things = dict.fromkeys(proposals[key].get("crown") or key for key in keys if key in proposals)
            return [key for key in things if key in proposals and key not in obstacles]

        if isinstance(self._search, Pointing) and found:
            for key in undecided([*_alike(found[0], present), self._search.replaces or ""]):
                wanted |= dict.fromkeys([key, trunks.get(key, key)])
            painted = ((it.crown or it).outline for it in found[:MOST_CHOICES])
            propose(found[0], choices=[[list(corner) for corner in outline] for outline in painted])
        else:
            for proposal in found:
                if not (keys := _alike(proposal, known)):
                    propose(proposal)
                elif own := [key for key in keys if key in touched and "crown" not in touched[key]]:
                    ids.append(own[0])
                elif isinstance(self._search, FindLike):
                    for key in (it for it in undecided(keys) if not _keys_of(proposals[it]) & {"rejected", "answered"}):
                        is_named = _is_named(proposals[key])
                        tag = {} if proposal.crown or key in trunks or is_named else proposal.tag
                        wanted[key] = proposals[key] | tag | {"group": first_group + proposal.group}
                        ids.append(key)
        self._written = touched | {key: it for key, it in wanted.items() if it}
        return Added([it for key, new in wanted.items() for it in _replacement(key, proposals.get(key), new)], ids)

    def _untouched(self, proposals: Mapping[str, Json], obstacles: Mapping[str, Obstacle]) -> dict[str, Json]:
        """Returns those of this search's proposals that the GM has done nothing to, nor to their tree's other part."""
        written = self._written
        touched = {it.get("crown", key) for key, it in written.items() if proposals.get(key) != it or key in obstacles}
        return {key: it for key, it in written.items() if it.get("crown", key) not in touched}

    def _made(self, part: Proposal, tile: str | None, more: Json) -> tuple[str, Json]:
        """Returns a new id, and the fields with which a draft keeps one part of a thing."""
        change = new_obstacle(self._board, self._storeys, self._storey, part.outline, part.tag | more, tile)
        return change.id, change.after or {}

    def _outlines(self, things: Mapping[str, Json] | Mapping[str, Obstacle]) -> list[_Outlined]:
        obstacles = {key: Obstacle.model_validate(it) for key, it in things.items()}
        shapes = _shapes_on(self._board, self._storeys, self._storey, obstacles)
        return [_Outlined(key, it, Bounds(*it.bounds)) for key, it in shapes.items()]


def _keys_of(proposal: Json) -> set[str]:
    """A key that was unset is null once the draft has been opened again."""
    return {key for key, it in proposal.items() if it is not None}


def _is_named(proposal: Json) -> bool:
    """Returns whether the GM has said what it is, though they may not have accepted it."""
    return not proposal.get("guessed") and bool(_keys_of(proposal) & {"preset", "cover", "ground"})


def _is_as_found(proposal: Json) -> bool:
    return _keys_of(proposal) - {"interim"} <= _FOUND_KEYS and not _is_named(proposal)


def _alike(proposal: Proposal, known: Sequence[_Outlined]) -> list[str]:
    """Returns the ids of the outlines that are the same as a thing's, or as a tree's trunk or its crown."""
    keys: list[str] = []
    for shape in (polygon(part.outline) for part in proposal.parts):
        bounds = Bounds(*shape.bounds)
        near = (it for it in known if bounds.meets(it.bounds))
        keys += (it.key for it in near if shape.intersection(it.shape).area > SAME_OBJECT * shape.union(it.shape).area)
    return keys


def _replacement(key: str, old: Json | None, new: Json | None) -> list[Change]:
    return change_of("proposals", key, old, dict.fromkeys(old) | new if old and new else new)


def search_noted(scene: PreparedScene, board: Board, search: Search) -> list[Change]:
    """Returns the change by which a draft remembers that a storey's whole picture was searched, whatever was found."""
    storey = storey_at(scene.storeys, search.level, search.elevation)
    return scene.change_of("searches", storey.key, {"done": True}) if board.picture_of(search) else []


def unsearched(scene: PreparedScene, board: Board) -> list[NamedStorey]:
    """Returns the storeys whose pictures have not been searched. `board` has the pictures that are known.

    A draft that keeps no note of a search may still have its proposals, which then belong to no group.
    """
    proposals = scene.things["proposals"].items()
    found = {key: Obstacle.model_validate(it) for key, it in proposals if not it.keys() & {"group", "choices", "crown"}}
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
            standing = obstacle.model_copy(update={"cover": "half", "destroyed": False})
            _, solids = parts_of(key, standing, holder, board.dimensions)
            if stands_on(board, storeys, storey, solids):
                shapes[key] = polygon(reframed(obstacle.outline, obstacle.frame, holder.frame))
    return shapes
