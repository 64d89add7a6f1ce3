"""What the rules are asked."""

from dataclasses import dataclass
from typing import Literal

from oslona_rules.degree import Degree
from oslona_rules.scene.features import Action, Feature
from oslona_rules.scene.obstacles import Level
from oslona_rules.scene.tokens import Stance, Token


@dataclass(frozen=True, slots=True)
class Settings:
    method: Literal["body", "corners"] = "body"
    creatures: Literal["always", "not_allies", "not_melee", "never"] = "always"
    """When creatures give cover; `not_allies` is: not against attacks of their own side."""
    areas: Literal["reach", "book"] = "reach"
    """Whether an area reaches a creature in total cover, or leaves it out as the book has it."""


@dataclass(frozen=True, slots=True)
class Use:
    """What the attacker is doing. Feats and house rules depend on it, so every caller has to say."""

    action: Action | None
    """None asks for the cover that the map gives before any action is chosen, and no feature applies to that."""
    item: str | None = None
    """The id of the weapon or spell."""


@dataclass(frozen=True, slots=True)
class AreaOrigin:
    """The point that an area spreads from."""

    x: float
    y: float
    elevation: float = 0.0
    level: Level | None = None
    from_caster: bool = False
    """A cone, line or emanation: it starts at its caster, who is no obstacle to it."""
    radius: float | None = None
    """How far it reaches, if that is known."""
    stance: Stance | None = None
    """It has one once it has been put on the ground, unless that is a bare, flat floor."""


@dataclass(frozen=True, slots=True)
class CoverQuestion:
    source: Token | AreaOrigin
    """Where cover is measured from."""
    target: Token
    attacker: Token | None = None
    """Whose roll or spell it is, if that is not the source."""
    override: Degree | None = None
    features: tuple[Feature, ...] = ()
    """Of the item in use, which the attacker may not own."""

    @property
    def actor(self) -> Token | None:
        return self.attacker or (self.source if isinstance(self.source, Token) else None)

    @property
    def all_features(self) -> tuple[Feature, ...]:
        return self.features + actor.features if (actor := self.actor) else self.features
