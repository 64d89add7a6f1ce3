"""Each against the real process."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from oslona_bridge.engine.protocol.session import Code
from tests.support.client import Client, Refused, unchecked
from tests.support.confined import oslona_bound_by_permissions
from tests.support.layouts import scene, token
from tests.support.running import OSLONA, Bridge, BridgeProcess, oslona, oslona_process


@pytest.mark.own_process
def test_a_kill_during_writes_loses_nothing_that_was_acknowledged(bridge, logged):
    acknowledged = set()
    for kill_after in (1, 40, 230):
        with Client.module(bridge) as tab:
            tab.call("scene.put", scene=scene(token("B", 5, 0)))
            ruled = tab.decision()
            keys = [tab.send("log.decision", **ruled | {"id": unchecked()["id"]}) for _ in range(500)]
            with suppress(ConnectionClosed):
                for number, key in enumerate(keys, 1):
                    acknowledged.add(tab.reply(key)["id"])
                    if number == kill_after:
                        bridge.kill()
        assert acknowledged <= {row["id"] for row in logged()}
        bridge.start()
    assert len(acknowledged) >= 271


@pytest.mark.own_process
def test_a_decision_sent_again_after_a_restart_is_stored_once_with_its_scene(bridge, client, logged, run):
    first, second, moved_since = client.decision(), client.decision(), client.decision(target="B")
    client.log(first)
    bridge.kill()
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


def test_a_locked_log_delays_no_ruling_and_recovers(bridge, client, logged):
    with closing(sqlite3.connect(bridge.data_dir / "log.sqlite3")) as other:
        other.execute("BEGIN EXCLUSIVE")
        waiting = client.send("log.decision", **unchecked())
        assert (client.degree(), client.has_reply(waiting)) == ("half", False)
        assert_not_logged(client, "locked by another program")
    client.log(unchecked())
    bridge.wait_for(r"(?s)locked by another program.*works again")
    assert len(logged()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="prlimit is Linux's")
@pytest.mark.own_process
def test_a_full_disk_delays_no_ruling_and_recovers(bridge, client, logged):
    import resource

    kept = client.log(client.decision())
    resource.prlimit(bridge.process.pid, resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
    assert_not_logged(client, "disk may be full")
    resource.prlimit(bridge.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    later = client.log(client.decision())
    assert [row["id"] for row in logged()] == [kept, later]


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


REMOVALS = {
    "its file": lambda folder: (folder / "log.sqlite3").unlink(),
    "its folder": shutil.rmtree,
    "a move": lambda folder: folder.rename(folder.with_name("moved")),
}


@pytest.mark.parametrize("remove", REMOVALS.values(), ids=REMOVALS)
@pytest.mark.own_process
def test_a_roll_after_the_log_was_removed_is_stored_in_a_new_one(bridge, client, logged, remove):
    client.log(client.decision())
    remove(bridge.data_dir)
    later = client.log(client.decision())
    bridge.wait_for("The log was deleted, moved or replaced")
    bridge.kill()
    assert [row["id"] for row in logged()] == [later]


@pytest.mark.parametrize("restore", [shutil.copyfile, os.replace])
@pytest.mark.own_process
def test_a_backup_that_is_put_back_while_serving_takes_the_next_roll(bridge, client, logged, tmp_path, restore):
    path, backup = bridge.data_dir / "log.sqlite3", tmp_path / "backup"
    first = client.log(client.decision())
    shutil.copyfile(path, backup)
    client.log(client.decision())
    restore(backup, path)
    later = client.log(client.decision())
    bridge.kill()
    assert [row["id"] for row in logged()] == [first, later]


@pytest.mark.own_process
def test_a_roll_is_not_acknowledged_if_the_log_goes_while_it_is_being_written(bridge, client, logged):
    client.log(unchecked())
    with closing(sqlite3.connect(bridge.data_dir / "log.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        waiting = client.send("log.decision", **(decision := unchecked()))
        # The lock holds the bridge between opening the log and writing to it.
        while not any(file.path.endswith("-shm") for file in psutil.Process(bridge.process.pid).open_files()):
            time.sleep(0.01)
        time.sleep(0.3)
        shutil.rmtree(bridge.data_dir)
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
def test_a_slip_on_the_command_line_does_not_destroy_the_log(bridge, client, logged, args):
    kept = client.log(client.decision())
    refused = oslona_process("log", *args, "--data-dir", bridge.data_dir, cwd=bridge.data_dir)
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
    listing = oslona_bound_by_permissions("log", "--format", "jsonl", "--data-dir", folder)
    assert (listing.stderr, json.loads(listing.stdout)["id"]) == ("", kept)
    assert oslona_bound_by_permissions("replay", "--data-dir", folder).stdout.startswith("1 the same")
    # Windows lets files be made in a folder that is marked as read-only.
    if sys.platform != "win32" or "log.sqlite3" in read_only:
        pruned = oslona_bound_by_permissions("log", "--prune", "--game", "world", "--yes", "--data-dir", folder)
        assert (pruned.returncode, pruned.stderr.count("\n"), "access is denied" in pruned.stderr) == (2, 1, True)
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


def test_a_data_folder_is_never_taken_for_a_uri(tmp_path):
    name = "file-1" if sys.platform == "win32" else "file:data?mode=memory"
    with Bridge(tmp_path / name) as bridge, Client.module(bridge) as tab:
        stored = tab.log(unchecked())
    assert stored in oslona_process("log", "--format", "csv", "--data-dir", name, cwd=tmp_path).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
@pytest.mark.parametrize("args", [["--format", "csv"], ["--format", "jsonl"], ["--export", "1"]], ids=" ".join)
@pytest.mark.own_process
def test_an_export_to_a_full_disk_says_so_and_spares_the_export_before_it(bridge, client, tmp_path, args):
    import resource

    for _ in range(30):
        client.log(client.decision(item={"name": "ż" * 2000}))
    bridge.kill()
    (folder := tmp_path / "exports").mkdir()
    (export := folder / "export").write_text("last week's")
    command = [*OSLONA, "log", *args, "--data-dir", bridge.data_dir]
    with open("/dev/full", "w") as full:  # noqa: PTH123
        printed = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (printed.returncode, printed.stderr.count("\n"), "the disk is full" in printed.stderr) == (2, 1, True)
    if args[0] == "--format":
        # SQLite itself needs 32 kB beside the log.
        limit = resource.RLIMIT_FSIZE, (40_000, 40_000)
        written = oslona_process(*command[len(OSLONA) :], "-o", export, preexec_fn=lambda: resource.setrlimit(*limit))
        assert (written.returncode, written.stderr.count("\n"), "cannot be written" in written.stderr) == (2, 1, True)
        assert {file.name: file.read_text() for file in folder.iterdir()} == {"export": "last week's"}


@pytest.mark.parametrize("args", [[], ["--format", "csv"], ["--format", "jsonl"], ["--export", "1"]], ids=" ".join)
def test_a_terminal_is_sent_no_name_that_it_would_obey(bridge, client, args):
    import pty

    name = "Żółć\x1b[2J\x9b2J\u202e\x07"
    client.call("scene.put", scene=scene(token("B", 5, 0) | {"name": name}))
    client.log(client.decision(item={"name": name}))
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen([*OSLONA, "log", *args, "--data-dir", bridge.data_dir], stdout=terminal):
        os.close(terminal)
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while part := os.read(screen, 4096):
                shown += part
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


def test_a_stalled_tab_holds_nobody_up_and_loses_the_lease(bridge):
    with (
        Client.module(bridge, max_queue=1, ping_interval=None, close_timeout=0) as stalled,
        Client.module(bridge) as second,
    ):
        stalled.call("scene.put", scene=scene(token("B", 5, 0)))
        for _ in range(2000):
            stalled.send("rule", question={"scene": "scene", "attacker": "A", "target": "T"})
        assert second.degree() == "half"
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
