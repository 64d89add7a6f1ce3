"""Worlds for the browser tests. Places are columns and rows of a 5 ft grid of 100 pixels."""

import re

USERS = [
    {"_id": "gm", "name": "GM", "role": 4},
    {"_id": "cogm", "name": "Co-GM", "role": 4},
    {"_id": "ala", "name": "Ala", "role": 1, "characterId": "Archer"},
    {"_id": "bob", "name": "Bob", "role": 1, "characterId": "Mage"},
]


def slug(name):
    return re.sub(r"\W", "", name, flags=re.ASCII)


def item(name, kind, activity=None, flags=None, **system):
    activities = {"main": activity} if activity else {}
    return {
        "_id": slug(name),
        "name": name,
        "type": kind,
        "flags": flags or {},
        "system": {"activities": activities, **system},
    }


def attack(value, classification="weapon", **more):
    return {"type": "attack", "attack": {"type": {"value": value, "classification": classification}}, **more}


def save(ability="dex", area=None, size=20, units="ft", **more):
    target = {"template": {"type": area, "size": size}} if area else {"affects": {"type": "creature"}}
    return {
        "type": "save",
        "save": {"ability": [ability], "dc": {"value": 13}},
        "target": target,
        "range": {"units": units},
        **more,
    }


def aimed(kind, affects, units="ft"):
    return {"type": kind, "target": {"affects": {"type": affects}}, "range": {"units": units}}


GEAR = [
    item("Bow", "weapon", attack("ranged"), ammunitionOptions=[{"value": "Arrows"}]),
    item("Arrows", "consumable", quantity=20),
    item(
        "Dagger",
        "weapon",
        attack("melee", range={"reach": 5}),
        attackModes=[{"value": "oneHanded"}, {"value": "thrown"}],
    ),
    item("Guiding Bolt", "spell", attack("ranged", "spell"), level=1),
    item("Spiritual Weapon", "spell", attack("melee", "spell")),
    item("Fireball", "spell", save(area="sphere"), level=3),
    item("Burning Hands", "spell", save(area="cone", size=40, units="self"), level=1),
    item("Lightning Bolt", "spell", save(area="line", size=100, units="self"), level=3),
    item("Faerie Fire", "spell", save(area="cube", size=10), level=1),
    item("Flame Aura", "spell", save(area="radius", size=40, units="self"), level=1),
    item("Disintegrate", "spell", save(), level=6),
    item("Hold Person", "spell", save("wis"), level=2),
    item("Shield", "spell", aimed("utility", "self", units="self"), level=1),
    item("Healing Word", "spell", aimed("heal", "creature"), level=1),
    item("Mage Hand", "spell", aimed("utility", "")),
    item("Sending", "spell", aimed("utility", "creature"), level=3),
    item("Hex Damage", "spell", {**aimed("damage", "creature"), "consumption": {"spellSlot": False}}, level=1),
]


def creature(name, column, row, *, owner=None, items=(), ac=None, statuses=(), actor_flags=None, **token):
    """A token with its actor. Every creature has AC 15, and +0 to attacks and saves."""
    actor = {
        "_id": slug(name),
        "name": name,
        "type": "character" if owner else "npc",
        "ownership": {owner: 3} if owner else {},
        "items": [*GEAR, *items],
        "effects": [{"_id": status, "statuses": [status]} for status in statuses],
        "system": {"attributes": {"ac": ac or {}}},
        "flags": actor_flags or {},
    }
    place = {"x": column * 100, "y": row * 100, "disposition": 1 if owner else -1, "displayName": 50}
    return {
        "_id": slug(name),
        "name": name,
        "actorId": slug(name),
        "actorLink": bool(owner),
        **place,
        **token,
        "sheet": actor,
    }


def archer(column=1, row=3, **more):
    return creature("Archer", column, row, owner="ala", **more)


def mage(column=7, row=0, **more):
    return creature("Mage", column, row, owner="bob", **more)


def orc(column=7, row=3, **more):
    return creature("Orc", column, row, **more)


def goblin(column=4, row=3, **more):
    """By default, squarely between the archer and the orc."""
    return creature("Goblin", column, row, **more)


def wall(x0, y0, x1, y1, _id="wall", oslona=None, **more):
    return {"_id": _id, "c": [round(100 * n) for n in (x0, y0, x1, y1)], "flags": {"oslona": oslona or {}}, **more}


def barrier(**more):
    """A long wall between the archer and the orc."""
    return wall(5, 0, 5, 8, **more)


def screen(preset):
    """A declared obstacle right in front of the orc, on the archer's side."""
    return wall(7, 2, 7, 5, "screen", {"preset": preset}, move=0, sight=0)


def scene(*tokens, walls=(), _id="field", **more):
    return {"_id": _id, "name": _id, "tokens": list(tokens), "walls": list(walls), **more}


def as_foundry_loads(export):
    """An export in today's fields, as Foundry would migrate it, with an actor for each token."""
    senses = {0: 0, 1: 20, 2: 10}
    walls = [
        {**wall, "sight": senses[wall["sense"]], "move": senses[wall["move"]]} if "sense" in wall else wall
        for wall in export["walls"]
    ]
    grid = export["grid"]
    if not isinstance(grid, dict):
        grid = {
            "type": export["gridType"],
            "size": grid,
            "distance": export["gridDistance"],
            "units": export["gridUnits"],
        }
    kept = ("x", "y", "width", "height", "elevation", "hidden", "disposition", "flags")
    tokens = [
        creature(f"T{index}", 0, 0, **{key: token[key] for key in kept if key in token})
        for index, token in enumerate(export["tokens"])
    ]
    rest = {key: export[key] for key in ("width", "height", "padding", "flags", "regions", "tiles") if key in export}
    return scene(*tokens, walls=walls, grid=grid, **rest)


def world(name, dnd5e, scenes, settings, modules, foundry=None):
    foundry = foundry or (13 if dnd5e < 6 else 14)
    actors = {token["sheet"]["_id"]: token["sheet"] for each in scenes for token in each["tokens"] if "sheet" in token}
    # A scene may give its picture in the fields of both versions, and each Foundry has only its own.
    foreign = "levels" if foundry < 14 else "background"
    bare = [
        {
            **{key: value for key, value in each.items() if key != foreign},
            "tokens": [{k: v for k, v in token.items() if k != "sheet"} for token in each["tokens"]],
        }
        for each in scenes
    ]
    return {
        "id": name,
        "dnd5e": dnd5e,
        "foundry": foundry,
        "users": USERS,
        "actors": list(actors.values()),
        "scenes": bare,
        "settings": settings,
        "modules": modules,
    }
