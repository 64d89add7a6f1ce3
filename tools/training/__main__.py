"""Trains the heads on labelled maps, and on maps that it paints. Nothing of the pictures is copied into the project."""

import argparse
import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar, cast

import numpy as np
from tqdm import tqdm

from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.finding.downloads import DINO, SAM
from oslona_bridge.finding.model.cache import EmbeddingCache
from oslona_bridge.finding.model.dino import CHANNELS, Dino
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.heads import FITS, SHIPPED, Heads, Linear, Perceptron
from oslona_bridge.finding.model.sam import Sam
from oslona_bridge.finding.model.views import SeenCrop
from oslona_bridge.finding.sightings import KINDS
from tools.training.cells import cell_examples, embedded_crops
from tools.training.examples import PAINTED_WEIGHT, click_examples, kind_examples, whole_examples
from tools.training.fitting import Examples, fitted_perceptron, principal_components
from tools.training.labelled_maps import OWN_LABELS, Source, free_maps_in
from tools.training.painting.maps import painted_map
from tools.training.surveys import Click, Swept, clicks_on, swept

T = TypeVar("T")

CACHE_BYTES = 20 * 10**9
PAINTED_MAPS = 72
LOOK = 256
"""A look has this many numbers. Each model gives every other one."""
FOLDS_OF_PAINTED = 4


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES", help="holds the pictures' OWNER/REPOSITORY folders")
    parser.add_argument("folders", type=Path, nargs="*", metavar="MAPS", help="holds NAME.dd2vtt and NAME.labels.json")
    parser.add_argument("--cache", type=Path, required=True, metavar="DIR", help="where the slow steps' results stay")
    parser.add_argument("--weights", type=Path, default=default_data_dir() / "model", metavar="DIR")
    parser.add_argument("--without", metavar="MAKER", help="leave out the maps of this owner")
    parser.add_argument("-o", dest="output", type=Path, default=SHIPPED, metavar="FILE")
    arguments = parser.parse_args()

    real = [it for folder in (OWN_LABELS, *arguments.folders) for it in free_maps_in(folder, arguments.clones)]
    painted = [Source(f"painted-{seed}", None, partial(painted_map, seed)) for seed in range(PAINTED_MAPS)]
    Training(real, painted, arguments.weights, arguments.cache).heads(arguments.without).save(arguments.output)


class Training:
    """The heads that judge blobs must learn how far to trust the cells on a map by an unknown maker.

    So each map is surveyed with a head for cells that has not seen its fold, which is its maker's maps.
    """

    def __init__(self, real: Sequence[Source], painted: Sequence[Source], weights: Path, cache: Path) -> None:
        self._sources, self._cache = [*real, *painted], cache
        self._sam = Sam(SAM.verified_in(weights), threads=1)
        dino = Dino(DINO.verified_in(weights), threads=1)
        self._embeddings = EmbeddingCache(self._sam, dino, cache / "embeddings", CACHE_BYTES)
        makers = list(dict.fromkeys(it.maker for it in real))[:FOLDS_OF_PAINTED]
        self._folds = {it.name: it.maker for it in real} | {
            it.name: makers[number * len(makers) // len(painted)] for number, it in enumerate(painted)
        }

    def heads(self, without: str | None) -> Heads:
        surveys = [
            (*self._kept(f"{it.name}.survey", partial(self._survey, it)), 1 if it.maker else PAINTED_WEIGHT)
            for it in tqdm(self._sources, disable=None)
            if not without or it.maker != without
        ]
        kinds = Examples.joined([kind_examples(blobs, weight) for blobs, _, weight in surveys])
        wholes = Examples.joined([whole_examples(blobs, weight) for blobs, _, weight in surveys])
        clicks = Examples.joined([it for _, clicks, weight in surveys for it in click_examples(clicks, weight)])
        return Heads(
            look=self._look,
            cell=self._cell_head([it for it in self._sources if not without or it.maker != without]),
            kind=fitted_perceptron(kinds, len(KINDS), _scales(kinds, look=1), restraint=1.5, rounds=5),
            whole=fitted_perceptron(wholes, 2, _scales(wholes, look=1.2), restraint=0.5, rounds=6),
            meant=fitted_perceptron(clicks, len(FITS) + 1, _scales(clicks, look=0.4), restraint=0.4, rounds=25),
        )

    @cached_property
    def _look(self) -> Linear:
        def fitted() -> Linear:
            rows = np.concatenate([self._cells(it).features[::12] for it in self._sources], dtype=np.float32)
            weights = np.zeros((rows.shape[1], LOOK), np.float32)
            weights[:-CHANNELS, 0::2] = principal_components(rows[:, :-CHANNELS], LOOK // 2)
            weights[-CHANNELS:, 1::2] = principal_components(rows[:, -CHANNELS:], LOOK // 2)
            return Linear(weights, np.zeros(LOOK, np.float32))

        return self._kept("look", fitted)

    def _cell_head(self, sources: Sequence[Source]) -> Perceptron:
        parts = (
            replace(it, features=self._look.scores(it.features.astype(np.float32))) for it in map(self._cells, sources)
        )
        return fitted_perceptron(
            Examples.joined(list(parts)), len(KINDS), np.ones(LOOK, np.float32), restraint=0.7, rounds=4
        )

    def _cells(self, source: Source) -> Examples:
        def sampled() -> Examples:
            labelled = source.make()
            return cell_examples(labelled, embedded_crops(labelled, self._embeddings, is_painted=not source.maker))

        return self._kept(f"{source.name}.cells", sampled)

    def _survey(self, source: Source) -> tuple[Swept, list[Click]]:
        labelled, fold = source.make(), self._folds[source.name]
        others = [it for it in self._sources if self._folds[it.name] != fold]
        cell = self._kept(f"cell-{fold}", partial(self._cell_head, others))
        crops = embedded_crops(labelled, self._embeddings, is_painted=not source.maker)
        views = [SeenCrop.judged(it, self._look, cell) for it in crops]
        return swept(self._sam, labelled, views), clicks_on(self._sam, labelled, views, 24 if source.maker else 10)

    def _kept(self, name: str, make: Callable[[], T]) -> T:
        """Returns what an earlier run left in the cache, or makes it and leaves it there."""
        file = self._cache / f"{name}.pickle"
        if not file.exists():
            file.write_bytes(pickle.dumps(make()))
        return cast(T, pickle.loads(file.read_bytes()))


def _scales(examples: Examples, look: float) -> Floats:
    """A row's plain measures are standardised, and its look, which comes last, is multiplied by `look`."""
    scales = 1 / (examples.features.std(axis=0) + 1e-3)
    scales[-LOOK:] = look
    return np.asarray(scales, np.float32)


if __name__ == "__main__":
    main()
