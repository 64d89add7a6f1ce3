"""Backing up and restoring, from the command line and over the page's socket."""

import json
import shutil
import threading
import zipfile
from pathlib import Path

import pytest

from oslona_bridge.basics.errors import UserError
from oslona_bridge.log.backups import kept_backups
from oslona_bridge.log.keeper import Keeper
from oslona_bridge.log.rescue import rescue
from oslona_bridge.log.schema import MIGRATIONS, tables_at
from oslona_bridge.storage.data_folder import replacement_stamp
from tests.support.client import Client, Refused, unchecked
from tests.support.layouts import scene
from tests.support.logs import PAGE, contents, flip_bit_in, overwrite, play, select, write_campaign
from tests.support.running import Bridge, awaited, oslona, oslona_process

FILES = {"drafts/a1.json": b"{}", "drafts/files/b2": b"a scene", "pictures/c3": b"a picture"}


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def files_in(folder):
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def ids_in_backup(path, scratch):
    with zipfile.ZipFile(path) as archive:
        archive.extract("log.sqlite3", scratch)
    return [row[1] for row in contents(scratch / "log.sqlite3")["decisions"]]


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    """A data folder that no test changes."""
    folder = write_campaign(tmp_path_factory.mktemp("campaign"), 40).parent
    write_files(folder, FILES | {"model/model.safetensors": b"weights", "drafts/partial": b"{"})
    return folder


@pytest.fixture
def data(campaign, tmp_path):
    return shutil.copytree(campaign, tmp_path / "żółć")


@pytest.fixture
def log(run, data):
    return lambda *args, folder=data: run("log", *args, "--data-dir", folder)


@pytest.fixture
def backup(log, tmp_path):
    assert log("--backup", "-o", tmp_path / "backup.zip")[0] == 0
    return tmp_path / "backup.zip"


def test_a_backup_brings_the_log_drafts_and_pictures_to_another_computer(campaign, log, backup, tmp_path):
    with zipfile.ZipFile(backup) as archive:
        assert set(archive.namelist()) == {"backup.json", "log.sqlite3", *FILES}
        manifest = json.loads(archive.read("backup.json"))
    assert manifest.items() >= {"format": 1, "decisions": 40, "drafts": 1, "pictures": 1}.items()
    assert log("--restore", backup, "--yes", folder=(new := tmp_path / "new"))[0] == 0
    assert contents(new / "log.sqlite3") == contents(campaign / "log.sqlite3")
    assert files_in(new).items() >= FILES.items()


@pytest.mark.parametrize("form", ["the file", "the folder", "a zip of the folder"])
def test_a_copy_that_was_made_by_hand_is_restored_too(campaign, log, tmp_path, form):
    source = campaign / "log.sqlite3" if form == "the file" else campaign
    if form == "a zip of the folder":
        source = shutil.make_archive(tmp_path / "by hand", "zip", campaign.parent, campaign.name)
    before = files_in(campaign)
    assert log("--restore", source, "--yes", folder=(new := tmp_path / "new"))[0] == 0
    assert files_in(campaign) == before
    assert contents(new / "log.sqlite3") == contents(campaign / "log.sqlite3")
    assert (files_in(new).items() >= FILES.items(), (new / "pairing.json").exists()) == (form != "the file", False)


def test_a_restore_keeps_what_it_replaces_and_so_can_be_undone(data, log, backup):
    log("--prune", "--game", "one-shot", "--yes")
    shutil.rmtree(data / "backups")
    write_files(data, later := {"drafts/a1.json": b'{"later": 1}', "drafts/d4.json": b"{}"})
    pruned = contents(data / "log.sqlite3")
    assert log("--restore", backup)[0] == 2, "nobody has agreed"
    assert contents(data / "log.sqlite3") == pruned
    assert "The log now holds 40 decisions" in log("--restore", backup, "--yes")[1]
    assert files_in(data).items() >= (later | FILES).items()
    (kept,) = (data / "backups").iterdir()
    assert f"{kept.name}  20 decisions, 2 drafts" in log("--backups")[1]
    assert log("--restore", kept.name, "--yes")[0] == 0
    assert (contents(data / "log.sqlite3"), files_in(data).items() >= later.items()) == (pruned, True)


