"""The calls and notices that carry changes to a scene's cover into Foundry."""

from typing import Literal

from oslona_bridge.basics.fields import Count, Id, Model, Text
from oslona_bridge.engine.protocol.changes import CoverChange
from oslona_bridge.engine.protocol.lessons import Lesson, LessonCall


class SceneMarks(Model):
    """What a prepared scene is recognised by. A copy that was imported from a pack has another id."""

    id: str
    name: str
    width: float | None
    height: float | None
    padding: float
    grid: float
    """The size of a space in pixels. With the three fields before it, it decides where on the canvas the map lies."""
    walls: list[list[float]]
    """The ends of a few of its walls."""


class Preparation(Model):
    """What the GM changed in a scene on the review page. Saved as JSON, this is the file that the module imports."""

    format: Literal["oslona-preparation"]
    version: Literal[1]
    scene: SceneMarks
    baseline: str
    """It names the scene as it was opened. A preparation replaces an earlier one that has the same baseline."""
    changes: list[CoverChange]


class SendingNotice(Model):
    """The tab shows the GM what would change, and calls `sending.answer` once they have decided."""

    id: str
    action: Literal["send", "undo", "withdraw"]
    """An undo is of the latest sending to this scene. A request is withdrawn when nobody waits for it any more."""
    preparation: Preparation | None = None


class Sent(Model):
    """What came of a request."""

    outcome: Literal["applied", "unchanged", "undone", "nothing_to_undo", "cancelled", "failed"]
    scene: Text = ""
    """The name of the scene in Foundry."""
    left_out: Count = 0
    """The number of changes that no longer match that scene."""


class SendingAnswer(Sent):
    id: Id


CALLS: dict[str, tuple[type[Model], type[Model] | None]] = {
    "lesson": (LessonCall, Lesson),
    "sending.listen": (Model, None),
    "sending.answer": (SendingAnswer, None),
}
"""A tab is sent the notice `sending` only after its `sending.listen`, which is how an older module is told apart."""
NOTICES: dict[str, type[Model]] = {"sending": SendingNotice}
