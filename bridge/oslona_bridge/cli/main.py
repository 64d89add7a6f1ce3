"""Parsing, dispatch, and the one place where errors become a line and an exit status."""

import gc
import os
import re
import sys
from collections.abc import Sequence

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.basics.phrases import phrase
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
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _with_negative_points(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--origin -50,300` for an option."""
    joined: list[str] = []
    for word in argv:
        if joined[-1:] in (["--origin"], ["--at"]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
