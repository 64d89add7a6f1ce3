"""Embeddings on disk, named by the pixels that they were made from."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from oslona_bridge.finding.model.sam import Embedding, Sam
from oslona_bridge.finding.weights import SHA256

MOST_BYTES = 750_000_000
"""A crop takes 15 MB, and a map of 30 by 30 squares has five."""


class EmbeddingCache:
    """A file that cannot be read or written costs only time."""

    def __init__(self, sam: Sam, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._sam, self._folder, self._most_bytes = sam, folder, most_bytes

    def embedding_of(self, pixels: NDArray[np.uint8]) -> Embedding:
        file = self._folder / f"{hashlib.sha256(SHA256.encode() + pixels.tobytes()).hexdigest()}.npz"
        try:
            with file.open("rb") as opened, np.load(opened) as stored:
                arrays = [stored[name] for name in Embedding._fields]
            with suppress(OSError):
                file.touch()
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            # A new embedding is rounded like a stored one, so that a second search gives what the first did.
            arrays = [array.astype(np.float16) for array in self._sam.embed(pixels)]
            with suppress(OSError):
                self._store(file, arrays)
        return Embedding(*(array.astype(np.float32) for array in arrays))

    def _store(self, file: Path, arrays: list[NDArray[np.float16]]) -> None:
        """Writes the file, and then deletes those that were used longest ago until the rest fit."""
        self._folder.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(f".{os.getpid()}.npz")
        np.savez(partial, allow_pickle=False, **dict(zip(Embedding._fields, arrays, strict=True)))
        partial.replace(file)
        kept = 0
        for other in sorted(self._folder.glob("*.npz"), key=lambda it: it.stat().st_mtime_ns, reverse=True):
            kept += other.stat().st_size
            if kept > self._most_bytes:
                other.unlink()
