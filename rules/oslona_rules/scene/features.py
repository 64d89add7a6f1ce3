"""Feats, spells and items that change what cover does, as data."""

from dataclasses import dataclass
from typing import Literal

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, Degree

Action = Literal["mwak", "rwak", "msak", "rsak", "save"]
"""A melee or ranged attack with a weapon or a spell, or an effect that asks for a Dexterity save."""
ACTIONS: tuple[Action, ...] = ("mwak", "rwak", "msak", "rsak", "save")
ATTACKS: tuple[Action, ...] = ("mwak", "rwak", "msak", "rsak")
MELEE: tuple[Action, ...] = ("mwak", "msak")


@dataclass(frozen=True, slots=True)
class Trait:
    ignores: Degree = NONE
    """Cover of up to this degree counts as none."""
    actions: tuple[Action, ...] = ACTIONS
    item_only: bool = True
    """It holds for rolls of its own item, not for all of its owner's."""
    no_clear_path: bool = False
    spreads: bool = False
    reduces: int = 0
    """It takes this many steps off half or three-quarters cover."""
    raises: int = 0
    """It adds this many steps to any cover that its owner has as a target."""


@dataclass(frozen=True, slots=True)
class Feature:
    """A trait, and the item that has it."""

    item: str
    name: str
    trait: Trait


def _both(trait: Trait) -> dict[str, Trait]:
    return {"2014": trait, "2024": trait}


_WAND = _both(Trait(HALF, ("msak", "rsak"), item_only=False))
_NO_CLEAR_PATH = _both(Trait(no_clear_path=True))
_SPREADS = {"2014": Trait(spreads=True)}

KNOWN: dict[str, dict[str, Trait]] = {
    "sharpshooter": _both(Trait(THREE_QUARTERS, ("rwak",), item_only=False)),
    "spell-sniper": {
        "2014": Trait(THREE_QUARTERS, ("rsak",), item_only=False),
        "2024": Trait(THREE_QUARTERS, ("msak", "rsak"), item_only=False),
    },
    "sacred-flame": _both(Trait(THREE_QUARTERS, ("save",))),
    # No item has this identifier. The module gives it to an Oathbow in a question about its sworn enemy.
    "oathbow-against-its-sworn-enemy": _both(Trait(THREE_QUARTERS, ("rwak",))),
    "wand-of-the-war-mage": _WAND,
    **{f"wand-of-the-war-mage-{bonus}": _WAND for bonus in "123"},
    **{f"{bonus}-wand-of-the-war-mage": _WAND for bonus in "123"},
    **dict.fromkeys(("sending", "message", "scrying", "dream"), _NO_CLEAR_PATH),
    **dict.fromkeys(
        (
            "fireball",
            "delayed-blast-fireball",
            "meteor-swarm",
            "incendiary-cloud",
            "cloudkill",
            "stinking-cloud",
            "insect-plague",
            "glyph-of-warding",
        ),
        _SPREADS,
    ),
}
"""By identifier, then by edition."""
