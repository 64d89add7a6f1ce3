"""The maps' pictures on the GM's disk, each in a file that is named by its hash. Every method may take long."""

import hashlib
import threading
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from PIL import Image

from oslona_bridge.basics.causes import system_cause
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.whole_files import written_whole
from oslona_bridge.files.map_picture import MapPicture, decode_picture
from oslona_bridge.foundry.backdrops import PlacedPicture
from oslona_rules.geometry.plane import Bounds

MAX_STORE_BYTES = 500 * 2**20
"""Past this, the pictures that were used longest ago are deleted."""


class PictureStore:
    def __init__(self, data_dir: Path, most_bytes: int = MAX_STORE_BYTES) -> None:
        self._folder = data_dir / "pictures"
        self._most_bytes = most_bytes
        self._writing = threading.Lock()

    def has(self, key: str) -> bool:
        """Returns whether the picture is kept. Asking counts as using it."""
        path = self._folder / key
        try:
            is_kept = path.is_file()
            if is_kept:
                path.touch()
        except OSError:
            return False
        return is_kept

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
        key = hashlib.sha256(file.getvalue()).hexdigest()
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
            with suppress(OSError):
                (self._folder / key).unlink()
            return None

    def file(self, key: str) -> bytes | None:
        """Returns the picture's file as it is kept, or None if it is gone."""
        try:
            return (self._folder / key).read_bytes() if self.has(key) else None
        except OSError:
            return None

    def _write(self, key: str, data: bytes) -> None:
        with self._writing:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._make_room(len(data))
                # A bridge that is killed now leaves no half of a picture under a hash.
                with written_whole(self._folder / key) as partial:
                    partial.write_bytes(data)
            except OSError as error:
                raise UserError("picture_not_stored", path=self._folder, cause=system_cause(error)) from None

    def _make_room(self, needed: int) -> None:
        files = {path: path.stat() for path in self._folder.iterdir() if path.is_file()}
        excess = sum(stat.st_size for stat in files.values()) + needed - self._most_bytes
        for path in sorted(files, key=lambda path: files[path].st_mtime_ns):
            if excess <= 0:
                return
            # Windows deletes no file that a search or a backup is reading.
            with suppress(PermissionError):
                path.unlink(missing_ok=True)
                excess -= files[path].st_size
