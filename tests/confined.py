"""Commands that run with fewer rights or less memory than the tests have."""

import ctypes
import os
import sys

from tests.running import oslona

_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


def oslona_bound_by_permissions(*args):
    """Linux lets root write to a read-only file, so a command that root starts is made to give that right up."""
    if sys.platform != "linux" or os.geteuid():
        return oslona(*args)
    prctl = ctypes.CDLL(None).prctl
    return oslona(*args, preexec_fn=lambda: prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0))
