"""What a start of Oslona.exe does when another bridge holds its data folder, be that in the tray or in a terminal.

The folder's lock decides which start runs. The others find the page in the holder's note, and never by asking the
port, which any program might be holding. Nothing here needs Windows.
"""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError
from oslona_bridge.storage.data_folder import FolderHeldError, holder_of
from oslona_bridge.storage.whole_files import write_whole

PATIENCE_SECONDS = 15
"""A start waits this long for a bridge that is starting, stopping or frozen."""
SAME_GESTURE_SECONDS = 1
ANSWER_SECONDS = 2
_OPENED_FILE, _OPENED_LOCK_FILE = "page-opened.stamp", "page-opened.lock"


def run_or_find_page(run_bridge: Callable[[], None], folder: Path, *, wants_page: bool) -> str | None:
    """Runs the bridge to its end, unless another holds the folder. Then it returns that one's page, if it is wanted.

    A bridge that is on its way out is waited for, and this one runs in its place.
    """
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with suppress(FolderHeldError):
            run_bridge()
            return None
        if not wants_page:
            return None
        holder = holder_of(folder)
        # After an update, the old version's page must not pass for the new one's.
        if holder and holder.version != VERSION:
            raise UserError("other_oslona_unusable")
        if holder and _answers(holder.page) and holder_of(folder) == holder:
            return holder.page
        if time.monotonic() > deadline:
            raise UserError("other_oslona_unusable")


def claim_page_opening(folder: Path, asked_at: float) -> bool:
    """Returns whether to open the page for a user who asked at this `time.time()`.

    A double click on the icon comes as two clicks, and an impatient user starts Oslona several times at once. The
    first of them to get here opens the page for all who have asked by then, or who ask just after.
    """
    stamp = folder / _OPENED_FILE
    with suppress(OSError, NotImplementedError), FileLock(folder / _OPENED_LOCK_FILE, timeout=ANSWER_SECONDS):
        with suppress(FileNotFoundError, ValueError):
            if asked_at - SAME_GESTURE_SECONDS < float(stamp.read_bytes()) <= time.time():
                return False
        write_whole(stamp, str(time.time()).encode())
    return True


def _answers(page: str) -> bool:
    """Any reaction shows that a bridge is not frozen. One that speaks TLS reacts to this request by hanging up."""
    address = urlsplit(page)
    try:
        with socket.create_connection((address.hostname, address.port or 0), ANSWER_SECONDS) as connection:
            connection.sendall(b"GET / HTTP/1.1\r\n\r\n")
            connection.recv(1)
    except OSError:
        return False
    return True
