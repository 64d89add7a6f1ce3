"""The one way in to a bridge's queue, for the page, the module and `find --all` alike."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from pathlib import Path
from typing import Literal

from oslona_bridge.api.adventure import intake, standings
from oslona_bridge.api.adventure.scenes import listed_at
from oslona_bridge.api.adventure.searching import Searcher
from oslona_bridge.api.page.scene_sources import SceneSources, SceneToOpen
from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError, phrase
from oslona_bridge.basics.fields import Model
from oslona_bridge.drafts.queue import QueuedScene
from oslona_bridge.drafts.stored import SceneOrigin
from oslona_bridge.engine.protocol import adventure as wire
from oslona_bridge.engine.protocol.changes import Sent
from oslona_bridge.engine.table import Game
from oslona_bridge.files.scenes import SceneList
from oslona_bridge.server.hub import Hub

NEWS_SECONDS = 0.2
"""Changes that come within this time are announced together."""


class AddedScene(Model):
    name: str
    draft: str | None
    """It is null for a scene that has no picture, which is not listed."""


class AddedScenes(Model):
    scenes: list[AddedScene]
    warnings: list[Phrase]
    """They name the packs that could not be read. The page has been told of those when it opened a scene."""


class Adventure:
    """Where a method takes a `world`, it is about that world's scenes alone. None stands for all."""

    def __init__(self, hub: Hub) -> None:
        self._hub, self._queue = hub, hub.queue
        self._searcher = Searcher(hub, self._announce_soon)
        self._arriving: dict[Hashable, int] = {}
        """How many scenes each listing, and each browser, has still to add."""
        self._broken_off: Phrase | None = None
        self._additions: set[asyncio.Task[AddedScenes]] = set()
        self._listing = asyncio.Lock()
        self._news: asyncio.TimerHandle | None = None

    def start(self) -> None:
        """Takes the queue up where the last run left it."""
        self._searcher.wake()

    async def close(self) -> None:
        for task in self._additions:
            task.cancel()
        await asyncio.gather(*self._additions, return_exceptions=True)
        await self._searcher.close()
        await self._queue.save()

    async def state(self, world: str | None = None) -> wire.Adventure:
        await self._bring_up_to_date(world)
        searcher, stored = self._searcher, self._queue.stored
        key, _ = searcher.in_hand or (None, None)
        whole = sum(it.squares * len(it.storeys) for it in stored.scenes)
        left = sum(it.squares for it in stored.scenes for storey in it.storeys if storey.is_waiting)
        left = max(0, left - sum(it.squares * searcher.share for it in stored.scenes if it.draft == key))
        return wire.Adventure(
            activity=searcher.activity,
            done=searcher.share if searcher.activity == "downloading" else 1 - left / (whole or 1),
            seconds_left=round(left * stored.seconds / stored.squares) if stored.squares else None,
            arriving=sum(self._arriving.values()),
            problem=self._broken_off or searcher.halt or self._queue.problem,
            scenes=[standings.listed(it, is_in_hand=it.draft == key) for it in self._scenes(world)],
        )

    async def go_on(self, *, agreed: bool) -> None:
        self._searcher.halt = self._broken_off = None
        self._queue.change(is_stopped=False, may_download=agreed or self._queue.stored.may_download)
        await self._changed()

    async def stop(self) -> None:
        self._queue.change(is_stopped=True)
        await self._searcher.break_off()
        await self._changed()

    async def clear(self, world: str | None = None) -> None:
        """Takes scenes off the list, and those that are still being read. Their drafts stay."""
        for task in self._additions if world is None else ():
            task.cancel()
        self._queue.remove({it.draft for it in self._scenes(world)})
        if not ((in_hand := self._searcher.in_hand) and self._queue.scene(in_hand[0])):
            await self._searcher.break_off()
        self._searcher.halt = self._broken_off = self._queue.problem = None
        await self._changed()

    def add_all_beside(self, wanted: SceneToOpen) -> asyncio.Future[AddedScenes]:
        """Queues all the scenes of the world, module or file that a scene is from."""

        async def listed(_: list[Phrase]) -> tuple[SceneOrigin, SceneList]:
            found = await SceneSources(self._hub).find(wanted)
            if found.listing is None:
                raise NotFoundError("scene_gone")
            # Only a file's lone scene is kept apart from its picture.
            picture = found.origin.picture if len(found.listing.scenes) == 1 else None
            return found.origin.model_copy(update={"picture": picture}), found.listing

        return self._add(listed, None)

    def add_all_at(self, path: Path) -> asyncio.Future[AddedScenes]:
        return self._add(lambda warnings: asyncio.to_thread(listed_at, path, warnings), path)

    async def add_handed(self, game: Game, scene: wire.HandedScene) -> None:
        await intake.add_handed(self._hub, game, scene)
        await self._changed()

    def expect(self, giver: Hashable, count: int) -> None:
        """Notes how many scenes a listing or a browser has still to add."""
        if count:
            self._arriving[giver] = count
        else:
            self._arriving.pop(giver, None)
        self._announce_soon()

    def lose(self, giver: Hashable) -> None:
        """Notes that a browser has gone."""
        if count := self._arriving.get(giver):
            self._broken_off = phrase("handing_over_broken_off", count=count)
            self.expect(giver, 0)

    async def send(self, action: Literal["send", "undo"], world: str | None = None) -> Sent:
        """Sends all that Foundry lacks, or undoes the last such sending, once the GM has agreed to it there."""
        hub = self._hub
        await self._bring_up_to_date(world)
        unsent = [it for it in self._scenes(world) if it.standing and it.standing.has_unsent]
        preparations = await standings.sealed_preparations(hub, unsent) if action == "send" and hub.module_tabs else []
        sent = await hub.send_to_foundry(action, preparations)
        await self._bring_up_to_date(world)
        self._announce_soon()
        return sent

    def _add(
        self, listed: Callable[[list[Phrase]], Awaitable[tuple[SceneOrigin, SceneList]]], path: Path | None
    ) -> asyncio.Future[AddedScenes]:
        """The work goes on even if whoever asked for it leaves."""

        async def add() -> AddedScenes:
            warnings: list[Phrase] = []
            origin, listing = await listed(warnings)
            added, count = list[AddedScene](), len(intake.distinct_scenes(listing))
            try:
                self.expect(task, count)
                async for name, draft in intake.add_listed(self._hub, origin, listing, path):
                    added.append(AddedScene(name=name, draft=draft))
                    self.expect(task, count - len(added))
                    await self._changed()
            finally:
                self.expect(task, 0)
            if not any(it.draft for it in added):
                raise UserError("no_scene_has_picture", title=origin.title)
            return AddedScenes(scenes=added, warnings=warnings)

        def forget(_: object) -> None:
            self._additions.discard(task)
            # Whoever asked may have left, and an error that nobody reads would be logged as a fault.
            if not task.cancelled():
                task.exception()

        self._additions.add(task := asyncio.create_task(add()))
        task.add_done_callback(forget)
        return asyncio.shield(task)

    def _scenes(self, world: str | None) -> list[QueuedScene]:
        return [it for it in self._queue.stored.scenes if world in (None, it.origin.world)]

    async def _bring_up_to_date(self, world: str | None) -> None:
        async with self._listing:
            # A search may end while the others are looked at, and its scene must not be listed without its questions.
            seen: set[tuple[str, bool]] = set()
            while unseen := [it for it in self._scenes(world) if (it.draft, it.is_waiting) not in seen]:
                for scene in unseen:
                    seen.add((scene.draft, scene.is_waiting))
                    await standings.bring_up_to_date(self._hub, scene.draft)
                    if (now := self._queue.scene(scene.draft)) and now.is_waiting and not scene.is_waiting:
                        self._searcher.wake()
                await self._queue.save()

    async def _changed(self) -> None:
        await self._queue.save()
        self._searcher.wake()

    def _announce_soon(self) -> None:
        def announce() -> None:
            self._news = None
            self._hub.announce(wire.AdventureChanged())
            for tab in self._hub.module_tabs:
                tab.notify(wire.AdventureChanged())

        if self._hub.visitors and not self._news:
            self._news = asyncio.get_running_loop().call_later(NEWS_SECONDS, announce)
