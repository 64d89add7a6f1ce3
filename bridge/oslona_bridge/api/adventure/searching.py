"""Working through the queue, one storey at a time, whenever nobody else needs the computer."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial

from oslona_bridge.api.adventure.intake import is_searched
from oslona_bridge.api.adventure.scenes import draft_of, with_its_files
from oslona_bridge.api.page.open_scene import StoreyPicture, StoreyPictures, layers_on, picture_from_files
from oslona_bridge.api.page.scene_sources import FoundScene
from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of
from oslona_bridge.drafts.draft import Draft
from oslona_bridge.drafts.queue import QueuedScene, QueuedStorey
from oslona_bridge.engine.protocol.adventure import Activity
from oslona_bridge.engine.protocol.finding import Find
from oslona_bridge.files.map_picture import decode_base64_picture, tile_files
from oslona_bridge.files.storey_pictures import MOST_PATH_SHOWN, PictureFiles
from oslona_bridge.foundry.storeys import storey_at
from oslona_bridge.server.hub import Hub
from oslona_bridge.text.catalogue import say
from oslona_rules.errors import RulesError

GAME_SECONDS = 180.0
"""A game counts as being in play for this long after its last question, which bridges the gaps between turns."""
GM_SECONDS = 20.0
"""After a search or a click of the GM's, the model is left free for this long, since another tends to follow."""
LOOK_SECONDS = 0.5
LONGEST_CROP_SECONDS = 600
"""If a crop seems to have taken longer, the computer has slept, which says nothing of its speed."""
MOST_TRIES = 3
"""A storey during whose search the whole bridge has died this often may be the cause, and is passed over."""
_MODELS_OWN_FAULTS = ("model_missing", "weights_unreadable", "weights_damaged", "libraries_broken")
"""Every scene would fail for one of these, so the queue halts instead."""

logger = logging.getLogger(__name__)


