import asyncio
import json
import os
import subprocess
import threading

import pytest

from tests.finding import camp
from tests.support.finding_model import install_model, weights_dir  # noqa: F401 - a fixture
from tests.support.running import oslona_process


@pytest.fixture(scope="session")
def data_dir(tmp_path_factory, weights_dir):  # noqa: F811
    """A data folder with the model in it. The tests share it, so that each picture is embedded once."""
    install_model(folder := tmp_path_factory.mktemp("data"), weights_dir)
    return folder


@pytest.fixture(scope="session")
def camp_file(tmp_path_factory):
    (file := tmp_path_factory.mktemp("maps") / "camp.dd2vtt").write_bytes(camp.universal_vtt())
    return file


@pytest.fixture(scope="session")
def wait():
    """Runs a coroutine to its end. The loop has a thread of its own, since Playwright may hold the main one's."""
    loop = asyncio.new_event_loop()
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    yield lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture
def find(tmp_path):
    """Runs `oslona find` as a script would, with nobody to ask. Unless it is told otherwise, it has no model."""

    def command(*args, **variables):
        clean = {name: value for name, value in os.environ.items() if not name.startswith("OSLONA_")}
        return oslona_process(
            "find", "--data-dir", tmp_path / "data", *args, stdin=subprocess.DEVNULL, env=clean | variables
        )

    return command


@pytest.fixture
def found(find, data_dir):
    """Returns the JSON lines of a search with the model, which must succeed."""

    def command(*args):
        done = find(*args, "--json", "--data-dir", data_dir)
        assert (done.returncode, done.stderr) == (0, "")
        return [json.loads(line) for line in done.stdout.splitlines()]

    return command
