"""Oslona's commands and its bridge, as tests run them.

`oslona` and `Bridge` run in the test's own process, which spares each test the start of a Python. `oslona_process` and
`BridgeProcess` start the real program, for tests in which the process is the point: kills, signals, limits, variables
of the environment, and what reaches a console.
"""

import asyncio
import gc
import io
import logging
import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

from oslona_bridge.api.listener import Address
from oslona_bridge.cli.bridge import Options, run_bridge
from oslona_bridge.cli.event_loop import run_on_event_loop
from oslona_bridge.cli.main import main
from oslona_bridge.cli.stopping import Stop

OSLONA = [sys.executable, "-m", "oslona_bridge"]
PATIENCE_SECONDS = 120


def oslona(*args):
    """Runs a command in this process, with nobody to answer a question, and returns what `subprocess.run` would."""
    words, out, err = list(map(str, args)), io.StringIO(), io.StringIO()
    # A program prints the warnings that it logs, which pytest would keep to itself. A running bridge's are left out.
    warnings, here = logging.StreamHandler(err), threading.get_ident()
    warnings.addFilter(lambda record: record.levelno >= logging.WARNING and record.thread == here)
    logging.root.addHandler(warnings)
    # Playwright leaves its event loop marked as running on the main thread, where `asyncio.run` would be refused.
    playwrights_loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        with redirect_stdout(out), redirect_stderr(err), patch.object(sys, "stdin", io.StringIO()):
            status = main(words)
    except SystemExit as leaving:
        status = leaving.code
    finally:
        logging.root.removeHandler(warnings)
        asyncio._set_running_loop(playwrights_loop)
    return subprocess.CompletedProcess(words, status, out.getvalue(), err.getvalue())


def oslona_process(*args, **options):
    """Runs a command to its end in a process of its own. The options are those of `subprocess.run`."""
    return subprocess.run([*OSLONA, *map(str, args)], capture_output=True, encoding="utf-8", check=False, **options)


_FIRST_PORT = 11_000 + os.getpid() % 181 * 100
_PORTS = cycle(random.sample(range(_FIRST_PORT, _FIRST_PORT + 100), 100))


def free_port():
    """Returns a port that stays free until the test binds it.

    The system hands out no port this low by itself, and each process of a run has a hundred of its own.
    """
    for port in islice(_PORTS, 100):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise AssertionError(f"the hundred ports from {_FIRST_PORT} are all taken")


def wait_until(condition, seconds=PATIENCE_SECONDS):
    """Returns the first true value that the function gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def on_a_thread(function, *args):
    """Returns the future of a call. Its thread cannot keep the tests from ending, as one of a pool would."""
    future = Future()

    def call():
        try:
            future.set_result(function(*args))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


def awaited(coroutine):
    """Returns what a coroutine does on Oslona's event loop.

    It gets a thread of its own, because after a test in the browser Playwright keeps a loop running on the main one.
    """
    return on_a_thread(run_on_event_loop, coroutine).result(PATIENCE_SECONDS)


class _Restartable:
    """A bridge that keeps its port and its data folder, so that it can be ended and started again in mid-game.

    Once started it has a `url` for the module, a pairing `code`, a `review_url`, and all that it has said as `output`.
    """

    def __init__(self, data_dir, port):
        self.data_dir, self.port = data_dir, port

    def wait_for(self, pattern):
        """Returns the match, once the bridge has said something that fits the pattern."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            has_ended = self._ended.done()
            if found := re.search(pattern, self.output):
                return found
            assert not has_ended and time.monotonic() < deadline, f"the bridge never said {pattern!r}:\n{self.output}"
            time.sleep(0.01)

    def __enter__(self):
        return self.start()


class Bridge(_Restartable):
    """The bridge on a thread of this process, and on a real socket. The keywords are those of `Options`.

    Python has one root logger, so two of these that run at once hear each other's messages.
    """

    def __init__(self, data_dir, is_demo=False, **options):
        super().__init__(data_dir, port=0)
        self._options, self._is_demo = Options(Path(data_dir), **options), is_demo

    @property
    def output(self):
        return "".join(f"{message.written_out()}\n" for message in self._messages.copy())

    def start(self):
        """Returns once the bridge listens, or raises the error that kept it from starting."""
        self._messages, self._stop, ready = [], Stop(), Future()
        self._ended = on_a_thread(self._run, ready.set_result)
        wait([ready, self._ended], PATIENCE_SECONDS, FIRST_COMPLETED)
        started = (self._ended if self._ended.done() else ready).result(0)
        # The bridge hides all that it finds in memory from the collector, and here that is the garbage of other tests.
        gc.unfreeze()
        self.url, self.code, self.review_url = started.socket, started.code, started.page
        self.port = urlsplit(self.url).port
        return self

    def _run(self, on_ready):
        with tempfile.TemporaryDirectory(prefix="oslona-demo-", ignore_cleanup_errors=True) as spare:
            demo_dir = Path(spare) if self._is_demo else None
            options = replace(self._options, address=Address(port=self.port), demo_dir=demo_dir)
            run_bridge(options, on_ready, self._stop, self._messages.append)

    def stop(self):
        """Ends the bridge in good order, as Ctrl-C does."""
        self._stop.request()
        self._ended.result(PATIENCE_SECONDS)

    def __exit__(self, *_):
        self.stop()


class BridgeProcess(_Restartable):
    """`oslona serve` or `oslona demo` in a process of its own, which is killed at the end of a `with`."""

    def __init__(self, data_dir, *args, command="serve"):
        super().__init__(data_dir, free_port())
        self.url = f"ws://127.0.0.1:{self.port}"
        self.args = [command, "--port", self.port, *(["--data-dir", data_dir] if data_dir else []), *args]

    def start(self, **options):
        """Returns once the bridge listens. The options are those of `subprocess.Popen`."""
        self.output = ""
        self.process = subprocess.Popen(
            [*OSLONA, *map(str, self.args)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )
        self._ended = on_a_thread(self._read)
        self.code = self.wait_for(r"Pairing code: +(\S+)")[1]
        self.review_url = self.wait_for(r"Review page: +(\S+)")[1]
        return self

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.output += line

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._ended.result()

    def __exit__(self, *_):
        self.kill()
