"""The mask decoder of SAM 2.1 tiny as a graph, which takes any window of an embedding's cells.

A few tokens and the cells attend to each other in turn. Each of four tokens then becomes the weights of a mask,
which is drawn at four by four dots in each cell.
"""

import numpy as np

from oslona_bridge.finding.model.graph import Graph, Value, Weights

MASKS = 4
"""The first mask answers a box. The other three are the part, the whole and the group that a point may mean."""

_TRANSFORMER = "mask_decoder.transformer"
_EPSILON = 1e-5
_QUALITY_TOKEN, _FIRST_MASK_TOKEN = 1, 2


def decoder_graph(weights: Weights) -> bytes:
    """Returns a model that gives each mask's logits by dot, the overlap that it expects of each, and its tokens."""
    graph = Graph(weights)
    own = [weights(f"mask_decoder.{name}.weight") for name in ("obj_score_token", "iou_token", "mask_tokens")]
    asked = graph.op("Concat", np.concatenate(own)[None], "prompt", axis=1)
    tokens, cells = asked, graph.add("cells", weights("prompt_encoder.no_mask_embed.weight"))
    for number in range(2):
        tokens, cells = _two_way_block(graph, number, asked, tokens, cells)
    placed = graph.add(cells, "places")
    read = _attention(graph, f"{_TRANSFORMER}.final_attn_token_to_image", graph.add(tokens, asked), placed, cells)
    tokens = graph.normalised(graph.add(tokens, read), f"{_TRANSFORMER}.layer_norm_final_attn", _EPSILON)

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
    mask_tokens = graph.part(tokens, (1,), _FIRST_MASK_TOKEN, _FIRST_MASK_TOKEN + MASKS)
    return graph.serialised(inputs, [logits, graph.reshape(quality, MASKS), graph.reshape(mask_tokens, MASKS, 256)])


def _two_way_block(graph: Graph, number: int, asked: Value, tokens: Value, cells: Value) -> tuple[Value, Value]:
    """Returns the new tokens and cells. The tokens as they were `asked` stand for their places."""
    layer = f"{_TRANSFORMER}.layers.{number}"

    def normalised(value: Value, step: int) -> Value:
        return graph.normalised(value, f"{layer}.layer_norm{step}", _EPSILON)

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


def _attention(graph: Graph, layer: str, queries: Value, keys: Value, values: Value) -> Value:
    attended = graph.attention(
        graph.linear(queries, f"{layer}.q_proj"),
        graph.linear(keys, f"{layer}.k_proj"),
        graph.linear(values, f"{layer}.v_proj"),
        heads=8,
    )
    return graph.linear(attended, f"{layer}.o_proj")


def _doubled(graph: Graph, cells: Value, layer: str) -> Value:
    """Turns each cell into four in a row. That is all that a transposed convolution of two by two does."""
    weight, bias = graph.weights(f"{layer}.weight"), graph.weights(f"{layer}.bias")
    matrix = weight.transpose(0, 2, 3, 1).reshape(len(weight), -1)
    return graph.reshape(graph.affine(cells, matrix, np.tile(bias, 4)), -1, len(bias))


def _read_token(graph: Graph, tokens: Value, number: int, head: str) -> Value:
    value = graph.part(tokens, (1,), number, number + 1)
    for layer in ("proj_in", "layers.0"):
        value = graph.op("Relu", graph.linear(value, f"{head}.{layer}"))
    return graph.linear(value, f"{head}.proj_out")
