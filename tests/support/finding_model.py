"""The real model, for the tests that need it.

    from tests.support.finding_model import weights_dir  # noqa: F401 - a fixture, which a conftest.py may import

    finder = Finder(tmp_path, weights_dir)  # In the test's own process.

    install_model(tmp_path / "data", weights_dir)  # For a bridge or a command, as if its user had downloaded it.
    with Bridge(tmp_path / "data") as bridge: ...

The encoder takes seconds for each crop of a picture, and a map of up to 20 by 20 squares has two. Tests that show the
same picture should therefore share a data folder, which is where embeddings are cached.
"""

import asyncio
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from oslona_bridge.finding import downloads


def downloaded_weights() -> Path:
    """Returns a folder outside the project that holds the weights. They are downloaded once for each user."""
    folder = Path(os.environ.get("OSLONA_TEST_WEIGHTS") or user_cache_path("oslona-tests", appauthor=False) / "model")
    if not downloads.has_weights(folder / downloads.WEIGHTS_FILE):
        asyncio.run(downloads.download_weights(folder / downloads.WEIGHTS_FILE, lambda _share: None))
    return folder


@pytest.fixture(scope="session")
def weights_dir():
    # Playwright keeps an event loop running on the main thread, where `asyncio.run` would be refused.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(downloaded_weights).result()


def install_model(data_dir: Path, weights_dir: Path) -> None:
    """Puts the weights where a bridge with this data folder looks for them."""
    source, target = weights_dir / downloads.WEIGHTS_FILE, data_dir / "model" / downloads.WEIGHTS_FILE
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
