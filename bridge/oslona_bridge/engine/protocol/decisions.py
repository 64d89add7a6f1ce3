"""What the module reports for the log: one decision for each target of a roll, and what the GM says of it."""

from typing import Literal

from pydantic import FiniteFloat

from oslona_bridge.basics.fields import Count, DegreeName, Id, Model, Number, Text
from oslona_bridge.engine.protocol.questions import Outcome, Question
from oslona_rules.scene.features import Action
from oslona_rules.scene.question import Settings

Status = Literal["applied", "advised", "refused", "unchecked"]


class Named(Model):
    id: Text = ""
    name: Text = ""


class Party(Named):
    player: bool = False
    """The token is friendly, or a player owns it."""


class Roll(Model):
    total: Number
    """The roll's total. For a save, any bonus from cover is left out."""
    against: Number | None = None
    """The AC without any cover, or the save's DC."""
    bonus: Number = 0
    """The bonus from cover that the roll was scored with."""
    critical: bool = False
    fumble: bool = False


class Decision(Model):
    id: Id
    """The module makes the id, so a decision that is sent twice is stored once."""
    time: Count
    """Milliseconds since 1970, UTC."""
    status: Status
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
    """The outcome as the bridge gave it. If the GM changed it for this roll, an Override follows."""
    roll: Roll | None = None
    """A refused decision has one if the roll went ahead against other targets. It counts once the GM allows it."""
    allowed_by: Text | None = None
    """The refused decision on which the GM gave leave for this roll."""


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
    left_out: bool = False
    """The GM left a sealed-off creature out of an area, so its save no longer counts."""
    reason: Text = ""
    """If it is empty, an earlier reason stands."""
    user: Named = Named()
    order: FiniteFloat = 0
    """Browsers hand over what has waited in any order, so the highest number holds, and of equals the last to come."""


class Reason(Model):
    """The GM's reason for a decision, which changes nothing else. An empty one takes the earlier one back."""

    id: Id
    decision: Id
    time: Count
    reason: Text
    user: Named = Named()
    order: FiniteFloat = 0
    """As in an Override."""


class Stored(Model):
    """The bridge sends this once the decision, the override or the reason is on the disk."""

    id: str
