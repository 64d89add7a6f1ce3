"""The scene that one tab of the review page has open: its draft, the storey that the tab shows, and its pictures."""

import asyncio
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import NamedTuple

from PIL import Image

from oslona_bridge.basics.errors import Phrase, UserError, phrase_of
from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.drafts.draft import Draft, Planner
from oslona_bridge.drafts.prepared import PreparedScene, changed_since
from oslona_bridge.files.map_picture import scene_picture
from oslona_bridge.files.storey_pictures import Layers, PictureFiles, layers_of, storey_picture
from oslona_bridge.foundry.board import Backdrop, Board, PlacedPicture, StoreyName
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.outlines import Holder, Obstacle
from oslona_bridge.foundry.storeys import NamedStorey, ground_of, stands_on, storey_at, storey_of_token
from oslona_bridge.pictures.drawing import (
    DrawnSolid,
    DrawnToken,
    DrawnWall,
    drawn_solids,
    drawn_token,
    drawn_walls,
    edge_of,
)
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.hub import Hub
from oslona_rules.geometry.plane import Point
from oslona_rules.scene.obstacles import Solid


class StoreyPicture(Model):
    picture: PlacedPicture | None
    left_out: list[Phrase]
    """Why some of the storey's picture files are not shown."""


class DraftStatus(Model):
    key: str
    is_stored: bool
    """A scene that has only been looked at has no draft yet."""
    problem: Phrase | None
    """Why the latest work is not saved, if it is not."""
    can_undo: bool
    can_redo: bool


class Changed(Model):
    """The open scene as it now is, seen from the storey that is shown."""

    walls: list[DrawnWall] | None
    solids: list[DrawnSolid] | None
    """Each of these two is null if the page has been sent it as it is. They leave obstacles out."""
    obstacles: dict[str, Json | None]
    proposals: dict[str, Json | None]
    holders: dict[str, Holder | None]
    """Each of these three has only what differs from what the page was last sent, with null for what has gone."""
    tokens: list[DrawnToken]
    storeys: list[NamedStorey]
    shown: int
    """The index of the storey that is shown."""
    token_storeys: dict[str, int]
    """The index of each token's storey, by the token's id."""
    elsewhere: list[str]
    """The ids of the walls, areas and tokens that are only on other storeys."""
    floor: list[list[Point]]
    """The borders and holes of the storey's floor, if the map has floors."""
    picture: PlacedPicture | None
    """The storey's picture, if the bridge has it at hand. `scene.storey_picture` looks for it."""
    draft: DraftStatus


class _Outlines(NamedTuple):
    """All that the editor works on."""

    obstacles: Mapping[str, Obstacle]
    proposals: Mapping[str, Json]
    holders: Mapping[str, Holder | None]


class StoreyPictures:
    """A picture that the GM gave a storey comes before one that the scene's files make, and that before its own.

    Finding one reads the disk, so use a thread.
    """

    def __init__(
        self, draft: Draft, files: PictureFiles, store: PictureStore, searched: Sequence[Backdrop] = ()
    ) -> None:
        """`searched` are the pictures that the queue has. They stand in for files that cannot be reached from here."""
        self._draft, self._files, self._store, self._searched = draft, files, store, searched
        self._found: dict[NamedStorey, StoreyPicture] = {}

    def on(self, board: Board) -> Board:
        """Returns the board with all the pictures that are known so far."""
        for storey, found in self._found.copy().items():
            board = board.with_picture(storey, found.picture) if found.picture else board
        for given in self._draft.state.scene.pictures:
            board = board.with_picture(given, given.picture)
        return board

    def find(self, storey: NamedStorey) -> StoreyPicture:
        """Returns a storey's picture, and sees to it that the store has it."""
        known = self.on(self._draft.state.scene.board).picture_of(storey)
        if known and self._is_in_store(known):
            found = self._found.get(storey)
            return found if found and found.picture == known else StoreyPicture(picture=known, left_out=[])
        found = picture_from_files(self._draft.state.scene, storey, self._files, self._store)
        searched = next((it.picture for it in self._searched if it.is_same_storey(storey)), None)
        if found.picture is None and searched and self._store.has(searched.hash):
            found = StoreyPicture(picture=searched, left_out=[])
        self._found[storey] = found
        return found

    def stored(self, image: Image.Image, storey: NamedStorey) -> tuple[Backdrop, bytes | None]:
        """Puts an image into the store as a storey's background, and returns it with its file."""
        scene = self._draft.state.scene
        placed = self._store.add(scene_picture(image, scene.source, scene.board.dimensions, storey.level))
        return Backdrop(level=storey.level, elevation=storey.elevation, picture=placed), self.file_of(placed)

    def file_of(self, placed: PlacedPicture) -> bytes | None:
        return self._store.file(placed.hash)

    def _is_in_store(self, placed: PlacedPicture) -> bool:
        if not self._store.has(placed.hash) and (file := self._draft.picture_file(placed.hash)):
            self._store.add_file(placed.hash, file)
        return self._store.has(placed.hash)


