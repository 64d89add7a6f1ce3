"""What tells a system to start Oslona at login: an XDG entry on Linux, and a LaunchAgent on macOS."""

import configparser
import plistlib
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol
from xml.parsers.expat import ExpatError

from oslona_bridge.basics.errors import UserError
from oslona_bridge.install.desktop_entries import command_of, exec_line
from oslona_bridge.storage.whole_files import write_whole


class Written(NamedTuple):
    """What an entry of Oslona's own says."""

    command: list[str]
    is_disabled: bool
    """Whether the user has switched it off in the system's settings, which leaves it in its place."""


class NotOursError(Exception):
    """Something that Oslona did not write has the entry's name."""


class Entry(Protocol):
    """The one place in which a system is told to start Oslona for this user. Any method may raise an OSError."""

    @property
    def place(self) -> str: ...

    def read(self) -> Written | None:
        """Returns None if there is no entry, and raises NotOursError if it is another's."""

    def write(self, command: Sequence[str]) -> None: ...

    def remove(self) -> None: ...


class _EntryFile(ABC):
    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def place(self) -> str:
        return str(self._path)

    def read(self) -> Written | None:
        if not (self._path.is_symlink() or self._path.exists()):
            return None
        if self._path.is_symlink() or not self._path.is_file():
            raise NotOursError
        if not (written := self._parse(self._path.read_bytes())) or not written.command:
            raise NotOursError
        return written

    def write(self, command: Sequence[str]) -> None:
        # launchd refuses a file that others may write to.
        write_whole(self._path, self._content(command), private=True)

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)

    @abstractmethod
    def _content(self, command: Sequence[str]) -> bytes: ...

    @abstractmethod
    def _parse(self, content: bytes) -> Written | None:
        """Returns None for a file that Oslona did not write."""


class XdgEntry(_EntryFile):
    """It runs a shell, because GLib finds no program with a percent sign in its path, and to discard the output, which
    would put the page's key into the session's log.
    """

    _MARK = "X-Oslona-Format"
    """It is a key, because a desktop that edits the file may drop a comment."""
    _GARBLED = re.compile(r"[$`\\]")
    """systemd, which starts KDE's entries, changes these characters, so the bridge would get another folder."""

    def __init__(self, config_home: Path) -> None:
        super().__init__(config_home / "autostart" / "oslona.desktop")

    def _content(self, command: Sequence[str]) -> bytes:
        if any(map(self._GARBLED.search, command)):
            raise UserError("autostart_bad_name")
        # In the home folder, where it would begin otherwise, Python could import a script of the user's.
        keys = ["Type=Application", "Name=Oslona", "Terminal=false", "Path=/", f"{self._MARK}=1"]
        script = f"exec {shlex.join(command)} >/dev/null 2>&1"
        return "\n".join(["[Desktop Entry]", *keys, f"Exec={exec_line(['sh', '-c', script])}", ""]).encode()

    def _parse(self, content: bytes) -> Written | None:
        file = configparser.ConfigParser(delimiters="=", interpolation=None, strict=False)
        try:
            file.read_string(content.decode())
            keys = file["Desktop Entry"]
            _shell, _option, script = command_of(keys["Exec"])
            _exec, *command, _output, _errors = shlex.split(script)
        except (configparser.Error, KeyError, ValueError):
            return None
        if keys.get(self._MARK) != "1":
            return None
        is_disabled = keys.get("Hidden") == "true" or keys.get("X-GNOME-Autostart-enabled") == "false"
        return Written(command, is_disabled)


class LaunchAgent(_EntryFile):
    """launchd reads it at the next login. It has no KeepAlive, so a bridge that is stopped stays so."""

    _LABEL = "oslona.bridge"
    _MARK = b"<!-- Written by Oslona, format 1 -->\n"

    def __init__(self, home: Path) -> None:
        super().__init__(home / "Library" / "LaunchAgents" / f"{self._LABEL}.plist")

    def _content(self, command: Sequence[str]) -> bytes:
        # A job that is not Interactive gets less of the processor, and a roll waits for this one.
        job = {"Label": self._LABEL, "ProgramArguments": [*command], "RunAtLoad": True, "ProcessType": "Interactive"}
        return plistlib.dumps(job).replace(b"<plist", self._MARK + b"<plist", 1)

    def _parse(self, content: bytes) -> Written | None:
        if self._MARK not in content:
            return None
        try:
            job = plistlib.loads(content)
            return Written([str(word) for word in job["ProgramArguments"]], job.get("Disabled") is True)
        except (ExpatError, KeyError, TypeError, ValueError):
            return None
