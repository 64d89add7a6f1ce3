"""Commands that run with fewer rights or less memory than the tests have."""

import ctypes
import os
import sys

from tests.support.running import oslona_process

_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


def oslona_bound_by_permissions(*args):
    """Linux lets root write to a read-only file, so a command that root starts is made to give that right up."""
    if sys.platform != "linux" or os.geteuid():
        return oslona_process(*args)
    prctl = ctypes.CDLL(None).prctl
    return oslona_process(*args, preexec_fn=lambda: prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0))


MEMORY_CAP = 2**30
PROCESSOR_SECONDS = 60


def oslona_under_caps(*args):
    """Only Linux enforces these caps. Elsewhere the command must still give the same answer without them."""
    if sys.platform != "linux":
        return oslona_process(*args)
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))

    # numpy sets addresses aside for each core, which would make the cap depend on the machine.
    return oslona_process(*args, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
