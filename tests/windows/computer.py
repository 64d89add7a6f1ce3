"""A pretended Windows computer: Wine on a virtual screen, with no Python, and a user who has only a mouse."""

import json
import signal
import subprocess
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.running import free_port, wait_until
from tests.windows.polish import USER, polish_user
from tools.release.windows_python import conda_python
from tools.release.wine import running_wine, windows_path

MENU = {"open": 1, "autostart": 2, "quit": 3}
"""How many steps down the tray's menu each entry is."""


@contextmanager
def virtual_screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def windows_computer(folder):
    with virtual_screen() as display:
        variables = {**polish_user(folder), "DISPLAY": display}
        with running_wine(folder / "wine", conda_python() / "ucrtbase.dll", variables) as wine:
            yield Computer(folder, wine)


class Computer:
    def __init__(self, folder, wine):
        self.wine = wine
        self.drive = wine.prefix / "drive_c"
        self.home = self.drive / "users" / USER
        self.local_data = self.home / "AppData" / "Local"

        # Its browser only notes each address, and the test opens that in Chromium.
        self._opened = folder / "opened"
        self._opened.touch()
        browser = folder / "browser"
        browser.write_text(f'#!/bin/sh\nprintf "%s\\n" "$1" >> "{self._opened}"\n')
        browser.chmod(0o755)
        self.set_value(r"HKCU\Software\Wine\WineBrowser", "Browsers", str(browser))

        # A download would have to go through this proxy, which is not there.
        nowhere = f"http://127.0.0.1:{free_port()}"
        self.environment = {**wine.environment, "http_proxy": nowhere, "https_proxy": nowhere, "HF_ENDPOINT": nowhere}

    def path(self, path):
        return "C:\\" + str(path.relative_to(self.drive)).replace("/", "\\")

    def unzip(self, archive, folder):
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder)

    def double_click(self, program, *options, in_english=False):
        """Starts a program as Explorer does, with no console and no streams."""
        environment = {**self.environment, **({"LC_ALL": "C.UTF-8"} if in_english else {})}
        self._detached(["wine", "start", self.path(program), *map(str, options)], environment)

    def log_off(self):
        self._detached(["wine", "wineboot", "--end-session", "--shutdown"], self.environment)

    def log_on(self):
        self._detached(["wine", "wineboot"], self.environment)

    def run(self, *command, check=True):
        """Runs a console program to its end, and returns what it printed. If it may fail, that includes its errors."""
        options = {"input": b"", "capture_output": True, "env": self.environment, "check": False, "timeout": 240}
        done = subprocess.run(["wine", *map(str, command)], **options)
        assert not (check and done.returncode), done
        return (done.stdout + (b"" if check else done.stderr)).decode(errors="replace")

    @contextmanager
    def running(self, *command):
        """Yields the lines that a console program prints, and kills it after the block."""
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(["wine", *map(str, command)], env=self.environment, errors="replace", **streams) as child:
            try:
                yield child.stdout
            finally:
                child.kill()

    def set_value(self, key, name, value, kind="REG_SZ"):
        self._detached(["wine", "reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f"], self.wine.environment)

    def _detached(self, command, environment):
        nowhere = subprocess.DEVNULL
        subprocess.run(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere, check=True, timeout=240)

    def probe(self, *arguments):
        """Asks probe.py, which runs on a Python that is on no path of this computer."""
        python, script = conda_python() / "python.exe", Path(__file__).with_name("probe.py")
        return json.loads(self.run(python, windows_path(script), *arguments))

    def pages_opened(self):
        return self._opened.read_text().splitlines()

    @contextmanager
    def opening_a_page(self):
        """Yields a list, which after the block holds the address that was opened in it."""
        before, opened = len(self.pages_opened()), []
        yield opened
        opened += wait_until(lambda: self.pages_opened()[before:])

    def close_message(self):
        """Waits for a message box, closes it, and returns its text."""
        return self.probe("close-message")

    def processes(self):
        """Returns this computer's Oslona.exe processes, oldest first."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.name() == "Oslona.exe" and process.environ().get("WINEPREFIX") == str(self.wine.prefix):
                    found.append((process.create_time(), process))
        return [process for _, process in sorted(found, key=lambda pair: pair[0])]

    def kill_oslona(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)
        wait_until(lambda: not self.processes())

    def click_tray(self, button=1, times=1):
        (tray,) = wait_until(self._tray)
        self._xdotool("mousemove", "--window", tray, 10, 10, "click", "--repeat", times, button)

    def has_tray_icon(self):
        return bool(self._tray())

    def choose(self, entry):
        wait_until(self._tray)
        before = self._windows(".*")
        self.click_tray(button=3)
        (menu,) = wait_until(lambda: self._windows(".*") - before)
        self._xdotool("key", *["Down"] * MENU[entry], "Return")
        wait_until(lambda: menu not in self._windows(".*"))

    def _tray(self):
        """With no taskbar, Wine shows a window of its own for as long as there is an icon."""
        return self._windows("Wine")

    def _windows(self, title):
        return set(self._xdotool("search", "--onlyvisible", "--name", title).split())

    def _xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout
