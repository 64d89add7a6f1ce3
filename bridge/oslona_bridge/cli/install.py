"""`oslona install`."""

import argparse
import os
import sys
from pathlib import Path

from platformdirs import user_desktop_path

from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.cli.arguments import Commands, add_command
from oslona_bridge.cli.console import confirm, tell
from oslona_bridge.install.foundry_data import find_modules_dir, modules_dir_in
from oslona_bridge.install.launcher import prepare_command, write_launcher
from oslona_bridge.install.module import copy_module, explained_install, zip_module
from oslona_bridge.text.catalogue import say


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "install", "put the module into Foundry, or write its zip", install)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--foundry-data", type=Path, metavar="DIR", help="Foundry's user data folder, if it is not found"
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


def install(arguments: argparse.Namespace) -> None:
    with explained_install():
        _install_module(arguments.zip, arguments.foundry_data)
        folder = arguments.launcher
        if folder is None and confirm(say("terminal.ask_launcher")):
            folder = user_desktop_path()
        if folder:
            tell("launcher_written", path=write_launcher(folder, sys.platform, prepare_command(default_data_dir())))
        else:
            tell("no_launcher")


def _install_module(archive: Path | None, data: Path | None) -> None:
    if archive:
        zip_module(archive)
        tell("zip_written", path=archive)
    else:
        modules = modules_dir_in(data) if data else find_modules_dir(sys.platform, os.environ, Path.home())
        tell("installed", path=copy_module(modules))
    tell("switch_on")
