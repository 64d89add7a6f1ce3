"""Writing an ONNX graph layer by layer, from weights that are looked up by name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
Weights = Callable[[str], Floats]
"""Returns the tensor that has this name in the publisher's file."""
Value = str
"""The name of a tensor in the graph."""

_RUNTIME_DOMAIN = "com.microsoft"


class Graph:
    """Each method adds nodes and returns the value that they compute. Channels are always the last axis."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Value | NDArray[Any], **attributes: Any) -> Value:
        """Adds one of ONNX's operators. An array among the inputs becomes a constant."""
        names = [it if isinstance(it, str) else self._constant(it) for it in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def add(self, first: Value | Floats, second: Value | Floats) -> Value:
        return self.op("Add", first, second)

    def reshape(self, value: Value, *shape: int) -> Value:
        return self.op("Reshape", value, np.array(shape, np.int64))

    def transpose(self, value: Value, *order: int) -> Value:
        return self.op("Transpose", value, perm=order)

    def part(self, value: Value, axes: Sequence[int], start: int, stop: int) -> Value:
        """Keeps `start:stop` along each of the axes."""
        bounds = [start] * len(axes), [stop] * len(axes), axes
        return self.op("Slice", value, *(np.array(it, np.int64) for it in bounds))

    def affine(self, value: Value, matrix: Floats, bias: Floats) -> Value:
        return self.add(self.op("MatMul", value, matrix), bias)

    def linear(self, value: Value, layer: str, outputs: slice = slice(None)) -> Value:
        """Applies a linear layer, or a convolution of one pixel, which is the same thing."""
        weight = self.weights(f"{layer}.weight")[outputs]
        return self.affine(value, weight.reshape(len(weight), -1).T, self.weights(f"{layer}.bias")[outputs])

    def normalised(self, value: Value, layer: str, epsilon: float) -> Value:
        scale, bias = self.weights(f"{layer}.weight"), self.weights(f"{layer}.bias")
        return self.op("LayerNormalization", value, scale, bias, epsilon=epsilon)

    def gelu(self, value: Value) -> Value:
        return self.op("Gelu", value, domain=_RUNTIME_DOMAIN)

    def attention(self, queries: Value, keys: Value, values: Value, heads: int) -> Value:
        """The runtime's own operator never holds the whole table of scores, which would take 270 MB a layer."""
        return self.op("MultiHeadAttention", queries, keys, values, num_heads=heads, domain=_RUNTIME_DOMAIN)

    def serialised(self, inputs: Mapping[str, Sequence[int | str]], outputs: Sequence[Value]) -> bytes:
        """Returns the finished model. `inputs` gives the shape of each input, with a name for an axis that varies."""
        graph = helper.make_graph(
            self._nodes,
            "oslona",
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())

    def _constant(self, array: NDArray[Any]) -> Value:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name
