"""Oslona.exe as a program on the desktop: its tray, second starts, failures, and starting with Windows."""

import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pefile
import pytest

from oslona_bridge.text.catalogue import say
from tests.support.client import Client
from tests.support.running import wait_until

WINDOWS_GUI = 2


def admits(address):
    parts = urlsplit(address)
    with Client(f"ws://{parts.netloc}/review") as page:
        return page.call("hello", key=parts.fragment.removeprefix("key="))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def pause_between_gestures():
    """Requests for the page within one second count as one double click."""
    time.sleep(1.5)


def test_the_zip_has_no_console_no_shim_and_every_licence(program):
    with pefile.PE(program, fast_load=True) as binary:
        assert binary.OPTIONAL_HEADER.Subsystem == WINDOWS_GUI
    names = {file.name.lower() for file in program.parent.rglob("*")}
    assert not names & {"bcryptprimitives.dll", "ucrtbase.dll", "direct_url.json"}
    licences = {file.stem: file.read_bytes() for file in (program.parent / "Licences").iterdir()}
    assert {"oslona", "python", "openssl", "numpy", "onnxruntime", "opencv-python-headless"} <= set(licences)
    assert {"charset-normalizer", "filelock", "puremagic", "truststore"} <= set(licences)
    assert all(b"Apache License" in licences[it] for it in ("SAM 2.1 tiny", "DINOv2 small"))
    assert b"LESSER GENERAL PUBLIC" in licences["pystray"] and b"LESSER GENERAL PUBLIC" in licences["shapely"]


def test_a_second_start_and_the_tray_open_the_one_page_until_quit(computer, start):
    address = start()
    assert admits(address)
    (first,) = computer.processes()

    pause_between_gestures()
    assert start() == address
    wait_until(lambda: computer.processes() == [first])

    for gesture in (computer.click_tray, lambda: computer.choose("open")):
        pause_between_gestures()
        with computer.opening_a_page() as opened:
            gesture()
        assert opened == [address]

    computer.choose("quit")
    wait_until(lambda: not computer.processes() and not computer.has_tray_icon())
    assert not list((computer.local_data / "oslona").glob("*-wal"))


def test_impatient_starts_leave_one_oslona_and_one_page(computer, program, port):
    opened = len(computer.pages_opened())
    with computer.opening_a_page(), ThreadPoolExecutor() as clicks:
        list(clicks.map(lambda _: computer.double_click(program, "--port", port), range(3)))
    wait_until(lambda: len(computer.processes()) == 1)
    pause_between_gestures()
    assert len(computer.pages_opened()) == opened + 1


def test_a_start_opens_the_page_of_an_oslona_in_a_terminal(computer, program, port, start):
    with computer.running(program.with_name("oslona-cli.exe"), "serve", "--no-open", "--port", port) as printed:
        page = next(line for line in printed if "Review page" in line).split()[-1]
        assert start() == page
        wait_until(lambda: not computer.processes())


@pytest.mark.parametrize("language", ["en", "pl"])
def test_a_program_that_holds_the_port_is_reported_and_gets_nothing(computer, program, port, start, language):
    start()
    computer.kill_oslona()
    wait_until(lambda: not is_listening(port))
    opened = computer.pages_opened()
    with socket.create_server(("127.0.0.1", port)) as squatter:
        computer.double_click(program, "--port", port, in_english=language == "en")
        assert say("tray.port_in_use", language, port=port) in computer.close_message()
        wait_until(lambda: not computer.processes())
        squatter.setblocking(False)
        with pytest.raises(BlockingIOError):
            squatter.accept()
    assert computer.pages_opened() == opened


def test_a_frozen_oslona_is_reported_by_a_second_start(computer, program, port, start):
    start()
    os.kill(computer.processes()[0].pid, signal.SIGSTOP)
    computer.double_click(program, "--port", port)
    assert computer.close_message() == say("error.other_oslona_unusable", "pl")


@pytest.mark.parametrize(("options", "named"), [(["serve"], "serve"), (["--foundry-data", r"C:\brak"], r"C:\brak")])
def test_a_wrong_option_is_shown(computer, program, port, options, named):
    computer.double_click(program, "--port", port, *options)
    message = computer.close_message()
    assert named in message and "Traceback" not in message
    wait_until(lambda: not computer.processes())


def test_it_starts_with_windows_silently_and_follows_its_folder(computer, program, port, start):
    start()
    computer.choose("autostart")
    wait_until(lambda: computer.probe("autostart"))

    # Logging off ends it cleanly, and logging on starts it with no page.
    computer.log_off()
    wait_until(lambda: not computer.processes())
    assert not list((computer.local_data / "oslona").glob("*-wal"))
    opened = computer.pages_opened()
    computer.log_on()
    wait_until(lambda: is_listening(port))
    computer.choose("quit")
    wait_until(lambda: not computer.processes())
    assert computer.pages_opened() == opened

    moved = program.parent.rename(computer.home / "Gry i zaklęcia") / program.name
    try:
        with computer.opening_a_page():
            computer.double_click(moved, "--port", port)
        assert computer.probe("autostart") == f'"{computer.path(moved)}" --background --port {port}'
        computer.choose("autostart")
        wait_until(lambda: computer.probe("autostart") is None)
    finally:
        computer.kill_oslona()
        moved.parent.rename(program.parent)
