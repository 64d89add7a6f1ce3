"""`oslona map` and `oslona plan`."""

import argparse
from collections import Counter

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import NAMES
from oslona_bridge.cli.arguments import Commands, add_command, number, picture
from oslona_bridge.cli.console import finish, show_json, tell
from oslona_bridge.cli.scene_file import SCENE, add_backdrop, add_scene_file, find_token, load, load_backdrop
from oslona_bridge.engine.protocol.tactics import MapCall, PlanCall
from oslona_bridge.engine.rulings.wording import degree_words
from oslona_bridge.engine.tactics.maps import cover_map
from oslona_bridge.engine.tactics.plans import plan, plan_with_side
from oslona_bridge.foundry.tokens import SIDES
from oslona_bridge.pictures.cover_map import map_picture
from oslona_bridge.text.catalogue import say


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "map", "draw the cover in every space against an attacker or a side", draw_map)
    add_scene_file(parser)
    against = parser.add_mutually_exclusive_group(required=True)
    against.add_argument("--from", dest="enemies", action="append", metavar="A", help="an attacker; may be repeated")
    against.add_argument("--side", choices=list(SIDES.values()), help="every creature of this disposition")
    parser.add_argument("--radius", type=number, metavar="FEET", help="only this far from the first attacker")
    parser.add_argument("-o", dest="output", type=picture, required=True, metavar="PICTURE", help="PNG or SVG")
    add_backdrop(parser)

    parser = add_command(commands, "plan", "find the best spaces that a token can reach", print_plan)
    add_scene_file(parser)
    parser.add_argument("--token", required=True, metavar="T", help="by id or unique name")
    parser.add_argument("--speed", type=number, default=30.0, metavar="FEET", help="30 by default")
    parser.add_argument("--with-side", action="store_true", help="one move for each creature on the token's side")
    parser.add_argument("--json", action="store_true", help="one JSON object")


def draw_map(arguments: argparse.Namespace) -> None:
    file = load(arguments)
    tokens = file.board.scene.tokens
    if arguments.side:
        keys = [key for key, token in tokens.items() if token.active and SIDES[token.side] == arguments.side]
        if not keys:
            raise UserError("no_creature_of_side", side=arguments.side)
    else:
        keys = [find_token(file.board, name) for name in arguments.enemies]
    call = MapCall(scene=SCENE, enemies=tuple(keys), radius=arguments.radius, settings=file.settings)
    enemies = [tokens[key] for key in keys]
    backdrop = load_backdrop(arguments, file, enemies[0])
    mapped = finish(cover_map(file.board, call))
    map_picture(file.board, enemies, mapped, backdrop).save(arguments.output)
    counts = Counter(space.degree for space in mapped.spaces)
    spaces = (say("terminal.spaces", count=counts[name], degree=degree_words(name)) for name in NAMES)
    tell("map_written", path=arguments.output, spaces=", ".join(spaces))


def print_plan(arguments: argparse.Namespace) -> None:
    file = load(arguments)
    token = find_token(file.board, arguments.token)
    call = PlanCall(scene=SCENE, token=token, speed=arguments.speed, settings=file.settings)
    if arguments.with_side:
        moves = finish(plan_with_side(file.board, call))
        document = {"moves": [{"token": key, **move.model_dump()} for key, move in moves.items()]}
        labelled = [(file.board.scene.tokens[key].name or key, move) for key, move in moves.items()]
    else:
        found = finish(plan(file.board, call))
        document, labelled = found.model_dump(), [(str(rank), move) for rank, move in enumerate(found.moves, 1)]
    if arguments.json:
        show_json(document)
        return
    for label, move in labelled:
        place = f"{move.x:.0f},{move.y:.0f}"
        tell("move" if move.feet else "stay", rank=label, feet=f"{move.feet:g}", place=place, reason=move.reason)
