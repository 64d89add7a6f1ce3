"""The one way in to finding cover.

    finder = Finder(data_dir)
    if not (await finder.status()).ready:
        ...  # Tell the user `download_bytes` and `source`, and wait until they agree.
        await finder.set_up(progress)
    storey = SearchedStorey(board, MapPicture(decode_picture(data), bounds))
    proposals = await finder.find(storey, progress)

No method blocks the event loop. To stop one, cancel its task: that returns at once, and the model's process is free
again after the crop in hand, a few seconds at most. Calls may overlap. They take turns crop by crop, so a click
does not wait for a whole search. `progress` is called on the event loop with the share that is done, from 0 to 1.
Every failure that the user can mend is a UserError, with words in finding.json.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from shapely import Point as Dot
from shapely import box as rectangle

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Model
from oslona_bridge.basics.limits import MAX_MAP_SPACES
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding import downloads, worker
from oslona_bridge.finding.assembling import assembled, named
from oslona_bridge.finding.candidates import Candidate, KnownCover, candidate_of, chosen
from oslona_bridge.finding.crops import SIDES, Crop, CropPixels, Zoom, crops_of
from oslona_bridge.finding.groups import group_numbers
from oslona_bridge.finding.joining import amendments
from oslona_bridge.finding.named_tiles import named_tiles
from oslona_bridge.finding.proposals import SearchedStorey, middle_of
from oslona_bridge.finding.sightings import Sighting
from oslona_bridge.finding.worker import ModelFiles, Worker
from oslona_rules.geometry.plane import Bounds, Point, midpoint
from oslona_rules.geometry.shapes import polygon

Meanwhile = Callable[[list[Proposal]], Awaitable[None]]
T = TypeVar("T")
_Job = Callable[[ModelFiles, CropPixels], Sequence[T]]

IDLE_SECONDS = 120
NEWS = 1.15
"""What is proposed meanwhile is worked out again once the sightings have grown by this factor."""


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

        `weights_dir` is a folder in which the user keeps weights instead. Nothing is written to it.
        Without one, weights that came with the program are used, if there are any.
        """
        self._data_dir, self._weights_dir = data_dir, weights_dir
        self._worker = Worker(idle_seconds)
        self._setting_up = asyncio.Lock()

    async def status(self) -> ModelStatus:
        """Returns what is missing. It asks nothing of the network."""
        no_libraries = not await asyncio.to_thread(downloads.has_libraries)
        missing = await asyncio.to_thread(self._missing_weights)
        return ModelStatus(
            ready=not (no_libraries or missing),
            libraries_missing=no_libraries,
            weights_missing=bool(missing),
            download_bytes=no_libraries * downloads.LIBRARIES_BYTES + sum(it.size for it in missing),
            source=downloads.PUBLISHER_PAGE,
        )

    async def set_up(self, progress: Callable[[float], None] = _unheard) -> None:
        """Downloads what is missing. Call it only once the user has agreed to that.

        The weights come first and report steadily. The libraries then take up to a minute with no word.
        """
        async with self._setting_up:
            status, fetched = await self.status(), 0
            if status.weights_missing:
                await asyncio.to_thread(downloads.check_own_folder, self._weights_dir)

            def report(count: int) -> None:
                progress((fetched + count) / status.download_bytes)

            for weights in await asyncio.to_thread(self._missing_weights):
                await downloads.download_weights(weights, self._folder_of(weights), report)
                fetched += weights.size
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

        known = await asyncio.to_thread(KnownCover, storey)

        def proposals() -> list[Proposal]:
            return _proposals([*named_tiles(storey), *assembled(sightings, known, storey.square)], known, storey)

        sightings: list[Sighting] = []
        so_far, last_count = list[Proposal](), 0
        async for more, is_last in self._crop_by_crop(storey, worker.search, progress):
            sightings += more
            if meanwhile and not is_last:
                if len(sightings) >= NEWS * last_count:
                    so_far, last_count = await asyncio.to_thread(proposals), len(sightings)
                await meanwhile(so_far)
        return await asyncio.to_thread(proposals)

    async def find_in_tile_names(self, storey: SearchedStorey) -> list[Proposal]:
        """Returns the part of `find` that needs neither the model nor a picture."""
        return await asyncio.to_thread(lambda: _proposals(list(named_tiles(storey)), KnownCover(storey), storey))

    async def prepare(self, storey: SearchedStorey, progress: Callable[[float], None] = _unheard) -> None:
        """Embeds the whole picture, as `find` also does. Otherwise the first click in each part takes seconds."""
        await self._over_map(storey, worker.prepare, progress)

    async def outlines_at(self, storey: SearchedStorey, point: Point) -> list[Proposal]:
        """Returns from one to six different outlines of what is at a point, best first, for the user to cycle through.

        They are given even where the board has cover already. A point off the picture raises `point_off_picture`.
        """
        seen = [named(it, storey.square) for it in await self._seen_at(storey, point)]
        small_box = candidate_of(Dot(point).buffer(storey.square / 4).envelope, "furniture", 0)
        return [it.proposal(storey.square) for it in seen or [small_box]]

    async def amended(
        self, storey: SearchedStorey, outline: Sequence[Point], point: Point, *, adds: bool
    ) -> list[tuple[Point, ...]]:
        """Returns the ways to add what is at a point to an outline, or to take it away, the likeliest first.

        There are none if nothing at the point touches the outline, or if nothing of the outline would be left.
        """
        things = [it.shape for it in await self._seen_at(storey, point)]
        return await asyncio.to_thread(amendments, polygon(tuple(outline)), things, storey.square, adds=adds)

    async def outline_in(self, storey: SearchedStorey, box: Bounds) -> Proposal:
        """Returns the outline of the object that fills a box. If the model sees none, that is the box itself."""
        (left, right), (top, bottom) = sorted((box.left, box.right)), sorted((box.top, box.bottom))
        shown = await self._shown_at(storey, midpoint((left, top), (right, bottom)))
        box = Bounds(left, top, right, bottom)
        seen = await self._worker.run(worker.seen_in, await self._files(), shown, box)
        itself = candidate_of(rectangle(*box).buffer(0.5, join_style="mitre"), "furniture", 0)
        return (named(seen, storey.square) if seen else itself).proposal(storey.square)

    async def others_like(
        self, storey: SearchedStorey, example: Proposal, progress: Callable[[float], None] = _unheard
    ) -> list[Proposal]:
        """Returns the twins of an outlined object, the most alike first, with the example's preset.

        The example may have come from anywhere, and need not be accepted. It and known cover are left out.
        """
        if polygon(example.outline).is_empty:
            return []
        shown = await self._shown_at(storey, middle_of(example.outline))
        likeness = await self._worker.run(worker.likeness_of, await self._files(), shown, example)
        found = await self._over_map(storey, partial(worker.twins, likeness=likeness), progress)
        return await asyncio.to_thread(lambda: _proposals(found, KnownCover(storey), storey))

    async def close(self) -> None:
        """Ends the model's process. It also ends by itself when idle, and when the bridge does."""
        await self._worker.close()

    def _folder_of(self, weights: downloads.PublishedWeights) -> Path:
        given = self._weights_dir or downloads.BUNDLED_FOLDER
        return given if weights.is_in(given) else self._data_dir / "model"

    def _missing_weights(self) -> list[downloads.PublishedWeights]:
        return [it for it in downloads.ALL_WEIGHTS if not it.is_in(self._folder_of(it))]

    async def _files(self) -> ModelFiles:
        sam, dino = await asyncio.to_thread(lambda: [self._folder_of(it) for it in downloads.ALL_WEIGHTS])
        return ModelFiles(sam, dino, self._data_dir / "embeddings")

    async def _seen_at(self, storey: SearchedStorey, point: Point) -> list[Sighting]:
        shown = await self._shown_at(storey, point)
        return await self._worker.run(worker.seen_at, await self._files(), shown, point)

    async def _over_map(self, storey: SearchedStorey, job: _Job[T], progress: Callable[[float], None]) -> list[T]:
        return [it async for found, _ in self._crop_by_crop(storey, job, progress) for it in found]

    async def _crop_by_crop(
        self, storey: SearchedStorey, job: _Job[T], progress: Callable[[float], None]
    ) -> AsyncIterator[tuple[Sequence[T], bool]]:
        """Yields what a job finds in each crop, and whether that is the last."""
        picture = await self._picture_to_search(storey)
        crops = _crops(picture, storey)
        progress(0)
        for done, crop in enumerate(crops, 1):
            shown = CropPixels(crop, await asyncio.to_thread(crop.pixels_of, picture))
            found = await self._worker.run(job, await self._files(), shown)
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


def _proposals(candidates: list[Candidate], known: KnownCover, storey: SearchedStorey) -> list[Proposal]:
    kept = chosen(candidates, known)
    return [it.proposal(storey.square, group) for it, group in zip(kept, group_numbers(kept), strict=True)]
