"""SAM 2.1 tiny written out as two ONNX graphs, layer by layer, from the publisher's weights."""

from typing import NamedTuple

import numpy as np

from oslona_bridge.finding.model.graph import Graph, Tensor, Weights

# The image encoder is a Hiera transformer in four stages, and a neck that joins them. The stages see the picture as
# 256, 128, 64 and 32 cells a side. The first block of each later stage halves the side and doubles the channels. Most
# blocks attend only within square windows of cells.

_BACKBONE = "vision_encoder.backbone"
_ENCODER_EPSILON = 1e-6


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
    """Returns a model from `pixels`, in RGB from 0 to 255, to the first four arrays of an `Embedding`."""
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


def _first_cells(graph: Graph) -> Tensor:
    """Cuts the pixels into cells, and adds to each what the model has learnt about its place."""
    weights, layer = graph.weights, f"{_BACKBONE}.patch_embed.projection"
    pixels = graph.picture()
    cells = graph.op("Conv", pixels, weights(f"{layer}.weight"), weights(f"{layer}.bias"), strides=[4, 4], pads=[3] * 4)
    size = np.array([1, 96, 256, 256], np.int64)
    in_picture = graph.op("Resize", weights(f"{_BACKBONE}.pos_embed"), "", "", size, mode="cubic")
    in_window = graph.op("Tile", weights(f"{_BACKBONE}.pos_embed_window"), np.array([1, 1, 32, 32], np.int64))
    return graph.transpose(graph.add(cells, graph.add(in_picture, in_window)), 0, 2, 3, 1)


def _block(graph: Graph, cells: Tensor, number: int, before: _Stage, stage: _Stage) -> Tensor:
    """`before` is the stage that the cells come from, which differs from `stage` in a stage's first block."""
    layer, channels = f"{_BACKBONE}.blocks.{number}", stage.channels
    window = before.side if number in _BLOCKS_WITHOUT_WINDOWS else before.window
    normal = graph.normalised(cells, f"{layer}.layer_norm1", _ENCODER_EPSILON)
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
    hidden = graph.linear(graph.normalised(cells, f"{layer}.layer_norm2", _ENCODER_EPSILON), f"{layer}.mlp.proj_in")
    return graph.add(cells, graph.linear(graph.gelu(hidden), f"{layer}.mlp.proj_out"))


def _in_windows(graph: Graph, cells: Tensor, stage: _Stage, window: int) -> Tensor:
    """Returns one row of cells for each window. Windows that reach past the edge are filled with zeros."""
    if spare := -stage.side % window:
        cells = graph.op("Pad", cells, np.array([0, 0, 0, 0, 0, spare, spare, 0], np.int64))
    count = (stage.side + spare) // window
    grouped = graph.transpose(graph.reshape(cells, count, window, count, -1), 0, 2, 1, 3)
    return graph.reshape(grouped, count * count, window * window, stage.channels)


