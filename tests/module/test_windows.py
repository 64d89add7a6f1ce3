"""Oslona's fields inside windows that belong to Foundry and dnd5e."""

import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, goblin, mage, orc, scene


def test_enter_in_the_dialogs_cover_fields_rolls_nothing(play):
    gm = play(scene(archer(), orc(), goblin())).gm.aim("Archer", "Orc")
    dialog = gm.open_dialog("Bow", 16)
    dialog.get_by_label("Change cover").select_option("none")
    dialog.locator(".oslona-roll [type=text]").fill("He is kneeling")
    for kind in ("text", "checkbox"):
        dialog.locator(f".oslona-roll [type={kind}]").press("Enter")
        assert dialog.count() == 1, kind
    assert gm.submit_dialog().rows == {"Orc": "hit 15"}
    assert gm.js("game.messages.contents.at(-1).rolls[0].formula") == "1d20"


def test_a_palette_is_left_alone(seat):
    gm = seat(scene(), dnd5e=6).gm
    for name in ("Wall", "Tile", "Region"):
        gm.change("(await import('/foundry/applications.mjs')).openPalette(it)", name)
    assert gm.page.locator(".placeable-palette").count() == 3
    assert gm.page.locator(".oslona-fields").count() == 0


def test_an_item_sheet_can_be_changed_only_in_edit_mode(play):
    gm = play(scene(archer())).gm.aim("Archer")
    gm.js("play.openSheet(play.item('Bow'))")
    controls = [gm.page.get_by_label("Counts as"), gm.page.get_by_role("button", name="Make it ignore cover")]
    assert [control.is_disabled() for control in controls] == [True, True]
    gm.page.get_by_role("button", name="Change mode").click()
    for control in controls:
        expect(control).to_be_enabled()


def test_a_save_is_ruled_on_when_the_chat_is_in_a_window_of_its_own(seat):
    """A frame stands for the detached window. Its elements, too, are no instances of this window's `Element`."""
    table = seat(scene(archer(), orc(), goblin()), dnd5e=5, foundry=14)
    table.gm.aim("Archer", "Orc").use("Disintegrate")
    table.gm.aim("Orc").js("""async () => {
      const card = game.messages.contents.at(-1);
      const { body } = document.body.appendChild(document.createElement("iframe")).contentDocument;
      body.innerHTML = `<li data-message-id="${card.id}"><button></button></li>`;
      await card.getAssociatedActivity().onButton({ shiftKey: true, target: body.querySelector("button") }, card);
    }""")
    assert table.gm.card().total == 12


GROWING_DIALOG = """import("/modules/oslona/scripts/ui/dialogs.mjs").then(({ showWindow }) =>
  showWindow("Cover", "Close", () => {
    const content = document.createElement("div");
    setTimeout(() => (content.style.height = "900px"));
    return content;
  }),
)"""


@pytest.mark.parametrize(
    "opening",
    ["play.openSheet(canvas.scene.regions.get('R'))", "play.use('Bow', { dialog: true })", GROWING_DIALOG],
    ids=["sheet", "roll", "dialog"],
)
def test_a_window_that_oslona_makes_taller_stays_on_a_low_screen(seat, opening):
    table = seat(scene(archer(), orc(), goblin(), mage(), regions=[{"_id": "R"}]))
    gm = table.open("gm", prepare=lambda page: page.set_viewport_size({"width": 1366, "height": 500}))
    gm.wait_for_status("connected").aim("Archer", "Orc", "Goblin", "Mage").js(f"() => void {opening}")
    gm.until("() => document.querySelector('.application')?.offsetHeight > 350")
    expect(gm.page.locator(".application")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("language", ["en", "pl"])
def test_the_cards_list_of_degrees_shows_whole_words(seat, language):
    table = seat(scene(archer(), orc(), goblin()))
    table.gm = table.open("gm", language=language).wait_for_status("connected")
    degrees = table.gm.aim("Archer", "Orc").use("Bow", 16).cover.get_by_role("combobox")
    room = """list => {
      const whole = Object.assign(list.cloneNode(true), { style: "position: fixed; width: auto; max-width: none" });
      list.after(whole);
      return list.offsetWidth - whole.offsetWidth;
    }"""
    assert degrees.evaluate(room) >= 0
