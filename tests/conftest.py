"""The fixtures that every folder of tests may use, and how a run is marked and shared among the cores."""

import os
from pathlib import Path

import pytest

from tests.support.running import Bridge, BridgeProcess

MARKS_BY_FIXTURE = {"browser": "browser", "running_firefox": "browser", "weights_dir": "model"}


@pytest.fixture(scope="session")
def shared():
    """The folder of reference cases and real scenes, which are not part of the project."""
    folder = os.environ.get("OSLONA_SHARED")
    if not folder:
        pytest.skip("OSLONA_SHARED does not name the folder with cases.json and scenes/")
    return Path(folder)


@pytest.fixture
def bridge(request, tmp_path):
    """A bridge on a new data folder. It runs in the test's process, unless the test is marked `own_process`."""
    kind = BridgeProcess if request.node.get_closest_marker("own_process") else Bridge
    with kind(tmp_path / "data") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    # It is imported late, so that the bridge's tests run on a Python that has no Playwright.
    from tests.support.chromium import chromium

    with chromium() as running:
        yield running


def pytest_xdist_auto_num_workers(config):
    """Folders are shared among all the cores. Files and tests that are given by name run in pytest's own process."""
    return None if any(Path(arg).is_dir() for arg in config.args) else 0


def pytest_itemcollected(item):
    """Marks a test by what its fixtures need, so that `-m quick` runs those that need neither browser nor model."""
    for name in {mark for fixture, mark in MARKS_BY_FIXTURE.items() if fixture in item.fixturenames} or {"quick"}:
        item.add_marker(name)


def pytest_sessionfinish(session):
    """With OSLONA_NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("OSLONA_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
