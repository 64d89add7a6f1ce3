"""The one way in to finding cover.

    finder = Finder(data_dir)
    if not (await finder.status()).ready:
        ...  # Tell the user `download_bytes` and `source`, and wait until they agree.
        await finder.set_up(progress)
    storey = SearchedStorey(board, MapPicture(decode_picture(data), bounds))
    documents = regions_of(await finder.find(storey, progress), storey)

No method blocks the event loop. To stop one, cancel its task: that returns at once, and the model's process is free
again after the crop in hand, a few seconds at most. Calls may overlap. They take turns crop by crop, so a click
does not wait for a whole search. `progress` is called on the event loop with the share that is done, from 0 to 1.
Every failure that the user can mend is a UserError, with words in finding.json.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Model
from oslona_bridge.basics.limits import MAX_MAP_SPACES
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding import downloads, worker
from oslona_bridge.finding.candidates import Candidate, KnownCover, chosen, few_cornered, outline_of
from oslona_bridge.finding.crops import SIDES, Crop, CropPixels, Zoom, crops_of
from oslona_bridge.finding.named_tiles import named_tiles
from oslona_bridge.finding.proposals import SearchedStorey, middle_of
from oslona_bridge.finding.worker import ModelFiles, Worker
from oslona_rules.geometry.plane import Bounds, Point, midpoint
from oslona_rules.geometry.shapes import pieces_of, polygon

Meanwhile = Callable[[list[Proposal]], Awaitable[None]]
_Job = Callable[[ModelFiles, CropPixels], Sequence[Candidate]]

IDLE_SECONDS = 120
LEAST_BEST_CONFIDENCE = 0.6
"""A map on which even the best outline is more doubtful than this is taken to be bare."""


class ModelStatus(Model):
    ready: bool
    """Whether the model can run. If it cannot, `Finder.set_up` fetches what is missing."""
    libraries_missing: bool
    weights_missing: bool
    download_bytes: int
    """About how much `Finder.set_up` would download."""
    source: str
    """The address of the publisher's page, which the weights come from. The libraries come from PyPI."""


def _unheard(_share: float) -> None:
    """Stands in for a caller who wants no progress."""


