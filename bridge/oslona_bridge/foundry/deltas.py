"""What an exported token tells of its actor. Exports hold no actors, only an unlinked token's differences from one."""

from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.lenient import dig, listed
from oslona_rules.scene.features import KNOWN


def actor_of_export(token: Json) -> Json:
    """Returns what the token tells of its actor, in the shape of ActorFacts."""
    linked = token.get("actorLink") is True
    delta = None if linked else token.get("delta") or token.get("actorData")
    system = dig(delta, "system") or dig(delta, "data")
    statuses = []
    for effect in listed(dig(delta, "effects")):
        if not dig(effect, "disabled"):
            statuses += [*listed(dig(effect, "statuses")), dig(effect, "flags", "core", "statusId")]
    return {
        "type": dig(delta, "type") or ("character" if linked else "npc"),
        "size": dig(system, "traits", "size"),
        "hp": dig(system, "attributes", "hp", "value"),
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
            for number, item in enumerate(listed(dig(delta, "items")), 1)
            if (identifier := str(dig(item, "system", "identifier"))) in KNOWN or dig(item, "flags", "oslona")
        ],
    }