def test_a_restore_over_a_damaged_log_keeps_that_file(campaign, data, log, backup):
    overwrite(data / "log.sqlite3", 0, bytes(PAGE))
    damaged = (data / "log.sqlite3").read_bytes()
    assert "was damaged" in log("--restore", backup, "--yes")[1]
    assert [file.read_bytes() for file in data.glob("log-damaged-*")] == [damaged]
    assert contents(data / "log.sqlite3") == contents(campaign / "log.sqlite3")


def with_sql(sql):
    return lambda copy, _: select(copy, sql)


def another_program(copy, _):
    copy.unlink()
    select(copy, "CREATE TABLE recipes (name)")


UNSOUND = {
    "nothing": (lambda copy, _: copy.unlink(), "no such file"),
    "an empty file": (lambda copy, _: copy.write_bytes(b""), "neither a backup nor a log"),
    "a CSV": (lambda copy, _: copy.write_text("number,id\n"), "neither a backup nor a log"),
    "another program's database": (another_program, "neither a backup nor a log"),
    "a module's zip": (lambda copy, _: zipped(copy, {"module.json": "{}"}), "neither a backup nor a log"),
    "half a backup": (lambda copy, backup: copy.write_bytes(backup.read_bytes()[:2000]), "damaged or unfinished"),
    "a damaged picture": (
        lambda copy, backup: copy.write_bytes(backup.read_bytes().replace(b"a picture", b"a pasture")),
        "damaged or unfinished",
    ),
    "a zeroed page": (lambda copy, _: overwrite(copy, 7 * PAGE, bytes(PAGE)), "is damaged"),
    "a flipped bit": (lambda copy, _: flip_bit_in(copy, select(copy, "SELECT record FROM details")[0][0]), "damaged"),
    "a lost table": (with_sql("DROP TABLE events"), "is damaged"),
    "a trigger": (with_sql("CREATE TRIGGER t AFTER DELETE ON games BEGIN SELECT 1; END"), "is damaged"),
    "a newer log": (with_sql("PRAGMA user_version = 99"), "newer Oslona"),
    "a newer backup": (
        lambda copy, _: zipped(copy, {"log.sqlite3": copy.read_bytes(), "backup.json": '{"format": 2}'}),
        "newer Oslona",
    ),
}


@pytest.mark.parametrize(("spoil", "cause"), UNSOUND.values(), ids=UNSOUND)
def test_what_is_not_a_sound_log_is_refused_and_changes_nothing(data, log, backup, tmp_path, spoil, cause):
    spoil(copy := shutil.copyfile(data / "log.sqlite3", tmp_path / "copy"), backup)
    before = files_in(data)
    status, _, err = log("--restore", copy, "--yes")
    assert (status, err.count("\n"), cause in err, "nothing has changed" in err) == (2, 1, True, True), err
    assert files_in(data) == before


def test_a_backup_writes_only_drafts_and_pictures(data, log, tmp_path):
    names = ["pairing.json", "../out", "drafts/../pairing.json", "drafts/../../out", "drafts/nul", "pictures/c3:stream"]
    files = {"log.sqlite3": (data / "log.sqlite3").read_bytes(), "pictures/c3": "another"} | dict.fromkeys(names, "x")
    source, before = zipped(tmp_path / "odd.zip", files), files_in(tmp_path)
    assert log("--restore", source, "--yes")[0] == 0
    changed = {name for name, it in files_in(tmp_path).items() if before.get(name) != it}
    assert {name.split("/")[1] for name in changed} == {"log.sqlite3", "backups", "replaced.stamp"}