class Finder:
    """Keep one for as long as the bridge runs. Making it costs nothing, and it starts no process until it must.

    Every method that looks at the picture raises `picture_missing` if the storey has none, `model_missing` until
    the model is set up, and `model_stopped` if its process dies. The next call starts a new process.
    """

    def __init__(self, data_dir: Path, weights_dir: Path | None = None, idle_seconds: float = IDLE_SECONDS) -> None:
        """Weights and cached embeddings are kept under `data_dir`.

        `weights_dir` is a folder in which the user keeps the weights instead. Nothing is written to it.
        Without one, weights that came with the program are used, if there are any.
        """
        if weights_dir is None and downloads.has_weights(downloads.BUNDLED_FOLDER / downloads.WEIGHTS_FILE):
            weights_dir = downloads.BUNDLED_FOLDER
        self._downloads_weights = weights_dir is None
        weights = (weights_dir or data_dir / "model") / downloads.WEIGHTS_FILE
        self._files = ModelFiles(weights, data_dir / "embeddings")
        self._worker = Worker(idle_seconds)
        self._setting_up = asyncio.Lock()

    async def status(self) -> ModelStatus:
        """Returns what is missing. It asks nothing of the network."""
        no_libraries = not await asyncio.to_thread(downloads.has_libraries)
        no_weights = not await asyncio.to_thread(downloads.has_weights, self._files.weights)
        return ModelStatus(
            ready=not (no_libraries or no_weights),
            libraries_missing=no_libraries,
            weights_missing=no_weights,
            download_bytes=no_libraries * downloads.LIBRARIES_BYTES + no_weights * downloads.WEIGHTS_BYTES,
            source=downloads.WEIGHTS_PAGE,
        )

    async def set_up(self, progress: Callable[[float], None] = _unheard) -> None:
        """Downloads what is missing. Call it only once the user has agreed to that.

        The weights come first and report steadily. The libraries then take up to a minute with no word.
        """
        async with self._setting_up:
            status = await self.status()
            if status.weights_missing:
                if not self._downloads_weights:
                    raise UserError("weights_not_in_folder", path=self._files.weights, page=downloads.WEIGHTS_PAGE)
                share = downloads.WEIGHTS_BYTES / status.download_bytes
                await downloads.download_weights(self._files.weights, lambda done: progress(done * share))
            if status.libraries_missing:
                await downloads.install_libraries()
            progress(1)

    async def find(
        self,
        storey: SearchedStorey,
        progress: Callable[[float], None] = _unheard,
        meanwhile: Meanwhile | None = None,
    ) -> list[Proposal]:
        """Returns the cover that the picture and the tiles' names show, best first.

        What the storey's board has as walls or tags is left out, so after accepting some, pass the new board.
        `meanwhile` is awaited between two crops, with all that is proposed so far. Any of that may yet change.
        """

        def proposals(found: list[Candidate]) -> list[Proposal]:
            is_bare = all(it.confidence < LEAST_BEST_CONFIDENCE for it in found)
            return _proposals([*named_tiles(storey), *([] if is_bare else found)], storey)

        found: list[Candidate] = []
        async for more, is_last in self._crop_by_crop(storey, worker.search, progress):
            found += more
            if meanwhile and not is_last:
                await meanwhile(await asyncio.to_thread(proposals, found))
        return await asyncio.to_thread(proposals, found)

    async def find_in_tile_names(self, storey: SearchedStorey) -> list[Proposal]:
        """Returns the part of `find` that needs neither the model nor a picture."""
        return await asyncio.to_thread(lambda: _proposals(list(named_tiles(storey)), storey))

    async def prepare(self, storey: SearchedStorey, progress: Callable[[float], None] = _unheard) -> None:
        """Embeds the whole picture, as `find` also does. Otherwise the first click in each part takes seconds."""
        await self._over_map(storey, worker.prepare, progress)

    async def outlines_at(self, storey: SearchedStorey, point: Point) -> list[Proposal]:
        """Returns from one to six different outlines of what is at a point, best first, for the user to cycle through.

        They are given even where the board has cover already. A point off the picture raises `point_off_picture`.
        """
        shown = await self._shown_at(storey, point)
        return [
            it.proposal(storey.square) for it in await self._worker.run(worker.outlines_at, self._files, shown, point)
        ]

    async def amended(
        self, storey: SearchedStorey, outline: Sequence[Point], point: Point, *, adds: bool
    ) -> list[tuple[Point, ...]]:
        """Returns the ways to add what is at a point to an outline, or to take it away, the likeliest first.

        There are none if nothing at the point touches the outline, or if nothing of the outline would be left.
        """
        shown, own = await self._shown_at(storey, point), polygon(tuple(outline))
        things = [it.painted for it in await self._worker.run(worker.outlines_at, self._files, shown, point)]
        gap = storey.square / 4
        shapes = [
            own.union(it).buffer(gap).buffer(-gap) if adds else own.difference(it.buffer(gap / 4))
            for it in things
            if it.dwithin(own, gap)
        ]
        largest = (max(pieces_of(it), key=lambda piece: piece.area) for it in shapes if not it.is_empty)
        return [outline_of(few_cornered(it, storey.square)) for it in largest]

    async def outline_in(self, storey: SearchedStorey, box: Bounds) -> Proposal:
        """Returns the outline of the object that fills a box. If the model sees none, that is the box itself."""
        (left, right), (top, bottom) = sorted((box.left, box.right)), sorted((box.top, box.bottom))
        shown = await self._shown_at(storey, midpoint((left, top), (right, bottom)))
        outlined = await self._worker.run(worker.outline_in, self._files, shown, Bounds(left, top, right, bottom))
        return outlined.proposal(storey.square)

    async def others_like(
        self, storey: SearchedStorey, example: Proposal, progress: Callable[[float], None] = _unheard
    ) -> list[Proposal]:
        """Returns the twins of an outlined object, the most alike first, with the example's preset.

        The example may have come from anywhere, and need not be accepted. It and known cover are left out.
        """
        if polygon(example.outline).is_empty:
            return []
        shown = await self._shown_at(storey, middle_of(example.outline))
        likeness = await self._worker.run(worker.likeness_of, self._files, shown, example)
        found = await self._over_map(storey, partial(worker.twins, likeness=likeness), progress)
        return await asyncio.to_thread(_proposals, found, storey)

    async def close(self) -> None:
        """Ends the model's process. It also ends by itself when idle, and when the bridge does."""
        await self._worker.close()

    async def _over_map(self, storey: SearchedStorey, job: _Job, progress: Callable[[float], None]) -> list[Candidate]:
        return [it async for found, _ in self._crop_by_crop(storey, job, progress) for it in found]

    async def _crop_by_crop(
        self, storey: SearchedStorey, job: _Job, progress: Callable[[float], None]
    ) -> AsyncIterator[tuple[Sequence[Candidate], bool]]:
        """Yields what a job finds in each crop, and whether that is the last."""
        picture = await self._picture_to_search(storey)
        crops = _crops(picture, storey)
        progress(0)
        for done, crop in enumerate(crops, 1):
            shown = CropPixels(crop, await asyncio.to_thread(crop.pixels_of, picture))
            found = await self._worker.run(job, self._files, shown)
            progress(done / len(crops))
            yield found, done == len(crops)

    async def _shown_at(self, storey: SearchedStorey, point: Point) -> list[CropPixels]:
        """Returns the crop of each zoom that answers for a point."""
        picture = await self._picture_to_search(storey)
        if not picture.bounds.holds(*point):
            raise UserError("point_off_picture", point=f"{point[0]:g},{point[1]:g}")
        by_zoom = {crop.zoom: crop for crop in _crops(picture, storey) if crop.core.holds(*point)}
        return [CropPixels(crop, await asyncio.to_thread(crop.pixels_of, picture)) for crop in by_zoom.values()]

    async def _picture_to_search(self, storey: SearchedStorey) -> MapPicture:
        if storey.picture is None:
            raise UserError("picture_missing")
        left, top, right, bottom = storey.picture.bounds
        width, height = (right - left) / storey.square, (bottom - top) / storey.square
        # A narrow strip takes as long as one that is a whole crop wide.
        crop = SIDES[Zoom.NEAR].longest
        if not max(width, crop) * max(height, crop) <= MAX_MAP_SPACES:
            raise UserError("picture_too_wide", width=f"{width:.0f}", height=f"{height:.0f}", most=MAX_MAP_SPACES)
        if not (await self.status()).ready:
            raise UserError("model_missing")
        return storey.picture


def _crops(picture: MapPicture, storey: SearchedStorey) -> list[Crop]:
    return [crop for zoom in Zoom for crop in crops_of(picture.bounds, storey.square, zoom)]


def _proposals(candidates: list[Candidate], storey: SearchedStorey) -> list[Proposal]:
    kept = chosen(candidates, KnownCover(storey))
    presets = list(dict.fromkeys(it.preset for it in kept))
    return [it.proposal(storey.square, presets.index(it.preset)) for it in kept]
