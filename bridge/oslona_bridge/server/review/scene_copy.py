"""The scene that one tab of the review page has open: its draft, and the storey that the tab shows of it."""

import asyncio
from base64 import b64encode
from collections.abc import Callable

from PIL import Image

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import Json
from oslona_bridge.files.picture_files import PictureFiles
from oslona_bridge.foundry.backdrops import StoreyName
from oslona_bridge.foundry.board import Board, Edit
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.storeys import NamedStorey, ground_of, stands_on, storey_at, storey_of_token
from oslona_bridge.pictures.drawing import drawn_solids, drawn_token, drawn_wall, edge_of
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.drafts.draft import Draft
from oslona_bridge.server.drafts.prepared import PreparedScene
from oslona_bridge.server.drafts.stored import Origin
from oslona_bridge.server.review.copy_pictures import CopyPictures
from oslona_bridge.server.review.cover_edits import StoreyCover
from oslona_bridge.server.review.replies import Changed, DraftStatus


class SceneCopy:
    """`change` is the one way to change the scene. Nothing done here reaches Foundry."""

    def __init__(
        self,
        draft: Draft,
        warnings: list[Phrase],
        files: PictureFiles,
        store: PictureStore,
        outdated: Callable[[], None],
    ) -> None:
        """`outdated` is called when another tab has changed the scene."""
        self._draft, self._outdated = draft, outdated
        self.warnings = warnings
        """They name the documents that could not be read when the scene was opened."""
        self.pictures = CopyPictures(draft, files, store)
        self._shown = self._first_storey()
        self._held: Board | None = None
        """The board with a token that is being dragged, which is no step until it is let go."""
        self._drawn = self.scene.board
        """The board whose walls and areas the page has."""
        draft.viewers.add(self)

    @property
    def scene(self) -> PreparedScene:
        return self._draft.state.scene

    @property
    def board(self) -> Board:
        return self.pictures.on(self._held or self.scene.board)

    @property
    def origin(self) -> Origin:
        return self._draft.state.origin

    @property
    def dismissed(self) -> frozenset[str]:
        """The keys of the scene check's findings that the GM does not want to see again."""
        return self.scene.dismissed

    @property
    def storeys(self) -> list[NamedStorey]:
        return self.scene.storeys

    @property
    def storey(self) -> NamedStorey:
        """The storey that is shown."""
        return storey_at(self.storeys, self._shown.level, self._shown.elevation)

    @property
    def opened(self) -> Json:
        """The scene as it was opened, as a Foundry export in which each document has its id on the board."""
        return self.scene.opened()

    def now(self) -> Json:
        """Returns the scene as it is now, in the same form as `opened`."""
        return self.scene.now()

    async def change(self, change: Change) -> Changed:
        """Makes one step of undo, and saves it. If it is refused, nothing changes."""
        self._held = None
        is_step = await self._draft.change(change, self.storey, self)
        return await self.state(is_step=is_step)

    async def retrace(self, *, forwards: bool) -> Changed:
        """Undoes a step or redoes one, and turns to the storey on which it was made."""
        self._held = None
        self._shown = await self._draft.retrace(self, forwards=forwards) or self._shown
        return await self.state()

    def turn_to(self, storey: StoreyName) -> None:
        self._shown = storey

    def hold(self, edit: Edit) -> Board:
        """Lets rulings and maps see a dragged token where it is, until the next change."""
        self._held = self.scene.board.changed([edit], [])
        return self._held

    async def give_picture(self, image: Image.Image) -> Changed:
        backdrop, file = await asyncio.to_thread(self.pictures.stored, image, self.storey)
        await self._draft.give_picture(backdrop, file, self)
        return await self.state()

    def follow(self) -> None:
        self._held = None
        self._outdated()

    def close(self) -> None:
        self._draft.viewers.discard(self)

    async def state(self, *, is_step: bool = False) -> Changed:
        """Returns what the page needs to draw the scene. It must reach the page, which is not sent its walls twice."""
        draft, scene = self._draft, self.scene
        status = DraftStatus(
            key=draft.key,
            is_stored=draft.is_stored,
            problem=draft.problem,
            can_undo=bool(draft.state.undo),
            can_redo=bool(draft.state.redo),
        )
        changed = await asyncio.to_thread(self._seen, scene, self.storey, status, is_step=is_step)
        self._drawn = scene.board
        return changed

    def as_file(self) -> Json:
        """Returns the scene as it is now. One that carried its picture still does. It reads the disk."""
        board = self.board
        saved = self.scene.as_file() | {"backdrops": [it.model_dump() for it in board.backdrops]}
        placed = board.picture_of(self.storey)
        if "image" in saved and placed and (file := self.pictures.file_of(placed)):
            saved["image"] = b64encode(file).decode()
        return saved

    def _first_storey(self) -> StoreyName:
        """Returns the storey that was last worked on, or else the one on which Foundry opens the scene."""
        if steps := self._draft.state.undo:
            return steps[-1].storey
        initial = self.scene.source.get("initialLevel")
        level = next((it.level for it in self.storeys if it.level == initial), None)
        return StoreyName(level=level, elevation=ground_of(self.scene.board))

    def _seen(self, scene: PreparedScene, storey: NamedStorey, status: DraftStatus, *, is_step: bool) -> Changed:
        board, storeys, drawn = scene.board, scene.storeys, self._drawn.scene
        walls, solids, tokens = board.scene.walls, board.scene.solids, board.scene.tokens
        token_storeys = {key: storey_of_token(board, storeys, token) for key, token in tokens.items()}
        elsewhere = [
            group[0].id
            for groups in (walls, solids)
            for group in groups.values()
            if not stands_on(board, storeys, storey, group)
        ]
        return Changed(
            is_step=is_step,
            walls=None if walls is drawn.walls else [drawn_wall(board, key) for key in walls],
            solids=None if solids is drawn.solids else drawn_solids(board),
            tokens=[drawn_token(board, key) for key in tokens],
            storeys=storeys,
            shown=storeys.index(storey),
            token_storeys={key: storeys.index(it) for key, it in token_storeys.items()},
            elsewhere=[*elsewhere, *(key for key, it in token_storeys.items() if it != storey)],
            floor=edge_of(
                board.dimensions, (it for it in board.scene.floors if stands_on(board, storeys, storey, [it]))
            ),
            standing=StoreyCover(scene, storey).outlines(),
            picture=self.pictures.on(board).picture_of(storey),
            draft=status,
        )
