"""The log through locks, full disks, removed files and slips of the hand, and the bridge through its own faults."""

import io
import json
import os
import shutil
import signal
import sqlite3
import sys
import threading
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from unittest.mock import patch

import pytest

from oslona_bridge.cli.main import main
from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.log import database, writing
from tests.support.client import Client, Refused, unchecked
from tests.support.confined import oslona_bound_by_permissions
from tests.support.layouts import scene, token
from tests.support.logs import contents, overwrite, program_that_is_killed
from tests.support.running import PATIENCE_SECONDS, Bridge, BridgeProcess, on_a_thread, oslona, oslona_process


@contextmanager
def disk_that_is_full(room=1000):
    """No file that this process writes can be larger than the room."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    # Python would keep the part that it could write of a compiled module.
    with patch.object(sys, "dont_write_bytecode", True):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)


def run_into(file, *args):
    """Runs a command that prints to a device. Closing it fails, as Python's exit would, if output is left over."""
    with open(file, "w", encoding="utf-8") as out, redirect_stdout(out), redirect_stderr(io.StringIO()) as err:  # noqa: PTH123
        return main(list(map(str, args))), err.getvalue()


def test_a_decision_sent_again_after_a_restart_is_stored_once_with_its_scene(bridge, client, logged, run):
    first, second, moved_since = client.decision(), client.decision(), client.decision(target="B")
    client.log(first)
    bridge.stop()
    with Client.module(bridge.start()) as tab:
        tab.call("scene.put", scene=scene(token("B", 5, 0)))
        for decision in (first, second, second):
            tab.log(decision)
        tab.change(1, "tokens", token("B", 15, 0))
        tab.log(moved_since)
    assert [row["degree"] for row in logged()] == ["half", "half", "none"]
    assert "2 the same, 0 different, 1 with no scene" in run("replay", "--data-dir", bridge.data_dir)[1]


def assert_not_logged(tab, cause):
    with pytest.raises(Refused, match=cause) as caught:
        tab.log(unchecked())
    assert caught.value.code == Code.LOG_FAILED
    tab.call("scene.put", scene=scene(token("B", 5, 0)))
    assert tab.degree() == "half"


def test_a_locked_log_delays_no_ruling_and_recovers(bridge, client, logged, monkeypatch):
    with closing(sqlite3.connect(bridge.data_dir / "log.sqlite3")) as other:
        monkeypatch.setattr(database, "BUSY_SECONDS", 0)
        other.execute("BEGIN EXCLUSIVE")
        assert_not_logged(client, "locked by another program")
        monkeypatch.setattr(database, "BUSY_SECONDS", PATIENCE_SECONDS)
        waiting = client.send("log.decision", **unchecked())
        assert (client.degree(), client.has_reply(waiting)) == ("half", False)
    client.reply(waiting)
    bridge.wait_for(r"(?s)locked by another program.*works again")
    assert len(logged()) == 1


def test_a_full_disk_delays_no_ruling_and_recovers(bridge, client, logged):
    kept = client.log(client.decision())
    with disk_that_is_full():
        assert_not_logged(client, "disk may be full")
    later = client.log(client.decision())
    assert [row["id"] for row in logged()] == [kept, later]


@pytest.mark.parametrize("state", ["sound", "left by a kill", "damaged"])
def test_a_log_on_a_full_disk_is_listed_exported_and_replayed(bridge, client, run, state):
    client.log(client.decision())
    log = bridge.data_dir / "log.sqlite3"
    if state == "left by a kill":
        with program_that_is_killed(log, "UPDATE games SET title = 'Renamed'"):
            pass
    elif state == "damaged":
        overwrite(log, 0, bytes(100))
    commands = (["log"], ["log", "--format", "csv"], ["log", "--export", 1], ["replay"])

    def read_all():
        return [run(*command, "--data-dir", bridge.data_dir) for command in commands]

    with Client.review(bridge) as page, disk_that_is_full():
        read = read_all()
        if state != "damaged":
            assert page.call("export", format="csv").decode("utf-8-sig") == read[1][1]
    assert (read, "Renamed" in read[1][1]) == (read_all(), state == "left by a kill")
    assert all(out for _, out, _ in read)


