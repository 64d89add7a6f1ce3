"""What a file tells of a token's actor.

An exported scene holds no actors, only an unlinked token's differences from one. An adventure holds the actors too.
"""

from typing import Any

from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.lenient import dig, listed
from oslona_rules.scene.features import KNOWN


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

    statuses = []
    for effect in _embedded("effects", base, delta):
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
        "items": [
            {
                "id": dig(item, "_id") or f"item-{number}",
                "name": dig(item, "name") or "",
                "identifiers": [identifier],
                "edition": "2014" if dig(item, "system", "source", "rules") == "2014" else "2024",
                "active": dig(item, "system", "equipped") is not False,
                "flags": dig(item, "flags", "oslona") or {},
            }
            for number, item in enumerate(_embedded("items", base, delta), 1)
            if (identifier := str(dig(item, "system", "identifier"))) in KNOWN or dig(item, "flags", "oslona")
        ],
    }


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
