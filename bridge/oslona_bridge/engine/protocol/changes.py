"""Changes to a scene's cover on their way into Foundry: lessons from an overruling, and prepared scenes."""

from typing import Literal

from oslona_bridge.basics.fields import Count, DegreeName, Id, Model, Text
from oslona_bridge.engine.protocol.finding import Find
from oslona_bridge.engine.protocol.session import Notice
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.outlines import Frame


class LessonCall(Find):
    """The bridge works out the storey by itself, from where the target stood."""

    decision: Id
    """A decision in the log. Until it has been stored, the call fails with NOT_FOUND."""
    degree: DegreeName
    """What the GM chose."""


class LessonPart(Model):
    """One thing that a lesson does, for the card to put into words."""

    how: Literal["retag", "raise", "confirm", "outline", "line"]
    """It tags what is there, makes that its tall kind, confirms a guess, outlines something in the picture, or draws a
    line in front of the target."""
    kind: str
    name: str = ""
    pieces: int = 1
    """The number of walls that the obstacle is joined from."""
    taller: bool = False
    """The obstacle is also made taller, because it hid too little."""
    becomes: str | None = None
    """The tall kind that it is raised to."""


class Alike(Model):
    """A lesson that raises an obstacle to its tall kind, for that one and for all that are like it."""

    count: int
    changes: list[Change]


class Lesson(Model):
    verdict: Literal[
        "offer", "known", "creatures_own", "floor", "ground", "other_module", "spell", "scene_not_kept", "no_way"
    ]
    """Only an offer has changes. The others say why there are none:

    - `known`: the scene already gives that degree.
    - `creatures_own`: a status or a feature had the last word, so the scene was not at fault.
    - `floor`: a floor decided, and a tag on it would hold for the whole storey.
    - `ground`: the ground decided, and no tag changes what that hides.
    - `other_module`: another module's terrain decided, and only that module changes it.
    - `spell`: the wall of a spell decided, and goes with its area.
    - `scene_not_kept`: the log does not know where everyone stood.
    - `no_way`: nothing that was tried gave that degree.
    """
    parts: list[LessonPart]
    changes: list[Change]
    """With these made, the shot has been ruled on again, and came out at the GM's degree."""
    alike: Alike | None = None


class SceneMarks(Model):
    """What a prepared scene is recognised by. A copy that was imported from a pack has another id."""

    id: str
    name: str
    frame: Frame | None
    """Where its picture lies. In a scene whose picture lies elsewhere, the places of walls are moved to match."""
    walls: list[list[float]]
    """The ends of a few of its walls."""


class Part(Model):
    """The changes that were new at one sending. A scene takes each part once, and keeps its id until that is undone."""

    id: str
    changes: list[Change]


class Preparation(Model):
    """What the GM changed in a scene on the review page. Saved as JSON, this is the file that the module imports."""

    format: Literal["oslona-preparation"]
    version: Literal[2]
    scene: SceneMarks
    baseline: str
    """It names the draft, so that its last sending can be found and undone."""
    parts: list[Part]


class ReceivedParts(Model):
    ids: frozenset[Id]
    """Those of all the parts that the world's scenes have been sent."""


class SendingNotice(Notice):
    """The tab shows the GM what would change, and calls `sending.answer` once they have decided."""

    name = "sending"

    id: str
    action: Literal["send", "undo", "withdraw"]
    """An undo is of the latest sending to this scene. A request is withdrawn when nobody waits for it any more."""
    preparation: Preparation | None = None
    preparations: list[Preparation] | None = None
    """For a whole adventure it replaces `preparation`. It is empty for an undo, which is of the latest such sending."""


class Sent(Model):
    """What came of a request."""

    outcome: Literal["applied", "unchanged", "undone", "nothing_to_undo", "cancelled", "failed"]
    scene: Text = ""
    """The name of the scene in Foundry."""
    scenes: Count = 0
    """The number of scenes that were changed, if the request was for a whole adventure."""
    left_out: Count = 0
    """The number of changes that no longer match that scene."""


class SendingAnswer(Sent):
    id: Id