@pytest.mark.parametrize("intact", [0, 4096])
def test_a_corrupt_log_is_kept_and_a_new_one_begun(tmp_path, intact):
    with Bridge(tmp_path) as bridge, Client.module(bridge) as tab:
        tab.log(unchecked())
    with closing(sqlite3.connect(path := tmp_path / "log.sqlite3")) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    path.write_bytes(damaged := path.read_bytes()[:intact].ljust(path.stat().st_size, b"?"))
    listing = oslona("log", "--data-dir", tmp_path)
    assert (listing.returncode, "is damaged" in listing.stderr, path.read_bytes()) == (2, True, damaged)
    with Bridge(tmp_path) as bridge, Client.module(bridge) as tab:
        tab.log(unchecked())
        bridge.wait_for("was damaged. It is kept as")
    assert [file.read_bytes() for file in tmp_path.glob("log-damaged-*.sqlite3")] == [damaged]


def wait_for_saved_steps(bridge):
    """The steps of the set-up are saved behind a roll, and a folder cannot be removed while a file is being made."""
    with Client.review(bridge) as page:
        # The call waits its turn behind those saves, and none is left after it.
        page.call("setup.choose_folder", folder="")


REMOVALS = {
    "its file": lambda folder: (folder / "log.sqlite3").unlink(),
    "its folder": shutil.rmtree,
    "a move": lambda folder: folder.rename(folder.with_name("moved")),
}


@pytest.mark.parametrize("remove", REMOVALS.values(), ids=REMOVALS)
def test_a_roll_after_the_log_was_removed_is_stored_in_a_new_one(bridge, client, logged, remove):
    client.log(client.decision())
    wait_for_saved_steps(bridge)
    remove(bridge.data_dir)
    later = client.log(client.decision())
    bridge.wait_for("The log was deleted, moved or replaced")
    assert [row["id"] for row in logged()] == [later]


@pytest.mark.parametrize("restore", [shutil.copyfile, os.replace])
def test_a_backup_that_is_put_back_while_serving_takes_the_next_roll(bridge, client, logged, tmp_path, restore):
    path, backup = bridge.data_dir / "log.sqlite3", tmp_path / "backup"
    first = client.log(client.decision())
    shutil.copyfile(path, backup)
    client.log(client.decision())
    restore(backup, path)
    later = client.log(client.decision())
    assert [row["id"] for row in logged()] == [first, later]


def test_a_roll_is_not_acknowledged_if_the_log_goes_while_it_is_being_written(bridge, client, logged, monkeypatch):
    is_writing, is_gone, add_decision = threading.Event(), threading.Event(), writing.add_decision

    def add_once_it_is_gone(*args, **options):
        is_writing.set()
        assert is_gone.wait(PATIENCE_SECONDS)
        return add_decision(*args, **options)

    client.log(unchecked())
    wait_for_saved_steps(bridge)
    monkeypatch.setattr(writing, "add_decision", add_once_it_is_gone)
    waiting = client.send("log.decision", **(decision := unchecked()))
    assert is_writing.wait(PATIENCE_SECONDS)
    shutil.rmtree(bridge.data_dir)
    is_gone.set()
    with pytest.raises(Refused) as caught:
        client.reply(waiting)
    assert caught.value.code == Code.LOG_FAILED
    client.log(decision)
    assert [row["id"] for row in logged()] == [decision["id"]]


@pytest.mark.parametrize(
    "args",
    [
        ["--prune", "--yes"],
        ["--prune", "--yes", "--game", ""],
        ["--prune", "--yes", "--game", " "],
        ["--prune", "--yes", "--before", ""],
        ["--prune", "--yes", "--game", "", "--before", "2999-01-01"],
        ["--format", "csv", "-o", "log.sqlite3"],
        ["--export", "1", "-o", "../data/log.sqlite3"],
    ],
    ids=" ".join,
)
def test_a_slip_on_the_command_line_does_not_destroy_the_log(bridge, client, logged, monkeypatch, args):
    kept = client.log(client.decision())
    monkeypatch.chdir(bridge.data_dir)
    refused = oslona("log", *args, "--data-dir", bridge.data_dir)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert [row["id"] for row in logged()] == [kept]


