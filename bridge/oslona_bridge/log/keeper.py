"""The log for a running bridge: all work happens on other threads, and a failure never reaches a ruling."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from oslona_bridge.basics.errors import Phrase, UserError, phrase_of
from oslona_bridge.basics.limits import MAX_WAITING_WRITES
from oslona_bridge.log import database
from oslona_bridge.log.backups import Backup, Occasion, back_up, described
from oslona_bridge.log.database import DamagedLogError, LogError, Work, identity, with_log, with_sound_log
from oslona_bridge.log.reading import Filter
from oslona_bridge.log.rescue import rescue
from oslona_bridge.log.schema import FILE_NAME, is_sound
from oslona_bridge.log.writing import prune
from oslona_bridge.text.catalogue import in_words, say

T = TypeVar("T")

BATCH = 200
OPENING_SECONDS = 2
"""The bridge's start waits this long for the log to be checked. A longer check goes on behind it, and writes wait."""
logger = logging.getLogger(__name__)


class _Waiting(NamedTuple):
    prepare: Callable[[], Work[Any]]
    done: asyncio.Future[Any]


class Keeper:
    """Opens the log afresh for each batch of writes.

    A connection that stayed open would go on writing to a file that a GM has deleted, moved or replaced, and would
    leave its write-ahead log beside whatever file took that one's place.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem: Phrase | None = None
        """Why the last write failed, if it did."""
        self._thread = ThreadPoolExecutor(1, "log")
        self._last_file: tuple[int, int] | None = None
        """The identity of the file that the last batch went to. Any other file is checked before it is written to."""
        self._waiting: list[_Waiting] = []
        self._writer: asyncio.Task[None] | None = None

    async def open(self) -> None:
        await asyncio.wait([self.between_writes(self._check)], timeout=OPENING_SECONDS)

    async def close(self) -> None:
        if self._writer:
            await self._writer
        await asyncio.to_thread(self._thread.shutdown)

    def write(self, work: Work[T]) -> asyncio.Future[T]:
        """The future is done once the work is on the disk. Writes that wait together share one commit."""
        return self.prepare_and_write(lambda: work)

    def prepare_and_write(self, prepare: Callable[[], Work[T]]) -> asyncio.Future[T]:
        """As `write`, for work that is slow to make ready. `prepare` runs on the log's thread, in no transaction."""
        if len(self._waiting) >= MAX_WAITING_WRITES:
            raise LogError("log_backlog")
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(prepare, done))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all())
        return done

    async def read(self, work: Work[T]) -> T:
        return await self._with_rescue(asyncio.to_thread, partial(with_log, self.folder, work, only_reads=True))

    async def back_up(self, occasion: Occasion) -> Backup:
        """Adds a backup to the data folder's own, or raises a UserError. Rolls go on being written meanwhile."""

        def write(db: sqlite3.Connection) -> Backup:
            return described(back_up(db, self.folder, occasion=occasion).path)

        return await self._with_rescue(asyncio.to_thread, partial(with_sound_log, self.folder, write, only_reads=True))

    async def prune(self, chosen: Filter) -> int:
        """Backs the log up and deletes the chosen decisions, or raises a UserError. Returns how many there were."""
        return (await self._with_rescue(self.between_writes, partial(prune, self.folder, chosen))).decisions

    async def _with_rescue(self, run: Callable[[Callable[[], T]], Awaitable[T]], work: Callable[[], T]) -> T:
        """Has `run` do the work on another thread. If that meets damage, the log is rescued and it is done again."""
        try:
            return await run(work)
        except DamagedLogError:
            await self.between_writes(self._check)
            return await run(work)

    def between_writes(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Does work on the log's own thread. Rolls that arrive meanwhile wait, and are written after it."""
        return asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def _write_all(self) -> None:
        while batch := self._waiting[:BATCH]:
            del self._waiting[:BATCH]
            results = await self.between_writes(partial(self._write_batch, batch))
            for waiting, result in zip(batch, results, strict=True):
                if waiting.done.cancelled():
                    continue
                if isinstance(result, Exception):
                    waiting.done.set_exception(result)
                else:
                    waiting.done.set_result(result)

    def _write_batch(self, batch: list[_Waiting]) -> list[Any]:
        """Returns the result or the error of each write."""
        return self._commit([_prepared(waiting.prepare) for waiting in batch])

    def _check(self) -> None:
        self._last_file = None
        self._commit([])

    def _commit(self, works: list[Work[Any]]) -> list[Any]:
        try:
            try:
                results = self._transact(works)
            except DamagedLogError:
                self._last_file, rescued = None, rescue(self.folder)
                logger.warning(say("terminal.log_rescued", path=rescued.kept_as, count=rescued.decisions))
                results = self._transact(works)
        except (LogError, OSError) as error:
            failure = error if isinstance(error, LogError) else database.log_error(error, self.folder)
            problem = phrase_of(failure)
            if self.problem != problem:
                logger.warning(say("terminal.log_failing", cause=in_words(problem)))
            self.problem = problem
            return [LogError(failure.code, **failure.values) for _ in works]
        if self.problem:
            logger.warning(say("terminal.log_works"))
        self.problem = None
        return results

    def _transact(self, works: list[Work[Any]]) -> list[Any]:
        path = self.folder / FILE_NAME
        if self._last_file and self._last_file != identity(self.folder):
            logger.warning(say("terminal.log_replaced", path=path))
            self._last_file = None

        def transact(db: sqlite3.Connection) -> list[Any]:
            opened = identity(self.folder)
            if opened != self._last_file:
                database.check(db, self.folder)
            self._last_file = opened
            with database.transaction(db):
                results = [_alone(db, work) for work in works]
            if opened is None or opened != identity(self.folder):
                raise LogError("log_removed", path=path)
            return results

        return with_log(self.folder, transact)


def _prepared(prepare: Callable[[], Work[T]]) -> Work[T | Exception]:
    """A write that cannot be made ready has the error for its result, and the rest of its batch goes on."""
    try:
        return prepare()
    except Exception as error:
        failure = error
        return lambda _: failure


def _alone(db: sqlite3.Connection, work: Work[T]) -> T | Exception:
    """A write that fails for its own reasons does not take the rest of its batch with it."""
    db.execute("SAVEPOINT one")
    result: T | Exception
    try:
        result = work(db)
    except sqlite3.Error:
        raise
    except Exception as error:
        db.execute("ROLLBACK TO one")
        if not isinstance(error, UserError) and not is_sound(db):
            raise
        result = error
    db.execute("RELEASE one")
    return result
