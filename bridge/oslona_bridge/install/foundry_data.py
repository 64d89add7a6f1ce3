"""Where Foundry keeps its user data."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.foundry.lenient import dig


def find_modules_dir(platform: str, environment: Mapping[str, str], home: Path) -> Path:
    return find_data_dir(platform, environment, home) / "modules"


def find_data_dir(platform: str, environment: Mapping[str, str], home: Path) -> Path:
    """Returns the folder named `Data`, which holds the worlds, the modules and their pictures."""
    if platform == "win32":
        defaults = [Path(environment.get("LOCALAPPDATA") or home / "AppData" / "Local") / "FoundryVTT"]
    elif platform == "darwin":
        defaults = [home / "Library" / "Application Support" / "FoundryVTT"]
    else:
        shared = Path(environment.get("XDG_DATA_HOME") or home / ".local" / "share")
        defaults = [shared / "FoundryVTT", home / "FoundryVTT", Path("/local/FoundryVTT")]
    given = [Path(path)] if (path := environment.get("FOUNDRY_VTT_DATA_PATH")) else []
    for root in (*given, *map(_redirected, defaults)):
        with suppress(OSError):
            if (root / "Data").is_dir():
                return root / "Data"
    raise UserError("foundry_not_found", path=_redirected(defaults[0]))


def data_dir_in(folder: Path) -> Path:
    """Returns the folder named `Data` that a user means by this one. It raises only a UserError."""
    try:
        return modules_dir_in(folder.absolute()).parent
    except OSError as error:
        raise UserError("foundry_folder_unreadable", path=folder, cause=system_cause(error)) from None


def modules_dir_in(folder: Path) -> Path:
    """People give the user data folder, its Data, or the modules folder itself."""
    if not folder.is_dir():
        raise UserError("foundry_folder_missing", path=folder)
    root = _redirected(folder)
    if (root / "Data").is_dir():
        return root / "Data" / "modules"
    name = folder.resolve().name.lower()
    if name == "modules":
        return folder
    if name == "data" or (folder / "modules").is_dir():
        return folder / "modules"
    if any(folder.iterdir()):
        raise UserError("foundry_folder_wrong", path=folder)
    return folder / "Data" / "modules"


def _redirected(root: Path) -> Path:
    """A GM who moved the data leaves a pointer in the old place."""
    with suppress(OSError, UserError, UnicodeError):
        moved = dig(jsontext.parse((root / "Config" / "options.json").read_text("utf-8-sig")), "dataPath")
        if isinstance(moved, str) and moved and (Path(moved) / "Data").is_dir():
            return Path(moved)
    return root
