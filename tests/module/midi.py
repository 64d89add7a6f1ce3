"""Tables with the stand-in for midi-qol, and its macros."""

MIDI = "game.modules.get('midi-qol')"
MACRO = """async ([item, names, d20s, option]) => {
  play.nextRolls.splice(0, Infinity, ...d20s);
  const tokens = names.map(play.token);
  const given = option === "targetUuids" ? tokens.map(it => it.uuid) : new Set(tokens.map(it => it.object));
  const midiOptions = { [option]: given, ignoreUserTargets: true };
  const usage = { event: { shiftKey: true, target: document.body }, midiOptions };
  const workflow = await MidiQOL.completeActivityUse(play.activity(item), usage);
  return workflow && { ...workflow.acs, ...workflow.saves };
}"""


def with_midi(version=15, cover="oslona"):
    """Returns a table's options. `cover` is midi-qol's own setting, which has Oslona to choose from version 15 on."""
    settings = {"midi-qol.ConfigSettings": {"optionalRules": {"coverCalculation": cover}}}
    return {"modules": [f"midi-qol@{version}"], "settings": settings}


def play_macro(tab, item, *targets, d20s=(), option="targetUuids"):
    """Has a macro use an item of the selected token on targets of its own, whatever the user has targeted.

    Returns the AC that midi-qol held the attack against, or the total of the save, by each target's name. It returns
    nothing if the use was refused.
    """
    scored = tab.js(MACRO, [item, targets, list(d20s), option])
    tab.table.catch_up()
    return scored
