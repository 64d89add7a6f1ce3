"""Trains the heads on a folder of labelled maps. Nothing of the maps is copied into the project."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.finding import weights
from oslona_bridge.finding.crops import Zoom
from oslona_bridge.finding.model.embedding_cache import EmbeddingCache
from oslona_bridge.finding.model.features import EMBEDDED
from oslona_bridge.finding.model.heads import KINDS, SHIPPED, Heads
from oslona_bridge.finding.model.sam import Sam
from training import examples
from training.examples import Examples
from training.fitting import fitted
from training.labelled_maps import FREE_LICENCES, LabelledMap, read_labels, read_map, variant_of

CACHE_BYTES = 20 * 10**9


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="MAPS", help="holds NAME.dd2vtt and NAME.labels.json")
    parser.add_argument("--cache", type=Path, required=True, metavar="DIR", help="where embeddings are kept")
    parser.add_argument("--weights", type=Path, default=default_data_dir() / "model", metavar="DIR")
    parser.add_argument("--variants", type=int, default=1, help="how many altered copies of each map to add")
    parser.add_argument("--without", metavar="MAKER", help="leave out the maps whose source begins with this maker")
    parser.add_argument("-o", dest="output", type=Path, default=SHIPPED, metavar="FILE")
    arguments = parser.parse_args()

    files = []
    for file in sorted(file for folder in arguments.folders for file in folder.glob("*.dd2vtt")):
        labels = read_labels(file)
        used = labels.licence in FREE_LICENCES and labels.maker != arguments.without
        print(f"{'Using' if used else 'Leaving out'} {file.stem}: {labels.credit}, {labels.licence}")
        files += [file] * used
    if not files:
        parser.error("there is no map that may be used")
    weights.verify(arguments.weights / weights.FILE_NAME)
    sam = Sam(arguments.weights / weights.FILE_NAME, threads=1)
    cache = EmbeddingCache(sam, arguments.cache, CACHE_BYTES)
    trained(sam, cache, files, arguments.variants).save(arguments.output)


def trained(sam: Sam, cache: EmbeddingCache, files: list[Path], variants: int) -> Heads:
    """The heat comes first, because it decides which blobs the other heads will ever be shown."""
    cells: dict[Zoom, list[Examples]] = {zoom: [] for zoom in Zoom}
    for labelled in _maps(files, variants):
        views = examples.views_of(labelled, cache)
        for zoom in Zoom:
            cells[zoom].append(examples.cell_examples(labelled, [it for it in views if it.crop.zoom is zoom]))
    heat = {zoom: fitted(Examples.joined(cells[zoom]), 0.001, embedded=256) for zoom in Zoom}

    cover, kinds, clicks = [], [], []
    for labelled in _maps(files, variants):
        views = examples.views_of(labelled, cache)
        clicks += examples.click_examples(sam, labelled, views)
        if blobs := examples.swept_blobs(sam, views, heat):
            cover.append(examples.cover_examples(labelled, blobs))
            kinds.append(examples.kind_examples(labelled, blobs))
    return Heads(
        near_heat=heat[Zoom.NEAR],
        far_heat=heat[Zoom.FAR],
        cover=fitted(Examples.joined(cover), 0.003, EMBEDDED),
        meant=fitted(Examples.joined(clicks), 0.001, EMBEDDED),
        kind=fitted(Examples.joined(kinds), 0.01, EMBEDDED, len(KINDS)),
    )


def _maps(files: list[Path], variants: int) -> Iterator[LabelledMap]:
    for file in tqdm(files, unit="map", disable=None):
        yield (original := read_map(file))
        yield from (variant_of(original, f"{file.stem} {number}") for number in range(variants))


if __name__ == "__main__":
    main()
