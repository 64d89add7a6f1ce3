"""A scene as it was opened, and as the GM's work has left it. Nothing here touches the disk."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from oslona_bridge.basics.errors import Phrase, UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.stored import Revision
from oslona_bridge.foundry.board import COLLECTIONS, Board, Collection, Edit
from oslona_bridge.foundry.changes import Change, patched
from oslona_bridge.foundry.documents import by_id
from oslona_bridge.foundry.lenient import dig, listed
from oslona_bridge.foundry.storeys import NamedStorey, storeys_of

Documents = Mapping[Collection, Mapping[str, Json]]
"""Foundry's whole documents, by the ids that they have on the board."""


@dataclass(frozen=True)
class PreparedScene:
    """It is never changed in place, so any thread may read it."""

    source: Json
    """The export that was opened."""
    opened_documents: Documents
    storeys: list[NamedStorey]
    """They are those of the scene as it was opened, so no edit takes a storey from under the GM."""
    documents: Documents
    flags: Json
    """The scene's own `flags.oslona`."""
    dismissed: frozenset[str]
    board: Board

    @staticmethod
    def load(source: Json, warnings: list[Phrase]) -> "PreparedScene":
        board = Board.load(source, warnings)
        documents = documents_of(source)
        return PreparedScene(source, documents, storeys_of(board), documents, own_flags(source), frozenset(), board)

    def opened(self) -> Json:
        """Returns the export that was opened, with each document's id written in."""
        return self.source | _with_ids(self.opened_documents)

    def now(self) -> Json:
        """Returns the scene as an export, with each document's id written in."""
        return self._frame() | _with_ids(self._in_order())

    def as_file(self) -> Json:
        """Returns the scene as an export in which a document that came without an id still has none."""
        return self._frame() | {name: list(documents.values()) for name, documents in self._in_order().items()}

    def work(self) -> Revision:
        """Returns all that differs from the scene as it was opened."""
        documents: dict[Collection, dict[str, Json | None]] = {}
        for name in COLLECTIONS:
            before, now = self.opened_documents[name], self.documents[name]
            if changed := {key: now.get(key) for key in {**before, **now} if before.get(key) != now.get(key)}:
                documents[name] = changed
        flags = None if self.flags == own_flags(self.source) else self.flags
        return Revision(documents=documents, flags=flags, dismissed=tuple(sorted(self.dismissed)) or None)

    def revision_for(self, change: Change) -> Revision | None:
        """Returns what a change comes to, or None if it would leave everything as it is."""
        touched: dict[tuple[Collection, str], Json | None] = {}
        for name, key, fields in change.patches:
            old = touched.get((name, key), self.documents[name].get(key))
            touched[name, key] = None if fields is None else patched(old or {"_id": key}, fields)
        documents: dict[Collection, dict[str, Json | None]] = {}
        for (name, key), document in touched.items():
            if document != self.documents[name].get(key):
                documents.setdefault(name, {})[key] = document
        flags = patched(self.flags, change.scene_flags or {})
        dismissed = self.dismissed.union(change.dismiss).difference(change.restore)
        revision = Revision(
            documents=documents,
            flags=None if flags == self.flags else flags,
            dismissed=None if dismissed == self.dismissed else tuple(sorted(dismissed)),
        )
        return None if revision == Revision() else revision

    def reverse_of(self, revision: Revision) -> Revision:
        """Returns the revision that takes another back."""
        return Revision(
            documents={
                name: {key: self.documents[name].get(key) for key in keys} for name, keys in revision.documents.items()
            },
            flags=None if revision.flags is None else self.flags,
            dismissed=None if revision.dismissed is None else tuple(sorted(self.dismissed)),
        )

    def revised(self, revision: Revision, *, strictly: bool = False) -> "PreparedScene":
        """Returns the scene with a revision made. `strictly` refuses one that leaves a document unreadable."""
        edits = [Edit(name, key, it) for name, changed in revision.documents.items() for key, it in changed.items()]
        warnings: list[Phrase] = []
        board = self.board.changed(edits, warnings)
        if strictly and any(it.document and it.id not in getattr(board, it.collection) for it in edits):
            raise UserError("change_refused", cause=warnings[-1])
        documents = dict(self.documents)
        for name, changed in revision.documents.items():
            documents[name] = {key: it for key, it in {**documents[name], **changed}.items() if it is not None}
        dismissed = self.dismissed if revision.dismissed is None else frozenset(revision.dismissed)
        scene = replace(self, documents=documents, dismissed=dismissed, board=board)
        if revision.flags is None:
            return scene
        # Every wall is read against the scene's flags.
        scene = replace(scene, flags=revision.flags)
        return replace(scene, board=Board.load(scene.now(), []))

    def _frame(self) -> Json:
        if self.flags == own_flags(self.source):
            return self.source
        others = self.source.get("flags")
        return self.source | {"flags": (others if isinstance(others, dict) else {}) | {"oslona": self.flags}}

    def _in_order(self) -> Documents:
        """A document that was deleted and brought back has its old place."""
        return {
            name: {key: now[key] for key in {**self.opened_documents[name], **now} if key in now}
            for name, now in self.documents.items()
        }


def documents_of(source: Json) -> Documents:
    return {name: by_id(name, listed(source.get(name)), []) for name in COLLECTIONS}


def own_flags(source: Json) -> Json:
    flags = dig(source, "flags", "oslona")
    return flags if isinstance(flags, dict) else {}


def _with_ids(documents: Documents) -> Json:
    return {name: [it | {"_id": key} for key, it in group.items()] for name, group in documents.items()}
