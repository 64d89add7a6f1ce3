"""Running SAM 2.1 tiny: from a crop's pixels to its embedding, and from a point or a box to masks."""

from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from oslona_bridge.finding.crops import CROP_PIXELS
from oslona_bridge.finding.model.graph import Floats, session_of, tensor_in
from oslona_bridge.finding.model.sam_graphs import MASKS, decoder_graph, encoder_graph
from oslona_rules.geometry.plane import Bounds, Point

CELLS = 64
"""An embedding has this many cells along each side."""
CELL_PIXELS = CROP_PIXELS // CELLS
DOTS_PER_CELL = 4
"""A mask has this many dots along each side of a cell."""
DOT_PIXELS = CELL_PIXELS // DOTS_PER_CELL

_POINT, _TOP_LEFT, _BOTTOM_RIGHT = 1, 2, 3
_Number = TypeVar("_Number", bound=np.generic)


class Embedding(NamedTuple):
    """What the models make of a crop. The first two axes of each array are rows and columns."""

    cells: Floats
    halves: Floats
    """Finer detail, for the two by two parts of each cell."""
    quarters: Floats
    """The finest detail, for the four by four dots of each cell."""
    traits: Floats
    """What two of the encoder's inner blocks hold. They keep more of what a thing is than the decoder needs."""
    patches: Floats
    """What DINOv2 sees in each two by two cells."""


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

    def of(self, cells: NDArray[_Number]) -> NDArray[_Number]:
        return cells[self.row : self.row + self.side, self.column : self.column + self.side]


class Masks(NamedTuple):
    """The decoder's answers to one prompt. The first axis of each array is the answer's number."""

    window: Window
    logits: Floats
    """They are positive at the window's dots that lie inside the mask."""
    quality: Floats
    """The model's own guess at each mask's overlap with the true object, from 0 to 1."""


class Sam:
    def __init__(self, weights_file: Path, threads: int) -> None:
        self._weights, self._threads = partial(tensor_in, weights_file), threads
        self._frequencies = self._weights("shared_image_embedding.positional_embedding")
        self._roles = self._weights("prompt_encoder.point_embed.weight")
        self._end_of_prompt = self._weights("prompt_encoder.not_a_point_embed.weight")
        centres = (np.arange(CELLS, dtype=np.float32) + 0.5) * CELL_PIXELS
        self._places = self._place_codes(np.stack(np.meshgrid(centres, centres), axis=-1))

    def embed(self, pixels: NDArray[np.uint8]) -> list[Floats]:
        """Returns the first four arrays of an embedding."""
        return list(self._encoder.run(None, {"pixels": pixels[None].astype(np.float32)}))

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
        logits, quality = self._decoder.run(None, inputs)
        # The dots come cell by cell, and within a cell half by half.
        rows = logits.reshape(MASKS, window.side, window.side, 2, 2, 2, 2).transpose(0, 1, 3, 5, 2, 4, 6)
        return Masks(window, rows.reshape(MASKS, window.side * DOTS_PER_CELL, -1), quality)

    @cached_property
    def _encoder(self) -> onnxruntime.InferenceSession:
        """It is built on first use, since a map whose embeddings are cached never needs it."""
        return session_of(encoder_graph(self._weights), self._threads)

    @cached_property
    def _decoder(self) -> onnxruntime.InferenceSession:
        return session_of(decoder_graph(self._weights), self._threads)

    def _place_codes(self, pixels: Floats) -> Floats:
        """Returns the sines and cosines by which the model knows where in the crop each pixel is."""
        angles = 2 * np.pi * (2 * pixels / CROP_PIXELS - 1) @ self._frequencies
        return np.concatenate([np.sin(angles), np.cos(angles)], axis=-1, dtype=np.float32)