def picture_from_files(
    scene: PreparedScene, storey: NamedStorey, files: PictureFiles, store: PictureStore
) -> StoreyPicture:
    """Makes a storey's picture from the files that its scene names, and puts it into the store. Use a thread."""
    warnings: list[Phrase] = []
    placed, heights = None, _heights_of(scene, storey)
    try:
        made = storey_picture(files, scene.source, scene.board.dimensions, storey.level, warnings, heights)
        placed = store.add(made) if made else None
    except UserError as error:
        warnings.append(phrase_of(error))
    return StoreyPicture(picture=placed, left_out=warnings)


def layers_on(scene: PreparedScene, storey: NamedStorey) -> Layers:
    return layers_of(scene.source, scene.board.dimensions, storey.level, _heights_of(scene, storey))


def _heights_of(scene: PreparedScene, storey: NamedStorey) -> tuple[float, float] | None:
    """Returns the floor and the top of one of several storeys that are no Levels."""
    is_band = storey.level is None and len(scene.storeys) > 1
    return (storey.elevation, inf if storey.top is None else storey.top) if is_band else None


class OpenScene:
    """`change` is the one way to change the scene. Nothing done here reaches Foundry."""

    def __init__(
        self,
        draft: Draft,
        warnings: list[Phrase],
        files: PictureFiles,
        hub: Hub,
        outdated: Callable[[], None],
    ) -> None:
        """`outdated` is called when another tab has changed the scene."""
        self.draft, self._hub, self._outdated = draft, hub, outdated
        self.warnings = warnings
        """They name the documents that could not be read when the scene was opened."""
        self.pictures = StoreyPictures(
            draft, files, hub.pictures, hub.queue.pictures_of(draft.key, draft.state.scene.board)
        )
        self._shown = self._first_storey()
        self._held: Board | None = None
        """The board with a token that is being dragged, which is no step until it is let go."""
        self._drawn = self.prepared
        """The scene whose walls and areas the page has."""
        self._sent = _Outlines({}, {}, {})
        self._sending = asyncio.Lock()
        draft.viewers.add(self)

    @property
    def prepared(self) -> PreparedScene:
        return self.draft.state.scene

    @property
    def board(self) -> Board:
        return self.pictures.on(self._held or self.prepared.board)

    @property
    def storeys(self) -> list[NamedStorey]:
        return self.prepared.storeys

    @property
    def storey(self) -> NamedStorey:
        """The storey that is shown."""
        return storey_at(self.storeys, self._shown.level, self._shown.elevation)

    async def change(self, plan: Planner) -> Changed:
        """Makes one step of undo, and saves it. If it is refused, nothing changes."""
        await self._begin_change()
        await self.draft.take_step(plan, self.storey, self)
        return await self.state()

    async def retrace(self, *, forwards: bool) -> Changed:
        """Undoes a step or redoes one, and turns to the storey on which it was made."""
        await self._begin_change()
        self._shown = await self.draft.retrace(self, forwards=forwards) or self._shown
        return await self.state()

    def turn_to(self, storey: StoreyName) -> None:
        self._shown = storey

    def hold(self, token: Json) -> Board:
        """Lets rulings and maps see a dragged token where it is, until the next change."""
        self._held = self.prepared.board.changed({"tokens": {token["_id"]: token}}, [])
        return self._held

    async def give_picture(self, image: Image.Image, *, is_carried: bool = False) -> Changed:
        """A picture that the scene's own file carries is no step of undo, and gives way to one of the GM's."""
        backdrop, file = await asyncio.to_thread(self.pictures.stored, image, self.storey)

        def plan(scene: PreparedScene) -> list[Change]:
            is_given = scene.thing("pictures", backdrop.key) is not None
            return (
                []
                if is_carried and is_given
                else scene.change_of("pictures", backdrop.key, backdrop.model_dump(mode="json"))
            )

        await self._begin_change()
        await (
            self.draft.change(plan, self, file) if is_carried else self.draft.take_step(plan, self.storey, self, file)
        )
        return await self.state()

    def follow(self) -> None:
        self._held = None
        self._outdated()

    def close(self) -> None:
        self.draft.viewers.discard(self)

    async def state(self) -> Changed:
        """Returns what the page needs to draw the scene. It must reach the page, which is sent nothing twice."""
        async with self._sending:
            draft, scene = self.draft, self.prepared
            status = DraftStatus(
                key=draft.key,
                is_stored=draft.is_stored,
                problem=draft.problem,
                can_undo=bool(draft.state.work.undo),
                can_redo=bool(draft.state.work.redo),
            )
            changed, self._sent = await asyncio.to_thread(self._seen, scene, self.storey, status)
            self._drawn = scene
            return changed

    def as_file(self) -> Json:
        """Returns the scene as it is now. One that carried its picture still does. It reads the disk."""
        board = self.board
        saved = self.prepared.as_file() | {"backdrops": [it.model_dump() for it in board.backdrops]}
        placed = board.picture_of(self.storey)
        if "image" in saved and placed and (file := self.pictures.file_of(placed)):
            saved["image"] = b64encode(file).decode()
        return saved

    async def _begin_change(self) -> None:
        """A draft that a command has just restored is taken up first, or the change would be saved over it."""
        self._held = None
        await self._hub.follow_replacement()

    def _first_storey(self) -> StoreyName:
        """Returns the storey that was last worked on, or else the one on which Foundry opens the scene."""
        if steps := self.draft.state.work.undo:
            return steps[-1].storey
        initial = self.prepared.source.get("initialLevel")
        level = next((it.level for it in self.storeys if it.level == initial), None)
        return StoreyName(level=level, elevation=ground_of(self.prepared.board))

    def _seen(self, scene: PreparedScene, storey: NamedStorey, status: DraftStatus) -> tuple[Changed, _Outlines]:
        board, storeys, drawn, sent = scene.board, scene.storeys, self._drawn.board, self._sent
        tokens = board.scene.tokens
        token_storeys = {key: storey_of_token(board, storeys, token) for key, token in tokens.items()}
        areas = _areas_of(board)
        groups = [*map(board.scene.walls.get, board.walls), *areas]
        elsewhere = [group[0].id for group in groups if group and not stands_on(board, storeys, storey, group)]
        has_same_holders = sent.holders and board.tiles is drawn.tiles and board.holder_itself is drawn.holder_itself
        holders = sent.holders if has_same_holders else {key: board.holder(key) for key in ("", *board.tiles)}
        outlines = _Outlines(board.obstacles, scene.things["proposals"], holders)
        changed = Changed(
            walls=None if board.walls is drawn.walls else drawn_walls(board, with_obstacles=False),
            solids=None if areas == _areas_of(drawn) else drawn_solids(board, with_obstacles=False),
            obstacles={key: it and it.source for key, it in changed_since(sent.obstacles, outlines.obstacles).items()},
            proposals=changed_since(sent.proposals, outlines.proposals),
            holders=changed_since(sent.holders, outlines.holders),
            tokens=[drawn_token(board, key) for key in tokens],
            storeys=storeys,
            shown=storeys.index(storey),
            token_storeys={key: storeys.index(it) for key, it in token_storeys.items()},
            elsewhere=[*elsewhere, *(key for key, it in token_storeys.items() if it != storey)],
            floor=edge_of(
                board.dimensions, (it for it in board.scene.floors if stands_on(board, storeys, storey, [it]))
            ),
            picture=self.pictures.on(board).picture_of(storey),
            draft=status,
        )
        return changed, outlines


def _areas_of(board: Board) -> list[tuple[Solid, ...]]:
    """Returns the solids of each tile, region and token that has any. It takes no longer among many obstacles."""
    keys = [f"{name}.{key}" for name in ("tiles", "regions", "tokens") for key in getattr(board, name)]
    keys += (f"regions.{key}" for key in board.scene_terrain)
    return [group for key in keys if (group := board.scene.solids.get(key))]
