"""Getting at a queued scene and its draft. Neither is kept, so the queue's memory does not grow with its length."""

import asyncio
from dataclasses import replace
from pathlib import Path

from oslona_bridge.api.page.scene_sources import FoundScene, SceneSources, SceneToOpen, scene_among
from oslona_bridge.basics.errors import Phrase, UserError, phrase_of
from oslona_bridge.drafts.draft import Draft
from oslona_bridge.drafts.queue import QueuedScene
from oslona_bridge.drafts.stored import SceneOrigin
from oslona_bridge.files.disk_and_zip import OnDisk
from oslona_bridge.files.scenes import SceneList, scenes_at
from oslona_bridge.server.hub import Hub
from oslona_rules.errors import RulesError


def listed_at(path: Path, warnings: list[Phrase]) -> tuple[SceneOrigin, SceneList]:
    """Returns the scenes at a path, with the origin by which they share their drafts with the page's. Use a thread."""
    try:
        listing = scenes_at(path, warnings)
    except (UserError, RulesError) as error:
        raise UserError("in_file", path=path, cause=phrase_of(error)) from None
    # A lone file that merely lies in a world's folder is none of that world's scenes.
    if (package := listing.pictures.package) and (path.is_dir() or path.suffix.lower() in (".zip", ".db")):
        folder = package.folder.name if isinstance(package.folder, OnDisk) else package.id
        return SceneOrigin(source="package", package=f"{package.kind}/{folder}", title=package.title), listing
    return SceneOrigin(source="file", title=path.name), listing


async def with_its_files(hub: Hub, scene: QueuedScene) -> FoundScene:
    """Returns a scene as it is today, from where its picture files can be reached, if they can be at all."""
    if scene.path:
        _, listing = await asyncio.to_thread(listed_at, Path(scene.path), [])
        found = await asyncio.to_thread(scene_among, scene.origin, listing, scene.origin.id, [])
    elif scene.origin.source == "live":
        return await as_drafted(hub, scene)
    else:
        found = await SceneSources(hub).find(SceneToOpen.of(scene.origin))
    return replace(found, draft=scene.draft)


async def as_drafted(hub: Hub, scene: QueuedScene) -> FoundScene:
    return await SceneSources(hub).find(SceneToOpen(source="draft", draft=scene.draft))


async def draft_of(hub: Hub, found: FoundScene) -> Draft:
    """A draft that a tab has open is taken as it is, so that nothing shifts under the GM's hands."""
    await hub.follow_replacement()
    return await hub.drafts.join(found.origin, found.scene, found.draft, is_copy=found.is_copy)
