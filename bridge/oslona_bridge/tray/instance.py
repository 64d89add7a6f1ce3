"""One Oslona at a time for each data folder. A second start asks the first to open its page, and ends.

They speak through Windows' named objects, which vanish with the last process that holds them, so a kill leaves nothing
stale. The second start never reads the page's key and never touches the port, which any program might be holding.
"""

import ctypes
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPCWSTR, LPVOID
from enum import Enum, auto
from pathlib import Path

from oslona_bridge.basics.about import VERSION

assert sys.platform == "win32"

_ANSWER_MILLISECONDS = 15_000
_FOR_EVER = 0xFFFFFFFF
_WAIT_OBJECT_0, _WAIT_ABANDONED_0 = 0, 0x80
_ANY_PROCESS = -1
_MOST_WAITING = 1000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateMutexW.argtypes, _kernel.CreateMutexW.restype = [LPVOID, BOOL, LPCWSTR], HANDLE
_kernel.CreateSemaphoreW.argtypes, _kernel.CreateSemaphoreW.restype = [LPVOID, LONG, LONG, LPCWSTR], HANDLE
_kernel.WaitForMultipleObjects.argtypes = [DWORD, ctypes.POINTER(HANDLE), BOOL, DWORD]


class Claim(Enum):
    GRANTED = auto()
    """This process is the one Oslona."""
    PASSED_ON = auto()
    """Another is running, and has been told whatever there was to tell."""
    UNANSWERED = auto()
    """Another is running, but it is frozen or of another version."""


class Instance:
    """Claim and release it on one thread, because Windows gives a mutex to a thread."""

    def __init__(self, data_dir: Path) -> None:
        folder = hashlib.sha256(os.fsencode(os.path.normcase(data_dir.resolve()))).hexdigest()
        name = f"Local\\Oslona-{folder}"
        self._running = _handle(_kernel.CreateMutexW(None, False, name))
        # Requests and answers are counted, since an impatient user starts it several times at once. They carry the
        # version, because after an update the old one's page must not pass for the new one's.
        self._request = _handle(_kernel.CreateSemaphoreW(None, 0, _MOST_WAITING, f"{name}-{VERSION}-request"))
        self._answer = _handle(_kernel.CreateSemaphoreW(None, 0, _MOST_WAITING, f"{name}-{VERSION}-answer"))
        self._is_answering = False

    def claim(self, *, wants_page: bool) -> Claim:
        if _first_of([self._running], 0):
            return Claim.GRANTED
        if not wants_page:
            return Claim.PASSED_ON
        # The user has just started this process, so it may let the browser come to the front. The other may not.
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
        _kernel.ReleaseSemaphore(self._request, 1, None)
        first = _first_of([self._running, self._answer], _ANSWER_MILLISECONDS)
        if first is self._answer:
            return Claim.PASSED_ON
        # The request is taken back. The other was either deaf to it, or on its way out.
        _first_of([self._request], 0)
        return Claim.GRANTED if first is self._running else Claim.UNANSWERED

    def answer_with(self, show_page: Callable[[], None]) -> None:
        """From now on, calls the function on another thread whenever Oslona is started again."""

        def answer() -> None:
            while _first_of([self._request], _FOR_EVER) and self._is_answering:
                _kernel.ReleaseSemaphore(self._answer, 1, None)
                show_page()

        self._is_answering = True
        threading.Thread(target=answer, name="second starts", daemon=True).start()

    def stop_answering(self) -> None:
        """A start that comes after this waits for the release, and then runs in this one's place."""
        self._is_answering = False

    def release(self) -> None:
        _kernel.ReleaseMutex(self._running)


def _handle(value: int | None) -> HANDLE:
    if not value:
        raise ctypes.WinError(ctypes.get_last_error())
    return HANDLE(value)


def _first_of(handles: list[HANDLE], milliseconds: int) -> HANDLE | None:
    """Takes the first semaphore or mutex to become free, and returns it. Returns None if none does in time."""
    result: int = _kernel.WaitForMultipleObjects(len(handles), (HANDLE * len(handles))(*handles), False, milliseconds)
    # A mutex whose owner was killed is called abandoned, and is taken all the same.
    for base in (_WAIT_OBJECT_0, _WAIT_ABANDONED_0):
        if base <= result < base + len(handles):
            return handles[result - base]
    return None
