"""Options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeAlias, get_args

from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.limits import MAX_COORDINATE
from oslona_bridge.engine.protocol.questions import WorldSettings
from oslona_bridge.pictures.sheet import SUFFIXES

_SETTINGS = {
    "method": "measure the share of the body that is hidden, or draw lines between corners",
    "creatures": "when creatures give cover",
    "areas": "whether an area reaches a creature in total cover, or leaves it out as the book has it",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see `{self.prog} --help`")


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


def add_data_dir(parser: Parser) -> None:
    parser.add_argument(
        "--data-dir", type=Path, default=default_data_dir(), metavar="DIR", help="where the log is kept"
    )


def add_settings(parser: Parser) -> None:
    for name, summary in _SETTINGS.items():
        parser.add_argument(f"--{name}", choices=get_args(WorldSettings.model_fields[name].annotation), help=summary)


def given_settings(arguments: argparse.Namespace) -> dict[str, str]:
    return {name: value for name in _SETTINGS if (value := getattr(arguments, name))}


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = float("nan")
    if not abs(value) <= MAX_COORDINATE:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of a sensible size")
    return value


def point(text: str) -> tuple[float, float, float | None]:
    parts = text.split(",")
    if len(parts) not in (2, 3):
        raise argparse.ArgumentTypeError(f"{text!r} is not X,Y or X,Y,ELEVATION")
    x, y, *elevation = map(number, parts)
    return x, y, elevation[0] if elevation else None


def picture(text: str) -> Path:
    if Path(text).suffix.lower() not in SUFFIXES:
        raise argparse.ArgumentTypeError(f"a picture's name must end in one of {', '.join(SUFFIXES)}")
    return Path(text)
