"""A GM's first evening: pairing, the indicator, what is said when it fails, and the self-test."""

import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.host.server import content_type, file_at
from tests.module.hiding import roll_skill, start_combat
from tests.module.layouts import archer, goblin, item, orc, scene
from tests.module.maps import backdrop, room, tile, upload
from tests.module.spells import enchanted, spell, summon
from tests.support.running import free_port

SUMMARY_TRIAL = "A save that dnd5e 6 hides is summed up in its spell's card"
KEPT_ID_TRIAL = "The wall that was added last kept its id"
SIGHT_TRIAL = "A selected token sees the floor that it stands on"
MIDI_TRIAL = "midi-qol can test the condition in a flag"
MIDI_15_TRIALS = [
    "midi-qol lists Oslona among its providers of cover",
    "midi-qol's newest workflow has targets of its own",
]
SAFARI = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15"


def submit(gm, **fields):
    for name, text in fields.items():
        gm.dialog.locator(f"[name={name}]").fill(text)
    gm.dialog.get_by_role("button", name="Connect").click()


def test_typing_the_code_names_each_mistake_until_it_connects(seat):
    table = seat(scene(archer(), orc(), goblin()))
    gm, ala = table.open("gm", stored={}), table.open("ala", stored={})
    expect(gm.dialog).to_contain_text("click Allow beside these digits")
    gm.dialog.get_by_text("Type a code").click()
    submit(gm, code="AAAA-BBBB-CCCC", address="ws://no such place:port")
    expect(gm.dialog).to_contain_text("is not an address")
    submit(gm, address=str(free_port()))
    expect(gm.dialog).to_contain_text("probably not running")
    submit(gm, address=table.bridge.review_url)
    gm.wait_for_status("connecting")
    expect(gm.dialog).to_contain_text("refused this pairing code")
    ala.wait_for_status("off")
    submit(gm, code=f" {table.bridge.code.lower()} ")
    expect(gm.notices).to_contain_text("Oslona is connected")
    ala.wait_for_status("connected")
    assert gm.reload().wait_for_status("connected").dialog.count() == ala.dialog.count() == 0
    assert table.bridge.code.lower() not in str([table.world.operations, table.world.traffic]).lower()


@pytest.mark.own_process
def test_the_open_pairing_dialog_follows_the_connection(seat, bridge):
    gm = seat(scene(), bridge=bridge).gm
    bridge.kill()
    gm.wait_for_status("off").page.locator("#oslona-indicator").click()
    expect(gm.dialog).to_contain_text("probably not running")
    bridge.start()
    expect(gm.dialog).to_contain_text("Connected to the bridge")


def test_a_bridge_of_another_version_is_named(seat):
    def from_the_future(page):
        page.add_init_script("""{
          const { send } = WebSocket.prototype;
          WebSocket.prototype.send = function (text) {
            send.call(this, text.replace('"protocol":1', '"protocol":99'));
          };
        }""")

    gm = seat(scene()).open("gm", prepare=from_the_future).wait_for_status("off")
    gm.page.locator("#oslona-indicator").click()
    expect(gm.dialog).to_contain_text("different versions")


@pytest.mark.parametrize(
    ("origin", "address", "script", "cause"),
    [
        (
            "https://game.test",
            "ws://127.0.0.1:1",
            f"Object.defineProperty(navigator, 'userAgent', {{ value: '{SAFARI}' }})",
            "Safari",
        ),
        (
            "https://game.test",
            "ws://127.0.0.1:1",
            "navigator.permissions.query = async () => ({ state: 'denied' })",
            "allow access",
        ),
        (
            "https://game.test",
            "ws://127.0.0.1:1",
            "navigator.permissions.query = async () => ({ state: 'granted' })",
            "not running",
        ),
        ("https://game.test", "ws://bridge.test:1", "", "another computer"),
        ("http://game.test", "ws://127.0.0.1:1", "", "without https"),
    ],
    ids=["safari", "permission", "stopped", "mixed", "plain"],
)
def test_a_hosted_game_names_the_browsers_part(seat, origin, address, script, cause):
    table = seat(scene())

    def as_if_hosted(page):
        """The host's files under another name. No socket leaves the page: the bridge's fails as a blocked one does."""

        def serve(route):
            file = file_at(urlsplit(route.request.url).path)
            route.fulfill(path=file, content_type=content_type(file))

        page.route(f"{origin}/**", serve)
        state = {
            "type": "world",
            "start": {**table.world.start, "settings": {"oslona.table": "key"}},
            "operations": [],
            "active": ["gm"],
        }
        page.add_init_script(f"""{script};
          window.WebSocket = class {{
            constructor(url) {{
              const data = JSON.stringify({json.dumps(state)});
              setTimeout(() => (url.includes("/socket") ? this.onmessage({{ data }}) : this.onclose()));
            }}
            send() {{}}
            close() {{}}
          }};""")

    gm = table.open("gm", stored={"code": "x", "address": address}, prepare=as_if_hosted, origin=origin)
    # This tab's socket answers nothing, so it cannot be asked to catch up.
    expect(gm.page.locator("#oslona-indicator")).to_have_attribute("data-state", "off")
    gm.play("openMenu", "oslona.connection")
    expect(gm.dialog).to_contain_text(cause)


