"""A log that is damaged, that a kill has left, or that is copied over after a kill."""

import json
import random
import shutil
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.client import Client, unchecked
from tests.support.layouts import scene, token
from tests.support.logs import (
    PAGE,
    contents,
    flip_bit_in,
    overwrite,
    play,
    program_that_is_killed,
    select,
    write_campaign,
)
from tests.support.running import Bridge, BridgeProcess, oslona

ROLLS = 300


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    return write_campaign(tmp_path_factory.mktemp("campaign"), ROLLS)


@pytest.fixture
def log(campaign, tmp_path):
    (tmp_path / "data").mkdir()
    return shutil.copyfile(campaign, tmp_path / "data" / "log.sqlite3")


def ids_in(path):
    return [row[1] for row in contents(path)["decisions"]]


def zero_page(path, number):
    overwrite(path, (number - 1) * PAGE, bytes(PAGE))


def zero_page_with(path, value):
    zero_page(path, path.read_bytes().index(value) // PAGE + 1)


def root_of(path, name):
    return select(path, "SELECT rootpage FROM sqlite_master WHERE name = ?", name)[0][0]


def cell(path, sql):
    return select(path, sql)[0][0]


def row_of_100(path):
    """The bytes of a decision's row: its id, six bytes of time, and its game."""
    key, time = select(path, "SELECT id, time FROM decisions WHERE number = 100")[0]
    return key.encode() + time.to_bytes(6) + b"world/key"


def spoil_text(path, old, new):
    data = path.read_bytes()
    overwrite(path, data.index(old, data.index(row_of_100(path))), new)


def rename_column(path):
    overwrite(path, path.read_bytes().index(b"obstacle_kind"), b"n")


HARMLESS = {
    "the first page": lambda path: zero_page(path, 1),
    "the format's version": lambda path: overwrite(path, 60, bytes(4)),
    "the name of a column": rename_column,
    "the root of the decisions": lambda path: zero_page(path, root_of(path, "decisions")),
    "the root of the details": lambda path: zero_page(path, root_of(path, "details")),
    "an index": lambda path: zero_page(path, root_of(path, "decisions_by_game")),
    "the names": lambda path: zero_page(path, root_of(path, "names")),
    "a page of decisions": lambda path: zero_page_with(path, row_of_100(path)),
    "a degree": lambda path: spoil_text(path, b"half", b"hale"),
    "a name that is no longer UTF-8": lambda path: spoil_text(path, b"Longbow", b"\xccongbow"),
}
"""Damage to what the log holds twice, or can work out again."""


def mended_by_serving(log):
    """Returns what the log holds once a bridge has started on it, less the one roll that shows that it works."""
    damaged = log.read_bytes()
    with Bridge(log.parent) as bridge, Client.module(bridge) as tab:
        later = tab.log(unchecked())
        assert [file.read_bytes() for file in log.parent.glob("log-damaged-*.sqlite3")] == [damaged]
        bridge.wait_for("was damaged")
    found = contents(log)
    assert found["decisions"].pop()[1] == later
    found["details"].pop()
    return found


@pytest.mark.parametrize("damage", HARMLESS.values(), ids=HARMLESS)
def test_damage_to_what_can_be_worked_out_again_costs_nothing(campaign, log, damage):
    damage(log)
    assert mended_by_serving(log) == contents(campaign)


LOSSES = {
    "a record": (lambda path: flip_bit_in(path, cell(path, "SELECT record FROM details WHERE number = 100")), 1),
    "the tokens": (lambda path: flip_bit_in(path, cell(path, "SELECT state FROM details")), 1),
    "the walls": (lambda path: flip_bit_in(path, cell(path, "SELECT json FROM layouts")), ROLLS),
}
"""Each comes with the number of decisions that lose their scene by it."""


@pytest.mark.parametrize(("damage", "lost"), LOSSES.values(), ids=LOSSES)
def test_a_flipped_bit_costs_a_decision_its_scene_and_not_its_row(campaign, log, run, damage, lost):
    damage(log)
    replayed = oslona("replay", "--data-dir", log.parent)
    counts = f"{ROLLS - lost} the same, 0 different, {lost} with no scene to replay.\n"
    assert (replayed.returncode, replayed.stdout, replayed.stderr.count("\n")) == (2, counts, 1)
    assert "is damaged" in replayed.stderr
    assert mended_by_serving(log)["decisions"] == contents(campaign)["decisions"]
    assert run("replay", "--data-dir", log.parent)[0] == 0


def test_a_log_that_is_cut_short_gives_up_what_comes_before_the_cut(campaign, log):
    log.write_bytes(left := log.read_bytes()[: log.stat().st_size * 2 // 3 + 100])
    rows = contents(campaign)["decisions"]
    whole_pages = left[: len(left) // PAGE * PAGE]
    readable = {row[1] for row in rows if row[1].encode() + row[2].to_bytes(6) + row[3].encode() in whole_pages}
    assert len(readable) > ROLLS // 10
    assert readable <= {row[1] for row in mended_by_serving(log)["decisions"]}


def test_a_log_that_is_cut_to_nothing_is_not_replaced_in_silence(log):
    log.write_bytes(b"")
    listing = oslona("log", "--data-dir", log.parent)
    assert (listing.returncode, "is damaged" in listing.stderr, log.read_bytes()) == (2, True, b"")
    assert mended_by_serving(log)["decisions"] == []


def test_a_damaged_log_is_exported_whole_and_left_as_it_is(campaign, log, run):
    zero_page_with(log, row_of_100(log))
    damaged = log.read_bytes()
    status, out, err = run("log", "--format", "jsonl", "--data-dir", log.parent)
    assert (status, out) == (2, run("log", "--format", "jsonl", "--data-dir", campaign.parent)[1])
    assert "is damaged" in err
    assert run("log", "--prune", "--game", "one-shot", "--yes", "--data-dir", log.parent)[0] == 2
    assert {file.name: file.read_bytes() for file in log.parent.iterdir()} == {log.name: damaged}


def test_what_was_pruned_does_not_come_back_from_a_damaged_log(log, run):
    assert run("log", "--prune", "--game", "one-shot", "--yes", "--data-dir", log.parent)[0] == 0
    with Bridge(log.parent) as bridge, Client.review(bridge) as page:
        kept = play(bridge, 5, "kept")
        page.call("prune", id="world/key")
    zero_page(log, 1)
    assert [row[1] for row in mended_by_serving(log)["decisions"]] == kept


@pytest.mark.parametrize("first_use", ["the page", "an override"])
def test_damage_in_mid_game_is_mended_by_the_call_that_meets_it(log, first_use):
    key, record = select(log, "SELECT id, record FROM decisions JOIN details USING (number) WHERE number = 100")[0]
    with Bridge(log.parent) as bridge, Client.module(bridge) as tab, Client.review(bridge) as page:
        tab.log(unchecked())
        flip_bit_in(log, record)
        if first_use == "the page":
            assert page.call("decision", id=key)["row"]["degree"] == "half"
        tab.override(key, "none")
        row = page.call("decision", id=key)["row"]
        assert (row["degree"], row["total"], row["success"]) == ("none", 16, True)
        bridge.wait_for("was damaged")
    assert (len(ids_in(log)), "Traceback" in bridge.output) == (ROLLS + 1, False)


def test_random_damage_costs_only_the_rows_that_it_hits(campaign, log, run):
    whole, everything = campaign.read_bytes(), set(ids_in(campaign))
    for seed in range(25):
        rng = random.Random(seed)
        log.write_bytes(whole)
        for _ in range(2):
            start = rng.randrange(len(whole) // PAGE) * PAGE + rng.choice([0, 3, 8, rng.randrange(PAGE)])
            overwrite(log, start, rng.randbytes(rng.choice([1, 2, 40, 512])))
        status, out, err = run("log", "--format", "jsonl", "--data-dir", log.parent)
        assert (status, "is damaged" in err) in ((0, False), (2, True)), f"seed {seed}: {err}"
        assert len(everything - {json.loads(line)["id"] for line in out.splitlines()}) <= 2, f"seed {seed}"


def killed_with_rolls_in_the_write_ahead_log(log):
    with program_that_is_killed(log), Bridge(log.parent) as bridge:
        acknowledged = play(bridge, 40)
    assert log.with_name("log.sqlite3-wal").stat().st_size
    return acknowledged


def test_a_kill_loses_no_roll_that_is_still_in_the_write_ahead_log(campaign, log, lines):
    acknowledged = killed_with_rolls_in_the_write_ahead_log(log)
    listed = lines("log", "--format", "jsonl", "--data-dir", log.parent)
    assert [row["id"] for row in listed] == ids_in(campaign) + acknowledged


@pytest.mark.parametrize("is_copied_over", [False, True])
def test_a_zip_of_the_folder_after_a_kill_is_restored_with_its_own_rolls(campaign, log, run, tmp_path, is_copied_over):
    with Bridge(log.parent) as bridge:
        earlier = play(bridge, 1)
    since = earlier + killed_with_rolls_in_the_write_ahead_log(log)
    if is_copied_over:
        shutil.copyfile(campaign, log)
    zipped = shutil.make_archive(tmp_path / "by hand", "zip", log.parent)
    assert run("log", "--restore", zipped, "--yes", "--data-dir", tmp_path / "new")[0] == 0
    assert ids_in(tmp_path / "new" / log.name) == ids_in(campaign) + ([] if is_copied_over else since)


def test_a_damaged_log_gives_up_the_rolls_in_its_write_ahead_log_too(campaign, log):
    acknowledged = killed_with_rolls_in_the_write_ahead_log(log)
    zero_page(log, 1)
    with Bridge(log.parent) as bridge:
        bridge.wait_for("was damaged")
    assert ids_in(log) == ids_in(campaign) + acknowledged


@pytest.mark.parametrize("rolls_since_backup", [1, 150])
@pytest.mark.parametrize("first_use", ["serve", "log"])
def test_a_backup_copied_over_the_log_after_a_kill_is_the_log(campaign, log, lines, first_use, rolls_since_backup):
    with Bridge(log.parent) as bridge:
        play(bridge, rolls_since_backup)
    killed_with_rolls_in_the_write_ahead_log(log)
    shutil.copyfile(campaign, log)
    if first_use == "serve":
        with Bridge(log.parent) as bridge, Client.review(bridge) as page:
            page.call("decisions")
    else:
        lines("log", "--format", "jsonl", "--data-dir", log.parent)
    assert contents(log) == contents(campaign)


@pytest.mark.parametrize("is_copied_over", [False, True])
def test_a_write_that_left_the_first_page_alone_is_matched_to_its_log_too(campaign, log, run, is_copied_over):
    """That is how the first release wrote."""
    run("log", "--prune", "--game", "one-shot", "--yes", "--data-dir", log.parent)
    with program_that_is_killed(log, "UPDATE games SET title = 'Renamed'"):
        pass
    if is_copied_over:
        shutil.copyfile(campaign, log)
    status, out, _ = run("log", "--format", "csv", "--data-dir", log.parent)
    assert (status, "Renamed" in out) == (0, not is_copied_over)


@pytest.fixture(scope="module")
def kills(campaign, tmp_path_factory):
    """A copy of the data folder after each of three kills in the middle of writes, with the rolls acknowledged."""
    folder, acknowledged, left = tmp_path_factory.mktemp("killed"), set(), []
    shutil.copy(campaign, folder)
    for kill_after in (1, 210, 410):
        with BridgeProcess(folder) as bridge, Client.module(bridge) as tab, suppress(ConnectionClosed):
            tab.call("scene.put", scene=scene(token("B", 5, 0)))
            ruled = tab.decision()
            calls = [tab.send("log.decision", **ruled | {"id": unchecked()["id"]}) for _ in range(kill_after + 300)]
            for number, call in enumerate(calls, 1):
                acknowledged.add(tab.reply(call)["id"])
                if number == kill_after:
                    bridge.kill()
        left.append((shutil.copytree(folder, tmp_path_factory.mktemp("left") / "data"), set(acknowledged)))
    return left


def test_a_kill_during_writes_loses_nothing_that_was_acknowledged(kills, lines, tmp_path):
    for number, (left, acknowledged) in enumerate(kills):
        folder = shutil.copytree(left, tmp_path / str(number))
        assert acknowledged <= {row["id"] for row in lines("log", "--format", "jsonl", "--data-dir", folder)}
    assert len(acknowledged) >= 621


def test_a_backup_is_the_log_after_a_kill_in_the_middle_of_a_write(campaign, kills, lines, tmp_path):
    for number, (left, _) in enumerate(kills):
        log = shutil.copyfile(campaign, shutil.copytree(left, tmp_path / str(number)) / "log.sqlite3")
        lines("log", "--format", "jsonl", "--data-dir", log.parent)
        assert contents(log) == contents(campaign)
