"""Reads a draft of format 1, which held whole documents, and kept its outlines in regions."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from oslona_bridge.basics.fields import Count, Json, Model, Text
from oslona_bridge.drafts.prepared import AllThings, things_of
from oslona_bridge.drafts.stored import FileHash, SceneOrigin, Step, StoredDraft, Work, identity_of
from oslona_bridge.drafts.work import is_for_foundry
from oslona_bridge.foundry.board import Backdrop, StoreyName
from oslona_bridge.foundry.changes import Change, change_of, fields_of, inverse
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import by_id, scene_document
from oslona_bridge.foundry.lenient import listed
from oslona_bridge.foundry.old_regions import COLOUR
from oslona_bridge.foundry.outlines import Frame, scene_holder


class _Revision(Model):
    """Some parts of a scene, each whole. What it leaves out stays as it is."""

    documents: dict[Literal["walls", "tokens", "tiles", "regions"], dict[str, Json | None]] = Field(
        default_factory=dict
    )
    flags: Json | None = None
    """The scene's own `flags.oslona`."""
    dismissed: tuple[str, ...] | None = None


class _Step(Model):
    revision: _Revision
    storey: StoreyName


class FirstDraft(Model):
    format: Literal[1]
    name: Text
    origin: SceneOrigin
    saved_at: Count
    opened: FileHash
    work: _Revision
    undo: tuple[_Step, ...] = ()
    redo: tuple[_Step, ...] = ()
    pictures: tuple[Backdrop, ...] = ()


def with_colours(draft: FirstDraft, source: Json) -> tuple[FirstDraft, Json]:
    """Returns a draft and its export with our colour on the regions that it changes, which a running game left out."""
    if draft.origin.source not in ("live", "decision"):
        return draft, source
    draft, touched = draft.model_copy(deep=True), set()
    for revision in (draft.work, *(step.revision for step in (*draft.undo, *draft.redo))):
        for key, region in revision.documents.get("regions", {}).items():
            touched.add(key)
            if region:
                region.setdefault("color", COLOUR)
    regions = by_id("regions", listed(source.get("regions")), [])
    return draft, source | {
        "regions": [{"color": COLOUR} | it if key in touched else it for key, it in regions.items()]
    }


def migrated(draft: FirstDraft, source: Json) -> StoredDraft:
    """Returns the draft in today's format. Both arguments have been through `with_colours`."""
    frame = scene_holder(Dimensions(scene_document(source, []))).frame
    now = _revised(source, draft.work)
    changes = _between(source, now, frame)
    pictures = [Change(collection="pictures", id=it.key, before=None, after=it.model_dump()) for it in draft.pictures]

    def retraced(steps: Sequence[_Step], *, forwards: bool) -> tuple[Step, ...]:
        scene, new_steps = now, []
        for step in reversed(steps):
            made = _between(scene, scene := _revised(scene, step.revision), frame)
            new_steps.append(Step(changes=tuple(made if forwards else inverse(made)), storey=step.storey))
        return tuple(reversed(new_steps))

    work = Work(
        # The release kept work in a draft after sending it. What lies aside is used only where the scene lacks it.
        aside=tuple(filter(is_for_foundry, changes)),
        trials=((*(it for it in changes if not is_for_foundry(it)), *pictures),),
        undo=retraced(draft.undo, forwards=False),
        redo=retraced(draft.redo, forwards=True),
    )
    own = draft.model_dump(include={"name", "origin", "saved_at", "opened"})
    return StoredDraft(**own, identity=identity_of(draft.origin, source), frame=frame, work=work)


def _revised(source: Json, revision: _Revision) -> Json:
    """Returns an export with a revision made. Its dismissed findings are kept in it under a key of their own."""
    revised = dict(source)
    for name, changed in revision.documents.items():
        documents = by_id(name, listed(source.get(name)), []) | changed
        revised[name] = [it | {"_id": key} for key, it in documents.items() if it is not None]
    if revision.flags is not None:
        others = source.get("flags")
        revised["flags"] = (others if isinstance(others, dict) else {}) | {"oslona": revision.flags}
    return revised | ({} if revision.dismissed is None else {"dismissed": revision.dismissed})


def _between(first: Json, second: Json, frame: Frame | None) -> list[Change]:
    def things(source: Json) -> AllThings:
        return {
            **things_of(source, frame),
            "findings": {key: {"dismissed": True} for key in source.get("dismissed", ())},
        }

    old, new, changes = things(first), things(second), []
    for name in old:
        for key in {**old[name], **new[name]}:
            before, after = old[name].get(key), new[name].get(key)
            if before == after:
                continue
            if before is None or after is None:
                changes += change_of(name, key, before, after and fields_of(name, after))
                continue
            was = fields_of(name, before)
            # An empty group is no value, and unsetting it would take with it what has just been put there.
            fields = dict.fromkeys(was) | fields_of(name, after)
            fields = {path: it for path, it in fields.items() if path != "_id" and {} not in (it, was.get(path))}
            # A door's state stays on the page, and a wall's tag goes to Foundry.
            door = {"ds": fields.pop("ds")} if "ds" in fields else {}
            changes += change_of(name, key, before, fields) + change_of(name, key, before, door)
    return changes
