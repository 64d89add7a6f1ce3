"""`oslona find`."""

import argparse
import asyncio
import os
from pathlib import Path

import orjson

from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of
from oslona_bridge.cli.arguments import Commands, add_command, add_data_dir, add_weights, bad_argument, number, point
from oslona_bridge.cli.console import confirm, progress_bar, show_json, tell, warn
from oslona_bridge.cli.event_loop import run_on_event_loop
from oslona_bridge.cli.find_all import find_all
from oslona_bridge.cli.scene_file import blaming, read_backdrop, warn_of
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.files.map_picture import tile_files
from oslona_bridge.files.scenes import ChosenScene, read_scene
from oslona_bridge.finding.downloads import check_own_folder
from oslona_bridge.finding.finder import Finder
from oslona_bridge.finding.named_tiles import on_their_tiles
from oslona_bridge.finding.proposals import SearchedStorey, kind_in_words, middle_of, overlay_of
from oslona_bridge.foundry.board import Board, StoreyName
from oslona_bridge.foundry.lenient import same_name
from oslona_bridge.foundry.outlines import obstacles_in, with_obstacles
from oslona_bridge.foundry.storeys import storey_named, storeys_of
from oslona_bridge.foundry.tagging import new_obstacle
from oslona_bridge.pictures.sheet import save_picture
from oslona_bridge.storage.whole_files import written_output
from oslona_bridge.text.catalogue import say

SCENE_SUFFIX = ".json"
OUTPUT_SUFFIXES = (SCENE_SUFFIX, ".png", ".jpg", ".jpeg", ".webp")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "find", "find the cover that is only painted on a map", find)
    parser.add_argument("file", type=Path, metavar="FILE", help="Universal VTT, a scene export, a pack or a world")
    parser.add_argument(
        "--all", action="store_true", help="search every scene and storey, and keep the proposals in their drafts"
    )
    parser.add_argument("--scene", metavar="NAME", help="which scene of a pack")
    parser.add_argument("--picture", type=Path, metavar="FILE", help="the scene's background, which an export lacks")
    parser.add_argument("--level", metavar="NAME", help="which Level of a Foundry 14 scene, by name or id")
    parser.add_argument("--elevation", type=number, help="the floor's elevation, in a scene without Levels")
    parser.add_argument(
        "--at", type=point, action="append", metavar="X,Y", help="outline only what is at this pixel; may be repeated"
    )
    parser.add_argument("--json", action="store_true", help="one JSON object a line")
    parser.add_argument(
        "-o",
        dest="output",
        type=_output,
        metavar="SCENE_OR_PICTURE",
        help="write the scene with the cover added as obstacles (.json), or the picture with the cover drawn on it",
    )
    parser.add_argument(
        "--download",
        action="store_true",
        default=os.environ.get("OSLONA_DOWNLOAD", "").lower() in ("1", "yes", "true"),
        help="download the model if it is missing, without asking; OSLONA_DOWNLOAD=yes does the same",
    )
    add_weights(parser)
    add_data_dir(parser, "where the model is kept, and with --all the queue and the drafts")


def _output(text: str) -> Path:
    if Path(text).suffix.lower() not in OUTPUT_SUFFIXES:
        raise bad_argument("not_an_output_name", endings=", ".join(OUTPUT_SUFFIXES))
    return Path(text)


def find(arguments: argparse.Namespace) -> None:
    if arguments.all:
        find_all(arguments)
        return
    # A search takes a while, so a name that cannot be used is refused before it.
    if arguments.output and not arguments.output.parent.is_dir():
        raise UserError("output_has_no_folder", path=arguments.output.parent)
    scene, storey = _load(arguments)
    proposals = run_on_event_loop(_proposals(arguments, storey))
    for proposal in proposals:
        if arguments.json:
            for part in [proposal] if arguments.at else proposal.parts:
                show_json(part.model_dump(exclude={"tile", "crown"}))
        else:
            (x, y), kind = middle_of(proposal.outline), kind_in_words(proposal)
            tell("proposal", confidence=f"{proposal.confidence:4.0%}", kind=kind, place=f"{x:.0f},{y:.0f}")
    if arguments.output:
        _write(arguments.output, scene, storey, proposals)
    if not arguments.json:
        tell("proposals_written" if arguments.output else "proposals", count=len(proposals), path=arguments.output)


