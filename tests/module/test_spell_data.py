"""Every spell and Dexterity save in dnd5e's free content, against model-labelled answers."""

import json
from collections import defaultdict

import pytest

from tests.module.layouts import archer, barrier, orc, scene
from tests.module.spells import activity, thing, wall_spell

REFUSALS = """async uuids => {
  // A use that gets as far as dnd5e's first hook was not refused. It is stopped there, before it spends anything.
  let isCast;
  Hooks.on("dnd5e.preUseActivity", () => !(isCast = true));
  const refused = [];
  for (const uuid of uuids) {
    isCast = false;
    await fromUuidSync(uuid).use();
    refused.push(!isCast);
  }
  return refused;
}"""
ORIGINS = """async uuids => {
  const { nextPlacements } = await import("/dnd5e/areas.mjs");
  const { coverSave } = await import("/modules/oslona/scripts/rolls/save.mjs");
  const saver = play.token("Orc");
  const origins = [];
  for (const [x, uuid] of uuids.entries()) {
    nextPlacements.splice(0, Infinity, { x, y: 0 });
    const { message: card } = await fromUuidSync(uuid).use();
    const config = { hookNames: ["SavingThrow"], ability: "dex", rolls: [{}], subject: saver.actor };
    const [{ cause, question }] = coverSave(config, { data: { "flags.dnd5e.originatingMessage": card.id } }).checks;
    const isOwnArea = question.area?.templates[0].x === x;
    origins.push(isOwnArea ? "area" : cause || question.area || question.measure_from ? "elsewhere" : "caster");
  }
  return origins;
}"""


@pytest.fixture
def rows(shared):
    return json.loads((shared / "srd-activities.json").read_text(encoding="utf-8"))


def give_to_the_archer(rows):
    """Returns the items that the rows describe, and the uuid of each row's activity."""
    activities, uuids = defaultdict(list), []
    for row in rows:
        key = row["edition"], row["item"], row["item_type"], row["identifier"]
        shape = activity(row["type"], row["range"], row["affects"], row["template"], slot=row["spell_slot"])
        activities[key].append(shape)
        uuids.append(f"Actor.Archer.Item.i{list(activities).index(key)}.Activity.a{len(activities[key]) - 1}")
    items = [
        {**thing(name, kind, *shapes, identifier=identifier, source={"rules": edition}), "_id": f"i{index}"}
        for index, ((edition, name, kind, identifier), shapes) in enumerate(activities.items())
    ]
    return items, uuids


def mistakes(rows, key, answers):
    return [
        f"{row['item']} {row['edition']} ({row['activity'] or row['type']}): {answer}"
        for row, answer in zip(rows, answers, strict=True)
        if row[key] not in (answer, None)
    ]


def test_every_spell_is_refused_or_cast_as_it_should_be(seat, rows):
    spells = [row for row in rows if "refused" in row]
    items, uuids = give_to_the_archer(spells)
    gm = seat(scene(archer(items=items), orc(), walls=[barrier()])).gm.aim("Archer", "Orc")
    gm.wait_for_texts("badges", ["Total cover"])
    assert len(spells) > 700
    assert mistakes(spells, "refused", gm.js(REFUSALS, uuids)) == []


def test_every_dexterity_save_is_measured_from_the_right_place(seat, rows):
    saves = [row for row in rows if "origin" in row]
    items, uuids = give_to_the_archer(saves)
    gm = seat(scene(archer(items=items), orc())).gm.aim("Archer", "Orc")
    assert len(saves) > 200
    assert mistakes(saves, "origin", gm.js(ORIGINS, uuids)) == []


BARRIERS = """async uuids => {
  const { barrierOf } = await import("/modules/oslona/scripts/dnd5e/barriers.mjs");
  return uuids.map(uuid => barrierOf(fromUuidSync(uuid))).map(it => it && `${it.form} ${it.cover} ${it.feet}`);
}"""


def test_of_all_the_areas_that_spells_place_only_the_solid_ones_are_barriers(seat, rows):
    areas = [row for row in rows if row["template"]]
    items, uuids = give_to_the_archer(areas)
    made = defaultdict(set)
    for row, build in zip(areas, seat(scene(archer(items=items))).gm.js(BARRIERS, uuids), strict=True):
        made[build and f"{row['identifier']} {row['template']}: {build}"].add(row["edition"])
    both, new = {"2014", "2024"}, {"2024"}
    assert made == {
        None: both,
        "blade-barrier wall: wall three_quarters 20": both,
        "blade-barrier cylinder: ring three_quarters 20": new,
        # The rows have no sizes, so each cube here is the cage of 20 ft.
        "forcecage cube: dome three_quarters 20": both,
        "prismatic-wall wall: wall total 30": both,
        "prismatic-wall sphere: dome total 30": new,
        "wall-of-force wall: wall total 10": both,
        "wall-of-force sphere: dome total 10": new,
        "wall-of-ice wall: wall total 10": both,
        # The Ice Devil's own.
        "wall-of-ice line: wall total 10": {"2014"},
        "wall-of-ice sphere: dome total 10": new,
        "wall-of-stone wall: wall total 10": both,
        "wall-of-thorns wall: wall three_quarters 10": both,
        "wall-of-thorns cylinder: ring three_quarters 20": new,
    }


def test_the_small_forcecage_is_solid(seat):
    gm = seat(scene(archer(items=[wall_spell("Forcecage", "cube", 10)]))).gm
    assert gm.js(BARRIERS, ["Actor.Archer.Item.Forcecage.Activity.a0"]) == ["dome total 10"]
