"""Every open tab follows what another tab, or a command, restores or deletes."""

from playwright.sync_api import expect

from tests.support.client import Client, unchecked
from tests.support.running import oslona


def command(bridge, *args):
    assert oslona("log", *args, "--yes", "--data-dir", bridge.data_dir).returncode == 0


def test_a_tab_follows_a_deletion_and_a_restore_and_keeps_a_note_that_was_being_typed(bridge, visit):
    with Client.module(bridge) as table, Client.module(bridge, "other") as other, Client.review(bridge) as second_tab:
        decision = table.log(unchecked(attacker="Żaneta"))
        other.log(unchecked(attacker="Stays"))
        page = visit(f"{bridge.review_url}&decision={decision}")
        listing, note = page.locator(".decisions"), page.locator(".detail textarea")
        expect(page.locator(".detail h2")).to_contain_text("Żaneta")
        # The pause in the typing, after which a note is saved, does not come until the game has gone.
        page.clock.install()
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
        note.fill("Ask about the <b>bush</b>")
        second_tab.call("prune", id="world/key")
        expect(page.locator(".notices")).to_contain_text("Ask about the <b>bush</b>")
        page.clock.resume()
        expect(listing).not_to_contain_text("Żaneta")
        expect(listing).to_contain_text("Stays")
        expect(page.locator("[name=game] option")).to_have_text(["All", "Other"])

        (backup,) = (bridge.data_dir / "backups").iterdir()
        command(bridge, "--restore", backup)
        listing.get_by_text("Żaneta").click()
        expect(note).to_have_value("Ask about the <b>bush</b>")
        assert second_tab.call("decision", id=decision)["row"]["note"] == "Ask about the <b>bush</b>"

        command(bridge, "--prune", "--game", "other/key")
        expect(listing).not_to_contain_text("Stays")
        expect(note).to_have_value("Ask about the <b>bush</b>")


def test_a_link_from_foundry_is_told_where_a_game_can_be_deleted(bridge, visit):
    with Client.module(bridge) as table:
        table.log(unchecked(attacker="Żaneta"))
        page = visit(f"{bridge.review_url.partition('/review')[0]}{table.welcome['review']}&game=world/key")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete this game").click()
        expect(page.locator(".notices")).to_contain_text("tray icon")
        expect(page.locator(".decisions")).to_contain_text("Żaneta")


def test_the_summary_and_the_backups_follow_a_command(bridge, visit):
    with Client.module(bridge) as table:
        table.log(unchecked())
    summary = visit(f"{bridge.review_url}&tab=summary").locator(".summary")
    backups = visit(f"{bridge.review_url}&tab=setup").locator(".backups")
    expect(summary).to_contain_text("Monsters")
    expect(backups).to_contain_text("no backups yet")
    command(bridge, "--prune", "--game", "world/key")
    expect(summary).to_contain_text("No decisions yet")
    expect(backups).to_contain_text("before decisions were deleted")
    command(bridge, "--restore", next((bridge.data_dir / "backups").iterdir()))
    expect(summary).to_contain_text("Monsters")
    expect(backups).to_contain_text("before a restore")
