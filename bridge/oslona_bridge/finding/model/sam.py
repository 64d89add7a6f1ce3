"""Running SAM 2.1 tiny: from a crop's pixels to its embedding, which is cached, and from a point or a box to masks."""

from contextlib import suppress
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

from oslona_bridge.finding.crops import CROP_PIXELS
from oslona_bridge.finding.downloads import WEIGHTS_SHA256
from oslona_bridge.finding.model.network import MASKS, Floats, decoder_graph, encoder_graph
from oslona_bridge.storage.by_hash import HashStore, hash_of
from oslona_rules.geometry.plane import Bounds, Point

CELLS = 64
"""An embedding has this many cells along each side."""
CELL_PIXELS = CROP_PIXELS // CELLS
DOTS_PER_CELL = 4
"""A mask has this many dots along each side of a cell."""
DOT_PIXELS = CELL_PIXELS // DOTS_PER_CELL
MOST_CACHED_BYTES = 750_000_000
"""A crop's embedding takes 15 MB, and a map of 30 by 30 squares has five."""

_POINT, _TOP_LEFT, _BOTTOM_RIGHT = 1, 2, 3


class Embedding(NamedTuple):
    """What the encoder makes of a crop. The first two axes of each array are the rows and columns of cells."""

    cells: Floats
    halves: Floats
    """Finer detail, for the two by two parts of each cell."""
    quarters: Floats
    """The finest detail, for the four by four dots of each cell."""
    traits: Floats
    """What two of the encoder's inner blocks hold. They keep more of what a thing is than the decoder needs."""


class Window(NamedTuple):
    """A square of an embedding's cells."""

    row: int
    column: int
    side: int

    @staticmethod
    def around(point: Point, side: int) -> "Window":
        """Returns the window that is as nearly centred on a pixel of the crop as the crop's edges allow."""
        column, row = (min(max(round(at / CELL_PIXELS - side / 2), 0), CELLS - side) for at in point)
        return Window(row, column, side)

    def of(self, cells: Floats) -> Floats:
        return cells[self.row : self.row + self.side, self.column : self.column + self.side]


class Masks(NamedTuple):
    """The decoder's answers to one prompt. The first axis of each array is the answer's number."""

    window: Window
    logits: Floats
    """They are positive at the window's dots that lie inside the mask."""
    quality: Floats
    """The model's own guess at each mask's overlap with the true object, from 0 to 1."""
    tokens: Floats
    """What the decoder made of each mask's object."""


class Sam:
    def __init__(self, weights_file: Path, threads: int) -> None:
        self._file, self._threads = weights_file, threads
        self._frequencies = self._weights("shared_image_embedding.positional_embedding")
        self._roles = self._weights("prompt_encoder.point_embed.weight")
        self._end_of_prompt = self._weights("prompt_encoder.not_a_point_embed.weight")
        centres = (np.arange(CELLS, dtype=np.float32) + 0.5) * CELL_PIXELS
        self._places = self._place_codes(np.stack(np.meshgrid(centres, centres), axis=-1))

    def embed(self, pixels: NDArray[np.uint8]) -> Embedding:
        return Embedding(*self._encoder.run(None, {"pixels": pixels[None].astype(np.float32)}))

    def masks(self, embedding: Embedding, prompt: Point | Bounds, window: Window) -> Masks:
        """Returns the masks for a point or a box in the crop's pixels. The time grows with the window's area."""
        roles = [_TOP_LEFT, _BOTTOM_RIGHT] if isinstance(prompt, Bounds) else [_POINT]
        codes = self._place_codes(np.array(prompt, np.float32).reshape(-1, 2) + 0.5) + self._roles[roles]
        inputs = {
            "prompt": np.concatenate([codes, self._end_of_prompt])[None],
            "cells": window.of(embedding.cells).reshape(1, -1, 256),
            "places": window.of(self._places).reshape(1, -1, 256),
            "halves": window.of(embedding.halves).reshape(-1, 64),
            "quarters": window.of(embedding.quarters).reshape(-1, 32),
        }
        logits, quality, tokens = self._decoder.run(None, inputs)
        # The dots come cell by cell, and within a cell half by half.
        rows = logits.reshape(MASKS, window.side, window.side, 2, 2, 2, 2).transpose(0, 1, 3, 5, 2, 4, 6)
        return Masks(window, rows.reshape(MASKS, window.side * DOTS_PER_CELL, -1), quality, tokens)

    @cached_property
    def _encoder(self) -> onnxruntime.InferenceSession:
        """It is built on first use, since a map whose embeddings are cached never needs it."""
        return self._session(encoder_graph(self._weights))

    @cached_property
    def _decoder(self) -> onnxruntime.InferenceSession:
        return self._session(decoder_graph(self._weights))

    def _session(self, graph: bytes) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = 3
        # Planning memory ahead would take a second block as large as the first pass's.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def _weights(self, name: str) -> Floats:
        with safe_open(self._file, "numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def _place_codes(self, pixels: Floats) -> Floats:
        """Returns the sines and cosines by which the model knows where in the crop each pixel is."""
        angles = 2 * np.pi * (2 * pixels / CROP_PIXELS - 1) @ self._frequencies
        return np.concatenate([np.sin(angles), np.cos(angles)], axis=-1, dtype=np.float32)


class EmbeddingCache:
    """Keeps embeddings on disk by the pixels that they were made from. A file that cannot be used costs only time."""

    def __init__(self, sam: Sam, folder: Path, most_bytes: int = MOST_CACHED_BYTES) -> None:
        self._sam, self._files = sam, HashStore(folder, most_bytes)

    def embedding_of(self, pixels: NDArray[np.uint8]) -> Embedding:
        key = f"{hash_of(WEIGHTS_SHA256.encode() + pixels.tobytes())}.npz"
        try:
            with np.load(BytesIO(self._files.read(key) or b"")) as stored:
                arrays = [stored[name] for name in Embedding._fields]
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            # A new embedding is rounded like a stored one, so that a second search gives what the first did.
            arrays = [array.astype(np.float16) for array in self._sam.embed(pixels)]
            np.savez(file := BytesIO(), allow_pickle=False, **dict(zip(Embedding._fields, arrays, strict=True)))
            with suppress(OSError):
                self._files.write(key, file.getvalue())
        return Embedding(*(array.astype(np.float32) for array in arrays))
