"""The real model's weights, for the tests and tools that need them."""

import asyncio
import os
import shutil
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from oslona_bridge.finding import downloads


def downloaded_weights() -> Path:
    """Returns a folder outside the project that holds the weights. They are downloaded once for each user."""
    folder = Path(os.environ.get("OSLONA_TEST_WEIGHTS") or user_cache_path("oslona-tests", appauthor=False) / "model")
    for weights in downloads.ALL_WEIGHTS:
        if not weights.is_in(folder):
            asyncio.run(downloads.download_weights(weights, folder, lambda _count: None))
    return folder


def published_at(path: str, weights_dir: Path) -> Path:
    """Returns the file that a mirror of the publisher answers a request with."""
    return next(weights_dir / it.file for it in downloads.ALL_WEIGHTS if path.startswith(f"/facebook/{it.repository}/"))


def put_model_in(data_dir: Path, weights_dir: Path, embeddings: Path) -> Path:
    """Puts the weights, and a link to a folder of embeddings, where a bridge with this data folder looks for them."""
    (folder := data_dir / "model").mkdir(parents=True, exist_ok=True)
    for weights in downloads.ALL_WEIGHTS:
        try:
            os.link(weights_dir / weights.file, folder / weights.file)
        except OSError:
            shutil.copyfile(weights_dir / weights.file, folder / weights.file)
    # Windows may refuse to make the link, which costs only time.
    with suppress(OSError):
        (data_dir / "embeddings").symlink_to(embeddings, target_is_directory=True)
    return data_dir
