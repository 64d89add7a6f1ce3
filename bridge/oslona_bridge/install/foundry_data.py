"""Finding Foundry's user data, for the commands and the page alike.

An option on the command line comes first, then the folder that the GM named on the page, and then Foundry's usual
places. Whichever of them names a folder is final: if that folder is gone, looking further would find an old copy.
"""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import UserError, phrase_of, system_cause
from oslona_bridge.basics.fields import Model
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.storage.whole_files import read_state

SETUP_FILE = "setup.json"


class StoredSetup(Model):
    """What the page's Set-up tab keeps in Oslona's data folder."""

    format: Literal[1]
    steps: list[str]
    """The steps of the first run that are done."""
    foundry_data: str | None
    """The folder that the GM named."""


def read_setup(data_dir: Path) -> StoredSetup:
    return read_state(data_dir / SETUP_FILE, StoredSetup) or StoredSetup(format=1, steps=[], foundry_data=None)


def named_on_page(data_dir: Path) -> Path | None:
    """Returns the folder that the GM named on the page of the bridge that has this data folder."""
    named = read_setup(data_dir).foundry_data
    return Path(named) if named else None


def find_foundry_data(named: Path | None) -> Path:
    """Returns the folder called `Data`, with the worlds and modules. `named` is what the GM named on the page."""
    if named is None:
        return usual_data_dir(sys.platform, os.environ, Path.home())
    try:
        return data_dir_in(named)
    except UserError as error:
        raise UserError("named_folder_unusable", cause=phrase_of(error)) from None


def usual_data_dir(platform: str, environment: Mapping[str, str], home: Path) -> Path:
    """Returns the `Data` that Foundry uses if it is started with no options."""
    if platform == "win32":
        defaults = [Path(environment.get("LOCALAPPDATA") or home / "AppData" / "Local") / "FoundryVTT"]
    elif platform == "darwin":
        defaults = [home / "Library" / "Application Support" / "FoundryVTT"]
    else:
        shared = Path(environment.get("XDG_DATA_HOME") or home / ".local" / "share")
        defaults = [shared / "FoundryVTT", home / "FoundryVTT", Path("/local/FoundryVTT")]
    in_use = (moved or root for root in defaults if (moved := _moved_to(root)) or _has_data(root))
    root = Path(environment.get("FOUNDRY_VTT_DATA_PATH") or next(in_use, defaults[0]))
    if not _has_data(root):
        raise UserError("foundry_not_found", path=root)
    return root / "Data"


def data_dir_in(folder: Path) -> Path:
    """Returns the `Data` that a user means. People give the user data folder, its Data, or the modules folder."""
    folder = folder.absolute()
    try:
        if not folder.is_dir():
            raise UserError("foundry_folder_missing", path=folder)
        # A Foundry in a container points to a path that only the container has, so a dead pointer is passed over.
        for root in (_moved_to(folder), folder):
            if root and _has_data(root):
                return root / "Data"
        name = folder.resolve().name.lower()
        if name == "modules":
            return (folder if folder.name.lower() == name else folder.resolve()).parent
        if name == "data" or (folder / "modules").is_dir():
            return folder
        if any(folder.iterdir()):
            raise UserError("foundry_folder_wrong", path=folder)
        return folder / "Data"
    except OSError as error:
        raise UserError("foundry_folder_unreadable", path=folder, cause=system_cause(error)) from None


def _has_data(root: Path) -> bool:
    return os.path.isdir(root / "Data")  # noqa: PTH112 - Path.is_dir raises if access is denied


def _moved_to(root: Path) -> Path | None:
    """A GM who moves the data in Foundry's settings leaves a pointer in the old place."""
    with suppress(OSError, UserError, UnicodeError):
        moved = dig(jsontext.parse((root / "Config" / "options.json").read_text("utf-8-sig")), "dataPath")
        if isinstance(moved, str) and Path(moved).is_absolute():
            return Path(moved)
    return None
