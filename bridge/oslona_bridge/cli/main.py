"""Parsing, dispatch, and the one place where errors become a line and an exit status."""

import errno
import gc
import os
import re
import sys
from collections.abc import Sequence

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError, phrase, phrase_of, system_cause
from oslona_bridge.cli import audit, check, find, install, log, replay, serve, tactics
from oslona_bridge.cli.arguments import Parser
from oslona_bridge.cli.console import prepare_console, warn
from oslona_rules.errors import RulesError

NEW_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def tune_garbage_collector() -> None:
    """Loading a scene makes many objects and no cycles. By default the collector walks them again and again."""
    gc.set_threshold(NEW_OBJECTS_BETWEEN_COLLECTIONS)


def main(argv: Sequence[str] | None = None) -> int:
    tune_garbage_collector()
    prepare_console()
    parser = Parser(prog="oslona", description="Rules on D&D 5e cover for Foundry VTT.")
    parser.add_argument("--version", action="version", version=f"oslona {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (serve, install, check, tactics, audit, find, log, replay):
        module.add_commands(commands)
    try:
        arguments = parser.parse_args(_with_negative_points(sys.argv[1:] if argv is None else argv))
        if "run" in arguments:
            arguments.run(arguments)
        else:
            parser.print_help()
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
