"""Options that several commands share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeAlias, get_args, get_type_hints

from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.basics.errors import UserError, phrase
from oslona_bridge.basics.limits import MAX_COORDINATE
from oslona_bridge.pictures.sheet import SUFFIXES
from oslona_bridge.text.catalogue import in_words
from oslona_rules.scene.question import Settings

_SETTINGS = {
    "method": "measure the share of the body that is hidden, or draw lines between corners",
    "creatures": "when creatures give cover",
    "areas": "whether an area reaches a creature in total cover, or leaves it out as the book has it",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError("usage", problem=message, command=self.prog)


if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[Parser]
else:
    Commands = argparse._SubParsersAction


def add_command(commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], None]) -> Parser:
    # An abbreviation that worked once would have to work for ever.
    parser = commands.add_parser(
        name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    parser.set_defaults(run=run)
    return parser


def add_data_dir(parser: Parser, summary: str = "where the log is kept") -> None:
    parser.add_argument("--data-dir", type=Path, default=default_data_dir(), metavar="DIR", help=summary)


def add_weights(parser: Parser) -> None:
    parser.add_argument(
        "--weights",
        type=Path,
        default=os.environ.get("OSLONA_WEIGHTS") or None,
        metavar="DIR",
        help="a folder that holds model.safetensors and dinov2-small.safetensors; OSLONA_WEIGHTS=DIR does the same",
    )


def add_settings(parser: Parser) -> None:
    for name, summary in _SETTINGS.items():
        parser.add_argument(f"--{name}", choices=get_args(get_type_hints(Settings)[name]), help=summary)


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """Returns only the settings that the command line names, so that the others can come from somewhere else."""
    return {name: value for name in _SETTINGS if (value := getattr(arguments, name))}


def bad_argument(code: str, /, **values: object) -> argparse.ArgumentTypeError:
    """Returns the error for a value that an option cannot take. argparse puts the option's name before its words."""
    return argparse.ArgumentTypeError(in_words(phrase(code, **values)))


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = float("nan")
    if not abs(value) <= MAX_COORDINATE:
        raise bad_argument("not_a_number", text=repr(text))
    return value


class MapPoint(NamedTuple):
    """A canvas pixel, with an elevation in the scene's units if one was given."""

    x: float
    y: float
    elevation: float | None = None


def point(text: str) -> MapPoint:
    parts = text.split(",")
    if len(parts) not in (2, 3):
        raise bad_argument("not_a_point", text=repr(text))
    return MapPoint(*map(number, parts))


def picture(text: str) -> Path:
    if Path(text).suffix.lower() not in SUFFIXES:
        raise bad_argument("not_a_picture_name", endings=", ".join(SUFFIXES))
    return Path(text)
