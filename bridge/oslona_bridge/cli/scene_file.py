"""The scene that a command is given, and its tokens by name."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from oslona_bridge.basics.errors import Phrase, UserError, at_most, phrase, phrase_of
from oslona_bridge.cli.arguments import MapPoint, Parser, add_settings, bad_argument, given_settings, point
from oslona_bridge.cli.console import warn
from oslona_bridge.files.map_picture import MapPicture, decode_base64_picture, read_picture, scene_picture
from oslona_bridge.files.scenes import ChosenScene, read_scene
from oslona_bridge.files.storey_pictures import storey_picture
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.lenient import same_name
from oslona_bridge.foundry.placing import new_token, place
from oslona_rules.errors import RulesError
from oslona_rules.scene.question import Settings
from oslona_rules.scene.tokens import Token

SCENE = "file"
"""Questions must name a scene, and a command has only the one."""
MOST_WARNINGS = 20
MOST_NAMES = 12


@dataclass(frozen=True)
class SceneFile:
    board: Board
    scene: ChosenScene
    settings: Settings
    warnings: list[Phrase]


def add_scene_file(parser: Parser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a scene export, Universal VTT, a pack, or the folder or zip of a world or module",
    )
    parser.add_argument("--scene", metavar="NAME", help="which scene, if there are several")
    parser.add_argument(
        "--place",
        type=_placement,
        action="append",
        default=[],
        metavar="NAME=X,Y[,ELEVATION]",
        help="stand a token in the space that holds this pixel; a new name makes a Medium creature",
    )
    add_settings(parser)


def add_backdrop(parser: Parser) -> None:
    parser.add_argument("--picture", type=Path, metavar="FILE", help="the scene's background, which an export lacks")


def load_backdrop(arguments: argparse.Namespace, file: SceneFile, token: Token) -> MapPicture | None:
    """Returns the picture to draw on, as the background of a token's Level. A bad one brings only a warning."""
    level = token.level.id if token.level else None
    warnings: list[Phrase] = []
    try:
        picture = read_backdrop(arguments, file.scene, file.board.dimensions, level, warnings)
    except UserError as error:
        warn(phrase("drawn_without_picture", cause=phrase_of(error)))
        return None
    warn_of(warnings)
    return picture


def read_backdrop(
    arguments: argparse.Namespace,
    scene: ChosenScene,
    dimensions: Dimensions,
    level: str | None,
    warnings: list[Phrase],
) -> MapPicture | None:
    """Returns the picture that `--picture` names, or else the one that the scene file holds or refers to."""
    if not (arguments.picture or scene.carried_picture):
        with blaming(arguments.file):
            return storey_picture(scene.pictures, scene.source, dimensions, level, warnings)
    with blaming(arguments.picture or arguments.file):
        image = read_picture(arguments.picture) if arguments.picture else decode_base64_picture(scene.carried_picture)
    # It is the scene that says where the picture lies.
    with blaming(arguments.file):
        return scene_picture(image, scene.source, dimensions, level)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Puts a file's name before any error that is met while it is read."""
    try:
        yield
    except (UserError, RulesError) as error:
        raise UserError("in_file", path=path, cause=phrase_of(error)) from None


class _Placement(NamedTuple):
    name: str
    where: MapPoint


def _placement(text: str) -> _Placement:
    name, _, where = text.rpartition("=")
    if not 0 < len(name) <= 200 or not name.isprintable():
        raise bad_argument("not_a_placement", text=repr(text))
    return _Placement(name, point(where))


def load(arguments: argparse.Namespace) -> SceneFile:
    warnings: list[Phrase] = []
    with blaming(arguments.file):
        scene = read_scene(arguments.file, arguments.scene, warnings)
        board = Board.load(scene.source, warnings)
    for name, where in arguments.place:
        token = board.tokens[find_token(board, name)] if _matches(board, name) else new_token(name, name)
        board = board.changed({"tokens": {token.id: place(board, token, *where)}}, warnings)
    warn_of(warnings)
    return SceneFile(board, scene, Settings(**given_settings(arguments)), warnings)


def warn_of(warnings: list[Phrase]) -> None:
    for warning in at_most(MOST_WARNINGS, warnings):
        warn(phrase("warning", cause=warning))


def find_token(board: Board, wanted: str) -> str:
    """Returns the id of the one token that has this id or this name. Case matters only if it tells two apart."""
    matches = _matches(board, wanted) or [
        key for key, token in board.tokens.items() if same_name(token.name, wanted, any_case=True)
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UserError("tokens_share_name", count=len(matches), name=repr(wanted), ids=_some(matches))
    if not board.tokens:
        raise UserError("no_tokens", name=wanted)
    names = list(dict.fromkeys(token.name or key for key, token in board.tokens.items()))
    raise UserError("no_token_named", name=repr(wanted), names=_some(names))


def _matches(board: Board, wanted: str) -> list[str]:
    if wanted in board.tokens:
        return [wanted]
    return [key for key, token in board.tokens.items() if same_name(token.name, wanted)]


def _some(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMES]) + (", ..." if len(names) > MOST_NAMES else "")
