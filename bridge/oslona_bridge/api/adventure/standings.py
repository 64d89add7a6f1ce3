"""How far the GM has come with each listed scene, as its draft tells, and sending all that Foundry lacks."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import chain

from oslona_bridge.api.adventure.scenes import as_drafted, draft_of
from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.drafts.draft import DraftState
from oslona_bridge.drafts.proposals import open_groups, storeys_asking
from oslona_bridge.drafts.queue import QueuedScene, Standing
from oslona_bridge.drafts.work import preparation_of, sealed, with_arrivals
from oslona_bridge.engine.protocol.adventure import AdventureScene, SceneState
from oslona_bridge.engine.protocol.changes import Preparation
from oslona_bridge.foundry.board import StoreyName
from oslona_bridge.foundry.changes import net
from oslona_bridge.server.hub import Hub
from oslona_rules.errors import RulesError


async def bring_up_to_date(hub: Hub, key: str) -> None:
    """Works a scene's standing out again if its draft has changed. One whose draft is discarded leaves the list."""
    if (scene := hub.queue.scene(key)) is None or scene.problem:
        return
    try:
        if (stamp := await asyncio.to_thread(hub.drafts.folder.stamp_of, key)) is None:
            hub.queue.remove({key})
            return
        standing = scene.standing
        if standing is None or standing.stamp != stamp:
            state = await hub.drafts.as_saved(key)
            standing = await asyncio.to_thread(_standing_of, state, stamp)
            # A backup from before a search may have been restored.
            for storey in scene.storeys:
                if storey.is_searched and storey.key not in state.scene.things["searches"]:
                    hub.queue.change_storey(key, storey, is_searched=False)
        if (arrived := _arrived(hub, scene, standing)) != {it for it, has_it in standing.parts.items() if has_it}:
            draft = await draft_of(hub, await as_drafted(hub, scene))
            await draft.rework(partial(with_arrivals, received=arrived))
            standing = standing.model_copy(update={"parts": {it: it in arrived for it in standing.parts}})
        hub.queue.change_scene(key, standing=standing)
    except (UserError, RulesError) as error:
        hub.queue.change_scene(key, standing=None, storeys=(), problem=phrase_of(error))


def _standing_of(state: DraftState, stamp: str) -> Standing:
    scene, work = state.scene, state.work
    proposals = scene.things["proposals"].values()
    return Standing(
        stamp=stamp,
        has_proposals=bool(proposals),
        questions=open_groups(scene),
        asking=tuple(StoreyName(level=it.level, elevation=it.elevation) for it in storeys_asking(scene)),
        has_named=any(it.get("answered") and not it.get("rejected") for it in proposals),
        has_unsealed=bool(net(chain(*work.unsent))),
        parts={it.id: it.has_arrived for it in work.parts},
    )


def _arrived(hub: Hub, scene: QueuedScene, standing: Standing) -> set[str]:
    """Returns the parts that Foundry has. That a running world lacks one says nothing about a scene of another."""
    received = hub.received_parts
    running = {room.table.game.world for room in hub.rooms.values() if room.peers and room.table.received is not None}
    is_known = received is not None and scene.origin.world in (None, *running)
    return {it for it, had_it in standing.parts.items() if it in (received or ()) or (had_it and not is_known)}


def listed(scene: QueuedScene, *, is_in_hand: bool) -> AdventureScene:
    standing = scene.standing
    problems = (scene.problem, *(it.problem or it.left_out for it in scene.storeys))
    return AdventureScene(
        draft=scene.draft,
        can_open=scene.problem is None,
        id=scene.origin.scene,
        name=scene.name,
        title=scene.origin.title,
        state="searching" if is_in_hand else _state_of(scene),
        questions=standing.questions if standing else 0,
        asking=list(standing.asking) if standing else [],
        has_unsent=bool(standing and standing.has_unsent),
        was_sent=bool(standing and any(standing.parts.values())),
        problems=[it for it in problems if it],
    )


def _state_of(scene: QueuedScene) -> SceneState:
    standing = scene.standing
    if scene.is_waiting:
        return "waiting"
    if standing is None or not any(it.is_searched for it in scene.storeys):
        return "passed_over"
    if standing.questions or not standing.has_proposals:
        return "searched"
    # What the GM names in Foundry's own editor is there at once, with no sending.
    return "sent" if (standing.parts or standing.has_named) and not standing.has_unsent else "answered"


async def sealed_preparations(hub: Hub, scenes: list[QueuedScene]) -> list[Preparation]:
    """Returns what these scenes have for Foundry. As for one scene, the work is made a part and saved first."""
    preparations = []
    for scene in scenes:
        # The list says what is wrong with a draft that cannot be opened.
        with suppress(UserError, RulesError):
            draft = await draft_of(hub, await as_drafted(hub, scene))
            await draft.rework(sealed)
            state = draft.state
            preparations.append(await asyncio.to_thread(preparation_of, state.scene, state.work.parts, draft.key))
    return preparations
