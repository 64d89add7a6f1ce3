"""A backup's file: a zip of the log, the drafts of prepared scenes and the maps' pictures.

The pairing file is left out, because a backup may be passed on, and restoring one must not undo a revoked allowance.
The model and its embeddings can be fetched and worked out again.
"""

import sqlite3
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.fields import Count, Model, Text
from oslona_bridge.log.schema import FILE_NAME
from oslona_bridge.storage.whole_files import PARTIAL_SUFFIX, dated_name, written_whole

FORMAT = 1
MANIFEST_NAME = "backup.json"
MOST_MANIFEST_BYTES = 2**20
BACKUPS, DRAFTS, PICTURES = "backups", "drafts", "pictures"
"""These are folders in the data folder. The last two have the same names in a backup."""

Occasion = Literal["request", "restore", "migration"]
"""A backup is made at the GM's request, or by itself before a restore or a migration."""
STEMS = {"request": "oslona-backup", "restore": "oslona-before-restore", "migration": "oslona-before-migration"}


class Manifest(Model):
    format: Count
    oslona: Text
    """The version that made the backup."""
    time: Count
    """Milliseconds since 1970, UTC."""
    occasion: Occasion
    decisions: Count
    drafts: Count
    pictures: Count


def new_backup_path(folder: Path, occasion: Occasion) -> Path:
    """Returns a free name among the backups that a data folder keeps."""
    (folder / BACKUPS).mkdir(parents=True, exist_ok=True)
    return dated_name(folder / BACKUPS, STEMS[occasion], ".zip")


def write_backup(db: sqlite3.Connection, folder: Path, target: Path, occasion: Occasion) -> Manifest:
    """Writes the log as it is at one moment, while others go on using it, with the files of its data folder.

    Neither a restore nor a migration takes a picture away, so the backups before those hold none.
    """
    with written_whole(target) as partial, zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive:
        snapshot = partial.with_suffix(f".log{PARTIAL_SUFFIX}")
        try:
            db.execute("VACUUM INTO ?", (str(snapshot.absolute()),))
            decisions = _count_decisions(snapshot)
            archive.write(snapshot, FILE_NAME, zipfile.ZIP_DEFLATED, compresslevel=1)
        finally:
            snapshot.unlink(missing_ok=True)
        manifest = Manifest(
            format=FORMAT,
            oslona=VERSION,
            time=int(time.time() * 1000),
            occasion=occasion,
            decisions=decisions,
            drafts=sum(file.suffix == ".json" for file in _added(archive, folder, DRAFTS)),
            pictures=len(list(_added(archive, folder, PICTURES))) if occasion == "request" else 0,
        )
        archive.writestr(MANIFEST_NAME, manifest.model_dump_json())
    return manifest


def _count_decisions(snapshot: Path) -> int:
    with closing(sqlite3.connect(snapshot.absolute())) as db:
        return int(db.execute("SELECT count(*) FROM decisions").fetchone()[0])


def _added(archive: zipfile.ZipFile, folder: Path, name: str) -> Iterator[Path]:
    """Adds the files of a folder, and yields each. The running bridge may delete one meanwhile."""
    for file in sorted((folder / name).rglob("*")):
        if file.is_file() and not file.name.endswith(PARTIAL_SUFFIX.lstrip(".")):
            with suppress(FileNotFoundError):
                archive.write(file, file.relative_to(folder).as_posix())
                yield file
