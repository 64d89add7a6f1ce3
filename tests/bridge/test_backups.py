"""Backing up and restoring, from the command line and over the page's socket."""

import json
import shutil
import subprocess
import sys
import threading
import zipfile
from base64 import b64decode, b64encode

import pytest

from tests.support.client import Client, Refused, unchecked
from tests.support.layouts import scene
from tests.support.logs import PAGE, contents, flip_bit_in, overwrite, play, select, write_campaign
from tests.support.running import Bridge, oslona_process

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
    assert {name.split("/")[1] for name in changed} == {"log.sqlite3", "backups"}


def test_a_backup_replaces_only_an_earlier_backup(data, log, backup, tmp_path):
    before = files_in(data)
    for args in (["-o", data / "log.sqlite3"], ["-o", data / "pairing.json"], ["-o", data / "no/x"], ["--game", ""]):
        assert log("--backup", *args)[0] == 2
    assert files_in(data) == before
    assert [log("--backup", "-o", target)[0] for target in (backup, tmp_path, tmp_path)] == [0, 0, 0]
    assert len(list(tmp_path.glob("oslona-backup-*.zip"))) == 2
    assert log("--backup", folder=tmp_path / "nowhere")[0] == 2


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
                assert oslona_process("log", "--backup", "--data-dir", data).returncode == 0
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
        for method in ("backup.read", "backup.delete", "backup.restore"):
            with pytest.raises(Refused, match="no longer there"):
                page.call(method, name="../pairing.json", offset=0)
        whole = b64decode(page.call("backup.read", name=made["name"], offset=0))
        play(bridge, 3)
        page.call("backup.upload", upload="a" * 8, offset=0, data=b64encode(whole[:100]).decode())
        with pytest.raises(Refused, match="out of place"):
            page.call("backup.upload", upload="a" * 8, offset=200, data="")
        for offset in (0, len(whole) // 2 + 1):
            part = whole[offset : offset + len(whole) // 2 + 1]
            page.call("backup.upload", upload="b" * 8, offset=offset, data=b64encode(part).decode())
        restored = page.call("backup.restore", name="mine.zip", upload="b" * 8)
        assert [it["manifest"]["decisions"] for it in page.call("backups")["backups"]] == [43, 40]
        page.call("backup.delete", name=made["name"])
    assert (restored["decisions"], [it.name for it in (data / "backups").iterdir()]) == (40, [restored["replaced"]])


def test_a_prepared_scene_comes_back_with_its_backup(bridge):
    file = b64encode(json.dumps(scene()).encode()).decode()
    with Client.review(bridge) as page:
        page.call("bench.open", source="file", name="yard.json", data=file)
        page.call("bench.token", id="A", name="Żaneta")
        (draft,), made = page.call("drafts"), page.call("backup.make")
        page.call("drafts.discard", key=draft["key"])
        shutil.rmtree(bridge.data_dir / "drafts")
        page.call("backup.restore", name=made["name"])
        assert (made["manifest"]["drafts"], page.call("drafts")) == (1, [draft])
    with Client.review(bridge) as page:
        assert "Żaneta" in json.dumps(page.call("bench.open", source="draft", draft=draft["key"]), ensure_ascii=False)


STEP = "ALTER TABLE decisions ADD COLUMN mood TEXT; UPDATE decisions SET mood = 'calm; so far', item = item || '!'"


def later_oslona(step, *args):
    """Runs a command as a later version would, whose log has one more step."""
    script = (
        "import sys; from oslona_bridge.cli.main import main; from oslona_bridge.log.schema import MIGRATIONS;"
        " MIGRATIONS.append(sys.argv[1]); sys.exit(main(sys.argv[2:]))"
    )
    command = [sys.executable, "-c", script, step, *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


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
    failed = later_oslona(STEP if failing == "the backup" else f"{STEP}; DROP TABLE none", "log", "--data-dir", data)
    assert (failed.returncode, failed.stderr.count("\n"), list(data.glob("backups/*"))) == (2, 1, [])
    assert contents(data / "log.sqlite3") == contents(campaign / "log.sqlite3")
