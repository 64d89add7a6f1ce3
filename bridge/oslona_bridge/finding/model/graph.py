"""Writing a network out as an ONNX graph, layer by layer, from its publisher's weights, and running it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper
from safetensors import safe_open

Floats = NDArray[np.float32]
Weights = Callable[[str], Floats]
"""Returns the tensor that has this name in the publisher's file."""
Tensor = str
"""A tensor in the graph is known by its name."""

_RUNTIME_DOMAIN = "com.microsoft"
_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255


class Graph:
    """Each method adds nodes and returns the value that they compute. Channels are always the last axis."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        # The model is built in place, because ONNX's helpers would copy all the weights at each step.
        self._model = helper.make_model(helper.make_graph([], "oslona", [], []), opset_imports=versions, ir_version=8)
        self._graph = self._model.graph

    def op(self, kind: str, *inputs: Tensor | NDArray[Any], **attributes: Any) -> Tensor:
        """Adds one of ONNX's operators. An array among the inputs becomes a constant."""
        names = [it if isinstance(it, str) else self._constant(it) for it in inputs]
        output = f"{kind}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def add(self, first: Tensor | Floats, second: Tensor | Floats) -> Tensor:
        return self.op("Add", first, second)

    def reshape(self, value: Tensor, *shape: int) -> Tensor:
        return self.op("Reshape", value, np.array(shape, np.int64))

    def transpose(self, value: Tensor, *order: int) -> Tensor:
        return self.op("Transpose", value, perm=order)

    def part(self, value: Tensor, axes: Sequence[int], start: int, stop: int) -> Tensor:
        """Keeps `start:stop` along each of the axes."""
        bounds = [start] * len(axes), [stop] * len(axes), axes
        return self.op("Slice", value, *(np.array(it, np.int64) for it in bounds))

    def picture(self) -> Tensor:
        """Returns the input `pixels`, in RGB from 0 to 255, as a convolution takes it: standardised, channels first."""
        return self.transpose(self.op("Div", self.op("Sub", "pixels", _MEAN), _DEVIATION), 0, 3, 1, 2)

    def affine(self, value: Tensor, matrix: Floats, bias: Floats) -> Tensor:
        return self.add(self.op("MatMul", value, matrix), bias)

    def linear(self, value: Tensor, layer: str, outputs: slice = slice(None)) -> Tensor:
        """Applies a linear layer, or a convolution of one pixel, which is the same thing."""
        weight = self.weights(f"{layer}.weight")[outputs]
        return self.affine(value, weight.reshape(len(weight), -1).T, self.weights(f"{layer}.bias")[outputs])

    def normalised(self, value: Tensor, layer: str, epsilon: float) -> Tensor:
        scale, bias = self.weights(f"{layer}.weight"), self.weights(f"{layer}.bias")
        return self.op("LayerNormalization", value, scale, bias, epsilon=epsilon)

    def gelu(self, value: Tensor) -> Tensor:
        return self.op("Gelu", value, domain=_RUNTIME_DOMAIN)

    def attention(self, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
        """The runtime's own operator never holds the whole table of scores, which would take 270 MB a layer."""
        return self.op("MultiHeadAttention", queries, keys, values, num_heads=heads, domain=_RUNTIME_DOMAIN)

    def serialised(self, inputs: Mapping[str, Sequence[int | str]], outputs: Sequence[Tensor]) -> bytes:
        """Returns the finished model. `inputs` gives the shape of each input, with a name for an axis that varies."""
        graph = self._graph
        graph.input.extend(helper.make_tensor_value_info(it, TensorProto.FLOAT, shape) for it, shape in inputs.items())
        graph.output.extend(helper.make_tensor_value_info(it, TensorProto.FLOAT, None) for it in outputs)
        return bytes(self._model.SerializeToString())

    def _constant(self, array: NDArray[Any]) -> Tensor:
        name, kind = f"constant_{len(self._graph.initializer)}", helper.np_dtype_to_tensor_dtype(array.dtype)
        self._graph.initializer.add(name=name, data_type=kind, dims=array.shape, raw_data=array.tobytes())
        return name


def tensor_in(file: Path, name: str) -> Floats:
    with safe_open(file, "numpy") as opened:
        return np.asarray(opened.get_tensor(name), np.float32)


def session_of(graph: bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Planning memory ahead would take a second block as large as the first pass's.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
