"""A Python for Windows that holds the project and nothing by accident: native on Windows, under Wine on Linux."""

import platform
import shutil
import sys
import venv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from tools.release.tools import BuildError, announce, require, run
from tools.release.wine import require_wine, running_wine, windows_path

CACHE = user_cache_path("oslona-build", appauthor=False)
"""What is kept from one build to the next. It may be deleted at any time."""

_VERSION_UNDER_WINE = "3.11"
"""Later ones ask Windows questions that Wine 8 cannot answer, and die."""


@dataclass(frozen=True)
class WindowsPython:
    command: Sequence[str | Path]
    environment: Mapping[str, str] | None
    libraries: Path
    """Its site-packages."""
    home: Path
    """The folder of the interpreter itself, with its standard library and its licence."""

    def path(self, path: Path) -> str:
        """Returns a path as this Python sees it."""
        return str(path) if sys.platform == "win32" else windows_path(path)


@contextmanager
def windows_python(
    folder: Path, requirements: Sequence[str], wine_variables: Mapping[str, str] | None = None
) -> Iterator[WindowsPython]:
    """Makes a Python in an empty folder, and installs the requirements into it."""
    home = folder / "python"
    libraries = home / "Lib" / "site-packages"
    if sys.platform == "win32":
        if platform.machine() != "AMD64" or sys.maxsize < 2**32:
            raise BuildError("The download is for 64-bit Intel and AMD computers. Build it with a Python for those.")
        venv.create(home)
        _install(requirements, libraries, f"{sys.version_info.major}.{sys.version_info.minor}")
        yield WindowsPython([home / "Scripts" / "python.exe"], None, libraries, Path(sys.base_prefix))
    else:
        require_wine()
        shutil.copytree(conda_python(), home, ignore=shutil.ignore_patterns("*.pdb", "lib"))
        _install(requirements, libraries, _VERSION_UNDER_WINE)
        announce("Starting Wine")
        with running_wine(folder / "wine", home / "ucrtbase.dll", wine_variables or {}) as wine:
            # conda keeps SQLite, OpenSSL and the like here, and puts the folder on PATH when it is activated.
            environment = {**wine.environment, "WINEPATH": windows_path(home / "Library" / "bin")}
            yield WindowsPython(["wine", home / "python.exe"], environment, libraries, home)


def conda_python() -> Path:
    """Returns the folder of conda-forge's Python for Windows, which is fetched once."""
    home = CACHE / f"python-{_VERSION_UNDER_WINE}"
    finished = home / "finished"
    if not finished.exists():
        require("micromamba", "It fetches Windows' Python from conda-forge. Install it as its own manual says.")
        announce("Fetching Windows' Python")
        shutil.rmtree(home, ignore_errors=True)
        # The packages are unpacked in the cache too, since their licences are read from there.
        run(
            [
                *("micromamba", "create", "--yes", "--quiet", "--root-prefix", CACHE / "conda", "--prefix", home),
                *("--platform", "win-64", "--override-channels", "--channel", "conda-forge"),
                f"python={_VERSION_UNDER_WINE}",
            ]
        )
        finished.touch()
    return home


def _install(requirements: Sequence[str], libraries: Path, version: str) -> None:
    """uv chooses dependencies for the system that it is told of. pip would choose those of the one that it runs on."""
    announce("Installing the libraries for Windows")
    uv = sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable
    for_windows = "--python-platform", "windows", "--python-version", version, "--only-binary", ":all:"
    run([*uv, *for_windows, "--target", libraries, *requirements])
