"""Trains the heads on labelled maps, and on maps that it paints. Nothing of the maps is copied into the project."""

import argparse
import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

import numpy as np
from tqdm import tqdm

from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.finding import downloads
from oslona_bridge.finding.crops import Zoom
from oslona_bridge.finding.model.heads import EMBEDDED, SHIPPED, Heads, Linear, condensed
from oslona_bridge.finding.model.network import Floats
from oslona_bridge.finding.model.sam import EmbeddingCache, Sam
from tools.training.examples import Examples, cell_examples, click_examples, cover_examples, kind_examples
from tools.training.fitting import fitted_forest, fitted_linear, principal_components
from tools.training.labelled_maps import FREE_LICENCES, LabelledMap, read_labels, read_map
from tools.training.marking import MarkedBlobs, marked
from tools.training.painting.maps import painted_houses, painted_map
from tools.training.surveys import survey_of, views_of

T = TypeVar("T")

CACHE_BYTES = 20 * 10**9
PAINTED = {f"painted-{seed}": partial(painted_map, seed) for seed in range(6)} | {
    f"painted-houses-{seed}": partial(painted_houses, seed) for seed in range(3)
}
MAPS_FOR_HEAT = 4
PAINTED_WEIGHT = 0.35
"""An example from a painted map counts this much beside one from a real map."""
COMPONENTS = 96
COMPONENTS_FOR_COVER = 48


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="MAPS", help="holds NAME.dd2vtt and NAME.labels.json")
    parser.add_argument("--cache", type=Path, required=True, metavar="DIR", help="where the slow steps' results stay")
    parser.add_argument("--weights", type=Path, default=default_data_dir() / "model", metavar="DIR")
    parser.add_argument("--without", metavar="MAKER", help="leave out the maps whose source begins with this maker")
    parser.add_argument("-o", dest="output", type=Path, default=SHIPPED, metavar="FILE")
    arguments = parser.parse_args()

    maps: dict[str, Callable[[], LabelledMap]] = dict(PAINTED)
    for file in sorted(file for folder in arguments.folders for file in folder.glob("*.dd2vtt")):
        labels = read_labels(file)
        used = labels.licence in FREE_LICENCES and labels.maker != arguments.without
        print(f"{'Using' if used else 'Leaving out'} {file.stem}: {labels.credit}, {labels.licence}")
        if used:
            maps[file.stem] = partial(read_map, file)
    downloads.verify_weights(arguments.weights / downloads.WEIGHTS_FILE)
    sam = Sam(arguments.weights / downloads.WEIGHTS_FILE, threads=1)
    embeddings = EmbeddingCache(sam, arguments.cache / "embeddings", CACHE_BYTES)
    heat = _kept(arguments.cache / "heat.pickle", partial(_heat, embeddings))

    def blobs_of(name: str) -> MarkedBlobs:
        labelled = maps[name]()
        return marked(labelled, survey_of(sam, labelled, views_of(labelled, embeddings), heat, name not in PAINTED))

    blobs = {
        it: _kept(arguments.cache / f"{it}.blobs.pickle", partial(blobs_of, it)) for it in tqdm(maps, disable=None)
    }
    _heads(heat, blobs).save(arguments.output)


def _heat(embeddings: EmbeddingCache) -> dict[Zoom, Linear]:
    """The heat decides which blobs the other heads are shown. Painted maps alone teach it, so it favours no maker."""
    cells: dict[Zoom, list[Examples]] = {zoom: [] for zoom in Zoom}
    for labelled in map(painted_map, range(MAPS_FOR_HEAT)):
        views = views_of(labelled, embeddings)
        for zoom in Zoom:
            cells[zoom].append(cell_examples(labelled, views, zoom))
    joined = {zoom: Examples.joined(parts) for zoom, parts in cells.items()}
    return {zoom: fitted_linear(it, 0.0005, embedded=it.features.shape[1]) for zoom, it in joined.items()}


def _heads(heat: dict[Zoom, Linear], blobs: dict[str, MarkedBlobs]) -> Heads:
    gist = principal_components(np.concatenate([it.features[::8, -EMBEDDED:] for it in blobs.values()]), COMPONENTS)
    features = {name: condensed(it.features, gist) for name, it in blobs.items()}

    def gathered(examples_of: Callable[[MarkedBlobs, Floats], Examples], unused: int = 0) -> Examples:
        """The last `unused` components are left off."""
        parts: list[Examples] = []
        for name, rows in features.items():
            part = examples_of(blobs[name], rows[:, : rows.shape[1] - unused])
            parts.append(replace(part, weights=part.weights * (PAINTED_WEIGHT if name in PAINTED else 1)))
        return Examples.joined(parts)

    return Heads(
        near_heat=heat[Zoom.NEAR],
        far_heat=heat[Zoom.FAR],
        gist=gist,
        cover=fitted_forest(gathered(cover_examples, COMPONENTS - COMPONENTS_FOR_COVER)),
        meant=fitted_linear(gathered(click_examples), 0.003, COMPONENTS),
        kind=fitted_linear(gathered(kind_examples), 0.03, COMPONENTS),
    )


def _kept(file: Path, make: Callable[[], T]) -> T:
    """Returns what an earlier run left in a file of the cache, or makes it and leaves it there."""
    if not file.exists():
        file.write_bytes(pickle.dumps(make()))
    return cast(T, pickle.loads(file.read_bytes()))


if __name__ == "__main__":
    main()
