"""The review page's calls that open a scene, move through its storeys and its undo, and take it to Foundry."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal

from oslona_bridge.api.finding import S
from oslona_bridge.api.page.open_scene import Changed, OpenScene, StoreyPicture
from oslona_bridge.api.page.scene_sources import (
    FoundScene,
    OfferedScene,
    Packages,
    SceneSources,
    SceneToOpen,
    offered_scenes,
)
from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Model
from oslona_bridge.drafts.draft import Draft
from oslona_bridge.drafts.drafts import ListedDraft
from oslona_bridge.drafts.stored import DraftKey, SceneOrigin, as_json
from oslona_bridge.drafts.work import Unsent, preparation_of, sealed, unsent_of, with_arrivals
from oslona_bridge.engine.protocol.changes import Preparation, Sent
from oslona_bridge.engine.protocol.finding import Find, Search
from oslona_bridge.engine.protocol.questions import Question
from oslona_bridge.engine.protocol.session import Asking, Notice
from oslona_bridge.files.map_picture import (
    MAX_PICTURE_BYTES,
    decode_base64_picture,
    decode_picture,
    picture_file_too_large,
    tile_files,
)
from oslona_bridge.foundry.board import Board, StoreyName
from oslona_bridge.foundry.storeys import storey_of_token
from oslona_bridge.pictures.drawing import Drawing, drawing_of
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.connection import Peer
from oslona_bridge.server.hub import Hub, StoredWorkReplaced
from oslona_bridge.server.jobs import Job, on_thread
from oslona_bridge.server.transfers import Download, FilePart, Upload
from oslona_rules.errors import RulesError
from oslona_rules.scene.question import Settings

MOST_SCENE_FILE_BYTES = MAX_PICTURE_BYTES * 3 // 2
"""Base64 makes an embedded picture a third larger, and the file holds its walls too."""


class OneDraft(Model):
    key: DraftKey


class SendToFoundry(Asking):
    action: Literal["send", "undo"]


class OpenSceneOutdated(Notice):
    """The open scene's draft has been changed in another tab, restored or discarded."""

    name = "scene.outdated"


class SceneInPlay(Model):
    game: str
    title: str
    id: str
    name: str


class Opened(Model):
    drawing: Drawing
    state: Changed
    origin: SceneOrigin
    units: str
    """The scene's own name for the units of its elevations."""
    units_per_space: float
    settings: Settings
    skipped: int
    remarks: list[Phrase]
    """What the GM should know about the scene's draft."""
    listing: list[OfferedScene] | None
    """The scenes of the file, world or module that this one is from, if it is from one."""
    question: Question | None
    """Who attacked whom, if the scene is that of a decision."""


