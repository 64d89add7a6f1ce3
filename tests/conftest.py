import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.running import Bridge

QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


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
    path = os.environ.get("OSLONA_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)
        yield chromium
        chromium.close()


def pytest_sessionfinish(session):
    """With OSLONA_NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("OSLONA_NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
