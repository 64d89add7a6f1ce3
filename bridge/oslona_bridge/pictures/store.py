"""The maps' pictures on the GM's disk, each in a file that is named by its hash. Every method may take long."""

from collections.abc import Callable, Container
from io import BytesIO
from pathlib import Path

from PIL import Image

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.files.map_picture import MapPicture, decode_picture
from oslona_bridge.foundry.board import PlacedPicture
from oslona_bridge.storage.by_hash import HashStore, hash_of
from oslona_rules.geometry.plane import Bounds

MAX_STORE_BYTES = 500 * 2**20
"""Past this, the pictures that were used longest ago are deleted."""


class PictureStore:
    def __init__(
        self, data_dir: Path, most_bytes: int = MAX_STORE_BYTES, needed: Callable[[], Container[str]] = frozenset
    ) -> None:
        """`needed` gives the hashes of the pictures that must stay, however old they are."""
        self._files = HashStore(data_dir / "pictures", most_bytes, needed=needed)

    def has(self, key: str) -> bool:
        return self._files.has(key)

    def add_file(self, key: str, data: bytes) -> None:
        """Keeps a picture file. One that cannot be decoded is refused."""
        decode_picture(data)
        self._write(key, data)

    def add(self, picture: MapPicture) -> PlacedPicture:
        """Keeps a picture that is decoded already, and returns what a scene needs to know of it."""
        image, file = picture.image, BytesIO()
        if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
            image.save(file, "PNG", compress_level=1)
        else:
            image.convert("RGB").save(file, "JPEG", quality=95, subsampling=0)
        key = hash_of(file.getvalue())
        if not self.has(key):
            self._write(key, file.getvalue())
        return PlacedPicture(hash=key, bounds=picture.bounds)

    def load(self, placed: PlacedPicture) -> MapPicture | None:
        """Returns the picture, or None if it is gone."""
        image = self.image(placed.hash)
        return MapPicture(image, Bounds(*placed.bounds)) if image else None

    def image(self, key: str) -> Image.Image | None:
        """Returns the image, or None if it is gone. A damaged one is deleted, so that the browser sends it again."""
        file = self.file(key)
        try:
            return None if file is None else decode_picture(file)
        except UserError:
            self._files.delete(key)
            return None

    def file(self, key: str) -> bytes | None:
        """Returns the picture's file as it is kept, or None if it is gone."""
        return self._files.read(key)

    def _write(self, key: str, data: bytes) -> None:
        try:
            self._files.write(key, data)
        except OSError as error:
            raise UserError("picture_not_stored", path=self._files.folder, cause=system_cause(error)) from None
