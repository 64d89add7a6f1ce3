"""Starting with the computer. Every entry is written under the test's own folder; tests/windows has the registry's."""

import os
import plistlib
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from oslona_bridge.basics.about import PACKAGE
from oslona_bridge.basics.errors import UserError
from oslona_bridge.install.autostart import Autostart
from oslona_bridge.install.login_entries import LaunchAgent, XdgEntry
from oslona_bridge.storage.data_folder import holder_of
from tests.support.client import Client, Refused
from tests.support.running import OSLONA, Bridge, BridgeProcess, oslona, wait_until

AWKWARD = """Żółć "gry" 100% %f l'or ~ (a); <&>"""
LOG_IN = """
import ctypes, sys
gio = ctypes.CDLL("libgio-2.0.so.0")
gio.g_desktop_app_info_new_from_filename.restype = ctypes.c_void_p
entry = gio.g_desktop_app_info_new_from_filename(sys.argv[1].encode())
sys.exit(not (entry and gio.g_app_info_launch(ctypes.c_void_p(entry), None, None, None)))
"""
"""It starts an entry with GLib, as GNOME and Cinnamon do. Chromium brings that library along."""
each_entry = pytest.mark.parametrize("kind", [LaunchAgent] if sys.platform == "win32" else [XdgEntry, LaunchAgent])
"""A desktop entry cannot hold the backslashes of Windows' paths."""


def files_in(folder):
    return [it for it in folder.rglob("*") if not it.is_dir()]


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no desktop entries")
def test_a_login_starts_the_same_bridge_unseen_and_its_page_stops_it(tmp_path):
    home, install, data = tmp_path / "home", tmp_path / AWKWARD, tmp_path / f"dane {AWKWARD}"
    install.mkdir()
    (install / "bridge").symlink_to(PACKAGE.parent)
    # The real run.py could begin to install an environment.
    (starts := tmp_path / "starts").mkdir()
    (install / "run.py").write_text(
        f"import os, sys; os.mkdir({str(starts)!r} + f'/{{os.getpid()}}')\n"
        f"os.execv({OSLONA[0]!r}, {OSLONA!r} + sys.argv[1:])"
    )
    (browser := tmp_path / "browser").write_text(f"#!/bin/sh\ntouch '{tmp_path}/opened'\n")
    browser.chmod(0o755)
    login = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_CONFIG_HOME": str(home / "ustawienia")}
    login |= {"BROWSER": str(browser), "DBUS_SESSION_BUS_ADDRESS": "disabled:", "LANG": "C.UTF-8"}
    entry = home / "ustawienia" / "autostart" / "oslona.desktop"
    session_log = tmp_path / "session.log"

    def log_in():
        """Returns the id of the process that the entry starts."""
        before = set(starts.iterdir())
        with session_log.open("ab") as log:
            subprocess.run([sys.executable, "-c", LOG_IN, entry], env=login, stdout=log, stderr=log, check=True)
        return int(wait_until(lambda: set(starts.iterdir()) - before).pop().name)

    bridge = BridgeProcess(data.name).start(env=login | {"PYTHONPATH": str(install / "bridge")}, cwd=tmp_path)
    try:
        with Client.review(bridge) as page:
            assert page.call("setup.autostart")["starts"] == "nothing"
            page.call("setup.set_autostart", is_on=True)
            assert page.call("setup.autostart") == {"starts": "this", "problem": None}
            assert "Terminal=false" in entry.read_text("utf-8").splitlines()
            # A bridge that runs already is left alone.
            needless = log_in()
            wait_until(lambda: has_ended(needless))
            page.call("setup.stop")
        assert bridge.process.wait() == 0

        unseen = log_in()
        assert wait_until(lambda: holder_of(data)).page == bridge.review_url
        with Client.review(bridge) as page:
            install.rename(tmp_path / "elsewhere")
            state = page.call("setup.autostart")
            assert (state["starts"], state["problem"]["values"]) == ("missing", {"path": str(install / "run.py")})
            page.call("setup.set_autostart", is_on=False)
            page.call("setup.stop")
        wait_until(lambda: has_ended(unseen))
        assert b"key=" not in session_log.read_bytes()
        assert (files_in(home), list(data.glob("*-wal")), (tmp_path / "opened").exists()) == ([], [], False)
    finally:
        bridge.kill()
        for start in starts.iterdir():
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                if str(data) in (process := psutil.Process(int(start.name))).cmdline():
                    process.kill()


