"""From a path in a scene to the picture that it names.

A scene may come from anyone, and Foundry's folder holds secrets. So a path yields a decoded image or nothing, and only
from under `Data` or from the package that was opened.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from PIL import Image

from oslona_bridge.basics.errors import UserError
from oslona_bridge.files.map_picture import MAX_PICTURE_BYTES, decode_picture, picture_file_too_large
from oslona_bridge.files.packages import Package
from oslona_bridge.files.places import Place, below, content_of, explained

_VIDEO_SUFFIXES = (".webm", ".mp4", ".m4v", ".ogv")


@dataclass(frozen=True)
class PictureFiles:
    data: Place | None = None
    """Foundry's `Data`, from which every path in a scene starts."""
    package: Package | None = None
    """The world or module that was opened, which may be somewhere else."""

    @property
    def is_empty(self) -> bool:
        return self.data is None and self.package is None

    def image(self, path: str) -> Image.Image:
        """Returns the picture that a scene names, or raises a UserError that says why there is none."""
        if path.partition("?")[0].lower().endswith(_VIDEO_SUFFIXES):
            raise UserError("picture_is_video")
        with explained():
            if (file := self.file(path)) is None:
                raise UserError("picture_not_in_data")
            if file.size() > MAX_PICTURE_BYTES:
                raise picture_file_too_large()
            return decode_picture(content_of(file, MAX_PICTURE_BYTES))

    def file(self, path: str) -> Place | None:
        # Foundry stores a path as a part of a URL, to which some modules add a query.
        spellings = dict.fromkeys((unquote(path.partition("?")[0]), path))
        return next((it for spelling in spellings for it in self._places(spelling) if it and it.is_file()), None)

    def _places(self, path: str) -> Iterator[Place | None]:
        if self.package:
            own_folder, from_data = f"{self.package.kind}/{self.package.id}/", path.removeprefix("/")
            if from_data.startswith(own_folder):
                yield below(self.package.folder, from_data.removeprefix(own_folder))
        if self.data:
            yield below(self.data, path)
