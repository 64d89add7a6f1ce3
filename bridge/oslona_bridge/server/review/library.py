"""The worlds and modules in Foundry's data folder, as the review page offers them. Every method reads the disk."""

from collections.abc import Callable
from pathlib import Path

from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError, phrase_of
from oslona_bridge.files.packages import data_folder, packages_with_scenes
from oslona_bridge.files.picture_files import PictureFiles
from oslona_bridge.files.places import explained
from oslona_bridge.files.shelves import Shelf, shelf_of_package
from oslona_bridge.server.review.replies import OfferedPackage, Packages


class Library:
    def __init__(self, find_data: Callable[[], Path]) -> None:
        self._find_data = find_data

    def packages(self) -> Packages:
        """A GM whose game is hosted has no data folder, so that is told as a fact and not raised as an error."""
        try:
            with explained():
                found = packages_with_scenes(data_folder(self._find_data()))
        except UserError as error:
            return Packages(packages=[], problem=phrase_of(error))
        return Packages(packages=[OfferedPackage(kind=it.kind, folder=it.folder.name, title=it.title) for it in found])

    def shelf(self, wanted: str, warnings: list[Phrase]) -> Shelf:
        """Lists the scenes of the world or module `KIND/FOLDER`."""
        with explained():
            data = data_folder(self._find_data())
            for package in packages_with_scenes(data, only=wanted):
                return shelf_of_package(package, PictureFiles(data, package), warnings)
        raise NotFoundError("package_gone")

    def pictures(self) -> PictureFiles:
        """Returns where to look for the pictures of an export, which names files under `Data` as a world does."""
        try:
            with explained():
                return PictureFiles(data_folder(self._find_data()))
        except UserError:
            return PictureFiles()