def _load(arguments: argparse.Namespace) -> tuple[ChosenScene, SearchedStorey]:
    """Returns the scene, and the storey to search."""
    warnings: list[Phrase] = []
    with blaming(arguments.file):
        scene = read_scene(arguments.file, arguments.scene, warnings)
        board = Board.load(scene.source, warnings)
        level = _level(board, arguments.level, scene.source.get("initialLevel"))
    picture = read_backdrop(arguments, scene, board.dimensions, level, warnings)
    warn_of(warnings)
    return scene, SearchedStorey(board, picture, level, arguments.elevation or 0, tile_files(scene.source))


def _level(board: Board, wanted: str | None, initial: object) -> str | None:
    """Returns the id of the Level that is wanted, or else of the one on which the scene opens."""
    levels = board.dimensions.document.levels or ()
    if wanted is None:
        return next((it.id for it in levels if it.id == initial), levels[0].id if levels else None)
    for level in levels:
        if wanted == level.id or same_name(level.name, wanted, any_case=True):
            return level.id
    raise UserError("no_level_named", name=repr(wanted), names=", ".join(repr(it.name) for it in levels) or "-")


async def _proposals(arguments: argparse.Namespace, storey: SearchedStorey) -> list[Proposal]:
    finder = Finder(arguments.data_dir, arguments.weights)
    try:
        if obstacle := await _obstacle_to_looking(finder, storey, arguments):
            named = [] if arguments.at else await finder.find_in_tile_names(storey)
            if not named:
                raise UserError(obstacle.code, **obstacle.values)
            warn(phrase("only_tile_names", cause=obstacle))
            return named
        with progress_bar() as progress:
            if not arguments.at:
                return await finder.find(storey, progress)
            clicked: list[Proposal] = []
            for at in arguments.at:
                best, *_ = await finder.outlines_at(storey, (at.x, at.y))
                clicked.append(best)
                progress(len(clicked) / len(arguments.at))
            return clicked
    finally:
        await finder.close()


async def _obstacle_to_looking(finder: Finder, storey: SearchedStorey, arguments: argparse.Namespace) -> Phrase | None:
    """Returns why the picture cannot be searched, if it cannot. The model is set up here, if the user agrees."""
    if storey.picture is None:
        return phrase("picture_not_given")
    status = await finder.status()
    if status.ready:
        return None
    megabytes = round(status.download_bytes / 10**6)
    question = say("terminal.download_model", megabytes=megabytes, page=status.source)
    try:
        if status.weights_missing:
            await asyncio.to_thread(check_own_folder, arguments.weights)
        if not (arguments.download or confirm(question)):
            return phrase("download_not_agreed", megabytes=megabytes, page=status.source)
        with progress_bar() as progress:
            await finder.set_up(progress)
    except UserError as error:
        return phrase_of(error)
    return None


def _write(path: Path, scene: ChosenScene, storey: SearchedStorey, proposals: list[Proposal]) -> None:
    if path.suffix.lower() == SCENE_SUFFIX:
        storeys = storeys_of(storey.board)
        searched = storey_named(storeys, StoreyName(level=storey.level, elevation=storey.elevation))
        changes = (
            new_obstacle(storey.board, storeys, searched, part.outline, part.tag, it.tile)
            for it in on_their_tiles(storey, proposals)
            for part in it.parts
            if part.preset
        )
        source = with_obstacles(scene.source, obstacles_in(scene.source) | {it.id: it.after for it in changes})
        if scene.carried_picture:
            source = source | {"image": scene.carried_picture}
        with written_output(path) as file:
            file.write_bytes(orjson.dumps(source))
    elif storey.picture:
        save_picture(overlay_of(storey.picture, proposals), path)
    else:
        raise UserError("picture_not_given")