def test_an_empty_name_or_a_time_of_0_chooses_nothing(bridge, client):
    client.log(unchecked())
    with Client.review(bridge) as page:
        found = [len(page.call("decisions", filter=chosen)) for chosen in ({}, {"game": ""}, {"older_than": 0})]
    assert found == [1, 0, 0]


def test_a_log_from_a_newer_version_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "log.sqlite3")) as db:
        db.executescript("CREATE TABLE future (x); PRAGMA user_version = 99")
    before = path.read_bytes()
    with Bridge(tmp_path) as bridge, Client.module(bridge) as tab:
        assert_not_logged(tab, "newer Oslona")
    listing = oslona("log", "--data-dir", tmp_path)
    assert (listing.returncode, "newer Oslona" in listing.stderr, path.read_bytes()) == (2, True, before)


def test_a_data_folder_that_cannot_be_made_stops_no_ruling(tmp_path):
    (tmp_path / "file").touch()
    with Bridge(tmp_path / "file" / "data") as bridge, Client.module(bridge) as tab:
        assert_not_logged(tab, "--data-dir")


def test_of_two_overrides_the_later_to_arrive_holds_whatever_the_clocks_say(bridge, client, logged):
    decision = client.log(client.decision())
    client.override(decision, "three_quarters", time=1_900_000_000_000, reason="a fast clock")
    client.override(decision, "none", time=1_700_000_000_000, reason="a slow clock")
    assert [(row["degree"], row["reason"], row["success"]) for row in logged()] == [("none", "a slow clock", True)]
    with Client.review(bridge) as page:
        assert [it["degree"] for it in page.call("decision", id=decision)["overrides"]] == ["three_quarters", "none"]


@pytest.mark.parametrize("read_only", [["log.sqlite3"], ["."], ["log.sqlite3", "."]], ids=" and ".join)
def test_a_read_only_copy_of_the_log_is_read_and_left_as_it_was(bridge, client, tmp_path, read_only):
    kept = client.log(client.decision())
    (folder := tmp_path / "copy").mkdir()
    before = shutil.copyfile(bridge.data_dir / "log.sqlite3", folder / "log.sqlite3").read_bytes()
    for name in read_only:
        (folder / name).chmod(0o555)
    bound = oslona_bound_by_permissions
    listing = bound("log", "--format", "jsonl", "--data-dir", folder)
    assert (listing.stderr, json.loads(listing.stdout)["id"]) == ("", kept)
    assert bound("replay", "--data-dir", folder).stdout.startswith("1 the same")
    # Windows lets files be made in a folder that is marked as read-only.
    if sys.platform != "win32" or "log.sqlite3" in read_only:
        pruned = bound("log", "--prune", "--game", "world", "--yes", "--data-dir", folder)
        assert (pruned.returncode, pruned.stderr.count("\n"), "access is denied" in pruned.stderr) == (2, 1, True)
    assert bound("log", "--backup", "-o", tmp_path / "backup.zip", "--data-dir", folder).returncode == 0
    assert oslona("log", "--restore", tmp_path / "backup.zip", "--yes", "--data-dir", tmp_path / "new").returncode == 0
    assert contents(tmp_path / "new" / "log.sqlite3") == contents(bridge.data_dir / "log.sqlite3")
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == {"log.sqlite3": before}


def test_a_data_folder_may_be_spelled_as_a_network_share_is(tmp_path):
    """Each spelling leads to this computer's own disk. In a URI, what follows its two slashes would be a host."""
    folder = tmp_path / "żółć #1 100%41"
    spelled = f"\\\\?\\{folder}" if sys.platform == "win32" else f"/{folder}"
    with Bridge(spelled) as bridge, Client.module(bridge) as tab:
        stored = [tab.log(unchecked()), tab.log(unchecked())]
        listing = oslona("log", "--format", "jsonl", "--data-dir", spelled)
    assert [json.loads(line)["id"] for line in listing.stdout.splitlines()] == stored
    assert (folder / "log.sqlite3").is_file()


