"""The files that a release stored open whole."""

import json

from oslona_bridge.basics.about import VERSION
from oslona_bridge.log.rescue import rescue
from tests.support.client import Client
from tests.support.logs import contents, select
from tests.support.running import Bridge, oslona


def listed(data_dir):
    printed = oslona("log", "--format", "jsonl", "--data-dir", data_dir)
    assert printed.returncode == 0, printed.stderr
    return [json.loads(line) for line in printed.stdout.splitlines()]


def holds(today, released):
    """Whether today's value has all that the released one had. It may have gained fields."""
    if isinstance(released, dict):
        return all(key in today and holds(today[key], value) for key, value in released.items())
    if isinstance(released, list):
        return len(today) == len(released) and all(map(holds, today, released))
    return today == released


def test_every_column_of_the_log_is_as_it_was(release, data_dir):
    assert holds(listed(data_dir), release.log)


def test_the_pairing_file_still_pairs_and_the_log_goes_on(release, data_dir):
    with Bridge(data_dir) as bridge, Client.module(bridge) as module:
        pairing = release.json("data/pairing.json")
        assert bridge.code == pairing["code"]
        assert bridge.review_url.endswith(pairing["review_key"])
        waiting = next(json.loads(text) for key, text in release.json("browser.json").items() if "outbox" in key)
        module.log(waiting["params"])
    *earlier, last = listed(data_dir)
    assert holds(earlier, release.log)
    assert (last["attacker"], last["status"]) == ("Orc", "unchecked")


def test_the_log_is_backed_up_for_version_2_and_then_takes_reasons(release, data_dir):
    first, *others = release.log
    with Bridge(data_dir) as bridge, Client.module(bridge) as module:
        module.call("log.reason", id="why", decision=first["id"], time=1, reason="Smoke")
    assert holds(listed(data_dir), [first | {"reason": "Smoke"}, *others])
    assert select(data_dir / "log.sqlite3", "PRAGMA user_version") == [(2,)]
    assert len(list(data_dir.glob("backups/oslona-before-migration-*.zip"))) == 1
    rescue(data_dir)
    assert listed(data_dir)[0]["reason"] == "Smoke"


def test_a_logged_decision_is_exported_as_it_was(release, data_dir, tmp_path):
    exported = tmp_path / "decision.json"
    assert oslona("log", "--export", 1, "-o", exported, "--data-dir", data_dir).returncode == 0
    # The file names the version that exported it.
    today = exported.read_text(encoding="utf-8").replace(f'"version":"{VERSION}"', '"version":"0.1.0"')
    assert holds(json.loads(today), release.json("decision.json"))


def test_an_exported_decision_is_ruled_on_again(release):
    checked = oslona("check", release.folder / "decision.json", "--json")
    assert checked.returncode == 0, checked.stderr
    assert json.loads(checked.stdout)["degree"] == release.log[0]["ruled"]


def test_the_review_page_opens_every_decision_with_its_scene(release, data_dir):
    with Bridge(data_dir) as bridge, Client.review(bridge) as page:
        for line in release.log:
            decision = page.call("decision", id=line["id"])
            assert decision["account"]["degree"] == line["ruled"]
            assert decision["account"]["deciders"][0]["id"] == line["obstacle"]
            assert {wall["id"] for wall in decision["drawing"]["walls"]} == {"railing", "gate", "hedge"}


def test_a_stored_ruling_is_told_in_words_that_agree_with_it(data_dir):
    printed = oslona("replay", 4, "--data-dir", data_dir).stdout
    assert "then (rules version 1): half cover, +2" in printed
    assert "100%" not in printed


def test_the_data_folder_is_restored_as_a_backup(release, data_dir, tmp_path):
    assert oslona("log", "--restore", data_dir, "--yes", "--data-dir", tmp_path / "new").returncode == 0
    assert holds(listed(tmp_path / "new"), release.log)


def test_its_rows_are_rescued_whole_once_the_log_is_up_to_date(release, data_dir):
    """A migration must not leave old rows in a shape that a rescue cannot recognise."""
    listed(data_dir)
    before = contents(data_dir / "log.sqlite3")
    assert rescue(data_dir).decisions == len(release.log)
    assert contents(data_dir / "log.sqlite3") == before
