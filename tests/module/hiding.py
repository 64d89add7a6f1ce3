"""Hiding in the test host: a combat, the answer to "Where can I hide?", and the GM's word on a Stealth roll."""

from typing import NamedTuple

from oslona_bridge.text.palette import DEGREES

BY_COLOUR = {int(it.colour[1:], 16): name for name, it in DEGREES.items()}
# All is read in one go, at a moment when no newer answer is on its way.
SETTLED = """() => {
  const legend = document.getElementById("oslona-hiding");
  if (!legend || document.querySelector("#oslona-jobs [data-method=hiding]")) return false;
  const lines = [...legend.children].map(line => line.textContent);
  return (globalThis.hidingShown = [play.shapes("oslona.hiding"), lines.join(" "), canvas.dimensions.size]);
}"""


class HidingMap(NamedTuple):
    """A space is the column and row that its centre lies in."""

    degrees: dict[tuple[int, int], str]
    prone: set[tuple[int, int]]
    legend: str


def start_combat(gm, *tokens):
    """Begins a combat on the viewed scene between the tokens with these names. A combatant has its token's id."""
    gm.change(
        """play.create("Combat", {
          sceneId: canvas.scene.id, round: 1, turn: 0, order: it.map(name => play.token(name).id),
          combatants: it.map(play.token).map(({ id, actorId, parent }) =>
            ({ _id: id, tokenId: id, actorId, sceneId: parent.id })),
        })""",
        list(tokens),
    )


def mark_defeated(gm, token):
    gm.change("game.combat.combatants.get(play.token(it).id).update({ defeated: true })", token)


def where_to_hide(tab, token):
    """Selects a token and switches the tool on, which it stays."""
    tab.play("select", token)
    tab.tool("hiding")
    return hiding_map(tab)


def hiding_map(tab):
    """Returns what the tool shows now."""
    tab.until(SETTLED)
    shapes, legend, size = tab.js("hidingShown")
    found = HidingMap({}, set(), legend)
    for shape in shapes:
        if shape["kind"] == "polygon" and shape["fill"]:
            xs, ys = shape["numbers"][::2], shape["numbers"][1::2]
            space = int((min(xs) + max(xs)) / 2 // size), int((min(ys) + max(ys)) / 2 // size)
            if degree := BY_COLOUR.get(shape["fill"]["colour"]):
                found.degrees[space] = degree
            else:
                found.prone.add(space)
    return found


def roll_skill(tab, token, skill="ste", **message):
    """Rolls a check with no dialog, by default Stealth. `message` adds to the data of its chat message."""
    roll = "play.token(it.token).actor.rollSkill({ skill: it.skill }, { configure: false }, { data: it.message })"
    tab.change(roll, {"token": token, "skill": skill, "message": message})


def stealth_word(gm):
    """Waits for what the newest card tells a GM of hiding, and returns its sentences but for the closing remark."""
    word = gm.card().locator.locator(".oslona-stealth")
    word.wait_for()
    return word.locator("p:not(.oslona-remark)").all_inner_texts()
