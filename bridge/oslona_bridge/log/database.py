"""Opening the log for a piece of work, and telling the GM what is wrong when that fails."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from oslona_bridge.basics.errors import UserError, phrase, system_cause
from oslona_bridge.log import schema
from oslona_bridge.log.backups import Occasion, back_up
from oslona_bridge.log.file_format import PAGE_BYTES, Pages, has_foreign_wal, header_of, wal_of
from oslona_bridge.log.reading import has_words
from oslona_bridge.log.schema import FILE_NAME, MIGRATIONS, code_of, version_of
from oslona_bridge.storage.whole_files import dated_name, retry_while_busy
from oslona_bridge.text.catalogue import say

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

COMPANIONS = ("-wal", "-shm", "-journal")
"""The endings of the files that SQLite keeps beside the log while it is open."""
BUSY_SECONDS = 2.0

logger = logging.getLogger(__name__)


class LogError(UserError):
    """The log cannot be used."""


class DamagedLogError(LogError):
    """A rescue would make a sound log of what can still be read."""


class UnwritableLogError(LogError):
    """The log is read-only, or its disk is full."""


def with_log(folder: Path, work: Work[T], *, only_reads: bool = False) -> T:
    """Does the work on a connection of its own, in the calling thread. Transactions are the work's own business.

    The log is created, or brought up to date, as needed. SQLite writes beside a log even to read it, so where nothing
    can be written, work that only reads is done on a copy in memory.
    """
    with ExitStack() as stack:
        try:
            db = stack.enter_context(gate_of(folder).shared(partial(_opened, folder)))
        except UnwritableLogError:
            if not (only_reads and os.path.exists(folder / FILE_NAME)):  # noqa: PTH110 - Path.exists may raise
                raise
            db = _copy_in_memory(folder)
        stack.callback(db.close)
        try:
            return work(db)
        except (UserError, OSError):
            raise
        except Exception as error:
            # Damage may surface as any error at all, so the log itself is asked.
            if code_of(error) in (0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
                check(db, folder)
            if isinstance(error, sqlite3.Error):
                raise log_error(error, folder) from None
            raise


def with_sound_log(folder: Path, work: Work[T], *, only_reads: bool = False) -> T:
    """As `with_log`, once all of the log has been read and found sound."""

    def checked(db: sqlite3.Connection) -> T:
        check(db, folder)
        return work(db)

    return with_log(folder, checked, only_reads=only_reads)


def check(db: sqlite3.Connection, folder: Path) -> None:
    """Reads the whole log, and raises DamagedLogError unless it is sound."""
    try:
        if not schema.is_sound(db):
            raise damaged(folder)
    except sqlite3.Error as error:
        raise log_error(error, folder) from None


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Commits unless the block raises. Then closing the connection takes the block's changes back."""
    db.execute("BEGIN IMMEDIATE")
    # Writing to the first page raises its count of changes, by which a write-ahead log is matched to its log.
    db.execute(f"PRAGMA user_version = {version_of(db)}")
    yield
    db.execute("COMMIT")


def back_up_first(folder: Path, occasion: Occasion) -> Path:
    """Backs up what the caller's transaction is about to change, and raises a LogError if it cannot.

    That transaction holds the lock until its commit, so every roll is either in the backup or comes after the change.
    """
    try:
        with closing(connect(folder / FILE_NAME)) as unchanged:
            return back_up(unchanged, folder, occasion=occasion).path
    except UserError as error:
        raise UnwritableLogError(error.code, **error.values) from None


