import os
from pathlib import Path

import pytest

from tests.support.running import Bridge


@pytest.fixture(scope="session")
def shared():
    """The folder of reference cases and real scenes, which are not part of the project."""
    folder = os.environ.get("OSLONA_SHARED")
    if not folder:
        pytest.skip("OSLONA_SHARED does not name the folder with cases.json and scenes/")
    return Path(folder)


@pytest.fixture
def bridge(tmp_path):
    with Bridge(tmp_path / "data") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    # It is imported late, so that the bridge's tests run on a Python that has no Playwright.
    from tests.support.chromium import chromium

    with chromium() as running:
        yield running


def pytest_sessionfinish(session):
    """With OSLONA_NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("OSLONA_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
