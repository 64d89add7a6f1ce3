"""The bridge as a process: with no console, with one that is paused, and with one that closes."""

import os
import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.client import Client, Refused
from tests.support.layouts import scene, token
from tests.support.running import OSLONA, BridgeProcess, free_port

WITHOUT_A_CONSOLE = """
import sys, threading
from pathlib import Path
from oslona_bridge.cli.bridge import Options, run_bridge
from oslona_bridge.cli.stopping import Stop
from oslona_bridge.api.listener import Address

pipe, stop = sys.stdout, Stop()
sys.stdout = sys.stderr = None
if sys.argv[2] == "early":
    stop.request()

def run():
    options = Options(Path(sys.argv[1]), Address(port=0))
    run_bridge(options, lambda it: print(it.socket, it.code, it.page, file=pipe, flush=True), stop)
    print("returned", file=pipe, flush=True)

bridge = threading.Thread(target=run)
bridge.start()
sys.stdin.readline()
stop.request()
stop.request()
bridge.join()
"""


def play_a_roll(bridge, world="world"):
    with Client.module(bridge, world) as tab:
        tab.call("scene.put", scene=scene(token("B", 5, 0)))
        assert tab.degree() == "half"
        tab.log(tab.decision())


def log_files(folder):
    return [path.name for path in folder.glob("log.sqlite3*")]


def without_a_console(folder, when):
    command = [sys.executable, "-c", WITHOUT_A_CONSOLE, str(folder), when]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def test_it_runs_on_a_thread_with_no_console_until_another_stops_it(tmp_path):
    with without_a_console(tmp_path, "later") as process:
        url, code, page = process.stdout.readline().split()
        bridge = SimpleNamespace(url=url, code=code, review_url=page)
        play_a_roll(bridge)
        with Client.review(bridge) as review:
            assert len(review.call("decisions")) == 1
            assert process.communicate("\n")[0] == "returned\n"
    assert log_files(tmp_path) == ["log.sqlite3"]


def test_it_can_be_stopped_before_it_has_started(tmp_path):
    with without_a_console(tmp_path, "early") as process:
        assert any("returned" in line for line in process.stdout)


@pytest.fixture
def in_a_terminal(tmp_path):
    """`serve` in a pseudo-terminal that is its controlling one, as a terminal window's is."""
    window, terminal = os.openpty()
    port = free_port()
    command = [*OSLONA, "serve", "--no-open", "--port", str(port), "--data-dir", str(tmp_path)]

    def open_window():
        os.login_tty(terminal)
        # Tests that run in the background, or under nohup, would hand these down as ignored.
        for number in signal.SIGINT, signal.SIGHUP:
            signal.signal(number, signal.SIG_DFL)

    process = subprocess.Popen(command, preexec_fn=open_window)
    os.close(terminal)
    with os.fdopen(window, "r+b", buffering=0) as keyboard_and_screen:

        def read_until(pattern):
            text = b""
            while not (found := re.search(pattern, text)):
                text += keyboard_and_screen.read(4096)
            return found

        code = read_until(rb"(?s)Pairing code: +(\S+).*Log:")[1].decode()
        url = f"ws://127.0.0.1:{port}"
        yield SimpleNamespace(url=url, code=code, process=process, window=keyboard_and_screen, read_until=read_until)
        process.kill()
        process.wait()


def test_a_paused_terminal_holds_up_no_table_and_catches_up(in_a_terminal):
    in_a_terminal.window.write(b"\x13")
    for world in ("first", "second", "third"):
        play_a_roll(in_a_terminal, world)
    in_a_terminal.window.write(b"\x11")
    in_a_terminal.read_until(rb"(?s)connected: First.*connected: Second.*connected: Third")


def test_a_bridge_whose_terminal_is_paused_can_still_be_stopped(in_a_terminal):
    in_a_terminal.window.write(b"\x13")
    play_a_roll(in_a_terminal)
    in_a_terminal.process.terminate()
    assert in_a_terminal.process.wait(60) == 0


@pytest.mark.parametrize("how", ["close", "ctrl-c"])
def test_closing_the_terminal_stops_the_bridge_and_closes_the_log(in_a_terminal, tmp_path, lines, how):
    with Client.module(in_a_terminal, "still here"):
        play_a_roll(in_a_terminal)
        in_a_terminal.window.close() if how == "close" else in_a_terminal.window.write(b"\x03")
        assert in_a_terminal.process.wait(60) == 0
    assert log_files(tmp_path) == ["log.sqlite3"]
    assert len(lines("log", "--format", "jsonl", "--data-dir", tmp_path)) == 1


@pytest.mark.own_process
def test_under_nohup_a_hang_up_is_ignored(bridge):
    bridge.kill()
    bridge.start(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    bridge.process.send_signal(signal.SIGHUP)
    play_a_roll(bridge)
    assert bridge.process.poll() is None


def test_a_pipe_that_nobody_reads_holds_up_no_table(tmp_path):
    port = free_port()
    command = [*OSLONA, "serve", "--port", str(port), "--data-dir", str(tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
        try:
            code = next(line.split()[-1] for line in process.stdout if "Pairing code" in line)
            # Each visit prints its title twice, so these are several times what a pipe holds.
            for _ in range(60):
                with Client(f"ws://127.0.0.1:{port}") as tab:
                    tab.call("hello", protocol=1, code=code, table={"world": "w", "key": "k", "title": "x" * 2000})
            play_a_roll(SimpleNamespace(url=f"ws://127.0.0.1:{port}", code=code))
        finally:
            process.kill()


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_the_environment_names_the_folder_of_weights(tmp_path, monkeypatch, command):
    monkeypatch.setenv("OSLONA_WEIGHTS", str(tmp_path / "mine"))
    bridge = BridgeProcess(tmp_path / "data", command=command)
    with bridge, Client.module(bridge) as tab, pytest.raises(Refused) as refusal:
        tab.call("model.set_up", agreed=True)
    assert refusal.value.data["code"] == "weights_not_in_folder"
    assert refusal.value.data["values"]["path"] == str(tmp_path / "mine" / "model.safetensors")
