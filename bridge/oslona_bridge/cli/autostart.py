"""The command with which the system starts the same bridge again, with no window and no page."""

import sys
from pathlib import Path

from oslona_bridge.api.listener import DEFAULT_PORT, Address
from oslona_bridge.basics.about import default_data_dir
from oslona_bridge.cli.bridge import Options
from oslona_bridge.install.autostart import Autostart, entry_of_this_user
from oslona_bridge.install.launcher import this_installation


def serve_autostart(options: Options) -> Autostart | None:
    """Returns None for an oslona-cli.exe with options that Oslona.exe does not take, since it needs a console."""
    if not getattr(sys, "frozen", False):
        return Autostart(entry_of_this_user(), _serve_command(options))
    if options.weights or options.address != Address(port=options.address.port):
        return None
    return tray_autostart(options)


def tray_autostart(options: Options) -> Autostart:
    return Autostart(entry_of_this_user(), _tray_command(options))


def _serve_command(options: Options) -> list[str]:
    """The data folder is always named, because a shell may have variables that a login lacks."""
    address, oslona = options.address, this_installation().command
    if sys.platform == "win32":
        # run.py would open a console, so the environment's own windowless Python is run.
        oslona = [str(Path(sys.executable).with_name("pythonw.exe")), "-m", "oslona_bridge"]
    command = [*oslona, "serve", "--no-open", "--port", str(address.port), *_path("--data-dir", options.data_dir)]
    command += [*_path("--foundry-data", options.foundry_data), *_path("--weights", options.weights)]
    if address.host != Address().host:
        command += ["--host", address.host]
    for name in address.allowed_hosts:
        command += ["--allow-host", name]
    return [*command, *_path("--certificate", address.certificate), *_path("--key", address.key)]


def _tray_command(options: Options) -> list[str]:
    program = Path(sys.executable)
    command = [str(program.with_name("Oslona.exe") if program.stem == "oslona-cli" else program), "--background"]
    if options.address.port != DEFAULT_PORT:
        command += ["--port", str(options.address.port)]
    if options.data_dir != default_data_dir():
        command += _path("--data-dir", options.data_dir)
    return [*command, *_path("--foundry-data", options.foundry_data)]


def _path(option: str, path: Path | None) -> list[str]:
    return [option, str(path.absolute())] if path else []