def _out_of_windows(graph: Graph, windows: Tensor, stage: _Stage, window: int) -> Tensor:
    count = -(-stage.side // window)
    rows = graph.transpose(graph.reshape(windows, count, count, window, -1), 0, 2, 1, 3)
    return graph.part(graph.reshape(rows, 1, count * window, count * window, stage.channels), (1, 2), 0, stage.side)


def _halved(graph: Graph, squares: Tensor, side: int, channels: int) -> Tensor:
    """Keeps each channel's greatest value in every two by two cells."""
    pairs = graph.reshape(squares, -1, 2, channels)
    rows = graph.reshape(
        graph.op("Max", *(graph.part(pairs, (1,), at, at + 1) for at in (0, 1))), -1, 2, side // 2, channels
    )
    greatest = graph.op("Max", *(graph.part(rows, (1,), at, at + 1) for at in (0, 1)))
    return graph.reshape(greatest, -1, side // 2, side // 2, channels)


# The mask decoder takes any window of an embedding's cells. A few tokens and the cells attend to each other in turn.
# Each of four tokens then becomes the weights of a mask, which is drawn at four by four dots in each cell.

MASKS = 4
"""The first mask answers a box. The other three are the part, the whole and the group that a point may mean."""

_TRANSFORMER = "mask_decoder.transformer"
_DECODER_EPSILON = 1e-5
_QUALITY_TOKEN, _FIRST_MASK_TOKEN = 1, 2


def decoder_graph(weights: Weights) -> bytes:
    """Returns a model that gives each mask's logits by dot, and the overlap that it expects of each."""
    graph = Graph(weights)
    own = [weights(f"mask_decoder.{name}.weight") for name in ("obj_score_token", "iou_token", "mask_tokens")]
    asked = graph.op("Concat", np.concatenate(own)[None], "prompt", axis=1)
    tokens, cells = asked, graph.add("cells", weights("prompt_encoder.no_mask_embed.weight"))
    for number in range(2):
        tokens, cells = _two_way_block(graph, number, asked, tokens, cells)
    placed = graph.add(cells, "places")
    read = _attention(graph, f"{_TRANSFORMER}.final_attn_token_to_image", graph.add(tokens, asked), placed, cells)
    tokens = graph.normalised(graph.add(tokens, read), f"{_TRANSFORMER}.layer_norm_final_attn", _DECODER_EPSILON)

    halves = graph.add(_doubled(graph, cells, "mask_decoder.upscale_conv1"), "halves")
    halves = graph.gelu(graph.normalised(halves, "mask_decoder.upscale_layer_norm", 1e-6))
    quarters = graph.gelu(graph.add(_doubled(graph, halves, "mask_decoder.upscale_conv2"), "quarters"))
    brushes = [
        _read_token(graph, tokens, _FIRST_MASK_TOKEN + number, f"mask_decoder.output_hypernetworks_mlps.{number}")
        for number in range(MASKS)
    ]
    logits = graph.op("Gemm", graph.reshape(graph.op("Concat", *brushes, axis=1), MASKS, 32), quarters, transB=1)
    quality = graph.op("Sigmoid", _read_token(graph, tokens, _QUALITY_TOKEN, "mask_decoder.iou_prediction_head"))
    inputs: dict[str, tuple[int | str, ...]] = {
        "prompt": (1, "prompts", 256),
        "cells": (1, "cell_count", 256),
        "places": (1, "cell_count", 256),
        "halves": ("half_count", 64),
        "quarters": ("quarter_count", 32),
    }
    return graph.serialised(inputs, [logits, graph.reshape(quality, MASKS)])


def _two_way_block(graph: Graph, number: int, asked: Tensor, tokens: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the new tokens and cells. The tokens as they were `asked` stand for their places."""
    layer = f"{_TRANSFORMER}.layers.{number}"

    def normalised(value: Tensor, step: int) -> Tensor:
        return graph.normalised(value, f"{layer}.layer_norm{step}", _DECODER_EPSILON)

    if number == 0:
        tokens = _attention(graph, f"{layer}.self_attn", tokens, tokens, tokens)
    else:
        placed = graph.add(tokens, asked)
        tokens = graph.add(tokens, _attention(graph, f"{layer}.self_attn", placed, placed, tokens))
    tokens, placed_cells = normalised(tokens, 1), graph.add(cells, "places")
    read = _attention(graph, f"{layer}.cross_attn_token_to_image", graph.add(tokens, asked), placed_cells, cells)
    tokens = normalised(graph.add(tokens, read), 2)
    hidden = graph.op("Relu", graph.linear(tokens, f"{layer}.mlp.proj_in"))
    tokens = normalised(graph.add(tokens, graph.linear(hidden, f"{layer}.mlp.proj_out")), 3)
    told = _attention(graph, f"{layer}.cross_attn_image_to_token", placed_cells, graph.add(tokens, asked), tokens)
    return tokens, normalised(graph.add(cells, told), 4)


def _attention(graph: Graph, layer: str, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    attended = graph.attention(
        graph.linear(queries, f"{layer}.q_proj"),
        graph.linear(keys, f"{layer}.k_proj"),
        graph.linear(values, f"{layer}.v_proj"),
        heads=8,
    )
    return graph.linear(attended, f"{layer}.o_proj")


def _doubled(graph: Graph, cells: Tensor, layer: str) -> Tensor:
    """Turns each cell into four in a row. That is all that a transposed convolution of two by two does."""
    weight, bias = graph.weights(f"{layer}.weight"), graph.weights(f"{layer}.bias")
    matrix = weight.transpose(0, 2, 3, 1).reshape(len(weight), -1)
    return graph.reshape(graph.affine(cells, matrix, np.tile(bias, 4)), -1, len(bias))


def _read_token(graph: Graph, tokens: Tensor, number: int, head: str) -> Tensor:
    value = graph.part(tokens, (1,), number, number + 1)
    for layer in ("proj_in", "layers.0"):
        value = graph.op("Relu", graph.linear(value, f"{head}.{layer}"))
    return graph.linear(value, f"{head}.proj_out")