def connect(path: Path | None) -> sqlite3.Connection:
    """Opens a file, or with no path an empty database in memory.

    A URI would take a network share for a host, and a relative path might pass for one.
    """
    db = sqlite3.connect(path.absolute() if path else ":memory:", timeout=BUSY_SECONDS, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.create_function("has_words", -1, has_words, deterministic=True)
    # A large sort would otherwise need room on the system's disk.
    db.execute("PRAGMA temp_store = MEMORY")
    return db


def pages_of(folder: Path) -> Pages:
    """Reads the log without SQLite, and so without writing anything."""
    try:
        with gate_of(folder).alone():
            return Pages(folder / FILE_NAME)
    except OSError as error:
        raise log_error(error, folder) from None


def _copy_in_memory(folder: Path) -> sqlite3.Connection:
    pages, db = pages_of(folder), connect(None)
    try:
        if pages.header is None:
            raise damaged(folder)
        db.deserialize(pages.joined())
        if _is_out_of_date(db, folder):
            schema.migrate(db, len(MIGRATIONS))
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise log_error(error, folder) from None
    return db


def _opened(folder: Path, is_alone: bool) -> sqlite3.Connection:
    path = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_new = not path.exists()
        if is_alone:
            _inspect(folder)
        db = connect(path)
        try:
            _prepare(db, folder)
        except BaseException:
            db.close()
            # An empty file would be taken for a log that has lost everything.
            if is_new and not path.stat().st_size:
                path.unlink()
            raise
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        raise log_error(error, folder) from None
    return db


def _inspect(folder: Path) -> None:
    """Refuses what SQLite would change merely by opening it, and takes away a write-ahead log of some other file."""
    path = folder / FILE_NAME
    if has_foreign_wal(path):
        kept = dated_name(folder, "log-leftover", ".wal")
        retry_while_busy(lambda: wal_of(path).rename(kept))
        logger.warning(say("terminal.wal_set_aside", path=kept))
    if not path.exists():
        return
    header = header_of(path)
    if header is None:
        raise damaged(folder)
    if header.version > len(MIGRATIONS):
        raise LogError("log_newer", path=path)
    if not os.access(path, os.W_OK):
        raise _read_only(path)


def _is_out_of_date(db: sqlite3.Connection, folder: Path) -> bool:
    """Returns whether the log needs a migration. It refuses a newer log, and an older one that is damaged."""
    version = version_of(db)
    if version > len(MIGRATIONS):
        raise LogError("log_newer", path=folder / FILE_NAME)
    if version < len(MIGRATIONS) and not (schema.has_its_tables(db) and schema.has_sound_trees(db)):
        raise damaged(folder)
    return version < len(MIGRATIONS)


def _prepare(db: sqlite3.Connection, folder: Path) -> None:
    is_out_of_date = _is_out_of_date(db, folder)
    # Without `secure_delete`, what was pruned would stay in the file, and a rescue might bring it back.
    db.executescript(
        f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        " PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
    )
    if is_out_of_date:
        _bring_up_to_date(db, folder)


def _bring_up_to_date(db: sqlite3.Connection, folder: Path) -> None:
    """Migrates all the way or not at all, and only once a backup holds the log as it was."""
    with transaction(db):
        # Another program may have done it while this one waited for the lock.
        backup = back_up_first(folder, "migration") if 0 < version_of(db) < len(MIGRATIONS) else None
        try:
            schema.migrate(db, len(MIGRATIONS))
        except sqlite3.Error:
            # The log stays as it was, and each new try would leave one more copy of it.
            if backup:
                with suppress(OSError):
                    backup.unlink()
            raise
    if backup:
        logger.warning(say("terminal.log_migrated", path=backup))


def damaged(folder: Path) -> DamagedLogError:
    return DamagedLogError("log_damaged", path=folder / FILE_NAME)


def log_error(error: Exception, folder: Path) -> LogError:
    """Returns the error that tells a GM what is wrong with the log and what to do."""
    path, code = folder / FILE_NAME, code_of(error)
    is_garbled = isinstance(error, UnicodeDecodeError) or str(error) == "unsupported file format"
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or is_garbled:
        return damaged(folder)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return LogError("log_locked", path=path)
    if code in schema.CODES_OF_FULL_DISK or system_cause(error).code == "disk_full":
        return UnwritableLogError("log_disk_full", path=path)
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) or system_cause(error).code == "access_denied":
        return _read_only(path)
    return LogError("log_unusable", path=path, cause=system_cause(error))


def _read_only(path: Path) -> UnwritableLogError:
    return UnwritableLogError("log_unusable", path=path, cause=phrase("access_denied"))


def identity(folder: Path) -> tuple[int, int] | None:
    """Returns a value that changes when the log's file is replaced by another, or None if there is no such file."""
    try:
        status = (folder / FILE_NAME).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


class _Gate:
    """Keeps the threads of one process from the log's files while one of them handles those files by itself.

    Windows renames no file that is open. Elsewhere, closing any handle of a file drops every lock that the process has
    on it, SQLite's too. So only SQLite may touch the log while this process has a connection to it.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._inside = 0

    @contextmanager
    def shared(self, enter: Callable[[bool], T]) -> Iterator[T]:
        """Yields what `enter` returns. Threads call it one at a time, and it is told whether nobody else is inside."""
        with self._changed:
            entered = enter(self._inside == 0)
            self._inside += 1
        try:
            yield entered
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Waits until every other thread has left, and keeps them out."""
        with self._changed:
            self._changed.wait_for(lambda: self._inside == 0)
            yield


_gates: dict[Path, _Gate] = {}


def gate_of(folder: Path) -> _Gate:
    return _gates.setdefault(folder.resolve(), _Gate())
