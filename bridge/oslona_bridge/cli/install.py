"""`oslona install`, which puts the module into Foundry or a zip, and a launcher on the desktop."""

import argparse
import sys
from pathlib import Path

from platformdirs import user_desktop_path

from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.cli.arguments import Commands, add_command, add_data_dir
from oslona_bridge.cli.console import confirm, tell
from oslona_bridge.install.foundry_data import data_dir_in, find_foundry_data, named_on_page
from oslona_bridge.install.launcher import this_installation, write_launcher
from oslona_bridge.install.module import copy_module, zip_module
from oslona_bridge.storage.whole_files import guarded_output, written_output
from oslona_bridge.text.catalogue import say


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "install", "put the module into Foundry, or write its zip", install)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--foundry-data", type=Path, metavar="DIR", help="Foundry's user data folder; by default, the page's"
    )
    where.add_argument("--zip", type=Path, metavar="FILE", help="write a zip to upload to a hosted game")
    parser.add_argument(
        "--launcher",
        type=Path,
        nargs="?",
        const=user_desktop_path(),
        metavar="DIR",
        help="also write a launcher for the bridge, on the desktop by default",
    )
    add_data_dir(parser, "the bridge's data folder, which remembers the folder that was named on the page")


def install(arguments: argparse.Namespace) -> None:
    data_dir, given = arguments.data_dir, arguments.foundry_data
    if arguments.zip:
        with guarded_output(arguments.zip), written_output(arguments.zip) as partial:
            zip_module(partial)
        tell("zip_written", path=arguments.zip)
    else:
        data = data_dir_in(given) if given else find_foundry_data(named_on_page(data_dir))
        tell("installed", path=copy_module(data / "modules"))
    tell("switch_on")

    if arguments.launcher or confirm(say("terminal.ask_launcher")):
        options = [] if data_dir == default_data_dir() else ["--data-dir", str(data_dir.absolute())]
        folder = arguments.launcher or user_desktop_path()
        tell("launcher_written", path=write_launcher(folder, sys.platform, this_installation(), options))
    else:
        tell("no_launcher")
