"""The cache of embeddings. A counting encoder stands in for the model, which would take seconds for each crop."""

import os

import numpy as np

from oslona_bridge.finding.model.cache import EmbeddingCache


class Encoder:
    def __init__(self):
        self.embedded = []

    def embed(self, pixels):
        self.embedded.append(int(pixels[0]))
        return [np.full(800, pixels[0] / 3, np.float32)] * 4


class Second:
    def embed(self, pixels):
        return np.full(800, pixels[0] / 7, np.float32)


def embed(cache, *greys):
    return [cache.embedding_of(np.array([grey], np.uint8)) for grey in greys]


def test_a_crop_is_embedded_once_and_comes_back_the_same(tmp_path):
    first, _, again = embed(EmbeddingCache(encoder := Encoder(), Second(), tmp_path), 1, 2, 1)
    assert encoder.embedded == [1, 2]
    assert np.array_equal(first, again)


def test_the_crop_that_was_used_longest_ago_makes_room(tmp_path):
    cache = EmbeddingCache(encoder := Encoder(), Second(), tmp_path, most_bytes=20_000)
    embed(cache, 1, 2)
    for file in tmp_path.iterdir():
        os.utime(file, (0, 0))
    embed(cache, 1, 3, 1, 2)
    assert encoder.embedded == [1, 2, 3, 2]
    assert sum(it.stat().st_size for it in tmp_path.iterdir()) <= 20_000


def test_a_damaged_file_or_an_unusable_folder_costs_only_time(tmp_path):
    cache = EmbeddingCache(encoder := Encoder(), Second(), tmp_path)
    (whole,) = embed(cache, 1)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:500])
    assert np.array_equal(whole, *embed(cache, 1))
    assert np.array_equal(whole, *embed(EmbeddingCache(encoder, Second(), file), 1))
    assert encoder.embedded == [1, 1, 1]
