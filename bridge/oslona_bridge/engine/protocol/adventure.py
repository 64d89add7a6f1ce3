"""A whole adventure: the queue of scenes to search, and the list that shows how far each has come."""

from typing import Literal

from pydantic import Field

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import Count, Id, Json, Model, Text
from oslona_bridge.basics.limits import MAX_DOCUMENTS
from oslona_bridge.engine.protocol.session import Notice
from oslona_bridge.foundry.board import PlacedPicture, StoreyName
from oslona_bridge.foundry.storeys import NamedStorey

SceneState = Literal["waiting", "searching", "passed_over", "searched", "answered", "sent"]
"""A scene is `searched` while it has questions, or if nothing was found, and `sent` once Foundry has its answers."""
Activity = Literal["idle", "stopped", "downloading", "searching", "yielding_to_game", "yielding_to_gm"]


class AdventureScene(Model):
    draft: str
    """The key of its draft."""
    can_open: bool
    """A scene that cannot be read has no draft."""
    id: str
    """Its id in Foundry, if that is known."""
    name: str
    title: str
    """The name of the game, world, module or file that it is from."""
    state: SceneState
    questions: int
    asking: list[StoreyName]
    """The storeys that have questions."""
    has_unsent: bool
    was_sent: bool
    """Whether Foundry has any sending of it."""
    problems: list[Phrase]
    """Why it, or a part of it, was passed over."""


class Adventure(Model):
    activity: Activity
    done: float
    """The share of the listed area that has been searched, or while the model is downloaded, the share of that."""
    seconds_left: int | None
    """It is null until the rate has been measured."""
    arriving: int
    """How many scenes are still to be read, or handed over by Foundry."""
    problem: Phrase | None
    """What is wrong with the queue as a whole."""
    scenes: list[AdventureScene]


class AdventureChanged(Notice):
    name = "adventure"


class HandOverWanted(Notice):
    """The GM has asked on the page for all the scenes of this tab's world."""

    name = "adventure.wanted"


class GoOn(Model):
    agreed: bool = False
    """The user was told the size and the source of the model's download, and agreed to it."""


class ScenesToCome(Model):
    count: Count


class WholeScene(Model):
    scene: Json


class WantedStoreys(Model):
    storeys: list[NamedStorey]
    wanted: list[int]
    """The indices of those whose pictures the queue lacks, and that have not been searched."""


class HandedStorey(StoreyName):
    picture: PlacedPicture | None = None
    """It has been sent with `picture.put`."""
    problem: Text = ""
    """Why the browser could not read the picture, or some of it, in the GM's language."""


class HandedScene(WholeScene):
    storeys: tuple[HandedStorey, ...] = Field(max_length=MAX_DOCUMENTS["levels"])
    tile_files: dict[Id, Text] = Field(default_factory=dict, max_length=MAX_DOCUMENTS["tiles"])
