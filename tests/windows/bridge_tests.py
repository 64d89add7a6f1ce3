"""Runs tests/bridge on Windows' Python, against the project as its wheel installs it. On Linux that takes Wine.

python -m tests.windows.bridge_tests [PYTEST ARGUMENTS]
"""

import os
import sys
import tempfile
from pathlib import Path

from tests.support.finding_model import downloaded_weights
from tests.windows.polish import polish_user
from tools.release.tools import BuildError, build_wheel, status_of
from tools.release.windows_python import windows_python

TEST_TOOLS = [
    "editables",
    "hatchling",
    "hypothesis",
    "pip",
    "psutil",
    "pytest",
    "pytest-timeout",
    "pytest-xdist",
    "trustme",
]


def main(arguments):
    with tempfile.TemporaryDirectory(prefix="oslona-tests-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        variables = None if sys.platform == "win32" else polish_user(scratch)
        with windows_python(scratch, [f"{build_wheel(scratch)}[find]", *TEST_TOOLS], variables) as python:
            environment = {
                **(python.environment or os.environ),
                "OSLONA_TEST_WEIGHTS": python.path(downloaded_weights()),
            }
            if shared := os.environ.get("OSLONA_SHARED"):
                environment["OSLONA_SHARED"] = python.path(Path(shared))
            # Python starts more than twice as slowly under Wine, so the tests are shared between two processes.
            options = "-p", "no:cacheprovider", "--numprocesses=2"
            return status_of([*python.command, "-m", "pytest", *options, *(arguments or ["tests/bridge"])], environment)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except BuildError as error:
        sys.exit(str(error))
