"""Spells and items in the shapes that dnd5e's own packs give them."""

from tests.module.layouts import item


def activity(kind, units="ft", affects="creature", area="", *, size=20, slot=True, ability="dex", **more):
    """An activity with its range's units, what it affects, the shape of its area and whether it needs a slot."""
    details = {
        "attack": {"attack": {"type": {"value": "ranged", "classification": "spell"}}},
        "save": {"save": {"ability": [ability], "dc": {"value": 13}}},
    }
    return {
        "type": kind,
        "range": {"units": units},
        "target": {"affects": {"type": affects}, "template": {"type": area, "size": size}},
        "consumption": {"spellSlot": slot},
        **details.get(kind, {}),
        **more,
    }


def summon(actor):
    return activity("summon", affects="space", profiles=[{"uuid": f"Actor.{actor}"}])


def thing(name, kind, *activities, **system):
    """An item whose activities have the ids a0, a1 and so on. Tests use the first unless they name another."""
    return item(name, kind, activities={f"a{index}": each for index, each in enumerate(activities)}, **system)


def spell(name, *activities, **system):
    return thing(name, "spell", *activities, level=1, **system)


def wall_spell(name, area="wall", size=30, kind="save", **system):
    """A spell such as Wall of Stone, whose area is `size` feet long. A ring is a "cylinder", and a globe a "sphere"."""
    return spell(name, activity(kind, affects="", area=area, size=size), **system)


def scroll(name, *activities):
    """A scroll holds a copy of its spell's activities, and only its name says which spell that is."""
    system = {"identifier": "spell-scroll-1st-level", "type": {"value": "scroll"}, "quantity": 1}
    return thing(f"Spell Scroll: {name}", "consumable", *activities, **system)


def enchanted(plain, name, new_name, _id="enchantment"):
    """The 2024 magic items are plain ones with an enchantment, which leaves their identifier as it was."""
    changes = [{"key": "name", "value": new_name}, {"key": "system.attunement", "value": "required"}]
    origin = "Compendium.dnd5e.equipment24.Item.template.Activity.enchant"
    return {
        **plain,
        "effects": [{"_id": _id, "type": "enchantment", "name": name, "origin": origin, "changes": changes}],
    }
