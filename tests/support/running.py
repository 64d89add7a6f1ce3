"""A real `oslona serve` in a process of its own."""

import re
import socket
import subprocess
import sys
import threading
import time

OSLONA = [sys.executable, "-m", "oslona_bridge"]


def oslona(*args, **options):
    """Run one command to its end."""
    return subprocess.run([*OSLONA, *map(str, args)], capture_output=True, encoding="utf-8", check=False, **options)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    """Returns the first true value that the function gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


class Bridge:
    """Keeps its port and data folder, so it can be killed and started again in mid-game."""

    def __init__(self, data_dir, *args, command="serve"):
        self.data_dir = data_dir
        self.port = free_port()
        self.url = f"ws://127.0.0.1:{self.port}"
        folder = ["--data-dir", data_dir] if data_dir else []
        self.args = [command, "--port", self.port, *folder, *args]
        self.process = None
        self.output = ""

    def start(self, **options):
        self.output = ""
        self.process = subprocess.Popen(
            [*OSLONA, *map(str, self.args)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        return self.await_start()

    def await_start(self):
        self.code = self.wait_for(r"Pairing code: +(\S+)")[1]
        self.review_url = self.wait_for(r"Review page: +(\S+)")[1]
        return self

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.output += line

    def wait_for(self, pattern):
        deadline = time.monotonic() + 60
        while True:
            alive = self._reader.is_alive()
            if found := re.search(pattern, self.output):
                return found
            assert alive and time.monotonic() < deadline, f"the bridge never printed {pattern!r}:\n{self.output}"
            time.sleep(0.01)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
