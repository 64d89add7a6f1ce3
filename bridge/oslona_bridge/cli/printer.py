"""Printing for a running bridge, whose terminal may be paused, closed or missing."""

import os
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import TextIO

from oslona_bridge.server.messages import Message
from oslona_bridge.text.printable import printable

MOST_WAITING_MESSAGES = 1_000
LAST_WORDS_SECONDS = 2


class Printer:
    """Prints on a thread of its own. Ctrl-S, or selecting text in a Windows console, then holds up nothing else."""

    def __init__(self) -> None:
        self._waiting: SimpleQueue[str | Message | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._print_all, name="printer", daemon=True)
        self._thread.start()

    def show(self, line: str) -> None:
        """Queues a line for standard output."""
        self._waiting.put(line)

    def show_message(self, message: Message) -> None:
        """Queues a message for standard error. A terminal that stays paused misses some, which the page keeps."""
        if self._waiting.qsize() < MOST_WAITING_MESSAGES:
            self._waiting.put(message)

    def close(self) -> None:
        """Waits a moment for what is queued to be printed."""
        self._waiting.put(None)
        self._thread.join(LAST_WORDS_SECONDS)

    def _print_all(self) -> None:
        while (item := self._waiting.get()) is not None:
            if isinstance(item, Message):
                _write(sys.stderr, item.written_out())
            else:
                _write(sys.stdout, printable(item))


def _write(stream: TextIO | None, text: str) -> None:
    """Writes past the stream's own buffer. A write that waited in there would hold a lock that Python needs to exit."""
    if stream is None:
        return
    data = f"{text}\n".replace("\n", os.linesep).encode(stream.encoding, "backslashreplace")
    with suppress(OSError, ValueError), open(stream.fileno(), "wb", closefd=False) as file:
        file.write(data)
