"""What cover needs to know of an actor. The module adds it to each token as `actor`."""

from typing import Literal

from pydantic import Field

from oslona_bridge.basics.fields import Id, Model, Text
from oslona_bridge.foundry.lenient import OrWarn
from oslona_rules.scene.features import ACTIONS, Action


class Ignores(Model):
    """Homebrew: `flags.oslona.ignores` on an item."""

    degree: Literal["half", "three_quarters"] = "three_quarters"
    """The highest degree that is ignored."""
    actions: tuple[Action, ...] = ACTIONS
    scope: Literal["actor", "item"] = "actor"
    """Whether it holds for all of the owner's rolls, or for this item's alone."""


class ItemFlags(Model):
    """`flags.oslona` of an item."""

    feature: OrWarn[Text | None] = None
    """The item counts as the known feature with this identifier, such as `sharpshooter`."""
    ignores: OrWarn[Ignores | None] = None
    no_clear_path: OrWarn[bool] = Field(False, alias="noClearPath")
    """Total cover never refuses this item."""
    spreads: OrWarn[bool] = False
    """Its area spreads around corners."""


class ItemFacts(Model):
    """An item whose identifier is among `Welcome.identifiers`, or that has `flags.oslona`."""

    id: Id
    name: Text = ""
    identifiers: tuple[Text, ...] = ()
    """The item's own identifier, and then the slug of Babele's original name if there is one."""
    edition: Literal["2014", "2024"] = "2024"
    """The rules that the item follows, or else those of the world."""
    active: bool = True
    """It is false while the item's effects are suppressed, because it is not equipped or not attuned."""
    flags: OrWarn[ItemFlags] = ItemFlags()


class ActorFacts(Model):
    type: Text = "npc"
    size: Text | None = None
    """dnd5e's key: tiny, sm, med, lg, huge or grg."""
    hp: float | None = None
    fixed_ac: float | None = None
    """Its AC, if that is a flat number which dnd5e does not work out."""
    custom_type: Text = ""
    """Its creature type, if that is free text and none of dnd5e's own."""
    statuses: tuple[Text, ...] = ()
    player_owned: bool = False
    items: tuple[ItemFacts, ...] = Field((), max_length=1000)

    @property
    def is_insubstantial(self) -> bool:
        """dnd5e makes actors of conjured lights and illusions, and marks them in one of these two ways."""
        return self.fixed_ac == 0 or self.custom_type.strip().casefold() == "illusion"

    @property
    def is_dead(self) -> bool:
        return "dead" in self.statuses or (self.type == "npc" and self.hp is not None and self.hp <= 0)
