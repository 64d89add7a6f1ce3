"""The files by which Foundry installs the module from an address, and the wheel that goes with them."""

import json
import re
import zipfile
from pathlib import Path

from oslona_bridge.basics.about import VERSION
from oslona_bridge.storage.whole_files import write_whole, written_whole
from tools.release.tools import ROOT, BuildError, build_wheel

MODULE = ROOT / "foundry-module"
MANIFEST_NAME = "module.json"
ZIP_NAME = "module.zip"

_REPOSITORY = re.compile(r"(https://[\w.-]+(?::\d+)?/[\w.-]+/[\w.-]+?)(?:\.git)?/?", re.ASCII)


def write_release(output: Path, repository: str, tag: str | None) -> list[Path]:
    """Writes the manifest, the module's zip and the wheel into `output`, and returns their paths."""
    manifest = json.dumps(_manifest(repository, tag or f"v{VERSION}"), ensure_ascii=False, indent=2).encode() + b"\n"
    write_whole(output / MANIFEST_NAME, manifest)
    with (
        written_whole(output / ZIP_NAME) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        # Foundry looks for updates at the address in the installed manifest, so the zip has the same one.
        archive.writestr(MANIFEST_NAME, manifest)
        archive.write(ROOT / "LICENSE", "LICENSE")
        for file in sorted(MODULE.rglob("*")):
            if file.is_file() and file != MODULE / MANIFEST_NAME:
                archive.write(file, file.relative_to(MODULE))
    return [output / MANIFEST_NAME, output / ZIP_NAME, build_wheel(output)]


def _manifest(repository: str, tag: str) -> dict[str, object]:
    """`manifest` always leads to the newest release, and `download` to this one. The paths are GitHub's."""
    if not (found := _REPOSITORY.fullmatch(repository)):
        raise BuildError(f"{repository!r} is not a repository's address, which has the form https://HOST/OWNER/NAME.")
    if tag.removeprefix("v") != VERSION:
        raise BuildError(f"The tag {tag!r} does not name the version in pyproject.toml, which is {VERSION}.")
    manifest = json.loads((MODULE / MANIFEST_NAME).read_bytes())
    if manifest["version"] != VERSION:
        raise BuildError(f"module.json has version {manifest['version']}, and pyproject.toml has {VERSION}.")
    return {
        **manifest,
        "url": found[1],
        "manifest": f"{found[1]}/releases/latest/download/{MANIFEST_NAME}",
        "download": f"{found[1]}/releases/download/{tag}/{ZIP_NAME}",
    }
