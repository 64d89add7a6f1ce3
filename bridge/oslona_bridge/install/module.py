"""The module's files, copied or zipped."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from oslona_bridge.basics.about import module_dir

ID = "oslona"


def copy_module(modules: Path) -> Path:
    """An older copy is replaced whole, and put back if the new one cannot be written."""
    target = modules / ID
    if target.resolve() == module_dir().resolve():
        return target
    modules.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".oslona-", dir=modules) as scratch:
        old = Path(scratch, "old")
        if target.exists() or target.is_symlink():
            target.rename(old)
        try:
            shutil.copytree(module_dir(), target)
        except OSError:
            shutil.rmtree(target, ignore_errors=True)
            if old.exists():
                old.rename(target)
            raise
    return target


def zip_module(path: Path) -> None:
    source = module_dir()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(source.rglob("*")):
            if file.is_file():
                archive.write(file, f"{ID}/{file.relative_to(source).as_posix()}")
