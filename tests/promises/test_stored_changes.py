"""The ledger, history, found regions and preparation file of the release a81c897 work under today's module."""

import pytest
from playwright.sync_api import expect

from tests.module.tab import Card
from tests.module.test_importing import agree, choose, undo
from tests.module.test_lessons import take_back
from tests.promises.conftest import Release
from tests.support.running import Bridge


@pytest.fixture
def release():
    return Release("a81c897")


@pytest.fixture
def table(release, seat, host, data_dir):
    """The release's world, browser storage and data folder. The browser has its token, and no pairing code."""
    # A token works from one origin, and the test host has another port in each run.
    allowances = data_dir / "allowances.json"
    (allowed,) = release.json("data/allowances.json")["allowances"]
    origin = f"http://127.0.0.1:{host.port}"
    allowances.write_text(allowances.read_text("utf-8").replace(allowed["origin"], origin), "utf-8")
    with Bridge(data_dir) as bridge:
        table = seat(bridge=bridge)
        table.world.start.update(release.json("world.json"))
        table.gm = table.open("gm", release.browser | {"address": bridge.url}).wait_for_status("connected")
        yield table


def card_with(gm, words):
    return Card(gm.page.locator(".chat-message", has_text=words))


def test_cards_show_the_ledger_and_its_kept_degree_and_open_leave_still_hold(release, table):
    gm = table.gm
    for card in release.json("cards.json"):
        expect(gm.page.locator(f'#chat [data-message-id="{card["id"]}"] .oslona-reason')).to_have_text(card["reasons"])
    for words in ("The degree is kept", "The leave has been used", "The leave holds"):
        expect(card_with(gm, words).locator).to_have_count(1)

    assert gm.aim("Archer", "Orc").use("Bow", 18).rows == {"Orc": "miss 20"}
    bob = table.bob.aim("Mage", "Troll")
    assert bob.use("Bow", 16).is_refusal
    assert not bob.use("Disintegrate").is_refusal
    assert gm.save("Troll", 10).total == 12


def test_the_lesson_and_the_sending_are_undone_and_the_found_region_stays(table):
    gm = table.gm

    def armour_classes():
        pairs = ("Scout", "Wolf"), ("Knight", "Ogre"), ("Bard", "Bandit")
        return {name: row for pair in pairs for name, row in gm.aim(*pair).use("Bow", 16).rows.items()}

    assert armour_classes() == {"Wolf": "hit 15", "Ogre": "miss 17", "Bandit": "miss 17"}
    assert gm.js("canvas.scene.regions.size") == 2
    undo(gm)
    taught = card_with(gm, "The map has learnt this").locator.get_attribute("data-message-id")
    take_back(table, Card(gm.page.locator(f'#chat [data-message-id="{taught}"]')))
    assert armour_classes() == {"Wolf": "miss 20", "Ogre": "hit 15", "Bandit": "miss 17"}
    assert gm.js("canvas.scene.regions.size") == 1


def test_the_sending_is_undone_though_its_region_has_been_taken_over_since(table):
    gm = table.gm
    held = "Object.values(canvas.scene.flags.oslona?.obstacles ?? []).map(it => [it.preset, it.outline[0]])"
    gm.change(
        """import("/modules/oslona/scripts/changes/writing.mjs").then(async ({ edit, undo }) => {
          const { obstaclesOf } = await import("/modules/oslona/scripts/shared/obstacles.mjs");
          const changes = [...obstaclesOf(canvas.scene).keys()].map(id => (
            { collection: "obstacles", id, before: { preset: "furniture" }, after: { preset: "pillar" } }
          ));
          await edit(canvas.scene, changes);
          await undo(canvas.scene);
        })"""
    )
    assert (gm.js("canvas.scene.regions.size"), len(gm.js(held))) == (0, 2)
    undo(gm)
    assert ["furniture", [900, 1200]] not in gm.js(held)
    assert gm.aim("Knight", "Ogre").use("Bow", 16).rows == {"Ogre": "hit 15"}
    assert gm.aim("Bard", "Bandit").use("Bow", 16).rows == {"Bandit": "miss 17"}


def test_the_preparation_file_is_imported(release, table):
    gm = table.gm
    gm.change("canvas.view(game.scenes.get('yard'))")
    choose(gm, (release.folder / "preparation.oslona.json").read_text("utf-8"))
    expect(gm.dialog.locator("li")).to_have_text(["1 wall tagged (low wall)", "1 outline added (furniture)"])
    agree(gm, "Apply", "The cover was applied")
    assert gm.aim("Archer", "Orc").use("Bow", 16).reasons == ["Half cover, +2: a low wall in the way"]
    assert gm.aim("Mage", "Troll").use("Bow", 16).reasons == ["Half cover, +2: furniture in the way"]
