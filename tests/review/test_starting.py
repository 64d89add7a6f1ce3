"""Starting with the computer, and stopping, on the Set-up tab in Chromium."""

from pathlib import Path

from playwright.sync_api import expect

from oslona_bridge.install.autostart import Autostart
from oslona_bridge.install.login_entries import XdgEntry
from oslona_bridge.storage.data_folder import holder_of
from tests.support.running import Bridge, wait_until


def test_a_gm_switches_it_on_mends_it_after_a_move_and_stops_the_bridge(visit, tmp_path):
    (program := tmp_path / "program").touch()
    entry = XdgEntry(tmp_path)
    with Bridge(tmp_path / "data", autostart=Autostart(entry, [str(program)])) as bridge:
        page = visit(f"{bridge.review_url}&tab=setup")
        box, panel = page.get_by_label("Start with my computer"), page.locator(".starting")
        box.check()
        expect(panel).to_contain_text("will start when you log in", timeout=60_000)
        page.reload()
        expect(box).to_be_checked(timeout=60_000)

        entry.write([str(tmp_path / "<b>gone")])
        polish = visit(f"{bridge.review_url}&tab=decisions", locale="pl-PL")
        expect(polish.locator(".reminder")).to_contain_text("została przeniesiona", timeout=60_000)
        page.reload()
        expect(panel).to_contain_text("<b>gone, which has been moved", timeout=60_000)
        page.get_by_role("button", name="Start this one instead").click()
        expect(polish.locator(".reminder")).to_be_empty(timeout=60_000)
        assert entry.read().command == [str(program)]

        box.uncheck()
        wait_until(lambda: entry.read() is None)
        Path(entry.place).write_text("The GM's own.")
        box.click()
        expect(page.locator(".notices")).to_contain_text("leaves it alone", timeout=60_000)
        expect(box).not_to_be_checked(timeout=60_000)

        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Stop Oslona").click()
        expect(box).to_be_disabled(timeout=60_000)
        wait_until(lambda: holder_of(bridge.data_dir) is None)
