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
    if not downloads.has_weights(folder / downloads.WEIGHTS_FILE):
        asyncio.run(downloads.download_weights(folder / downloads.WEIGHTS_FILE, lambda _share: None))
    return folder


def put_model_in(data_dir: Path, weights_dir: Path, embeddings: Path) -> Path:
    """Puts the weights, and a link to a folder of embeddings, where a bridge with this data folder looks for them."""
    source, target = weights_dir / downloads.WEIGHTS_FILE, data_dir / "model" / downloads.WEIGHTS_FILE
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
    # Windows may refuse to make the link, which costs only time.
    with suppress(OSError):
        (data_dir / "embeddings").symlink_to(embeddings, target_is_directory=True)
    return data_dir
