"""The call that asks how a scene would have to change, for a shot to be ruled as the GM overruled it."""

from typing import Literal

from oslona_bridge.basics.fields import DegreeName, Id, Model
from oslona_bridge.engine.protocol.changes import CoverChange
from oslona_bridge.engine.protocol.finding import Find


class LessonCall(Find):
    """The bridge works out the storey by itself, from where the target stood."""

    decision: Id
    """A decision in the log. Until it has been stored, the call fails with NOT_FOUND."""
    degree: DegreeName
    """What the GM chose."""


class LessonPart(Model):
    """One thing that a lesson does, for the card to put into words."""

    how: Literal["retag", "outline", "line"]
    """It tags what is there, outlines something in the picture, or draws a line in front of the target."""
    kind: str
    name: str = ""
    pieces: int = 1
    """The number of walls that the obstacle is joined from."""
    taller: bool = False
    """The obstacle is also made taller, because it hid too little."""


class Lesson(Model):
    verdict: Literal["offer", "known", "creatures_own", "floor", "scene_not_kept", "no_way"]
    """Only an offer has changes. The others say why there are none:

    - `known`: the scene already gives that degree.
    - `creatures_own`: a status or a feature had the last word, so the scene was not at fault.
    - `floor`: a floor decided, and a tag on it would hold for the whole storey.
    - `scene_not_kept`: the log does not know where everyone stood.
    - `no_way`: nothing that was tried gave that degree.
    """
    parts: list[LessonPart]
    changes: list[CoverChange]
    """With these made, the shot has been ruled on again, and came out at the GM's degree."""
