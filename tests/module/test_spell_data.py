"""Every spell and Dexterity save in dnd5e's free content, against model-labelled answers."""

import json
from collections import defaultdict

import pytest

from tests.module.layouts import archer, barrier, orc, scene
from tests.module.spells import activity, thing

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
