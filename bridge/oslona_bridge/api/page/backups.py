"""The review page's calls about backups."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.basics.fields import Model, Text
from oslona_bridge.files.disk_and_zip import read_errors_in_words
from oslona_bridge.log.backups import BACKUPS, MOST_BACKUP_BYTES, Backup, delete_backup, kept_backup, kept_backups
from oslona_bridge.log.rescue import last_damaged
from oslona_bridge.log.restoring import restore, unpacked
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.jobs import Job, on_thread
from oslona_bridge.server.transfers import Download, FilePart, Upload
from oslona_bridge.storage.whole_files import partial_name, written_whole
from oslona_bridge.text.printable import printable


class BackupName(Model):
    name: Text


class KeptBackups(Model):
    folder: str
    backups: list[Backup]


class RestoredBackup(Model):
    decisions: int
    replaced: str
    """The name of the backup that holds what was replaced."""


class BackupCalls:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._folder = hub, hub.data_dir
        self._upload = Upload(hub.data_dir)

    @call("log.damaged", by=Caller.PAGE)
    def last_damaged(self, _: Model) -> Job[str | None]:
        """Returns the name under which a damaged log was last kept."""
        return on_thread(lambda: printable(path.name) if (path := last_damaged(self._folder)) else None)

    @call("backups", by=Caller.OWN_PAGE)
    def listed(self, _: Model) -> Job[KeptBackups]:
        folder = self._folder
        return on_thread(
            lambda: KeptBackups(folder=printable((folder / BACKUPS).absolute()), backups=kept_backups(folder))
        )

    @call("backup.make", by=Caller.OWN_PAGE)
    def make(self, _: Model) -> Job[Backup]:
        return Job(lambda _: self._hub.log.back_up("request"))

    @call("backup.delete", by=Caller.OWN_PAGE)
    def delete(self, backup: BackupName) -> Job[None]:
        return on_thread(partial(delete_backup, self._folder, backup.name))

    @call("backup.download", by=Caller.OWN_PAGE)
    def download(self, backup: BackupName) -> Job[Download]:
        def opened() -> Download:
            with read_errors_in_words():
                path = kept_backup(self._folder, backup.name)
                return Download(size=path.stat().st_size, file=path.open("rb"), media_type="application/zip")

        return on_thread(opened)

    @call("backup.restore", by=Caller.OWN_PAGE)
    def restore(self, backup: BackupName) -> Awaitable[RestoredBackup]:
        return self._restore(lambda: self._restore_from(kept_backup(self._folder, backup.name), backup.name))

    @call("backup.restore_file", by=Caller.OWN_PAGE)
    async def restore_file(self, part: FilePart) -> RestoredBackup | None:
        if part.size > MOST_BACKUP_BYTES:
            raise UserError("not_a_backup")
        file = await self._upload.add(part.name, part.size, part.offset, part.data)
        return None if file is None else await self._restore(partial(self._restore_upload, file, part.name))

    def _restore(self, work: Callable[[], RestoredBackup]) -> asyncio.Future[RestoredBackup]:
        """A restore that has begun is finished, even if the page is closed."""

        async def restored() -> RestoredBackup:
            result = await self._hub.log.between_writes(work)
            await self._hub.follow_replacement()
            return result

        return asyncio.shield(restored())

    def _restore_upload(self, file: IO[bytes], name: str) -> RestoredBackup:
        """SQLite opens only a file that has a name."""
        copy = partial_name(self._folder / BACKUPS)
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
            with file, written_whole(copy) as unfinished, unfinished.open("wb") as target:
                shutil.copyfileobj(file, target)
        except OSError as error:
            raise UserError("file_not_received", path=copy.parent, cause=system_cause(error)) from None
        try:
            return self._restore_from(copy, name)
        finally:
            with suppress(OSError):
                copy.unlink()

    def _restore_from(self, source: Path, name: str) -> RestoredBackup:
        with unpacked(source, self._folder, name) as backup:
            restored = restore(backup, self._folder)
        return RestoredBackup(decisions=restored.decisions, replaced=restored.replaced.name)
