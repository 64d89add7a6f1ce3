"""The panel of backups, in Chromium."""

import random

from playwright.sync_api import expect

from tests.support.logs import contents, flip_bit_in, play, select, write_campaign
from tests.support.running import Bridge


def test_a_gm_backs_up_moves_to_another_computer_and_changes_their_mind(visit, bridge, tmp_path):
    play(bridge, 12)
    (bridge.data_dir / "pictures").mkdir()
    # It is large enough to travel in several parts.
    (bridge.data_dir / "pictures" / "a1").write_bytes(picture := random.Random(1).randbytes(1_300_000))
    page = visit(f"{bridge.review_url}&tab=setup")
    panel = page.locator(".backups")
    expect(panel).to_contain_text("There are no backups yet.", timeout=60_000)
    panel.get_by_role("button", name="Back up now").click()
    expect(panel.get_by_role("listitem")).to_contain_text("12 decisions · 0 drafts · 1 picture", timeout=60_000)
    with page.expect_download() as download:
        panel.get_by_role("button", name="Download").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    assert saved.read_bytes() == (bridge.data_dir / "backups" / saved.name).read_bytes()

    with Bridge(tmp_path / "other") as other:
        play(other, 3, "one-shot")
        page = visit(f"{other.review_url}&tab=setup", locale="pl-PL")
        page.on("dialog", lambda dialog: dialog.accept())
        panel = page.locator(".backups")
        status, rows = panel.get_by_role("status"), panel.get_by_role("listitem")
        expect(panel).to_contain_text("Nie ma jeszcze kopii", timeout=60_000)
        panel.locator("input").set_input_files({"name": "<b>.zip", "mimeType": "application/zip", "buffer": b""})
        expect(status).to_contain_text("nie przywrócono <b>.zip i nic się nie zmieniło", timeout=60_000)
        panel.locator("input").set_input_files(saved)
        expect(status).to_contain_text("12 rozstrzygnięć", timeout=60_000)
        assert contents(other.data_dir / "log.sqlite3") == contents(bridge.data_dir / "log.sqlite3")
        assert (other.data_dir / "pictures" / "a1").read_bytes() == picture

        rows.filter(has_text="przed przywróceniem").get_by_role("button", name="Przywróć").click()
        expect(status).to_contain_text("3 rozstrzygnięcia", timeout=60_000)
        rows.filter(has_text="3 rozstrzygnięcia ").get_by_role("button", name="Usuń").click()
        expect(rows).to_have_count(1, timeout=60_000)
        assert len(list((other.data_dir / "backups").iterdir())) == 1
        page.close()


def test_nothing_is_restored_or_deleted_unless_the_gm_agrees(visit, bridge):
    page, asked = visit(f"{bridge.review_url}&tab=setup"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    panel = page.locator(".backups")
    for name in ("Back up now", "Restore:", "Delete:", "Back up now"):
        panel.get_by_role("button", name=name).click()
    expect(panel.get_by_role("listitem")).to_have_count(2, timeout=60_000)
    dropped = page.evaluate_handle("new DataTransfer()")
    dropped.evaluate("it => void it.items.add(new File(['PK'], 'dropped.zip'))")
    panel.dispatch_event("drop", {"dataTransfer": dropped})
    assert [question.split()[0] for question in asked] == ["Restore", "Delete", "Restore"]
    expect(panel).to_be_visible()
    assert len(list(bridge.data_dir.glob("backups/oslona-backup-*"))) == 2


def test_a_button_keeps_the_focus_and_its_outcome_is_in_sight_below_a_long_list(visit, bridge):
    page = visit(f"{bridge.review_url}&tab=setup", width=380)
    page.set_viewport_size({"width": 380, "height": 300})
    panel = page.locator(".backups")
    panel.get_by_role("button", name="Back up now").focus()
    for count in range(1, 6):
        page.keyboard.press("Enter")
        expect(panel.get_by_role("listitem")).to_have_count(count, timeout=60_000)
        expect(panel.get_by_role("status")).to_contain_text("Backed up")
    for backup in (bridge.data_dir / "backups").iterdir():
        backup.unlink()
    oldest = panel.get_by_role("button", name="Download").last
    oldest.click()
    expect(panel.get_by_role("status")).to_contain_text("no longer there")
    expect(panel.get_by_role("status")).to_be_in_viewport()


def test_the_page_tells_of_a_rescue_and_opens_the_decision_that_lost_its_record(visit, tmp_path):
    log = write_campaign(tmp_path, 22)
    ((key, record),) = select(log, "SELECT id, record FROM decisions JOIN details USING (number) WHERE number = 2")
    flip_bit_in(log, record)
    with Bridge(tmp_path) as bridge:
        bridge.wait_for("was damaged")
        page = visit(f"{bridge.review_url}&decision={key}")
        expect(page.get_by_role("alert")).to_contain_text("The log was damaged", timeout=60_000)
        expect(page.locator(".detail")).to_contain_text("16 against AC 17", timeout=60_000)
        page.close()
