"""The licence of everything in the download. A part whose licence cannot be found stops the build."""

import json
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

from oslona_bridge.finding import downloads
from tools.release.tools import ROOT, BuildError
from tools.release.windows_python import WindowsPython

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|third_?party)(?!.*\.(pyc?|docx|rtf)$)", re.IGNORECASE)
_PUBLIC_DOMAIN = "blessing"
"""SQLite's name for having no licence."""


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    texts: list[Path]
    source: str = ""
    """Where its makers publish it."""


def copy_licences(python: WindowsPython, bundled: Set[str], folder: Path) -> None:
    """Writes `Licences` into the program's folder, with one file for each part.

    `bundled` names the files of site-packages that went into the program.
    """
    libraries = [_library(it) for it in distributions(path=[str(python.libraries)]) if _is_bundled(it, bundled)]
    target = folder / "Licences"
    target.mkdir()
    for part in (*_interpreter(python.home, folder), *libraries, *_models(libraries)):
        if not part.texts:
            raise BuildError(f"{part.name} {part.version} is in the download, but came with no licence.")
        heading = f"{part.name} {part.version}\n{part.source}".strip()
        sections = [heading.encode(), *(f"---- {it.name} ----\n\n".encode() + it.read_bytes() for it in part.texts)]
        (target / f"{part.name}.txt").write_bytes(b"\n\n".join(sections))
    # It credits the makers of the maps that the model's heads learnt from.
    (target / "finding-model.txt").write_bytes((ROOT / "docs" / "finding-model.md").read_bytes())


def _is_bundled(library: Distribution, bundled: Set[str]) -> bool:
    return any(file.as_posix() in bundled for file in library.files or ())


def _library(library: Distribution) -> Part:
    texts = [Path(str(file.locate())) for file in library.files or () if _LICENCE_FILE.search(file.name)]
    addresses = [*library.metadata.get_all("Home-page", []), *library.metadata.get_all("Project-URL", [])]
    return Part(library.name, library.version, texts, "\n".join(addresses))


def _interpreter(home: Path, folder: Path) -> Iterator[Part]:
    """python.org's licence file covers the libraries that come with its Python. conda has a package for each."""
    if not (home / "conda-meta").is_dir():
        yield Part("python", "", list(home.glob("LICENSE.txt")))
        return
    shipped = {file.name.lower() for file in folder.rglob("*.dll")}
    for record in sorted((home / "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        if package["license"] != _PUBLIC_DOMAIN and shipped & {Path(file).name.lower() for file in package["files"]}:
            files = sorted(Path(package["extracted_package_dir"], "info", "licenses").rglob("*"))
            texts = [file for file in files if file.is_file() and _LICENCE_FILE.search(file.name)]
            yield Part(package["name"], package["version"], texts)


def _models(libraries: list[Part]) -> list[Part]:
    """The weights come as bare files. Their licence is Apache 2.0, whose plain text safetensors carries."""
    texts = [text for part in libraries if part.name == "safetensors" for text in part.texts]
    apache = [text for text in texts if b"Apache License" in text.read_bytes()]
    return [Part(it.name, "by Meta, unchanged", apache, it.page) for it in downloads.ALL_WEIGHTS]
