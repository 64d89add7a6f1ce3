"""What the bridge has had to say lately. A bridge in the tray has no window, so the page is the only place for it."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import TracebackException
from typing import NamedTuple

from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.basics.limits import MAX_TEXT
from oslona_bridge.text.catalogue import in_words
from oslona_bridge.text.printable import printable

KEPT_MESSAGES = 300

logger = logging.getLogger(__name__)


def warn_of(error: UserError) -> None:
    """Puts an error that no call is waiting for among the bridge's messages."""
    logger.warning(in_words(phrase_of(error)))


class Message(NamedTuple):
    time: float
    text: str
    fault: TracebackException | None

    def written_out(self) -> str:
        """Returns the message with its time and any traceback. A traceback's lines are read from the disk."""
        first = f"{time.strftime('%H:%M', time.localtime(self.time))}  {self.text}"
        trace = "".join(self.fault.format()).splitlines() if self.fault else []
        return "\n".join(printable(line) for line in (first, *trace))


class Messages(logging.Handler):
    """Takes in everything that is logged, on any thread. It does no I/O, so logging never holds up the event loop."""

    def __init__(self, listener: Callable[[Message], None] | None = None) -> None:
        super().__init__()
        self._listener = listener
        self._recent: deque[Message] = deque(maxlen=KEPT_MESSAGES)

    def emit(self, record: logging.LogRecord) -> None:
        # The error itself is not kept, because its frames may hold a whole scene.
        error = record.exc_info[1] if record.exc_info else None
        fault = TracebackException.from_exception(error, lookup_lines=False) if error else None
        message = Message(record.created, record.getMessage()[: 2 * MAX_TEXT], fault)
        self._recent.append(message)
        if self._listener:
            self._listener(message)

    def recent(self) -> list[Message]:
        """Returns the latest messages, the oldest first."""
        return list(self._recent.copy())

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Takes in the whole process's messages for a while, and Python's warnings, which would go to the terminal."""
        root = logging.getLogger()
        root.setLevel(logging.INFO)
        root.addHandler(self)
        logging.captureWarnings(True)
        try:
            yield
        finally:
            logging.captureWarnings(False)
            root.removeHandler(self)
