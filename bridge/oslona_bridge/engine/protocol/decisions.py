"""What the module reports for the log: one decision for each target of a roll, and overrides of it."""

from typing import Literal

from oslona_bridge.basics.degrees import DegreeName
from oslona_bridge.basics.fields import Count, Id, Model, Number, Text
from oslona_bridge.engine.protocol.questions import Outcome, Question
from oslona_rules.scene.features import Action
from oslona_rules.scene.question import Settings


class Named(Model):
    id: Text = ""
    name: Text = ""


class Party(Named):
    player: bool = False
    """Friendly, or owned by a player."""


class Roll(Model):
    total: Number
    """For a save, without any bonus from cover."""
    against: Number | None = None
    """The AC without any cover, or the save's DC."""
    bonus: Number = 0
    """The bonus from cover that the roll was scored with."""
    critical: bool = False
    fumble: bool = False


class Decision(Model):
    id: Id
    """Made by the module. A decision that is sent twice is stored once."""
    time: Count
    """Milliseconds since 1970, UTC."""
    status: Literal["applied", "advised", "refused", "unchecked"]
    action: Action
    scene: Named
    attacker: Party
    target: Party
    item: Named = Named()
    user: Named = Named()
    combat: Text | None = None
    round: Count | None = None
    message: Text | None = None
    """The id of the roll's chat message."""
    question: Question | None = None
    settings: Settings = Settings()
    ticket: Text | None = None
    outcome: Outcome | None = None
    """As the bridge gave it. A change made by the GM for this roll follows as an Override."""
    roll: Roll | None = None


class Override(Model):
    """The GM changed a decision's degree, or let a refused roll through. It may arrive before its decision."""

    id: Id
    decision: Id
    time: Count
    degree: DegreeName
    bonus: Number | None = None
    """The bonus that the roll is now scored with, which a floor under the AC may make less than the degree's own."""
    allowed: bool = False
    """The GM chose "Allow anyway"."""
    reason: Text = ""
    user: Named = Named()


class Keep(Model):
    """Hold a degree for a pair until one of them moves. A null degree lets go."""

    scene: Id
    attacker: Id
    target: Id
    degree: DegreeName | None


class Stored(Model):
    """Sent after the commit."""

    id: str
