"""Keeps embeddings on disk by the pixels that they were made from. A file that cannot be used costs only time."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from oslona_bridge.finding.downloads import ALL_WEIGHTS
from oslona_bridge.finding.model.dino import Dino
from oslona_bridge.finding.model.sam import Embedding, Sam
from oslona_bridge.storage.by_hash import HashStore, hash_of

MOST_CACHED_BYTES = 750_000_000
"""A crop's embedding takes 15 MB, and a map of 30 by 30 squares has five."""
_MODELS = "".join(it.sha256 for it in ALL_WEIGHTS).encode()


class EmbeddingCache:
    def __init__(self, sam: Sam, dino: Dino, folder: Path, most_bytes: int = MOST_CACHED_BYTES) -> None:
        self._sam, self._dino, self._files = sam, dino, HashStore(folder, most_bytes)

    def embedding_of(self, pixels: NDArray[np.uint8]) -> Embedding:
        key = f"{hash_of(_MODELS + pixels.tobytes())}.npz"
        try:
            with np.load(BytesIO(self._files.read(key) or b"")) as stored:
                arrays = [stored[name] for name in Embedding._fields]
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            # A new embedding is rounded like a stored one, so that a second search gives what the first did.
            arrays = [array.astype(np.float16) for array in (*self._sam.embed(pixels), self._dino.embed(pixels))]
            np.savez(file := BytesIO(), allow_pickle=False, **dict(zip(Embedding._fields, arrays, strict=True)))
            with suppress(OSError):
                self._files.write(key, file.getvalue())
        return Embedding(*(array.astype(np.float32) for array in arrays))