def test_a_launch_agent_runs_the_command_once_at_login(tmp_path):
    command = [sys.executable, "serve", "--data-dir", AWKWARD]
    Autostart(LaunchAgent(tmp_path), command).switch(is_on=True)
    job = plistlib.loads((tmp_path / "Library" / "LaunchAgents" / "oslona.bridge.plist").read_bytes())
    assert job == {
        "Label": "oslona.bridge",
        "ProgramArguments": command,
        "RunAtLoad": True,
        "ProcessType": "Interactive",
    }


@each_entry
def test_the_state_is_what_the_entry_says_and_switching_off_leaves_no_file(tmp_path, kind):
    (program := tmp_path / "program").touch()
    home = tmp_path / "home"
    this, other = (Autostart(kind(home), [str(program), "serve", AWKWARD, port]) for port in ("1", "2"))
    for _ in range(2):
        this.switch(is_on=True)
    assert (this.state().starts, other.state().starts) == ("this", "other")

    moved = Autostart(kind(home), [str(program.rename(tmp_path / "moved")), "serve"])
    assert moved.state().starts == "missing"
    moved.follow_program()
    assert kind(home).read().command == [str(tmp_path / "moved"), "serve", AWKWARD, "1"]

    for _ in range(2):
        other.switch(is_on=False)
    moved.follow_program()
    assert (this.state().starts, files_in(home)) == ("nothing", [])


@pytest.mark.parametrize("line", ["Hidden=true", "X-GNOME-Autostart-enabled=false"])
def test_an_entry_that_the_desktop_has_switched_off_is_off_until_it_is_switched_on_again(tmp_path, line):
    autostart = Autostart(entry := XdgEntry(tmp_path), ["oslona", "serve"])
    autostart.switch(is_on=True)
    with Path(entry.place).open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")
    assert autostart.state().starts == "nothing"
    autostart.switch(is_on=True)
    assert autostart.state().starts == "this"


@each_entry
@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe", b"[Desktop Entry]\nExec=oslona serve\n", plistlib.dumps({"ProgramArguments": ["a"]})],
    ids=["empty", "binary", "entry", "plist"],
)
def test_a_file_that_oslona_did_not_write_is_neither_replaced_nor_removed(tmp_path, kind, content):
    autostart = Autostart(entry := kind(tmp_path), [sys.executable, "serve"])
    (file := Path(entry.place)).parent.mkdir(parents=True)
    file.write_bytes(content)
    for is_on in (True, False):
        with pytest.raises(UserError, match="autostart_not_ours"):
            autostart.switch(is_on=is_on)
    autostart.follow_program()
    assert (autostart.state().problem.code, file.read_bytes()) == ("autostart_not_ours", content)


@each_entry
def test_what_cannot_be_written_is_refused_with_its_cause(tmp_path, kind):
    for name in ("two\nlines", "\udcff"):
        with pytest.raises(UserError, match="autostart_bad_name"):
            Autostart(kind(tmp_path), [sys.executable, name]).switch(is_on=True)
    (home := tmp_path / "a file").touch()
    with pytest.raises(UserError, match="autostart_refused"):
        Autostart(kind(home), [sys.executable]).switch(is_on=True)
    assert files_in(tmp_path) == [home]


@pytest.mark.parametrize("name", ["$HOME", "`a`", "a\\b"])
def test_a_name_that_systemd_would_garble_is_refused(tmp_path, name):
    with pytest.raises(UserError, match="autostart_bad_name"):
        Autostart(XdgEntry(tmp_path), ["oslona", name]).switch(is_on=True)
    assert files_in(tmp_path) == []


def test_the_demo_does_not_offer_it(tmp_path):
    with BridgeProcess(tmp_path, command="demo") as demo, Client.review(demo) as page:
        assert page.call("setup.autostart") is None
        with pytest.raises(Refused, match="the demo cannot"):
            page.call("setup.set_autostart", is_on=True)


def test_starting_oslona_again_opens_the_page_of_the_one_that_runs(tmp_path, monkeypatch):
    monkeypatch.setattr("webbrowser.open", (opened := []).append)
    with Bridge(tmp_path) as bridge:
        command = "serve", "--open", "--port", 0, "--data-dir", tmp_path
        assert (oslona(*command).returncode, opened) == (0, [bridge.review_url])
        monkeypatch.setattr("oslona_bridge.cli.serve.VERSION", "99.0")
        assert (oslona(*command).returncode, len(opened)) == (2, 1)