class Searcher:
    def __init__(self, hub: Hub, changed: Callable[[], None]) -> None:
        """`changed` is called whenever the list would show something new."""
        self._hub, self._queue, self._changed = hub, hub.queue, changed
        self._searches = hub.searches.aside()
        self._task: asyncio.Task[None] | None = None
        self._is_closed = False
        self._activity: Activity = "searching"
        self._measured_at = 0.0
        self.in_hand: tuple[str, QueuedStorey] | None = None
        """The storey that is being searched, after the key of its scene's draft."""
        self.share = 0.0
        """How much of that search, or of the download, is done."""
        self.halt: Phrase | None = None
        """Why no scene can be searched. It holds until the GM goes on, or the bridge starts again."""

    @property
    def activity(self) -> Activity:
        if not self._next():
            return "idle"
        return "stopped" if self.halt or self._queue.stored.is_stopped else self._activity

    def wake(self) -> None:
        """Starts on whatever is waiting, unless the queue is stopped."""
        if self.activity == "searching" and not (self._task or self._is_closed):
            self._task = asyncio.create_task(self._work())
            self._task.add_done_callback(self._ended)
        self._changed()

    async def break_off(self) -> None:
        """Gives up the search in hand. The queue then goes on with what is waiting, unless it is stopped."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def close(self) -> None:
        self._is_closed = True
        await self.break_off()

    def _ended(self, _: object) -> None:
        self._task, self._activity, self.share = None, "searching", 0
        self.wake()

    def _next(self) -> tuple[QueuedScene, QueuedStorey] | None:
        return next(
            ((it, storey) for it in self._queue.stored.scenes for storey in it.storeys if storey.is_waiting), None
        )

    async def _work(self) -> None:
        try:
            await self._see_to_model()
            while self._next():
                await self._give_way()
                if waiting := self._next():
                    await self._take_turn(*waiting)
        except Exception as error:
            self.halt = _problem_of(error)

    async def _see_to_model(self) -> None:
        if not (await self._searches.status()).ready:
            if not self._queue.stored.may_download:
                raise UserError("model_missing")
            self._turn_to("downloading")
            await self._searches.set_up(self._show_download)
        self._queue.change(may_download=False)

    async def _take_turn(self, scene: QueuedScene, storey: QueuedStorey) -> None:
        """The try is on the disk before the search begins, and is taken off again unless the process dies."""
        note = partial(self._queue.change_storey, scene.draft, storey)
        self.in_hand, self.share = (scene.draft, storey), 0
        self._changed()
        try:
            if storey.tries >= MOST_TRIES:
                raise UserError("search_ended_bridge")
            note(tries=storey.tries + 1)
            await self._queue.save()
            await self._search(scene, storey)
        except Exception as error:
            if (problem := _problem_of(error)).code in _MODELS_OWN_FAULTS:
                raise
            note(problem=problem)
        finally:
            self.in_hand = None
            self._searches.forget_picture()
            note(tries=storey.tries)
            await self._queue.save()

    async def _search(self, scene: QueuedScene, storey: QueuedStorey) -> None:
        hub, note = self._hub, partial(self._queue.change_storey, scene.draft, storey)
        if await asyncio.to_thread(hub.drafts.folder.stamp_of, scene.draft) is None:
            # The GM has discarded the draft, and so wants nothing more of the scene.
            self._queue.remove({scene.draft})
            return
        self._measured_at = time.monotonic()
        found = await with_its_files(hub, scene)
        draft = await draft_of(hub, found)
        if not is_searched(draft, storey):
            made = await asyncio.to_thread(self._picture, found, draft, storey)
            left_out = next(map(_without_showing, made.left_out), storey.left_out)
            if made.picture is None:
                note(problem=left_out or phrase("queued_picture_gone" if storey.picture else "picture_missing"))
                return
            board = draft.state.scene.board.with_picture(storey, made.picture)
            note(picture=made.picture, frame=board.holder_itself.frame, left_out=left_out)
            files = scene.tile_files or await asyncio.to_thread(tile_files, found.scene.source)
            call = Find(scene=scene.draft, level=storey.level, elevation=storey.elevation, tile_files=files)
            progress = partial(self._measure, scene.squares)
            await self._searches.find_into_draft(board, call, draft, progress, between_crops=self._give_way)
        # Nobody may hold a draft that could not be saved, so what was found is lost with it.
        note(problem=draft.problem, is_searched=draft.problem is None)

    def _picture(self, found: FoundScene, draft: Draft, queued: QueuedStorey) -> StoreyPicture:
        """Returns the picture that the page would show, but for one that a browser has handed over. Use a thread."""
        store, storey = self._hub.pictures, storey_at(found.scene.storeys, queued.level, queued.elevation)
        if queued.picture and store.has(queued.picture.hash):
            return StoreyPicture(picture=queued.picture_on(draft.state.scene.board), left_out=[])
        known = StoreyPictures(draft, PictureFiles(), store)
        if (own := known.find(storey)).picture:
            return own
        if found.carried_picture:
            carried, _ = known.stored(decode_base64_picture(found.carried_picture), storey)
            return StoreyPicture(picture=carried.picture, left_out=[])
        made = picture_from_files(found.scene, storey, found.pictures, store)
        # A search of the tiles alone would count as one of the map, which would then never be searched once mended.
        background = layers_on(found.scene, storey).background or ""
        lost = [it for it in made.left_out if it.values.get("path") == background[:MOST_PATH_SHOWN]]
        return StoreyPicture(picture=None, left_out=lost) if lost else made

    async def _give_way(self) -> None:
        """Waits while a game is in play, or the GM is using the model. The wait is no part of the measured rate."""
        hub, start = self._hub, time.monotonic()
        while True:
            if time.monotonic() - hub.last_question < GAME_SECONDS:
                self._turn_to("yielding_to_game")
            elif hub.searches.idle_seconds < GM_SECONDS:
                self._turn_to("yielding_to_gm")
            else:
                break
            await asyncio.sleep(LOOK_SECONDS)
        self._turn_to("searching")
        await hub.follow_replacement()
        self._measured_at += time.monotonic() - start

    def _measure(self, squares: float, share: float) -> None:
        if share > self.share:
            now, stored = time.monotonic(), self._queue.stored
            seconds, searched = now - self._measured_at, squares * (share - self.share)
            if seconds < LONGEST_CROP_SECONDS:
                self._queue.change(seconds=stored.seconds + seconds, squares=stored.squares + searched)
            self._measured_at, self.share = now, share
            self._changed()

    def _show_download(self, share: float) -> None:
        self.share = share
        self._changed()

    def _turn_to(self, activity: Activity) -> None:
        if activity != self._activity:
            self._activity = activity
            self._changed()


def _problem_of(error: Exception) -> Phrase:
    if isinstance(error, UserError | RulesError):
        return phrase_of(error)
    if isinstance(error, MemoryError):
        return phrase("out_of_memory")
    logger.error(say("terminal.fault"), exc_info=error)
    return phrase("bridge_fault")


def _without_showing(warning: Phrase) -> Phrase:
    """The page says that a picture file is not shown. The list only names the file and the cause."""
    return phrase("in_file", **warning.values) if warning.code == "picture_left_out" else warning
