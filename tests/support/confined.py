"""Commands that run with fewer rights than the tests have."""

import ctypes
import sys

from tests.support.running import on_a_thread, oslona

_CAPABILITIES_VERSION = 0x20080522


def oslona_bound_by_permissions(*args):
    """Linux lets root write to a read-only file, so the command runs on a thread that has given up root's rights."""

    def run():
        if sys.platform == "linux":
            this_thread, no_rights = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()
            assert ctypes.CDLL(None).capset(this_thread, no_rights) == 0
        return oslona(*args)

    return on_a_thread(run).result()
