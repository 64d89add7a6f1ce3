"""Putting scenes into the queue, from files or from a browser. Each gets its draft at once, which names its files."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from pathlib import Path

from oslona_bridge.api.adventure.scenes import draft_of
from oslona_bridge.api.page.open_scene import layers_on
from oslona_bridge.api.page.scene_sources import FoundScene, scene_among
from oslona_bridge.basics.errors import UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.draft import Draft
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.queue import QueuedScene, QueuedStorey
from oslona_bridge.drafts.stored import SceneOrigin, identity_of
from oslona_bridge.engine.protocol.adventure import HandedScene, WantedStoreys
from oslona_bridge.engine.table import Game
from oslona_bridge.files.scenes import ListedScene, SceneList
from oslona_bridge.finding.proposals import FEET_PER_SQUARE
from oslona_bridge.foundry.board import Board, StoreyName, export_of
from oslona_bridge.foundry.storeys import NamedStorey, ground_of, storey_at
from oslona_bridge.server.hub import Hub
from oslona_rules.errors import RulesError

LEAST_SQUARES = 300
"""A smaller map takes as long as one of this area, since it fills a crop all the same."""


def distinct_scenes(listing: SceneList) -> dict[str, ListedScene]:
    """Returns the scenes by key, in the order of their names. A module may hold one twice, and the first counts."""
    scenes: dict[str, ListedScene] = {}
    for key, scene in listing.by_key().items():
        if not any(scene.is_copy_of(it) for it in scenes.values()):
            scenes[key] = scene
    return dict(sorted(scenes.items(), key=lambda it: _in_order(it[1].packed.name)))


def _in_order(name: str) -> str:
    """Puts "Room 2" before "Room 10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


async def add_listed(
    hub: Hub, origin: SceneOrigin, listing: SceneList, path: Path | None = None
) -> AsyncIterator[tuple[str, str | None]]:
    """Queues the scenes one by one. Yields the name of each, and its draft's key unless it has no picture."""
    for key, listed in distinct_scenes(listing).items():
        name, own = listed.packed.name, origin.model_copy(update={"id": key})
        try:
            found = await asyncio.to_thread(scene_among, own, listing, key, [])
            draft = await _add_found(hub, found, str(path or ""))
        except (UserError, RulesError) as error:
            draft = _pass_over(hub, own, name, error)
        yield name, draft


def _pass_over(hub: Hub, origin: SceneOrigin, name: str, error: UserError | RulesError) -> str:
    """Lists a scene that cannot be read. It has the key that its draft would have, unless it is from a file."""
    key = identity_of(origin, {"_id": origin.id, "name": name, "file": origin.title})
    hub.queue.put(QueuedScene(draft=key, name=name, origin=origin, problem=phrase_of(error)))
    return key


async def _add_found(hub: Hub, found: FoundScene, path: str) -> str | None:
    draft = await draft_of(hub, found)
    scene, given = found.scene, draft.state.scene.pictures

    def has_picture(storey: NamedStorey) -> bool:
        is_ground = storey is storey_at(scene.storeys, None, ground_of(scene.board))
        is_known = scene.board.picture_of(storey) or any(it.is_same_storey(storey) for it in given)
        return bool(is_known or (is_ground and found.carried_picture) or any(layers_on(scene, storey)))

    pictured = await asyncio.to_thread(lambda: list(filter(has_picture, scene.storeys)))
    return await _put(hub, found, draft, map(_queued, pictured), path=path)


async def wanted_of(hub: Hub, game: Game, source: Json) -> WantedStoreys:
    """Returns the storeys of a browser's scene, and which of their pictures it should hand over."""
    found = await asyncio.to_thread(_handed, _origin_in(game, source), source)
    draft = await draft_of(hub, found)
    listed = hub.queue.scene(draft.key)
    waiting = [it for it in (listed.storeys if listed else ()) if it.is_waiting and it.picture]
    storeys = found.scene.storeys
    wanted = [
        index
        for index, storey in enumerate(storeys)
        if not is_searched(draft, storey) and not any(storey.is_same_storey(it) for it in waiting)
    ]
    return WantedStoreys(storeys=storeys, wanted=wanted)


async def add_handed(hub: Hub, game: Game, handed: HandedScene) -> None:
    """Queues a browser's scene. Its draft keeps it as it is now, since the browser may be gone when its turn comes."""
    origin = _origin_in(game, handed.scene)
    try:
        found = await asyncio.to_thread(_handed, origin, handed.scene)
    except (UserError, RulesError) as error:
        _pass_over(hub, origin, str(handed.scene.get("name") or ""), error)
        return
    await hub.follow_replacement()
    draft, _ = await hub.drafts.open(found.origin, found.scene, by=None)
    listed = hub.queue.scene(draft.key)
    kept = [it for it in (listed.storeys if listed else ()) if it.is_searched or (it.is_waiting and it.picture)]
    storeys = {it.key: _queued(it) for it in found.scene.storeys if is_searched(draft, it)}
    storeys |= {it.key: it for it in kept}
    for it in handed.storeys:
        problem = phrase("browser_says", text=it.problem) if it.problem else None
        if it.picture or problem:
            pictured = {"picture": it.picture, "frame": found.scene.board.holder_itself.frame, "left_out": problem}
            own = pictured if it.picture else {"problem": problem}
            storeys[it.key] = _queued(it).model_copy(update=own)
    await _put(hub, found, draft, storeys.values(), tile_files=handed.tile_files)


def is_searched(draft: Draft, storey: StoreyName) -> bool:
    return storey.key in draft.state.scene.things["searches"]


def _origin_in(game: Game, source: Json) -> SceneOrigin:
    if not isinstance(key := source.get("_id"), str) or not key:
        raise UserError("scene_without_id")
    return SceneOrigin(source="live", game=game.id, id=key, scene=key, title=game.title)


def _handed(origin: SceneOrigin, source: Json) -> FoundScene:
    """Returns a browser's scene just as the page would open it from the running game."""
    return FoundScene(origin, PreparedScene.load(export_of(Board.load(source, [])), []))


def _queued(storey: StoreyName) -> QueuedStorey:
    return QueuedStorey(level=storey.level, elevation=storey.elevation)


async def _put(
    hub: Hub,
    found: FoundScene,
    draft: Draft,
    storeys: Iterable[QueuedStorey],
    *,
    path: str = "",
    tile_files: dict[str, str] | None = None,
) -> str | None:
    """Lists a scene, unless it has no picture. What was passed over is tried again, and what is searched is not."""
    listed = hub.queue.scene(draft.key)
    before: Sequence[QueuedStorey] = listed.storeys if listed else ()

    def resumed(storey: QueuedStorey) -> QueuedStorey:
        old = next((it for it in before if it.is_same_storey(storey) and not it.problem), None)
        own = old if old and not (storey.picture or storey.problem) else storey
        return own.model_copy(update={"is_searched": is_searched(draft, storey)})

    if not (queued := tuple(map(resumed, storeys))):
        hub.queue.remove({draft.key})
        return None
    async with draft.turn:
        if not draft.is_stored:
            await draft.save()
    board = found.scene.board
    left, top, right, bottom = board.dimensions.picture_bounds() or (0, 0, 0, 0)
    scene = QueuedScene(
        draft=draft.key,
        name=board.name,
        origin=found.origin,
        path=path,
        tile_files=tile_files or {},
        squares=max(LEAST_SQUARES, abs((right - left) * (bottom - top)) / FEET_PER_SQUARE**2),
        storeys=() if draft.problem else queued,
        problem=draft.problem,
        standing=listed.standing if listed else None,
    )
    hub.queue.put(scene)
    return draft.key
