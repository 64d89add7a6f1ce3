"""What a draft's file holds. GMs have such files, so a change to these models needs a new FORMAT and a migration."""

from typing import Annotated, Literal

from pydantic import Field

from oslona_bridge.basics.fields import Count, Json, Model, Text
from oslona_bridge.foundry.board import Backdrop, Collection, StoreyName

FORMAT = 1

FileHash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
"""The SHA-256 of a file that is kept beside the drafts, which is also its name there."""
DraftKey = Annotated[str, Field(pattern=r"^[0-9a-f]{32}(-[0-9a-f]{8})?$")]
"""The name of a draft's file. One that was set aside as damaged has the second part."""
SourceKind = Literal["demo", "live", "decision", "file", "package"]


class SceneOrigin(Model):
    """Where a scene came from."""

    source: SourceKind
    id: Text = ""
    """The id of a decision or of a live scene, or the key of a scene among those of its file, world or module."""
    game: Text = ""
    package: Text = ""
    """The kind of a world or module and its folder, such as `worlds/strahd`."""
    file: FileHash | None = None
    """The file that was dropped on the page."""
    scene: Text = ""
    """The scene's id in Foundry, if that is known."""
    title: Text = ""
    """The name of the game, world, module or file."""


class Revision(Model):
    """Some parts of a scene, each whole. What it leaves out stays as it is."""

    documents: dict[Collection, dict[str, Json | None]] = Field(default_factory=dict)
    """Foundry's documents by their ids, with None for one that is deleted."""
    flags: Json | None = None
    """The scene's own `flags.oslona`."""
    dismissed: tuple[str, ...] | None = None
    """The keys of all the findings of the scene check that are dismissed."""

    @property
    def size(self) -> int:
        """How many things it changes."""
        return sum(map(len, self.documents.values())) + (self.flags is not None) + len(self.dismissed or ())


class HistoryStep(Model):
    """One step of undo or of redo."""

    revision: Revision
    storey: StoreyName
    """The storey that was shown when the change was made."""


class StoredDraft(Model):
    format: Literal[1] = 1
    name: Text
    origin: SceneOrigin
    saved_at: Count
    """In milliseconds since 1970."""
    opened: FileHash
    """The scene's export as it was opened."""
    work: Revision
    """All that the GM has changed of that."""
    undo: tuple[HistoryStep, ...] = ()
    redo: tuple[HistoryStep, ...] = ()
    """In both, the step that comes next is the last."""
    pictures: tuple[Backdrop, ...] = ()
    """The pictures that the GM gave the scene. Each is kept beside the drafts too."""
