"""What cover needs to know of a token's actor, and how much of that a file tells.

The module adds these facts to each token as `actor`. An exported scene holds no actors, only an unlinked token's
differences from one. An adventure holds the actors too.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any, Literal

from pydantic import Field

from oslona_bridge.basics.fields import Id, Json, Model, Text
from oslona_bridge.foundry.lenient import OrWarn, dig, listed
from oslona_bridge.foundry.neighbours.fields import ACTOR_PATHS, IGNORING_PROPERTY, ActorScopes
from oslona_rules.scene.features import ACTIONS, KNOWN, Action

_NO_CREATURES = ("vehicle", "group", "encounter")
_SENSELESS = frozenset({"unconscious", "sleeping", "petrified"})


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
    """An item whose identifier is among `Welcome.identifiers`, or that has `flags.oslona` or ignores cover."""

    id: Id
    name: Text = ""
    identifiers: tuple[Text, ...] = ()
    """The item's own identifier, and then the slug of Babele's original name if there is one."""
    edition: Literal["2014", "2024"] = "2024"
    """The rules that the item follows, or else those of the world."""
    active: bool = True
    """It is false while the item's effects are suppressed, because it is not equipped or not attuned."""
    flags: OrWarn[ItemFlags] = ItemFlags()
    ignores_cover: bool = False
    """It has the property that Simple Cover 5e adds, by which its own rolls ignore all cover."""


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
    can_fly: bool | None = None
    """Whether it has a flying speed. An exported scene seldom tells."""
    player_owned: bool = False
    items: tuple[ItemFacts, ...] = Field((), max_length=1000)
    flags: OrWarn[ActorScopes] = ActorScopes()

    @property
    def is_insubstantial(self) -> bool:
        """dnd5e makes actors of conjured lights and illusions, and marks them in one of these two ways."""
        return self.fixed_ac == 0 or self.custom_type.strip().casefold() == "illusion"

    @property
    def is_dead(self) -> bool:
        return "dead" in self.statuses or (self.type == "npc" and self.hp is not None and self.hp <= 0)

    @property
    def is_awake(self) -> bool:
        """A character with no hit points is unconscious, even if nobody has set the status. A vehicle has no eyes."""
        is_down = self.hp is not None and self.hp <= 0
        return not is_down and self.type not in _NO_CREATURES and _SENSELESS.isdisjoint(self.statuses)


def actor_of_export(token: Json, base: Json | None = None) -> Json:
    """Returns the token's actor in the shape of ActorFacts. `base` is the actor that it was made from, if known."""
    linked = token.get("actorLink") is True
    delta = None if linked else token.get("delta") or token.get("actorData")

    # Before Foundry 10, `system` was called `data`.
    layers = [layer for actor in (delta, base) if actor for root in ("system", "data") if (layer := dig(actor, root))]

    def system(*keys: str) -> Any:
        for layer in layers:
            if (value := dig(layer, *keys)) is not None:
                return value
        return None

    items, effects = _embedded("items", base, delta), _embedded("effects", base, delta)
    statuses = []
    for effect in effects:
        if not dig(effect, "disabled"):
            statuses += [*listed(dig(effect, "statuses")), dig(effect, "flags", "core", "statusId")]
    is_flat = system("attributes", "ac", "calc") == "flat"
    is_custom = system("details", "type", "value") in ("custom", None)
    return {
        "type": dig(delta, "type") or dig(base, "type") or ("character" if linked else "npc"),
        "size": system("traits", "size"),
        "hp": system("attributes", "hp", "value"),
        "fixed_ac": _number(system("attributes", "ac", "flat" if is_flat else "override")),
        "custom_type": str(system("details", "type", "custom") or "") if is_custom else "",
        "statuses": [status for status in statuses if isinstance(status, str)],
        "can_fly": _can_fly([dig(layer, "attributes", "movement") for layer in layers], is_whole=bool(base)),
        "items": [
            {
                "id": dig(item, "_id") or f"item-{number}",
                "name": dig(item, "name") or "",
                "identifiers": [identifier],
                "edition": "2014" if dig(item, "system", "source", "rules") == "2014" else "2024",
                "active": dig(item, "system", "equipped") is not False,
                "flags": dig(item, "flags", "oslona") or {},
                **({"ignores_cover": True} if _ignores_cover(item) else {}),
            }
            for number, item in enumerate(items, 1)
            if (identifier := str(dig(item, "system", "identifier"))) in KNOWN
            or dig(item, "flags", "oslona")
            or _ignores_cover(item)
        ],
        **({"flags": flags} if (flags := _flags_of((base, delta), [*_effects_of_items(items), *effects])) else {}),
    }


def _ignores_cover(item: Any) -> bool:
    return IGNORING_PROPERTY in listed(dig(item, "system", "properties"))


def _effects_of_items(items: list[Any]) -> Iterator[Any]:
    """Yields the effects that items pass on to their owner. One that is not equipped or not attuned passes on none."""
    for item in items:
        system = dig(item, "system")
        lacks_attunement = dig(system, "attunement") in ("required", 1) and not dig(system, "attuned")
        if dig(system, "equipped") is not False and not lacks_attunement:
            yield from (it for it in listed(dig(item, "effects")) if dig(it, "transfer") is not False)


def _flags_of(layers: tuple[Any, ...], effects: list[Any]) -> Json:
    """Returns other modules' flags of an actor. Each layer overrides the one before, and an effect overrides both."""
    values: list[tuple[list[str], Any]] = []
    for layer in layers:
        if dig(layer, "flags"):
            values += ((it.split("."), dig(layer, "flags", *it.split("."))) for it in ACTOR_PATHS)
    for effect in effects:
        # From Foundry 14 on the changes are in `system`.
        changes = [] if dig(effect, "disabled") else listed(dig(effect, "changes") or dig(effect, "system", "changes"))
        paths = ((str(dig(it, "key")).removeprefix("flags."), dig(it, "value")) for it in changes)
        values += ((path.split("."), value) for path, value in paths if path in ACTOR_PATHS)
    flags: Json = {}
    for (*groups, key), value in values:
        if value is not None:
            reduce(lambda group, name: group.setdefault(name, {}), groups, flags)[key] = value
    return flags


def _can_fly(movements: list[Any], *, is_whole: bool) -> bool | None:
    """A token's own movement comes first. It holds only what differs from its actor's, which may not be known."""
    speeds = [it.get("speeds") or it for it in movements if isinstance(it, dict)]
    for own in speeds:
        if isinstance(own, dict) and "fly" in own:
            return bool(own["fly"]) and _number(own["fly"]) != 0
    return False if is_whole and speeds else None


def _embedded(collection: str, base: Any, delta: Any) -> list[Any]:
    """Returns an actor's items or effects. One of the token's own replaces the actor's, or marks it as deleted."""
    if not (base or delta):
        return []
    own = listed(dig(delta, collection))
    replaced = {str(key) for document in own if (key := dig(document, "_id"))}
    inherited = [document for document in listed(dig(base, collection)) if str(dig(document, "_id")) not in replaced]
    return [document for document in (*inherited, *own) if not dig(document, "_tombstone")]


def _number(value: Any) -> float | None:
    """An AC may be left as text, which must not cost the token the rest of its actor."""
    try:
        return None if value is None else float(value)
    except (TypeError, ValueError):
        return None
