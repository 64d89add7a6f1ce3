"""A draft's work: adding to it, laying it over the scene as that is today, and what of it Foundry lacks."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache
from itertools import chain

from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.stored import Changes, Part, Step, Work
from oslona_bridge.engine.protocol import changes as wire
from oslona_bridge.foundry.changes import PATHS, Change, Changeable, net, new_id, place_of
from oslona_bridge.foundry.outlines import Frame, reframed

MOST_LISTS = 50
"""Past this many lists of changes, they are joined into one."""
MARKING_WALLS = 12


def is_for_foundry(change: Change) -> bool:
    """Tokens and the states of doors are only for trying things out."""
    is_door = change.before is not None and "ds" in (change.after or ())
    return change.collection in PATHS and change.collection != "tokens" and not is_door


def with_changes(work: Work, changes: Sequence[Change]) -> Work:
    """Returns the work with changes added that have just been made."""

    def added(lists: tuple[Changes, ...], new: Changes) -> tuple[Changes, ...]:
        lists = (*lists, new) if new else lists
        return lists if len(lists) <= MOST_LISTS else (tuple(net(chain(*lists))),)

    unsent = added(work.unsent, tuple(filter(is_for_foundry, changes)))
    trials = added(work.trials, tuple(it for it in changes if not is_for_foundry(it)))
    return work.model_copy(update={"unsent": unsent, "trials": trials})


def laid_over(scene: PreparedScene, work: Work, frame: Frame | None) -> tuple[PreparedScene, Work, int]:
    """Returns a scene that has just been read with the work made on it, the work, and how many things it did not fit.

    What Foundry has changed since stays as Foundry has it. `frame` is where the picture lay when the work was done.
    """
    work = _each_change(work, _carrier(scene, frame))
    received = scene.board.dimensions.document.flags.oslona.received
    scene, parts = scene.after(it for part in work.parts if not received.get(part.id) for it in part.changes)
    scene, aside = scene.after(work.aside)
    scene, unsent = scene.after(net(chain(*work.unsent)))
    scene, trials = scene.after(net(chain(*work.trials)))
    returned = {(it.collection, it.id) for it in aside.done}
    still_aside = (*(it for it in work.aside if (it.collection, it.id) not in returned), *unsent.left_out)
    lists = {
        "aside": still_aside,
        "unsent": (tuple(net([*aside.done, *unsent.done])),),
        "trials": (tuple(trials.done),),
    }
    left_out = {(it.collection, it.id) for made in (parts, aside, unsent) for it in made.left_out}
    return scene, work.model_copy(update=lists), len(left_out)


def sealed(work: Work) -> Work:
    """Returns the work with all that is unsent made a part, which Foundry can then be given exactly once."""
    changes = tuple(net(chain(*work.unsent)))
    parts = (*work.parts, Part(id=new_id(), changes=changes)) if changes else work.parts
    return work.model_copy(update={"parts": parts, "unsent": (), "aside": () if changes else work.aside})


def with_arrivals(work: Work, received: Container[str]) -> Work:
    """Returns the work with a note of which parts Foundry has."""
    parts = tuple(it.model_copy(update={"has_arrived": it.id in received}) for it in work.parts)
    return work.model_copy(update={"parts": parts})


def lacking(work: Work) -> list[Change]:
    """Returns the changes that Foundry does not have."""
    return net(chain(*(it.changes for it in work.parts if not it.has_arrived), *work.unsent))


def size_of(work: Work) -> int:
    """Returns how many things the GM has changed that are in the draft alone."""
    trials = [it for it in net(chain(*work.trials)) if it.collection not in ("proposals", "pictures", "searches")]
    return len(lacking(work)) + len(work.aside) + len(trials)


class Unsent(Model):
    """How many changes of each kind Foundry lacks."""

    defaults: int
    tagged: int
    """Walls, tiles and regions that have another tag."""
    walls: int
    obstacles: int
    left_out: int
    """These are not sent, because Foundry has changed their things since."""
    was_sent: bool
    """Whether Foundry has any of the draft."""


def unsent_of(work: Work, left_out: int) -> Unsent:
    counts = dict.fromkeys(("defaults", "tagged", "walls", "obstacles"), 0)
    for change in lacking(work):
        paths = (change.before and change.after) or {}
        if change.collection == "scene":
            counts["defaults"] += len(paths)
        elif paths and all(path.startswith("flags.oslona.") for path in paths):
            counts["tagged"] += 1
        else:
            counts["walls" if change.collection == "walls" else "obstacles"] += 1
    return Unsent(**counts, left_out=left_out, was_sent=any(it.has_arrived for it in work.parts))


def preparation_of(scene: PreparedScene, parts: Iterable[Part], key: str) -> wire.Preparation:
    """Returns the parts of the draft with this key, as Foundry takes them."""
    board = scene.board
    walls = [ends for wall in scene.opened["walls"].values() if (ends := place_of("walls", wall))]
    marks = wire.SceneMarks(
        id=board.dimensions.document.id,
        name=board.name,
        frame=board.holder_itself.frame,
        walls=walls[:: max(1, len(walls) // MARKING_WALLS)][:MARKING_WALLS],
    )
    sent = [wire.Part(id=it.id, changes=[change.for_foundry() for change in it.changes]) for it in parts]
    return wire.Preparation(format="oslona-preparation", version=2, scene=marks, baseline=key, parts=sent)


def _each_change(work: Work, carry: Callable[[Change], Change]) -> Work:
    def carried(changes: Changes) -> Changes:
        return tuple(map(carry, changes))

    groups: dict[str, Sequence[Part | Step]] = {"parts": work.parts, "undo": work.undo, "redo": work.redo}
    return work.model_copy(
        update={
            "aside": carried(work.aside),
            "unsent": tuple(map(carried, work.unsent)),
            "trials": tuple(map(carried, work.trials)),
            **{
                name: tuple(it.model_copy(update={"changes": carried(it.changes)}) for it in group)
                for name, group in groups.items()
            },
        }
    )


def _carrier(scene: PreparedScene, then: Frame | None) -> Callable[[Change], Change]:
    """Returns a function that fits a change to a scene whose picture may have moved, or whose walls are renumbered."""
    now = scene.board.holder_itself.frame
    has_moved = reframed([(0, 0), (1, 1)], then, now) != ((0, 0), (1, 1))

    @cache
    def numbered(collection: Changeable) -> dict[tuple[float, ...], str]:
        """A document with no id of its own is only numbered, so it is known again by its place alone."""
        things = ((key, it) for key, it in scene.things[collection].items() if it.get("_id") != key)
        return {tuple(place_of(collection, it) or ()): key for key, it in things}

    def moved(numbers: Sequence[float]) -> list[float]:
        return [
            round(it) for point in reframed(zip(numbers[::2], numbers[1::2], strict=True), then, now) for it in point
        ]

    def on_picture(collection: Changeable, fields: Json | None) -> Json | None:
        if fields and collection == "walls" and (ends := place_of("walls", fields)):
            return fields | {"c": moved(ends)}
        if fields and collection == "tokens":
            at = dict(zip("xy", moved([fields.get("x") or 0, fields.get("y") or 0]), strict=True))
            return fields | {axis: it for axis, it in at.items() if axis in fields}
        if fields and collection == "pictures" and (picture := fields.get("picture")):
            return fields | {"picture": picture | {"bounds": moved(picture["bounds"])}}
        return fields

    def carry(change: Change) -> Change:
        collection, place = change.collection, change.place
        if has_moved:
            place = moved(place) if place and collection == "walls" else place
            sides = {side: on_picture(collection, getattr(change, side)) for side in ("before", "after")}
            change = change.model_copy(update=sides | {"place": place})
        thing = scene.thing(collection, change.id)
        if not place or (thing and (thing.get("_id") == change.id or place_of(collection, thing) == place)):
            return change
        # One that is no longer found must not be taken for the document that has its number now.
        key = numbered(collection).get(tuple(place), f"{change.id}-gone" if thing else change.id)
        return change.model_copy(update={"id": key})

    return carry
