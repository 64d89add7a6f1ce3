"""The data folder's `drafts`. Every method reads or writes the disk, so use a thread.

Each draft is one JSON file. What is large and never changes lies in `files`, under its hash: the scene as it was
opened, the file that was dropped, the pictures that the GM gave it, and long lists of changes.
"""

import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import orjson
from pydantic import ValidationError

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.format_1 import FirstDraft, migrated, with_colours
from oslona_bridge.drafts.stored import FORMAT, StoredDraft, as_json
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.storage.by_hash import HashStore, hash_of
from oslona_bridge.storage.whole_files import retry_while_busy, write_whole

SPARE_FILES = 5
"""Of the files that no draft needs, the newest few stay, so that a file that was only looked at survives a reload."""

_DRAFT_NAME = re.compile(r"[0-9a-f]{32}(-[0-9a-f]{8})?\.json")
_LIST_OF_CHANGES = b'[{"collection":'
"""A file that begins so may name a picture in its turn."""
_HASH = re.compile(rb"[0-9a-f]{64}")


class DamagedDraftError(UserError):
    """The file is there, and is no draft of any version."""


class LargeParts:
    """The hashes of the large things in one draft. Each is worked out once, since none is ever changed in place."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str]] = {}
        """Each thing with its hash, by its `id`. Holding the thing keeps that from being given to another."""
        self._wanted: dict[str, Callable[[], bytes]] = {}

    def hash_of(self, thing: object, content: Callable[[], bytes]) -> str:
        """Notes that the next save names this thing."""
        if id(thing) not in self._known:
            self._known[id(thing)] = thing, hash_of(content())
        key = self._known[id(thing)][1]
        self._wanted[key] = content
        return key

    def take_wanted(self) -> dict[str, Callable[[], bytes]]:
        """Returns what gives the content of each thing that was named since the last save, and forgets the others."""
        wanted, self._wanted = self._wanted, {}
        self._known = {number: it for number, it in self._known.items() if it[1] in wanted}
        return wanted


class DraftFolder:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "drafts"
        self._files = HashStore(self._folder / "files", most_bytes=0, least_files=SPARE_FILES, needed=self._named_files)
        # Windows cannot replace a file while another thread reads it.
        self._lock = threading.RLock()
        self._being_named: set[str] = set()
        """The files of the draft that is being written, which no file on the disk names yet."""

    def keys(self) -> list[str]:
        try:
            return [path.stem for path in self._folder.iterdir() if _DRAFT_NAME.fullmatch(path.name)]
        except OSError:
            return []

    def read(self, key: str) -> StoredDraft | None:
        """Returns None if there is no such draft, and raises a UserError if there is one that cannot be used."""
        path = self._path(key)
        try:
            with self._lock:
                content = orjson.loads(path.read_bytes())
            if isinstance(version := dig(content, "format"), int) and version > FORMAT:
                raise UserError("draft_from_later_version", name=str(content.get("name"))[:200])
            if version != 1:
                return StoredDraft.model_validate(content, context=lambda it: orjson.loads(self.file(it) or b""))
            first = FirstDraft.model_validate(content)
            return migrated(*with_colours(first, self._json_file(first.opened) or {}))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UserError("draft_unopenable", path=path, cause=system_cause(error)) from None
        except (orjson.JSONDecodeError, ValidationError):
            raise DamagedDraftError("draft_damaged", path=path) from None

    def stamp_of(self, key: str) -> str | None:
        """Returns a value that is different after each save of a draft, or None if there is no such draft."""
        try:
            with self._lock:
                status = self._path(key).stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UserError("draft_unopenable", path=self._path(key), cause=system_cause(error)) from None
        return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"

    def opened_source(self, key: str) -> Json | None:
        """Returns the export that a draft was last laid over, or None if that has been lost."""
        with suppress(OSError, orjson.JSONDecodeError, ValidationError), self._lock:
            content = orjson.loads(self._path(key).read_bytes())
            source = self._json_file(str(dig(content, "opened")))
            is_first = source and content["format"] == 1
            return with_colours(FirstDraft.model_validate(content), source or {})[1] if is_first else source
        return None

    def write(self, key: str, draft: StoredDraft, large: LargeParts, picture: bytes | None) -> None:
        """Writes the files that the draft names and the folder lacks, and then the draft."""

        def hash_of_list(changes: tuple[Change, ...]) -> str:
            return large.hash_of(changes, lambda: as_json([it.model_dump() for it in changes]))

        content = as_json(draft.model_dump(context=hash_of_list))
        files = large.take_wanted() | ({hash_of(picture): lambda: picture} if picture else {})
        with self._lock:
            self._being_named = set(files)
            try:
                for name in (it for it in files if not self._files.has(it)):
                    self._files.write(name, files[name]())
                write_whole(self._path(key), content)
            except OSError as error:
                raise self._not_saved(error) from None
            finally:
                self._being_named = set()

    def set_aside(self, key: str) -> Path:
        """Gives a damaged draft another name, so that the scene's next draft does not replace it."""
        aside = self._path(f"{key}-{secrets.token_hex(4)}")
        try:
            with self._lock:
                retry_while_busy(lambda: self._path(key).rename(aside))
        except OSError as error:
            raise self._not_saved(error) from None
        return aside

    def delete(self, key: str) -> None:
        try:
            with self._lock:
                retry_while_busy(lambda: self._path(key).unlink(missing_ok=True))
        except OSError as error:
            raise UserError("draft_not_discarded", path=self._path(key), cause=system_cause(error)) from None
        with self._lock:
            self._files.tidy()

    def file(self, key: str) -> bytes | None:
        """Returns None if the file is gone or damaged."""
        with self._lock:
            data = self._files.read(key) if _HASH.fullmatch(key.encode()) else None
        return data if data is not None and hash_of(data) == key else None

    def keep_file(self, data: bytes) -> str:
        """Returns the hash under which the file is now kept."""
        key = hash_of(data)
        try:
            with self._lock:
                self._files.write(key, data)
        except OSError as error:
            raise self._not_saved(error) from None
        return key

    def _json_file(self, key: str) -> Json | None:
        with suppress(orjson.JSONDecodeError):
            return source if isinstance(source := orjson.loads(self.file(key) or b""), dict) else None
        return None

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _not_saved(self, error: OSError) -> UserError:
        return UserError("draft_not_saved", path=self._folder, cause=system_cause(error))

    def _named_files(self) -> set[str]:
        """Returns the hashes that drafts name. The search is by text, so a damaged or later draft keeps its files."""
        named = {it.decode() for path in self._folder.glob("*.json") for it in _HASH.findall(path.read_bytes())}
        named |= self._being_named
        for name in list(named):
            with suppress(OSError), (self._files.folder / name).open("rb") as file:
                if file.read(len(_LIST_OF_CHANGES)) == _LIST_OF_CHANGES:
                    named.update(it.decode() for it in _HASH.findall(file.read()))
        return named