def test_a_data_folder_is_never_taken_for_a_uri(tmp_path, monkeypatch):
    name = "file-1" if sys.platform == "win32" else "file:data?mode=memory"
    with Bridge(tmp_path / name) as bridge, Client.module(bridge) as tab:
        stored = tab.log(unchecked())
    monkeypatch.chdir(tmp_path)
    assert stored in oslona("log", "--format", "csv", "--data-dir", name).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
@pytest.mark.parametrize("args", [["--format", "csv"], ["--format", "jsonl"], ["--export", "1"]], ids=" ".join)
def test_an_export_to_a_full_disk_says_so_and_spares_the_export_before_it(bridge, client, tmp_path, args):
    for _ in range(30):
        client.log(client.decision(item={"name": "ż" * 2000}))
    (folder := tmp_path / "exports").mkdir()
    (export := folder / "export").write_text("last week's")
    command = ["log", *args, "--data-dir", bridge.data_dir]
    status, err = run_into("/dev/full", *command)
    assert (status, err.count("\n"), "the disk is full" in err) == (2, 1, True)
    with disk_that_is_full(room=100):
        written = oslona(*command, "-o", export)
    assert (written.returncode, written.stderr.count("\n"), "cannot be written" in written.stderr) == (2, 1, True)
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"export": "last week's"}


@pytest.mark.parametrize("args", [[], ["--format", "csv"], ["--format", "jsonl"], ["--export", "1"]], ids=" ".join)
def test_a_terminal_is_sent_no_name_that_it_would_obey(bridge, client, args):
    import pty

    name = "Żółć\x1b[2J\x9b2J\u202e\x07"
    client.call("scene.put", scene=scene(token("B", 5, 0) | {"name": name}))
    client.log(client.decision(item={"name": name}))
    screen, terminal = pty.openpty()
    printing, shown = on_a_thread(run_into, terminal, "log", *args, "--data-dir", bridge.data_dir), b""
    # Linux ends a terminal's output with an error.
    with suppress(OSError):
        while part := os.read(screen, 4096):
            shown += part
    assert printing.result() == (0, "")
    os.close(screen)
    assert "Żółć" in shown.decode()
    assert not set(shown.decode()) & set("\x1b\x9b\u202e\x07")
    if args[-1:] == ["jsonl"]:
        assert json.loads(shown)["item"] == name


def test_a_busy_port_says_what_to_do(bridge, tmp_path):
    second = oslona_process("serve", "--port", bridge.port, "--data-dir", tmp_path / "second")
    assert (second.returncode, second.stderr.count("\n")) == (2, 1)
    assert f"port {bridge.port} is in use" in second.stderr
    assert "--port" in second.stderr


def stalled_tab(bridge):
    """A tab that stops reading its socket, and so answers no ping, once a few replies wait for it."""
    return Client.module(bridge, max_queue=1, close_timeout=0)


def test_a_stalled_tab_holds_nobody_up(tmp_path, monkeypatch):
    monkeypatch.setattr("oslona_bridge.api.listener.PONG_SECONDS", PATIENCE_SECONDS)
    with Bridge(tmp_path) as bridge, stalled_tab(bridge) as stalled, Client.module(bridge) as second:
        stalled.call("scene.put", scene=scene(token("B", 5, 0)))
        for _ in range(2000):
            stalled.send("rule", question={"scene": "scene", "attacker": "A", "target": "T"})
        assert second.degree() == "half"


def test_a_stalled_tab_loses_the_lease(tmp_path, monkeypatch):
    monkeypatch.setattr("oslona_bridge.api.listener.PING_SECONDS", 0.2)
    monkeypatch.setattr("oslona_bridge.api.listener.PONG_SECONDS", 3)
    with Bridge(tmp_path) as bridge, stalled_tab(bridge) as stalled, Client.module(bridge) as second:
        for _ in range(5):
            stalled.send("model.status")
        assert second.notice("lease") == {"held": True}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_exits_cleanly(tmp_path, stop):
    bridge = BridgeProcess(tmp_path).start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    with Client.module(bridge) as tab:
        tab.log(unchecked())
        bridge.process.send_signal(stop)
        assert bridge.process.wait(30) == 0
    bridge.kill()
    assert bridge.output.endswith("Oslona has stopped.\n")
    assert "Traceback" not in bridge.output
    assert [file.name for file in tmp_path.glob("log*")] == ["log.sqlite3"]
