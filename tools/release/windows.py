"""The download for Windows: a zip of one folder, which PyInstaller fills as `frozen/oslona.spec` says."""

import asyncio
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

from oslona_bridge.basics.about import VERSION
from oslona_bridge.finding import downloads
from oslona_bridge.storage.whole_files import written_whole
from oslona_bridge.text.catalogue import LANGUAGES, say
from tools.release.licences import copy_licences
from tools.release.needed_libraries import missing_libraries
from tools.release.tools import ROOT, BuildError, announce, build_wheel, run
from tools.release.windows_python import CACHE, WindowsPython, windows_python

FILE_NAME = f"Oslona-{VERSION}-windows.zip"
MOST_BYTES = 350_000_000


def build_download(output: Path, weights_dir: Path | None) -> Path:
    """Writes the zip into `output`, and returns its path. A build that fails leaves an earlier zip as it was."""
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="oslona-build-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        with windows_python(scratch, [f"{build_wheel(scratch)}[find,tray]", "pyinstaller>=6.10,<7"]) as python:
            weights_files = [_weights_in(weights_dir, it) for it in downloads.ALL_WEIGHTS]
            announce("Freezing the program")
            folder, bundled = _freeze(python, scratch)
            copy_licences(python, bundled, folder)
        if missing := missing_libraries(folder):
            raise BuildError(f"The program needs libraries that neither it nor Windows has: {', '.join(missing)}.")
        place = folder / "_internal" / "oslona_bridge" / downloads.BUNDLED_FOLDER.name
        place.mkdir()
        for file in weights_files:
            shutil.copyfile(file, place / file.name)
        _write_notes(folder)
        announce("Zipping it")
        return _zip(folder, output / FILE_NAME)


def _weights_in(folder: Path | None, weights: downloads.PublishedWeights) -> Path:
    if folder is None and not weights.is_in(CACHE):
        announce(f"Fetching the model from {weights.page}")
        asyncio.run(downloads.download_weights(weights, CACHE, lambda _count: None))
    return weights.verified_in(folder or CACHE)


def _freeze(python: WindowsPython, scratch: Path) -> tuple[Path, set[str]]:
    """Returns the program's folder, and the files of site-packages that went into it, as paths within that."""
    listing = scratch / "bundled.json"
    run(
        [
            *(*python.command, "-m", "PyInstaller", "--log-level", "WARN"),
            *("--workpath", python.path(scratch / "work"), "--distpath", python.path(scratch / "frozen")),
            python.path(ROOT / "tools" / "release" / "frozen" / "oslona.spec"),
            *("--", python.path(listing)),
        ],
        python.environment,
    )
    return scratch / "frozen" / "Oslona", set(json.loads(listing.read_bytes()))


def _write_notes(folder: Path) -> None:
    for language in LANGUAGES:
        note = folder / say("tray.note_name", language)
        note.write_text(say("tray.note", language, version=VERSION) + "\n", "utf-8-sig", newline="\r\n")


def _zip(folder: Path, target: Path) -> Path:
    with written_whole(target) as partial:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in sorted(folder.rglob("*")):
                if file.is_file():
                    archive.write(file, file.relative_to(folder.parent))
        if (size := partial.stat().st_size) > MOST_BYTES:
            raise BuildError(f"The zip has {size / 1e6:.0f} MB, and may have {MOST_BYTES / 1e6:.0f} MB at most.")
    return target
