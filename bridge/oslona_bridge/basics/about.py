"""The installed product: its version, and where its files lie."""

from importlib.metadata import version
from pathlib import Path

from platformdirs import user_data_path

VERSION = version("oslona")
PACKAGE = Path(__file__).parents[1]


def default_data_dir() -> Path:
    return user_data_path("oslona", appauthor=False)


def module_dir() -> Path:
    """Returns the Foundry module's folder, which is inside the wheel, or beside the package in a checkout."""
    packaged = PACKAGE / "foundry-module"
    return packaged if packaged.is_dir() else PACKAGE.parents[1] / "foundry-module"