def test_the_gm_is_warned_once_if_combat_starts_without_the_bridge(seat):
    table = seat(scene(archer(), orc()))
    gm, ala = table.open("gm", stored={"greeted": True}), table.open("ala")
    gm.do("create", "Combat", {"sceneId": "field", "round": 0, "turn": 0, "order": ["Orc", "Archer"]})
    for progress in ({"round": 1}, {"turn": 1}, {"round": 2}):
        gm.change("game.combat.update(it)", progress)
    expect(gm.notices).to_contain_text("rolls go ahead without cover")
    assert (gm.notices.count(), ala.notices.count()) == (1, 0)


def test_the_self_test_passes_here_and_names_what_breaks(play, host):
    src = upload(host, "floor.png", room())
    tiles = [tile(src, 300, 500, 200, 100, rotation=30)]
    items = [spell("Flaming Sphere", summon("Goblin")), enchanted(item("Wand", "equipment"), "Glow", "Glowing {}")]
    picture = backdrop(src, scaleX=0.9, offsetX=20)
    table = play(scene(archer(items=items), orc(), goblin(), tiles=tiles, padding=0.1, **picture))
    gm, ala = table.gm.aim("Archer"), table.ala.aim("Archer", "Orc")
    ala.use("Flaming Sphere", at=[{"x": 900, "y": 900}])
    ala.use("Fireball", at=[{"x": 300, "y": 350}])
    gm.save("Orc", 10)
    ala.use("Bow", 16)
    start_combat(gm, "Archer", "Orc")
    roll_skill(ala, "Archer")
    assert len(table.log()) == 2
    gm.change("(await import('/foundry/applications.mjs')).openPalette('Wall')")
    gm.js("play.openSheet(play.item('Bow'))")
    gm.page.get_by_role("button", name="Change mode").click()
    gm.play("openMenu", "oslona.selfTest")
    expect(gm.dialog).to_contain_text("Everything that could be tried works.")
    gm.dialog.get_by_role("button", name="Copy the report").click()
    expect(gm.notices).to_contain_text("clipboard")
    report = gm.js("game.clipboard.text")
    assert "ok       Two tokens on this scene get a ruling" in report
    is_six = gm.js("game.system.version").startswith("6")
    untried = [line.removeprefix("untried  ") for line in report.splitlines() if line.startswith("untried")]
    assert untried == [SIGHT_TRIAL, KEPT_ID_TRIAL, *([] if is_six else [SUMMARY_TRIAL]), MIDI_TRIAL, *MIDI_15_TRIALS]
    assert table.bridge.code not in report

    gm.js("delete canvas.canvasCoordinatesFromClient; canvas.primary.background.canvasBounds.x += 9")
    gm.js("""() => {
      delete play.token("Orc").actor.items.getName("Fireball").system.activities.contents[0].consumption;
      delete CONFIG.ActiveEffect.documentClass.prototype.isAppliedEnchantment;
      canvas.scene.tokens.contents.at(-1).actor.flags.dnd5e.summon.origin = "elsewhere";
      delete (canvas.scene.templates ?? canvas.scene.regions).contents[0]._source.flags.oslona;
      for (const message of game.messages) message.content = "";
      Hooks.on("dnd5e.renderChatMessage", (_, html) => html.querySelector(".card-summary")?.remove());
      game.modules.set("midi-qol", { id: "midi-qol", active: true });
      game.settings.register("midi-qol", "ConfigSettings", { scope: "world" });
      for (const form of document.forms) form.classList.remove("editable", "placeable-palette");
    }""")
    gm.play("openMenu", "oslona.selfTest")
    for start in (
        "Spells",
        "Enchantments",
        "Summoned",
        "The newest placed",
        "The newest card",
        "Open item",
        "Open pal",
    ):
        expect(gm.dialog).to_contain_text(f"FAILED   {start}")
    for name in [MIDI_TRIAL, *([SUMMARY_TRIAL] if is_six else [])]:
        expect(gm.dialog).to_contain_text(f"FAILED   {name}")
    expect(gm.dialog).to_contain_text("FAILED   The canvas can be drawn on")
    expect(gm.dialog).to_contain_text("FAILED   The background lies where")


def test_the_card_links_the_gm_to_the_review_page(seat):
    table = seat(scene(archer(), orc(), goblin()))
    table.ala.aim("Archer", "Orc").use("Bow", 16)
    [line] = table.log()
    link = table.gm.reload().card().cover.get_by_role("link", name="Review")
    page, _, own_key = table.bridge.review_url.partition("=")
    expect(link).to_have_attribute("href", re.compile(rf"^{page}=(?!{own_key})\w+&decision={line['id']}$"))
    assert table.ala.card().cover.locator("a").count() == 0
    with link.page.context.expect_page() as review:
        link.click()
    expect(review.value.locator(".detail .steps")).to_contain_text("Goblin")
    review.value.close()
