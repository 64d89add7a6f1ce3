"""Commands that run with fewer rights or less memory than the tests have."""

import ctypes
import os
import sys

from tests.support.running import on_a_thread, oslona, oslona_process

_CAPABILITIES_VERSION = 0x20080522


def oslona_bound_by_permissions(*args):
    """Linux lets root write to a read-only file, so the command runs on a thread that has given up root's rights."""

    def run():
        if sys.platform == "linux":
            this_thread, no_rights = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()
            assert ctypes.CDLL(None).capset(this_thread, no_rights) == 0
        return oslona(*args)

    return on_a_thread(run).result()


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
