"""The scene that the review page has open. Its methods may take long, so they are called on another thread."""

from base64 import b64encode

from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.phrases import Phrase
from oslona_bridge.files.map_picture import decode_picture
from oslona_bridge.files.picture_files import PictureFiles
from oslona_bridge.files.scene_pictures import embedded_picture, scene_picture
from oslona_bridge.files.storey_pictures import storey_picture
from oslona_bridge.finding.proposals import Storey
from oslona_bridge.foundry.backdrops import PlacedPicture, StoreyName
from oslona_bridge.foundry.board import Board, Edit
from oslona_bridge.foundry.lenient import listed
from oslona_bridge.foundry.validation import by_id
from oslona_bridge.pictures.drawing import drawn_solids
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.review.calls import SetCover
from oslona_bridge.server.review.cover_edits import CoverEdits
from oslona_bridge.server.review.replies import CoverShown, NamedStorey, StoreyShown


class SceneCopy:
    def __init__(self, source: Json, warnings: list[Phrase], picture_files: PictureFiles) -> None:
        self.source = source
        """The scene's export, as it was opened."""
        self.warnings = warnings
        self._picture_files = picture_files
        self.board = Board.load(source, warnings)
        self.storeys = _storeys_of(self.board)
        initial = source.get("initialLevel")
        self.storey: StoreyName = next((it for it in self.storeys if it.level == initial), self.storeys[0])
        """The storey whose picture is shown, and whose cover is edited."""
        self._regions = by_id("regions", listed(source.get("regions")), [])
        self._edits = CoverEdits(self._searched(), self._regions)

    def show(self, name: StoreyName, store: PictureStore) -> StoreyShown:
        """Turns to a storey. The cover that was edited so far stays as it is."""
        self.storey = name
        storey = self._searched()
        self._edits = CoverEdits(storey, self._regions)
        left_out = self._find_picture(store)
        scene = self.board.scene
        return StoreyShown(
            left_out=left_out,
            picture=self.board.picture_of(name),
            standing=self._edits.standing,
            elsewhere=[
                group[0].id
                for groups in (scene.walls, scene.solids)
                for group in groups.values()
                if not any(storey.holds(it.bottom, it.top, it.level) for it in group)
            ],
        )

    def set_cover(self, call: SetCover) -> CoverShown:
        """Makes the storey's cover exactly these outlines. If that is refused, nothing changes."""
        regions = self._edits.regions_with(call.outlines, call.language)
        keys = [key for key in self._regions | regions if self._regions.get(key) is not regions.get(key)]
        board = self.board.changed([Edit("regions", key, regions.get(key)) for key in keys], [])
        if any(key not in board.regions for key in regions.keys() - self._regions.keys()):
            raise UserError("outline_unknown")
        self.board, self._regions = board, regions
        return CoverShown(solids=drawn_solids(board))

    def take_picture(self, data: bytes, store: PictureStore, *, embedded: bool) -> PlacedPicture | None:
        """Gives the storey the picture in a file. Returns None for a scene file that turns out to carry none."""
        image = embedded_picture(data) if embedded else decode_picture(data)
        if image is None:
            return None
        placed = store.add(scene_picture(image, self.source, self.board.dimensions, self.storey.level))
        self.board = self.board.with_picture(self.storey, placed)
        return placed

    def export(self, store: PictureStore) -> Json:
        """Returns the scene as it was opened, with its cover as it is now. One that carried its picture still does."""
        saved = self.source | {
            "regions": list(self._regions.values()),
            "backdrops": [it.model_dump() for it in self.board.backdrops],
        }
        placed = self.board.picture_of(self.storey)
        if "image" in saved and placed and (file := store.file(placed.hash)):
            saved["image"] = b64encode(file).decode()
        return saved

    def _find_picture(self, store: PictureStore) -> list[Phrase]:
        """Gives a storey that has no picture yet the one that its files make, and returns what went wrong."""
        warnings: list[Phrase] = []
        known = self.board.picture_of(self.storey)
        if known and store.has(known.hash):
            return warnings
        try:
            dimensions, level = self.board.dimensions, self.storey.level
            if picture := storey_picture(self._picture_files, self.source, dimensions, level, warnings):
                self.board = self.board.with_picture(self.storey, store.add(picture))
        except UserError as error:
            warnings.append(phrase_of(error))
        return warnings

    def _searched(self) -> Storey:
        return Storey(self.board, None, self.storey.level, self.storey.elevation)


def _storeys_of(board: Board) -> list[NamedStorey]:
    """Returns the scene's Levels, or else the floors that have a picture, from the lowest. There is at least one."""
    pictured = {it.level: it.elevation for it in board.backdrops}
    storeys = [
        NamedStorey(level=it.id, elevation=pictured.get(it.id, it.elevation.bottom or 0), name=it.name)
        for it in board.dimensions.document.levels or ()
    ] or [NamedStorey(level=it.level, elevation=it.elevation, name="") for it in board.backdrops]
    return sorted(storeys, key=lambda it: it.elevation) or [NamedStorey(name="")]
