"""Runs run.py in Oslona's folder, even if that has been moved or renamed since the launcher was written.

    python launcher.py FOLDER MARK [ARGUMENTS]

A copy of this file runs outside Oslona's environment, so it uses nothing but the standard library. The mark is a
random text that is kept in the folder. No other folder is run, however much it looks like Oslona's.
"""

import os
import runpy
import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

MARK_FILE = ".launcher-mark"
_MOST_FOLDERS = 20_000
"""The search from each starting place gives up after this many, which takes a few seconds."""
_NOT_SEARCHED = ("AppData", "Library", "node_modules")


def mark_in(folder: Path) -> str | None:
    try:
        return (folder / MARK_FILE).read_text("ascii")
    except (OSError, UnicodeError):
        return None


def find(last_place: Path, mark: str) -> Path | None:
    """Looks where the folder was, then around there, and then in the user's home."""
    if os.path.isfile(last_place / "run.py"):  # noqa: PTH113 - Path.is_file raises for a folder that may not be read
        return last_place
    nearest = [folder for folder in last_place.parents if os.path.isdir(folder)][:1]  # noqa: PTH112 - likewise
    for start in (*nearest, Path.home()):
        for folder in islice(_folders_under(start), _MOST_FOLDERS):
            if mark_in(folder) == mark:
                return folder
    return None


def _folders_under(start: Path) -> Iterator[Path]:
    """Yields the shallowest first. Hidden folders are left out, and the wastebasket is one of them."""
    waiting = deque([start])
    while waiting:
        yield (folder := waiting.popleft())
        try:
            with os.scandir(folder) as entries:
                waiting += [Path(entry) for entry in entries if _is_searched(entry)]
        except OSError:
            continue


def _is_searched(entry: os.DirEntry[str]) -> bool:
    is_hidden = entry.name.startswith((".", "$")) or entry.name in _NOT_SEARCHED
    return not is_hidden and entry.is_dir(follow_symlinks=False)


def main() -> None:
    last_place, mark, *arguments = sys.argv[1:]
    folder = find(Path(last_place), mark)
    if folder is None:
        sys.exit(
            f"Oslona is no longer in {last_place}, nor near there or in your home folder. If you have moved it, "
            "run `python run.py install --launcher` in its new place."
        )
    sys.argv = [str(folder / "run.py"), *arguments]
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