class SceneTab:
    """A call that changes the scene holds up the page's later calls, so that they see the change."""

    def __init__(self, hub: Hub, peer: Peer) -> None:
        self._hub, self._peer = hub, peer
        self._open: OpenScene | None = None
        self._sources = SceneSources(hub)
        self._upload = Upload(hub.data_dir)

    @property
    def scene(self) -> OpenScene:
        if self._open is None:
            raise NotFoundError("no_scene_open")
        return self._open

    def to_search(self, search: S) -> tuple[Board, S]:
        """The storey that is shown is searched, whichever one the call names."""
        scene = self.scene
        known = {"level": scene.storey.level, "elevation": scene.storey.elevation}
        files = {"tile_files": tile_files(scene.prepared.source)} if isinstance(search, Find) else {}
        return scene.board, search.model_copy(update=known | files)

    def draft_for(self, _: Search) -> Callable[[], Awaitable[Draft]]:
        draft = self.scene.draft

        async def followed() -> Draft:
            await self._hub.follow_replacement()
            return draft

        return followed

    def obstacles_in_foundry(self, _: Search) -> None:
        """The page edits the draft's."""

    @call("scenes", by=Caller.PAGE)
    def scenes_in_play(self, _: Model) -> list[SceneInPlay]:
        return [
            SceneInPlay(game=game, title=room.table.game.title, id=key, name=live.board.name)
            for game, room in self._hub.rooms.items()
            for key, live in room.table.scenes.items()
        ]

    @call("packages", by=Caller.PAGE)
    def packages(self, _: Model) -> Job[Packages]:
        return on_thread(self._sources.packages)

    @call("drafts", by=Caller.PAGE)
    async def drafts(self, _: Model) -> list[ListedDraft]:
        return await asyncio.to_thread(self._hub.drafts.listed)

    @call("drafts.discard", by=Caller.OWN_PAGE)
    async def discard(self, draft: OneDraft) -> None:
        await self._hub.log.back_up("discard")
        await self._hub.drafts.discard(draft.key)
        self._hub.announce(StoredWorkReplaced())

    @call("scene.open", by=Caller.PAGE)
    async def open(self, wanted: SceneToOpen) -> Opened:
        """Opens a scene with its draft. If that is refused, the scene that was open stays as it was."""
        return await self._show(await self._sources.find(wanted), wanted.storey)

    @call("scene.refresh", by=Caller.PAGE)
    async def refresh(self, _: Model) -> Opened:
        """Opens the same scene again, as it now is in Foundry."""
        draft = self.scene.draft
        wanted = SceneToOpen(source="draft", draft=draft.key) if draft.is_stored else SceneToOpen.of(draft.state.origin)
        return await self._show(await self._sources.find(wanted), self.scene.storey)

    @call("scene.state", by=Caller.PAGE)
    async def state(self, _: Model) -> Changed:
        return await self.scene.state()

    @call("scene.open_file", by=Caller.PAGE)
    async def open_file(self, part: FilePart) -> Opened | None:
        """Returns None until the last part has come. A picture that the file carries is given to the scene."""
        if part.size > MOST_SCENE_FILE_BYTES:
            raise UserError("file_too_large_for_page", megabytes=MOST_SCENE_FILE_BYTES // 2**20)
        if (file := await self._upload.add(part.name, part.size, part.offset, part.data)) is None:
            return None
        try:
            found = await asyncio.to_thread(lambda: self._sources.in_file(file.read(), part.name))
        except (UserError, RulesError) as error:
            raise UserError("in_file", path=part.name, cause=phrase_of(error)) from None
        opened = await self._show(found, None)
        try:
            if found.carried_picture:
                image = await asyncio.to_thread(decode_base64_picture, found.carried_picture)
                pictured = await self.scene.give_picture(image, is_carried=True)
                state = opened.state.model_copy(update={"picture": pictured.picture, "draft": pictured.draft})
                return opened.model_copy(update={"state": state})
        except UserError as error:
            opened.remarks.append(phrase("embedded_picture_left_out", cause=phrase_of(error)))
        return opened

    @call("scene.give_picture", by=Caller.PAGE)
    async def give_picture(self, part: FilePart) -> Changed | None:
        """Returns None until the last part has come."""
        if part.size > MAX_PICTURE_BYTES:
            raise picture_file_too_large()
        scene, file = self.scene, await self._upload.add(part.name, part.size, part.offset, part.data)
        if file is None:
            return None
        return await scene.give_picture(await asyncio.to_thread(lambda: decode_picture(file.read())))

    @call("scene.storey_picture", by=Caller.PAGE)
    def storey_picture(self, _: Model) -> Job[StoreyPicture]:
        return on_thread(partial(self.scene.pictures.find, self.scene.storey))

    @call("scene.storey", by=Caller.PAGE)
    async def turn_to(self, storey: StoreyName) -> Changed:
        self.scene.turn_to(storey)
        return await self.scene.state()

    @call("scene.undo", by=Caller.PAGE)
    async def undo(self, _: Model) -> Changed:
        return await self.scene.retrace(forwards=False)

    @call("scene.redo", by=Caller.PAGE)
    async def redo(self, _: Model) -> Changed:
        return await self.scene.retrace(forwards=True)

    @call("scene.save", by=Caller.PAGE)
    def save(self, _: Model) -> Job[Download]:
        scene = self.scene
        return on_thread(lambda: Download.of(as_json(scene.as_file())))

    @call("sending.unsent", by=Caller.PAGE)
    async def unsent(self, _: Model) -> Unsent:
        state, received = self.scene.draft.state, self._hub.received_parts
        work = state.work if received is None else with_arrivals(state.work, received)
        return await asyncio.to_thread(unsent_of, work, state.left_out)

    @call("sending.preparation", by=Caller.PAGE)
    async def preparation(self, _: Model) -> Preparation:
        return await self._sealed(self.scene)

    @call("sending.ask", by=Caller.PAGE)
    async def send(self, request: SendToFoundry) -> Job[Sent]:
        """It waits for as long as the GM looks at the preview in Foundry."""
        scene, hub = self.scene, self._hub
        is_sending = request.action == "send" and hub.module_tabs
        preparation = await self._sealed(scene) if is_sending else preparation_of(scene.prepared, (), scene.draft.key)

        async def sent(_: object) -> Sent:
            answer = await hub.send_to_foundry(request.action, preparation)
            if (received := hub.received_parts) is not None:
                await scene.draft.rework(partial(with_arrivals, received=received))
            return answer

        return Job(sent)

    async def _sealed(self, scene: OpenScene) -> Preparation:
        """The work is made a part and saved before it leaves, so that no stop of the bridge can have it sent twice."""
        draft = scene.draft
        await self._hub.follow_replacement()
        await draft.rework(sealed, scene)
        return await asyncio.to_thread(preparation_of, draft.state.scene, draft.state.work.parts, draft.key)

    async def _show(self, found: FoundScene, storey: StoreyName | None) -> Opened:
        draft, remarks = await self._hub.drafts.open(
            found.origin, found.scene, self._open, found.draft, is_copy=found.is_copy
        )
        outdated = partial(self._peer.notify, OpenSceneOutdated())
        scene = OpenScene(draft, found.warnings, found.pictures, self._hub, outdated)
        board = scene.board
        if storey:
            scene.turn_to(storey)
        elif found.question and (target := board.scene.tokens.get(found.question.target)):
            scene.turn_to(storey_of_token(board, scene.storeys, target))
        opened = Opened(
            drawing=await asyncio.to_thread(drawing_of, board, with_obstacles=False),
            state=await scene.state(),
            origin=found.origin,
            units=board.dimensions.document.grid.units or "",
            units_per_space=board.dimensions.document.grid.distance,
            settings=found.settings,
            skipped=len(found.warnings),
            remarks=[*found.remarks, *remarks],
            listing=offered_scenes(found.listing) if found.listing else None,
            question=found.question,
        )
        if self._open:
            self._open.close()
        self._open = scene
        return opened
