"""The pictures of the open scene's storeys. Finding one reads the disk, so use a thread."""

from math import inf

from PIL import Image

from oslona_bridge.basics.errors import Phrase, UserError, phrase_of
from oslona_bridge.files.picture_files import PictureFiles
from oslona_bridge.files.scene_pictures import scene_picture
from oslona_bridge.files.storey_pictures import storey_picture
from oslona_bridge.foundry.backdrops import Backdrop, PlacedPicture
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.storeys import NamedStorey
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.drafts.draft import Draft
from oslona_bridge.server.review.replies import StoreyPicture


class CopyPictures:
    """A picture that the GM gave a storey comes before one that the scene's files make, and that before its own."""

    def __init__(self, draft: Draft, files: PictureFiles, store: PictureStore) -> None:
        self._draft, self._files, self._store = draft, files, store
        self._found: dict[NamedStorey, StoreyPicture] = {}

    def on(self, board: Board) -> Board:
        """Returns the board with all the pictures that are known so far."""
        for storey, found in self._found.copy().items():
            board = board.with_picture(storey, found.picture) if found.picture else board
        for given in self._draft.state.pictures:
            board = board.with_picture(given, given.picture)
        return board

    def find(self, storey: NamedStorey) -> StoreyPicture:
        """Returns a storey's picture, and sees to it that the store has it."""
        known = self.on(self._draft.state.scene.board).picture_of(storey)
        if known and self._is_in_store(known):
            found = self._found.get(storey)
            return found if found and found.picture == known else StoreyPicture(picture=known, left_out=[])
        found = self._found[storey] = self._from_files(storey)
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

    def _from_files(self, storey: NamedStorey) -> StoreyPicture:
        scene = self._draft.state.scene
        is_band = storey.level is None and len(scene.storeys) > 1
        heights = (storey.elevation, inf if storey.top is None else storey.top) if is_band else None
        warnings: list[Phrase] = []
        placed = None
        try:
            made = storey_picture(self._files, scene.source, scene.board.dimensions, storey.level, warnings, heights)
            placed = self._store.add(made) if made else None
        except UserError as error:
            warnings.append(phrase_of(error))
        return StoreyPicture(picture=placed, left_out=warnings)
