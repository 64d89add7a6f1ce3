"""Parsing, dispatch, and the one place where errors become a line and an exit status."""

import argparse
import errno
import gc
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError, phrase, phrase_of, system_cause
from oslona_bridge.cli import find, install, log, scene_commands, serve
from oslona_bridge.cli.arguments import Parser
from oslona_bridge.cli.console import prepare_console, warn
from oslona_bridge.log.database import COMPANIONS
from oslona_bridge.log.schema import FILE_NAME
from oslona_bridge.pictures.sheet import SUFFIXES
from oslona_bridge.storage.whole_files import guarded_output, note_source, replaced_file_in
from oslona_rules.errors import RulesError

NEW_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_OUTPUT_SUFFIXES = (*SUFFIXES, ".csv", ".jsonl")
"""In a folder that a command is given, only a file with such an ending may be an earlier output, and be replaced."""


def tune_garbage_collector() -> None:
    """Loading a scene makes many objects and no cycles. By default the collector walks them again and again."""
    gc.set_threshold(NEW_OBJECTS_BETWEEN_COLLECTIONS)


def main(argv: Sequence[str] | None = None) -> int:
    tune_garbage_collector()
    # Each level of a JSON text counts as a call, and a scene may have a thousand.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1200))
    prepare_console()
    parser = Parser(prog="oslona", description="Rules on D&D 5e cover for Foundry VTT.")
    parser.add_argument("--version", action="version", version=f"oslona {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (serve, install, scene_commands, find, log):
        module.add_commands(commands)
    try:
        arguments = parser.parse_args(_with_negative_points(sys.argv[1:] if argv is None else argv))
        if "run" in arguments:
            with _sparing_sources(arguments):
                arguments.run(arguments)
        else:
            parser.print_help()
        # Under pythonw.exe there is none.
        if sys.stdout:
            sys.stdout.flush()
    except (UserError, RulesError) as error:
        warn(phrase_of(error))
        return 2
    except MemoryError:
        warn(phrase("out_of_memory"))
        return 2
    except OSError as error:
        # Files are written by code that names them in its own errors, so this is most likely standard output.
        _abandon_output()
        if not _reader_has_left(error):
            warn(phrase("system_refused", cause=system_cause(error)))
            return 2
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def _sparing_sources(arguments: argparse.Namespace) -> Iterator[None]:
    """Keeps `-o` off whatever the command reads, and off the files and folders that its other options name."""
    given = dict(vars(arguments))
    if not (output := given.pop("output", None)):
        yield
        return
    # `log` reads only the data folder, and looks into the file that it is to replace to see whether that is a backup.
    with guarded_output(output, watch_reads="backup" not in given):
        for path in (value for value in given.values() if isinstance(value, Path)):
            if not path.is_dir():
                note_source(path)
            elif (replaced := replaced_file_in(path)) and replaced.suffix.lower() not in _OUTPUT_SUFFIXES:
                note_source(replaced)
        # SQLite's files come and go, so their names are spared even while they are free.
        for ending in ("", *COMPANIONS) if "data_dir" in given else ():
            note_source(arguments.data_dir / f"{FILE_NAME}{ending}")
        yield


def _abandon_output() -> None:
    """Python would complain again when it flushes at exit, so what cannot be written now is sent nowhere."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _reader_has_left(error: OSError) -> bool:
    """Returns whether a program such as `head` has had enough. Windows calls that an invalid argument."""
    is_windows_way = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_windows_way


def _with_negative_points(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--origin -50,300` for an option."""
    joined: list[str] = []
    for word in argv:
        if joined[-1:] in (["--origin"], ["--at"]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
