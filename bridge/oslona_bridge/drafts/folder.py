"""The data folder's `drafts`. Every method reads or writes the disk, so use a thread.

Each draft is one JSON file. What is large and never changes lies in `files`, under its hash: the scene as it was
opened, the file that was dropped, and the pictures that the GM gave it.
"""

import re
import secrets
import threading
from pathlib import Path

import orjson
from pydantic import ValidationError

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.drafts.stored import FORMAT, StoredDraft
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.storage.by_hash import HashStore, hash_of
from oslona_bridge.storage.whole_files import retry_while_busy, write_whole

SPARE_FILES = 5
"""Of the files that no draft needs, the newest few stay, so that a file that was only looked at survives a reload."""

_DRAFT_NAME = re.compile(r"[0-9a-f]{32}(-[0-9a-f]{8})?\.json")
_HASH = re.compile(rb"[0-9a-f]{64}")


class DamagedDraftError(UserError):
    """The file is there, and is no draft of any version."""


class DraftFolder:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "drafts"
        self._files = HashStore(self._folder / "files", most_bytes=0, least_files=SPARE_FILES, needed=self._named_files)
        # Windows cannot replace a file while another thread reads it.
        self._lock = threading.RLock()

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
            return StoredDraft.model_validate(content)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UserError("draft_unopenable", path=path, cause=system_cause(error)) from None
        except (orjson.JSONDecodeError, ValidationError):
            raise DamagedDraftError("draft_damaged", path=path) from None

    def write(self, key: str, draft: StoredDraft) -> None:
        try:
            with self._lock:
                write_whole(self._path(key), as_json(draft.model_dump()))
        except OSError as error:
            raise self._not_saved(error) from None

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
        self._files.tidy()

    def has_file(self, key: str) -> bool:
        return self._files.has(key)

    def file(self, key: str) -> bytes | None:
        """Returns None if the file is gone or damaged."""
        data = self._files.read(key)
        return data if data is not None and hash_of(data) == key else None

    def keep_file(self, data: bytes) -> str:
        """Returns the hash under which the file is now kept."""
        key = hash_of(data)
        try:
            self._files.write(key, data)
        except OSError as error:
            raise self._not_saved(error) from None
        return key

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _not_saved(self, error: OSError) -> UserError:
        return UserError("draft_not_saved", path=self._folder, cause=system_cause(error))

    def _named_files(self) -> set[str]:
        """Returns the hashes that drafts name. The search is by text, so a damaged or later draft keeps its files."""
        with self._lock:
            return {it.decode() for path in self._folder.glob("*.json") for it in _HASH.findall(path.read_bytes())}


def as_json(value: object) -> bytes:
    """A YAML source may have keys that are not text, and any file may be nested more deeply than orjson writes."""
    try:
        return orjson.dumps(value, default=str, option=orjson.OPT_NON_STR_KEYS)
    except orjson.JSONEncodeError:
        raise UserError("json_too_deep") from None