def test_a_backup_replaces_only_an_earlier_backup(data, log, backup, tmp_path):
    before = files_in(data)
    for args in (["-o", data / "log.sqlite3"], ["-o", data / "pairing.json"], ["-o", data / "no/x"], ["--game", ""]):
        assert log("--backup", *args)[0] == 2
    assert files_in(data) == before
    assert [log("--backup", "-o", target)[0] for target in (backup, tmp_path, tmp_path)] == [0, 0, 0]
    assert len(list(tmp_path.glob("oslona-backup-*.zip"))) == 2
    assert log("--backup", folder=tmp_path / "nowhere")[0] == 2


def cut_short(log):
    log.write_bytes(log.read_bytes()[: log.stat().st_size // 2])


def test_a_damaged_log_is_not_backed_up_and_the_advice_brings_it_back(campaign, data, log, backup, tmp_path):
    export = tmp_path / "log.csv"
    log("--format", "csv", "-o", export)
    cut_short(data / "log.sqlite3")
    before = files_in(tmp_path)
    for output in (["-o", backup], ["-o", tmp_path], []):
        status, out, err = log("--backup", *output)
        assert (status, out, "no backup was made" in err, "oslona log --restore" in err) == (2, "", True, True)
    assert "choose another name" in log("--format", "csv", "-o", export)[2]
    assert files_in(tmp_path) == before
    assert log("--format", "csv", "-o", tmp_path / "rest.csv")[0] == 2
    assert 1 < len((tmp_path / "rest.csv").read_bytes().splitlines()) < len(export.read_bytes().splitlines())
    assert log("--restore", backup, "--yes")[0] == 0
    assert contents(data / "log.sqlite3") == contents(campaign / "log.sqlite3")


def rescued_after(damage):
    return lambda data: (damage(data / "log.sqlite3"), rescue(data))


LOSSES = {
    "decisions": rescued_after(cut_short),
    "a scene": rescued_after(lambda log: flip_bit_in(log, select(log, "SELECT state FROM details")[0][0])),
    "an override": lambda data: select(data / "log.sqlite3", "DELETE FROM events WHERE number = 1"),
    "one decision for another": lambda data: (
        select(data / "log.sqlite3", "UPDATE decisions SET id = 'other', time = 1 WHERE number = 2"),
        select(data / "log.sqlite3", "DELETE FROM details WHERE number = 2"),
        rescue(data),
    ),
    "a draft": lambda data: (data / "drafts/a1.json").unlink(),
    "half a draft": lambda data: (data / "drafts/a1.json").write_text("{"),
}


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_a_backup_that_holds_more_than_the_one_that_takes_its_name_is_kept(data, log, backup, tmp_path, lose):
    good = backup.read_bytes()
    lose(data)
    (status, out, _), again = log("--backup", "-o", backup), log("--backup", "-o", backup)
    (kept,) = set(tmp_path.iterdir()) - {data, backup}
    assert (status, again[0], kept.read_bytes(), f"kept as {kept}" in out) == (0, 0, good, True)
    assert ids_in_backup(backup, tmp_path) == [row[1] for row in contents(data / "log.sqlite3")["decisions"]]


def test_an_export_replaces_no_backup(log, backup):
    before = backup.read_bytes()
    assert (log("--format", "csv", "-o", backup)[0], backup.read_bytes()) == (2, before)


def with_keeper(folder, work):
    async def run():
        keeper = Keeper(folder)
        try:
            return await work(keeper)
        finally:
            await keeper.close()

    return awaited(run())


@pytest.fixture(params=["the command line", "the page"])
def prune(request, data, log):
    """Deletes a game, and returns why that was refused, if it was."""

    def on_page(game):
        with Bridge(data) as bridge, Client.review(bridge) as page:
            try:
                page.call("prune", id=game)
            except Refused as error:
                return str(error)
        return ""

    return on_page if request.param == "the page" else lambda game: log("--prune", "--game", game, "--yes")[2]


def test_each_deleted_game_is_backed_up_first_and_can_be_restored(campaign, data, log, prune):
    log("--backup")
    stamps = {replacement_stamp(data)}
    for game in ("one-shot/key", "world/key"):
        assert prune(game) == ""
        stamps.add(replacement_stamp(data))
    assert contents(data / "log.sqlite3")["decisions"] == []
    kept = kept_backups(data)
    found = [(it.manifest.occasion, it.manifest.format, it.manifest.decisions) for it in kept]
    assert found == [("prune", 1, 20), ("prune", 1, 40), ("request", 1, 40)]
    assert log("--restore", kept[1].name, "--yes")[0] == 0
    assert contents(data / "log.sqlite3") == contents(campaign / "log.sqlite3")
    assert len({*stamps, replacement_stamp(data)}) == 4


def test_nothing_is_deleted_or_replaced_without_its_backup(campaign, data, prune):
    (data / "backups").write_text("a file in the folder's place")
    assert "nothing has changed, because the backup" in prune("one-shot/key")
    with pytest.raises(UserError, match="no_backup_first"):
        with_keeper(data, lambda keeper: keeper.back_up("discard"))
    assert contents(data / "log.sqlite3") == contents(campaign / "log.sqlite3")


LOGS = {"sound": lambda _: None, "missing": Path.unlink, "damaged": cut_short, "empty": lambda it: it.write_text("")}


@pytest.mark.parametrize("spoil", LOGS.values(), ids=LOGS)
def test_the_drafts_are_backed_up_whatever_has_become_of_the_log(data, log, spoil):
    spoil(data / "log.sqlite3")
    made = with_keeper(data, lambda keeper: keeper.back_up("discard"))
    shutil.rmtree(data / "drafts")
    assert log("--restore", made.name, "--yes")[0] == 0
    assert (made.manifest.occasion, files_in(data).items() >= FILES.items()) == ("discard", True)


@pytest.mark.parametrize("way", ["the command line", "the page"])
def test_no_roll_is_lost_by_a_backup_and_a_restore_in_the_middle_of_a_game(data, tmp_path, way):
    acknowledged, done = [], threading.Event()

    def roll(tab):
        while not done.wait(0.01):
            try:
                acknowledged.append(tab.log(unchecked()))
            except Refused as error:
                assert "locked" in str(error)

    with Bridge(data) as bridge, Client.module(bridge) as tab, Client.review(bridge) as page:
        acknowledged.append(tab.log(unchecked()))
        (game := threading.Thread(target=roll, args=[tab])).start()
        try:
            if way == "the page":
                page.call("backup.restore", name=page.call("backup.make")["name"])
            else:
                assert oslona("log", "--backup", "--data-dir", data).returncode == 0
                (made,) = (data / "backups").iterdir()
                assert oslona_process("log", "--restore", made, "--yes", "--data-dir", data).returncode == 0
        finally:
            done.set()
            game.join()
        acknowledged.append(tab.log(unchecked()))
    (replaced,), (made,) = (list(data.glob(f"backups/oslona-{kind}-*")) for kind in ("before-restore", "backup"))
    kept, now = ids_in_backup(replaced, tmp_path), [row[1] for row in contents(data / "log.sqlite3")["decisions"]]
    assert now == ids_in_backup(made, tmp_path) + [key for key in acknowledged if key not in kept]
    assert (acknowledged[0] in now, now[-1]) == (True, acknowledged[-1])


def test_the_page_names_only_backups_and_leaves_no_upload_behind(data):
    with Bridge(data) as bridge, Client.review(bridge) as page:
        made = page.call("backup.make")
        for method in ("backup.download", "backup.delete", "backup.restore"):
            with pytest.raises(Refused, match="no longer there"):
                page.call(method, name="../pairing.json")
        whole = page.call("backup.download", name=made["name"])
        play(bridge, 3)
        page.send_part("backup.restore_file", whole[:100], name="mine.zip", size=len(whole), offset=0)
        with pytest.raises(Refused, match="out of place"):
            page.send_part("backup.restore_file", b"", name="mine.zip", size=len(whole), offset=200)
        restored = page.upload("backup.restore_file", whole, "mine.zip", part=len(whole) // 2 + 1)
        assert [it["manifest"]["decisions"] for it in page.call("backups")["backups"]] == [43, 40]
        page.call("backup.delete", name=made["name"])
    assert (restored["decisions"], [it.name for it in (data / "backups").iterdir()]) == (40, [restored["replaced"]])


def test_a_prepared_scene_comes_back_with_its_backup(bridge):
    with Client.review(bridge) as page:
        page.drop(scene())
        page.call("scene.token", id="A", name="Żaneta")
        (draft,), made = page.call("drafts"), page.call("backup.make")
        page.call("drafts.discard", key=draft["key"])
        shutil.rmtree(bridge.data_dir / "drafts")
        page.call("backup.restore", name=made["name"])
        assert (made["manifest"]["drafts"], page.call("drafts")) == (1, [draft])
    with Client.review(bridge) as page:
        assert "Żaneta" in json.dumps(page.call("scene.open", source="draft", draft=draft["key"]), ensure_ascii=False)


STEP = "ALTER TABLE decisions ADD COLUMN mood TEXT; UPDATE decisions SET mood = 'calm; so far', item = item || '!'"


def later_oslona(step, *args):
    """Runs a command as a later version would, whose log has one more step."""
    MIGRATIONS.append(step)
    try:
        return oslona(*args)
    finally:
        MIGRATIONS.pop()
        tables_at.cache_clear()


def test_a_migration_is_preceded_by_a_backup_that_either_version_restores(campaign, data, log, tmp_path):
    assert "brought up to date" in later_oslona(STEP, "log", "--data-dir", data).stderr
    (made,) = data.glob("backups/oslona-before-migration-*.zip")
    assert later_oslona(STEP, "log", "--restore", made, "--yes", "--data-dir", data).returncode == 0
    assert select(data / "log.sqlite3", "SELECT mood, item, count(*) FROM decisions") == [
        ("calm; so far", "Longbow!", 40)
    ]
    assert "newer Oslona" in log("--restore", made, "--yes")[2]
    assert log("--restore", made, "--yes", folder=(older := tmp_path / "older"))[0] == 0
    assert contents(older / "log.sqlite3") == contents(campaign / "log.sqlite3")


@pytest.mark.parametrize("failing", ["the backup", "the step"])
def test_a_migration_that_fails_leaves_the_log_as_it_was(campaign, data, failing):
    if failing == "the backup":
        (data / "backups").write_text("a file in the folder's place")
        assert later_oslona(STEP, "log", "--data-dir", data).stdout.count("(Longbow!)") == 40, "it can still be read"
    step = STEP if failing == "the backup" else f"{STEP}; DROP TABLE none"
    failed = later_oslona(step, "log", "--prune", "--game", "world", "--yes", "--data-dir", data)
    assert (failed.returncode, failed.stderr.count("\n"), list(data.glob("backups/*"))) == (2, 1, [])
    assert contents(data / "log.sqlite3") == contents(campaign / "log.sqlite3")


def test_a_damaged_log_is_not_backed_up_for_a_migration(data):
    root = select(data / "log.sqlite3", "SELECT rootpage FROM sqlite_master WHERE name = 'decisions_by_game'")[0][0]
    overwrite(data / "log.sqlite3", (root - 1) * PAGE, bytes(PAGE))
    before = files_in(data)
    assert "is damaged" in later_oslona(STEP, "log", "--data-dir", data).stderr
    assert files_in(data) == before
