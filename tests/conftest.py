"""The fixtures that every folder of tests may use, and how a run is marked and shared among the cores.

Whatever needs Playwright is imported late, so that the bridge's tests run on a Python that does not have it.
"""

import compileall
import os
from contextlib import closing
from pathlib import Path

import pytest

import oslona_bridge
import oslona_rules
from tests.host.server import NO_PIXI, PIXI, Host
from tests.support.finding_model import downloaded_weights, put_model_in
from tests.support.running import Bridge, BridgeProcess, on_a_thread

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
    from tests.support.chromium import chromium

    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens an address of the bridge's page in a new window. Anything that goes wrong there fails the test."""
    from tests.support.page_windows import PageWindows

    with closing(PageWindows(browser)) as windows:
        yield windows.open
    assert windows.problems == []


@pytest.fixture(scope="session")
def host():
    """The stand-in for Foundry's server."""
    if not PIXI.is_dir():
        pytest.skip(NO_PIXI)
    with Host() as running:
        yield running


@pytest.fixture(scope="session")
def browsers(browser):
    from tests.module.table import Browsers

    profiles = Browsers(browser)
    yield profiles
    for profile in profiles.profiles.values():
        profile.close()


@pytest.fixture(scope="session")
def common_bridge(tmp_path_factory):
    """The bridge of every table that does not bring its own."""
    with Bridge(tmp_path_factory.mktemp("bridge")) as running:
        yield running


@pytest.fixture
def seat(host, browsers, common_bridge):
    """Sets a table. Any error in any of its tabs fails the test."""
    from tests.module.table import Table

    tables = []

    def set_table(*scenes, dnd5e=5, bridge=common_bridge, host=host, **options):
        tables.append(Table(host, browsers, bridge, dnd5e, scenes, **options))
        return tables[-1]

    yield set_table
    errors = [error for table in tables for error in table.errors]
    for table in tables:
        table.close()
    assert errors == []


@pytest.fixture(scope="session")
def weights_dir():
    """A folder with the real model's weights."""
    # Playwright keeps an event loop running on the main thread, where `asyncio.run` would be refused.
    return on_a_thread(downloaded_weights).result()


@pytest.fixture(scope="session")
def install_model(weights_dir, tmp_path_factory, worker_id):
    """Gives a data folder the model, as if its user had downloaded it, and returns the folder.

    The encoder takes seconds for each crop of a picture, so these folders share their embeddings for one run.
    """
    own = tmp_path_factory.getbasetemp()
    (embeddings := (own if worker_id == "master" else own.parent) / "embeddings").mkdir(exist_ok=True)
    return lambda data_dir: put_model_in(data_dir, weights_dir, embeddings)


def pytest_configure(config):
    """Readies the run for the many Pythons that it starts."""
    # Where Python is told to write no bytecode, as it is in many containers, each would compile Oslona anew.
    if not hasattr(config, "workerinput"):
        for folder in (*oslona_bridge.__path__, *oslona_rules.__path__):
            compileall.compile_dir(folder, quiet=2)
    # When each core has its own worker, the threads that numpy starts for the other cores only spin in the way.
    if config.getoption("numprocesses"):
        for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ.setdefault(name, "1")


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
