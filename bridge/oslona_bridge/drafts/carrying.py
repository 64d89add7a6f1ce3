"""Carrying a draft's work over to a scene that has changed in Foundry since."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.prepared import documents_of, own_flags
from oslona_bridge.drafts.stored import Revision
from oslona_bridge.foundry.board import Collection
from oslona_bridge.foundry.changes import difference, patched


class Carried(NamedTuple):
    work: Revision
    lost: int
    """How many changed documents the scene no longer has."""


class SceneVersions:
    """The export that a draft was made on, and today's."""

    def __init__(self, old: Json, new: Json) -> None:
        self._old, self._new = documents_of(old), documents_of(new)
        self._old_flags, self._new_flags = own_flags(old), own_flags(new)

    @property
    def differ(self) -> bool:
        return (self._old, self._old_flags) != (self._new, self._new_flags)

    def agree_on(self, revisions: Iterable[Revision]) -> bool:
        """Returns whether Foundry has left alone all that these revisions touch, so that they still hold."""
        return all(
            (revision.flags is None or self._old_flags == self._new_flags)
            and all(
                self._old[name].get(key) == self._new[name].get(key)
                for name, changed in revision.documents.items()
                for key in changed
            )
            for revision in revisions
        )

    def carry(self, work: Revision) -> Carried:
        """Each field that the GM changed in the draft keeps that value, and every other is as Foundry has it."""
        documents: dict[Collection, dict[str, Json | None]] = {}
        lost = 0
        for name, changed in work.documents.items():
            old, new, carried = self._old[name], self._new[name], documents.setdefault(name, {})
            for key, document in changed.items():
                if key not in old:
                    # The scene has a document that was made in the draft if that has been sent to Foundry.
                    carried[key] = document and patched(new.get(key, {}), document) if key in new else document
                elif (new_key := _key_among(new, key, old[key])) is None:
                    lost += document is not None
                else:
                    carried[new_key] = document and patched(new[new_key], difference(old[key], document))
        flags = None if work.flags is None else patched(self._new_flags, difference(self._old_flags, work.flags))
        return Carried(Revision(documents=documents, flags=flags, dismissed=work.dismissed), lost)


def _key_among(documents: Mapping[str, Json], key: str, document: Json) -> str | None:
    """A document with no id of its own is only numbered, so it is known again by its content alone."""
    if document.get("_id") == key or documents.get(key) == document:
        return key if key in documents else None
    return next((other for other, it in documents.items() if it == document), None)
