"""Running DINOv2 small. SAM tells where a thing ends, and this model tells what it is like, whoever drew it."""

from functools import cached_property, partial
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from oslona_bridge.finding.model.graph import Floats, Graph, Tensor, session_of, tensor_in

PATCHES = 32
"""The model sees a crop as this many patches along each side."""
CHANNELS = 384

_PATCH_PIXELS = 14
_PIXELS = PATCHES * _PATCH_PIXELS
_HEADS, _LAYERS = 6, 12
_TRAINED_PATCHES = 37
_EPSILON = 1e-6


class Dino:
    def __init__(self, weights_file: Path, threads: int) -> None:
        self._file, self._threads = weights_file, threads

    def embed(self, pixels: NDArray[np.uint8]) -> Floats:
        """Returns what the model makes of a square picture, by row and column of patches."""
        small = cv2.resize(pixels, (_PIXELS, _PIXELS), interpolation=cv2.INTER_AREA)
        return np.asarray(self._session.run(None, {"pixels": small[None].astype(np.float32)})[0], np.float32)

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        graph = Graph(partial(tensor_in, self._file))
        tokens = _first_tokens(graph)
        for number in range(_LAYERS):
            tokens = _layer(graph, tokens, f"encoder.layer.{number}")
        patches = graph.part(graph.normalised(tokens, "layernorm", _EPSILON), (1,), 1, 1 + PATCHES**2)
        outputs = [graph.reshape(patches, PATCHES, PATCHES, CHANNELS)]
        return session_of(graph.serialised({"pixels": (1, _PIXELS, _PIXELS, 3)}, outputs), self._threads)


def _first_tokens(graph: Graph) -> Tensor:
    """Returns a token for the whole picture, and then one for each patch, with what the model knows of its place."""
    weights, layer = graph.weights, "embeddings.patch_embeddings.projection"
    kernel, bias = weights(f"{layer}.weight"), weights(f"{layer}.bias")
    patches = graph.op("Conv", graph.picture(), kernel, bias, strides=[_PATCH_PIXELS] * 2)
    places = weights("embeddings.position_embeddings")
    trained = places[:, 1:].transpose(0, 2, 1).reshape(1, CHANNELS, _TRAINED_PATCHES, _TRAINED_PATCHES)
    fitted = graph.op("Resize", trained, "", "", np.array([1, CHANNELS, PATCHES, PATCHES], np.int64), mode="cubic")
    row = graph.transpose(graph.reshape(graph.add(patches, fitted), 1, CHANNELS, -1), 0, 2, 1)
    return graph.op("Concat", weights("embeddings.cls_token") + places[:, :1], row, axis=1)


def _layer(graph: Graph, tokens: Tensor, layer: str) -> Tensor:
    def scaled(value: Tensor, step: int) -> Tensor:
        return graph.op("Mul", value, graph.weights(f"{layer}.layer_scale{step}.lambda1"))

    normal = graph.normalised(tokens, f"{layer}.norm1", _EPSILON)
    queries, keys, values = (
        graph.linear(normal, f"{layer}.attention.attention.{it}") for it in ("query", "key", "value")
    )
    attended = graph.linear(graph.attention(queries, keys, values, _HEADS), f"{layer}.attention.output.dense")
    tokens = graph.add(tokens, scaled(attended, 1))
    hidden = graph.gelu(graph.linear(graph.normalised(tokens, f"{layer}.norm2", _EPSILON), f"{layer}.mlp.fc1"))
    return graph.add(tokens, scaled(graph.linear(hidden, f"{layer}.mlp.fc2"), 2))
