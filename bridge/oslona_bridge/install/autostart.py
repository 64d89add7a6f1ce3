"""The switch that the page and the tray share. Its state is read from the system's entry each time."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Literal

from platformdirs import user_config_path

from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of, system_cause
from oslona_bridge.basics.fields import Model
from oslona_bridge.install.login_entries import Entry, LaunchAgent, NotOursError, Written, XdgEntry

_UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff]")
"""No entry can hold a control character, or a name that is not valid Unicode."""


class AutostartState(Model):
    starts: Literal["nothing", "this", "other", "missing"]
    """What the next login starts: this bridge, one of another install or with other options, or one that has gone."""
    problem: Phrase | None = None


def entry_of_this_user() -> Entry:
    if sys.platform == "win32":
        from oslona_bridge.install.windows_entry import RunValue

        return RunValue()
    return LaunchAgent(Path.home()) if sys.platform == "darwin" else XdgEntry(user_config_path())


class Autostart:
    """Every method may wait for the disk."""

    def __init__(self, entry: Entry, command: Sequence[str]) -> None:
        """The command starts this bridge again, from any current folder, with no window and no page."""
        self._entry, self._command = entry, list(command)
        self.on_switch: Callable[[], None] = lambda: None

    def state(self) -> AutostartState:
        try:
            written = self._read()
        except UserError as error:
            return AutostartState(starts="nothing", problem=phrase_of(error))
        if not written or written.is_disabled:
            return AutostartState(starts="nothing")
        # A command begins with the program, and perhaps its script.
        for file in takewhile(os.path.isabs, written.command):
            if not os.path.exists(file):  # noqa: PTH110 - it never raises
                return AutostartState(starts="missing", problem=phrase("autostart_missing", path=file))
        if written.command != self._command:
            return AutostartState(starts="other", problem=phrase("autostart_other", command=" ".join(written.command)))
        return AutostartState(starts="this")

    def switch(self, *, is_on: bool) -> None:
        """Raises a UserError, and changes nothing, if the entry is not Oslona's own or cannot be written."""
        self._read()
        if is_on and any(map(_UNWRITABLE.search, self._command)):
            raise UserError("autostart_bad_name")
        try:
            self._entry.write(self._command) if is_on else self._entry.remove()
        except OSError as error:
            raise self._refusal(error) from None
        self.on_switch()

    def follow_program(self) -> None:
        """If the same kind of program is to start from another folder, as after a move or an update, starts this one.

        The entry keeps its options.
        """
        with suppress(UserError, OSError):
            if (written := self._read()) and not written.is_disabled:
                (program, *options), ours = written.command, self._command[0]
                if Path(program) != Path(ours) and options[:1] == self._command[1:2]:
                    self._entry.write([ours, *options])

    def _read(self) -> Written | None:
        try:
            return self._entry.read()
        except NotOursError:
            raise UserError("autostart_not_ours", path=self._entry.place) from None
        except OSError as error:
            raise self._refusal(error) from None

    def _refusal(self, error: OSError) -> UserError:
        return UserError("autostart_refused", path=self._entry.place, cause=system_cause(error))
