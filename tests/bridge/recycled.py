"""`oslona serve` in a process that is used again, because under Wine importing the bridge takes three seconds.

Each test still gets a new run of the command, with its own port and data folder. One that kills the process does kill
it, and the next gets another. Run as a script, this file is that process.
"""

import os
import signal
import subprocess
import sys
import threading
from multiprocessing.connection import Client, Listener
from pathlib import Path
from queue import SimpleQueue

from tests.support.running import Bridge

ROOT = Path(__file__).parents[2]
STOP, STOPPED = "stop", "The run has ended."


class Server:
    """The test's end of the process."""

    def __init__(self):
        with Listener(("127.0.0.1", 0)) as listener:
            command = [sys.executable, "-m", __name__, str(listener.address[1])]
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            self.process = subprocess.Popen(command, cwd=ROOT, encoding="utf-8", **streams)
            self.orders = listener.accept()
        self.bridge = None
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                if self.bridge:
                    self.bridge.output += line


class RecycledBridge(Bridge):
    _spare = None

    def __enter__(self):
        self._server, RecycledBridge._spare = RecycledBridge._spare or Server(), None
        self._server.bridge, self.process, self._reader = self, self._server.process, self._server.reader
        self._server.orders.send(list(map(str, self.args)))
        return self.await_start()

    def __exit__(self, *_):
        if self.process is self._server.process and self.process.poll() is None:
            self._server.orders.send(STOP)
            self.wait_for(STOPPED)
            RecycledBridge._spare = self._server
        else:
            self._server.orders.close()
            self.kill()


def serve_on_order(orders):
    from oslona_bridge.cli.main import main

    runs = SimpleQueue()

    def listen():
        try:
            while order := orders.recv():
                signal.raise_signal(signal.SIGTERM) if order == STOP else runs.put(order)
        finally:
            os._exit(0)  # The tests are over.

    threading.Thread(target=listen, daemon=True).start()
    while True:
        main(runs.get())
        print(STOPPED, flush=True)


if __name__ == "__main__":
    serve_on_order(Client(("127.0.0.1", int(sys.argv[1]))))
