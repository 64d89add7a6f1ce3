"""The review page's calls about backups. A backup travels in parts, and is never held in memory."""

import asyncio
from base64 import b64encode
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Base64Bytes, Field

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.basics.fields import Count, Model, Text
from oslona_bridge.files.places import explained
from oslona_bridge.log.backups import (
    BACKUPS,
    MOST_BACKUP_BYTES,
    Backup,
    delete_backup,
    kept_backup,
    kept_backups,
)
from oslona_bridge.log.rescue import last_damaged
from oslona_bridge.log.restoring import restore, unpacked
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.key_holder import for_key_holder
from oslona_bridge.server.review.signatures import Signature
from oslona_bridge.server.rpc import Handlers, Peer
from oslona_bridge.storage.whole_files import PARTIAL_SUFFIX
from oslona_bridge.text.printable import printable

PART_BYTES = 2**19

UploadId = Annotated[str, Field(pattern=r"^[0-9a-f]{8,64}$")]
"""The page makes one up for each file that it sends."""


class BackupName(Model):
    name: Text


class BackupOffset(BackupName):
    offset: Count


class BackupPart(Model):
    upload: UploadId
    offset: Count
    data: Base64Bytes


class Restore(BackupName):
    upload: UploadId | None = None
    """With this, the backup is the file that has been sent, and `name` is only what errors call it."""


class KeptBackups(Model):
    folder: str
    backups: list[Backup]


class RestoredBackup(Model):
    decisions: int
    replaced: str
    """The name of the backup that holds what was replaced."""


CALLS = {
    "log.damaged": Signature(Model, str | None),
    "backups": Signature(Model, KeptBackups),
    "backup.make": Signature(Model, Backup),
    "backup.delete": Signature(BackupName, None),
    "backup.read": Signature(BackupOffset, str),
    "backup.upload": Signature(BackupPart, None),
    "backup.restore": Signature(Restore, RestoredBackup),
}


class BackupCalls:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self._hub, self._peer = hub, peer
        self._log, self._folder = hub.log, hub.data_dir

    def handlers(self) -> Handlers:
        job = self._peer.job
        handlers: Handlers = {
            "backups": lambda _: job(asyncio.to_thread(self._list)),
            "backup.make": lambda _: job(self._log.back_up("request")),
            "backup.delete": lambda call: job(asyncio.to_thread(delete_backup, self._folder, call.name)),
            "backup.read": lambda call: job(asyncio.to_thread(self._read, call)),
            # This is no job, so that the parts are written in order.
            "backup.upload": lambda call: asyncio.to_thread(self._take, call),
            # A restore that has begun is finished, even if the page is closed.
            "backup.restore": lambda call: asyncio.shield(self._restore(call)),
        }
        return {
            "log.damaged": lambda _: job(asyncio.to_thread(self._last_damaged)),
            **for_key_holder(self._hub, self._peer, handlers),
        }

    def _last_damaged(self) -> str | None:
        """Returns the name under which a damaged log was last kept."""
        path = last_damaged(self._folder)
        return printable(path.name) if path else None

    def _list(self) -> KeptBackups:
        return KeptBackups(folder=printable((self._folder / BACKUPS).absolute()), backups=kept_backups(self._folder))

    def _read(self, call: BackupOffset) -> str:
        """Returns a part of a backup in base64, which is empty past its end."""
        with explained(), kept_backup(self._folder, call.name).open("rb") as file:
            file.seek(min(call.offset, MOST_BACKUP_BYTES))
            return b64encode(file.read(PART_BYTES)).decode()

    def _take(self, call: BackupPart) -> None:
        path = self._uploaded(call.upload)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                if file.tell() != call.offset:
                    raise UserError("part_out_of_order")
                if call.offset + len(call.data) > MOST_BACKUP_BYTES:
                    raise UserError("not_a_backup")
                file.write(call.data)
        except (OSError, UserError) as error:
            _forget(path)
            if isinstance(error, UserError):
                raise
            raise UserError("backup_unwritable", path=path.parent, cause=system_cause(error)) from None

    async def _restore(self, call: Restore) -> RestoredBackup:
        restored = await self._log.between_writes(partial(self._restore_files, call))
        # Otherwise the next change to a scene that is open would be saved over its restored draft.
        await self._hub.drafts.read_again()
        return restored

    def _restore_files(self, call: Restore) -> RestoredBackup:
        source = self._uploaded(call.upload) if call.upload else kept_backup(self._folder, call.name)
        try:
            with unpacked(source, self._folder, call.name) as backup:
                restored = restore(backup, self._folder)
        finally:
            if call.upload:
                _forget(source)
        return RestoredBackup(decisions=restored.decisions, replaced=restored.replaced.name)

    def _uploaded(self, upload: str) -> Path:
        return self._folder / BACKUPS / f"upload-{upload}{PARTIAL_SUFFIX}"


def _forget(upload: Path) -> None:
    with suppress(OSError):
        upload.unlink()
