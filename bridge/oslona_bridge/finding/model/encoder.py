"""The image encoder of SAM 2.1 tiny as a graph: a Hiera transformer in four stages, and a neck that joins them.

The stages see the picture as 256, 128, 64 and 32 cells a side. The first block of each later stage halves the side
and doubles the channels. Most blocks attend only within square windows of cells.
"""

from typing import NamedTuple

import numpy as np

from oslona_bridge.finding.model.graph import Graph, Value, Weights

_BACKBONE = "vision_encoder.backbone"
_EPSILON = 1e-6
_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255


class _Stage(NamedTuple):
    blocks: range
    side: int
    channels: int
    heads: int
    window: int


_STAGES = (
    _Stage(range(1), side=256, channels=96, heads=1, window=8),
    _Stage(range(1, 3), side=128, channels=192, heads=2, window=4),
    _Stage(range(3, 10), side=64, channels=384, heads=4, window=14),
    _Stage(range(10, 12), side=32, channels=768, heads=8, window=7),
)
_BLOCKS_WITHOUT_WINDOWS = (5, 7, 9)
_BLOCKS_WITH_TRAITS = (7, 9)


def encoder_graph(weights: Weights) -> bytes:
    """Returns a model from `pixels`, in RGB from 0 to 255, to the arrays of an `Embedding`, in their order."""
    graph = Graph(weights)
    cells, blocks, before = _first_cells(graph), [], _STAGES[0]
    for stage in _STAGES:
        for number in stage.blocks:
            cells, before = _block(graph, cells, number, before, stage), stage
            blocks.append(cells)
    quarters, halves, whole, doubles = (
        graph.linear(blocks[stage.blocks[-1]], f"vision_encoder.neck.convs.{3 - number}")
        for number, stage in enumerate(_STAGES)
    )
    spread = graph.op("Resize", doubles, "", np.array([1, 2, 2, 1], np.float32), nearest_mode="floor",
                      coordinate_transformation_mode="asymmetric")  # fmt: skip
    whole = graph.add(graph.add(whole, spread), weights("no_memory_embedding"))
    # The finer maps are regrouped by the cell that they lie in, so that the decoder can take any window of cells.
    halves = graph.reshape(graph.linear(halves, "mask_decoder.conv_s1"), 64, 2, 64, 2, 64)
    quarters = graph.reshape(graph.linear(quarters, "mask_decoder.conv_s0"), 64, 2, 2, 64, 2, 2, 32)
    outputs = [
        graph.reshape(whole, 64, 64, 256),
        graph.reshape(graph.transpose(halves, 0, 2, 1, 3, 4), 64, 64, 4, 64),
        graph.reshape(graph.transpose(quarters, 0, 3, 1, 4, 2, 5, 6), 64, 64, 16, 32),
        graph.reshape(graph.op("Concat", *(blocks[it] for it in _BLOCKS_WITH_TRAITS), axis=3), 64, 64, -1),
    ]
    return graph.serialised({"pixels": (1, 1024, 1024, 3)}, outputs)


def _first_cells(graph: Graph) -> Value:
    """Cuts the pixels into cells, and adds to each what the model has learnt about its place."""
    weights, layer = graph.weights, f"{_BACKBONE}.patch_embed.projection"
    pixels = graph.transpose(graph.op("Div", graph.op("Sub", "pixels", _MEAN), _DEVIATION), 0, 3, 1, 2)
    cells = graph.op("Conv", pixels, weights(f"{layer}.weight"), weights(f"{layer}.bias"), strides=[4, 4], pads=[3] * 4)
    size = np.array([1, 96, 256, 256], np.int64)
    in_picture = graph.op("Resize", weights(f"{_BACKBONE}.pos_embed"), "", "", size, mode="cubic")
    in_window = graph.op("Tile", weights(f"{_BACKBONE}.pos_embed_window"), np.array([1, 1, 32, 32], np.int64))
    return graph.transpose(graph.add(cells, graph.add(in_picture, in_window)), 0, 2, 3, 1)


def _block(graph: Graph, cells: Value, number: int, before: _Stage, stage: _Stage) -> Value:
    """`before` is the stage that the cells come from, which differs from `stage` in a stage's first block."""
    layer, channels = f"{_BACKBONE}.blocks.{number}", stage.channels
    window = before.side if number in _BLOCKS_WITHOUT_WINDOWS else before.window
    normal = graph.normalised(cells, f"{layer}.layer_norm1", _EPSILON)
    windows = _in_windows(graph, normal, before, window)
    queries, keys, values = (
        graph.linear(windows, f"{layer}.attn.qkv", slice(third * channels, (third + 1) * channels))
        for third in range(3)
    )
    if stage != before:
        cells = _halved(graph, graph.linear(normal, f"{layer}.proj"), before.side, channels)
        queries = _halved(graph, queries, window, channels)
        window //= 2
        queries = graph.reshape(queries, -1, window * window, channels)
    attended = _out_of_windows(graph, graph.attention(queries, keys, values, stage.heads), stage, window)
    cells = graph.add(cells, graph.linear(attended, f"{layer}.attn.proj"))
    hidden = graph.linear(graph.normalised(cells, f"{layer}.layer_norm2", _EPSILON), f"{layer}.mlp.proj_in")
    return graph.add(cells, graph.linear(graph.gelu(hidden), f"{layer}.mlp.proj_out"))


def _in_windows(graph: Graph, cells: Value, stage: _Stage, window: int) -> Value:
    """Returns one row of cells for each window. Windows that reach past the edge are filled with zeros."""
    if spare := -stage.side % window:
        cells = graph.op("Pad", cells, np.array([0, 0, 0, 0, 0, spare, spare, 0], np.int64))
    count = (stage.side + spare) // window
    grouped = graph.transpose(graph.reshape(cells, count, window, count, -1), 0, 2, 1, 3)
    return graph.reshape(grouped, count * count, window * window, stage.channels)


def _out_of_windows(graph: Graph, windows: Value, stage: _Stage, window: int) -> Value:
    count = -(-stage.side // window)
    rows = graph.transpose(graph.reshape(windows, count, count, window, -1), 0, 2, 1, 3)
    return graph.part(graph.reshape(rows, 1, count * window, count * window, stage.channels), (1, 2), 0, stage.side)


def _halved(graph: Graph, squares: Value, side: int, channels: int) -> Value:
    """Keeps each channel's greatest value in every two by two cells."""
    pairs = graph.reshape(squares, -1, 2, channels)
    rows = graph.reshape(
        graph.op("Max", *(graph.part(pairs, (1,), at, at + 1) for at in (0, 1))), -1, 2, side // 2, channels
    )
    greatest = graph.op("Max", *(graph.part(rows, (1,), at, at + 1) for at in (0, 1)))
    return graph.reshape(greatest, -1, side // 2, side // 2, channels)
