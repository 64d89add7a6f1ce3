"""How far this computer's set-up has come, and where the GM said that Foundry is. Both last from run to run."""

import asyncio
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from oslona_bridge.basics.errors import UserError
from oslona_bridge.install.foundry_data import (
    SETUP_FILE,
    StoredSetup,
    data_dir_in,
    find_foundry_data,
    named_on_page,
    read_setup,
)
from oslona_bridge.server.messages import warn_of
from oslona_bridge.storage.whole_files import write_state

SetupStep = Literal["seen", "paired", "scene", "roll"]
STEPS: tuple[SetupStep, ...] = get_args(SetupStep)
_TYPED_CODE = "typed_code"
"""It is stored among the steps while a browser is known to pair by the code, since that leaves no allowance."""


class SetupProgress:
    def __init__(self, folder: Path, foundry_data: Path | None, data_dir: Path) -> None:
        """It reads the disk. A `foundry_data` from the command line must be right at once, and is not remembered.

        The demo keeps its steps in a `folder` of its own, but knows where Foundry is from the GM's `data_dir`.
        """
        self._path = folder / SETUP_FILE
        self._given = foundry_data and data_dir_in(foundry_data)
        self._saving = asyncio.Lock()
        self._saves: set[asyncio.Task[None]] = set()
        self.steps: set[str] = set()
        self.chosen_foundry_data: Path | None = None
        try:
            self.steps.update(read_setup(folder).steps)
            self.chosen_foundry_data = named_on_page(data_dir)
        except UserError as error:
            warn_of(error)

    @property
    def is_first_run(self) -> bool:
        return "paired" not in self.steps

    @property
    def is_typed_code_used(self) -> bool:
        return _TYPED_CODE in self.steps

    def reach(self, steps: Iterable[SetupStep]) -> None:
        self.steps.update(steps)
        self._save_soon()

    def note_typed_code(self, *, is_used: bool) -> None:
        if is_used != self.is_typed_code_used:
            self.steps ^= {_TYPED_CODE}
            self._save_soon()

    def _save_soon(self) -> None:
        """Any website can pass for the module, so nothing is written before one is paired."""
        if not self.is_first_run:
            task = asyncio.create_task(self._save_steps())
            self._saves.add(task)
            task.add_done_callback(self._saves.discard)

    def find_foundry_data(self) -> Path:
        """Returns Foundry's `Data` folder, or raises a UserError. It looks each time, as Foundry may come later."""
        return self._given or find_foundry_data(self.chosen_foundry_data)

    async def choose_foundry_data(self, typed: str) -> None:
        """Takes the folder that the GM names. With no name, Foundry is looked for in its usual places again."""
        # Windows' "Copy as path" puts quotes round it.
        name = typed.strip().strip('"')
        self.chosen_foundry_data = await asyncio.to_thread(_checked_folder, name) if name else None
        self._given = None
        await self._save()

    async def close(self) -> None:
        await asyncio.gather(*self._saves)

    async def _save_steps(self) -> None:
        # The log warns of a folder that cannot be written. Steps that are forgotten turn green again by themselves.
        with suppress(UserError):
            await self._save()

    async def _save(self) -> None:
        async with self._saving:
            chosen = self.chosen_foundry_data
            state = StoredSetup(format=1, steps=sorted(self.steps), foundry_data=str(chosen) if chosen else None)
            await asyncio.to_thread(write_state, self._path, state)


def _checked_folder(name: str) -> Path:
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own raises an error for an unknown user
    if not folder.is_absolute():
        raise UserError("folder_not_absolute", path=name)
    data_dir_in(folder)
    return folder
