"""A small JSON file in which the bridge remembers something from one run to the next."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from oslona_bridge.basics.causes import first_problem, system_cause
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Model

M = TypeVar("M", bound=Model)


def read_state(path: Path, model: type[M]) -> M | None:
    """Returns the file's content, or None if there is no such file.

    A file that is damaged, or of a newer format, raises a UserError. It is renamed first, so that it is not written
    over.
    """
    try:
        return model.model_validate_json(path.read_text("utf-8-sig", errors="replace"))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        cause = system_cause(error)
    except ValidationError as error:
        cause = first_problem(error)
    with suppress(OSError):
        path.replace(path.with_name(f"{path.name}.unreadable"))
    raise UserError("state_unreadable", path=path, cause=cause)


def write_state(path: Path, state: Model) -> None:
    """Replaces the file whole or not at all, with one that only its owner can read."""
    draft = path.with_name(f"{path.name}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
            file.write(state.model_dump_json(indent=2))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise UserError("state_unsaved", path=path, cause=system_cause(error)) from None
