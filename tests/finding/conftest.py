import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.finding import camp
from tests.support.running import oslona


@pytest.fixture(scope="session")
def data_dir(tmp_path_factory, install_model):
    """A data folder with the model in it."""
    return install_model(tmp_path_factory.mktemp("data"))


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
def find(tmp_path, monkeypatch):
    """Runs `oslona find` as a script would, with nobody to ask. Unless it is told otherwise, it has no model."""

    def command(*args, **variables):
        with monkeypatch.context() as environment:
            for name in ("OSLONA_DOWNLOAD", "OSLONA_WEIGHTS"):
                environment.delenv(name, raising=False)
            for name, value in variables.items():
                environment.setenv(name, value)
            # The command makes an event loop, and Playwright may hold the main thread's.
            with ThreadPoolExecutor(1) as thread:
                return thread.submit(oslona, "find", "--data-dir", tmp_path / "data", *args).result()

    return command


@pytest.fixture
def found(find, data_dir):
    """Returns the JSON lines of a search with the model, which must succeed."""

    def command(*args):
        done = find(*args, "--json", "--data-dir", data_dir)
        assert (done.returncode, done.stderr) == (0, "")
        return [json.loads(line) for line in done.stdout.splitlines()]

    return command
