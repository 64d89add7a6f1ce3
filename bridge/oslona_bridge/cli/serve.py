"""`oslona serve` and `oslona demo`."""

import argparse
import sys
import tempfile
import webbrowser
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from oslona_bridge.api.listener import DEFAULT_PORT, Address
from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.cli.arguments import Commands, add_command, add_data_dir, add_weights, bad_argument
from oslona_bridge.cli.autostart import serve_autostart
from oslona_bridge.cli.bridge import Options, Started, run_bridge
from oslona_bridge.cli.console import Printer, warn
from oslona_bridge.cli.stopping import stopped_by_the_system
from oslona_bridge.log.schema import FILE_NAME
from oslona_bridge.storage.data_folder import FolderHeldError, holder_of
from oslona_bridge.text.catalogue import say


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "serve", "run the bridge and the review page", serve)
    demo_parser = add_command(commands, "demo", "try Oslona on a bundled encounter, without Foundry", demo)
    for each in (parser, demo_parser):
        each.add_argument(
            "--port", type=port_number, default=DEFAULT_PORT, metavar="N", help=f"{DEFAULT_PORT} by default"
        )
        add_weights(each)
        each.add_argument(
            "--foundry-data", type=Path, metavar="DIR", help="Foundry's user data folder, if it is not found"
        )
        each.add_argument(
            "--open",
            action=argparse.BooleanOptionalAction,
            help="open the page in a browser; by default, only for the demo or a first run, in a terminal",
        )
    add_data_dir(parser, "where the log, the maps' pictures and the model are kept")
    add_data_dir(demo_parser, "where the model is kept")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="listen here; this computer only by default"
    )
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="a name that leads here")
    parser.add_argument("--certificate", type=Path, metavar="FILE", help="a PEM certificate, to serve wss and https")
    parser.add_argument("--key", type=Path, metavar="FILE", help="its private key, if that is in a file of its own")


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise bad_argument("not_a_port")
    return int(text)


def serve(arguments: argparse.Namespace) -> None:
    if arguments.key and not arguments.certificate:
        raise UserError("key_without_certificate")
    address = Address(arguments.host, arguments.port, tuple(arguments.allow_host), arguments.certificate, arguments.key)
    options = Options(arguments.data_dir, address, arguments.weights, arguments.foundry_data)
    try:
        _run(replace(options, autostart=serve_autostart(options)), arguments.open)
    except FolderHeldError as error:
        # This is the way to the page of a bridge that has no window. An older one's must not pass for this one's.
        holder = holder_of(options.data_dir)
        if not (arguments.open and holder and holder.version == VERSION):
            raise
        warn(phrase_of(error))
        webbrowser.open(holder.page)


def demo(arguments: argparse.Namespace) -> None:
    address = Address(port=arguments.port)
    with tempfile.TemporaryDirectory(prefix="oslona-demo-", ignore_cleanup_errors=True) as folder:
        options = Options(arguments.data_dir, address, arguments.weights, arguments.foundry_data, Path(folder))
        _run(options, arguments.open)


def _run(options: Options, opens_page: bool | None) -> None:
    """Runs the bridge in a terminal. If `opens_page` is None, the page opens for someone who is new to Oslona."""

    def announce(started: Started) -> None:
        log = say("terminal.demo_log") if options.demo_dir else options.data_dir / FILE_NAME
        printer.show(say("terminal.running", version=VERSION))
        printer.show(say("terminal.address", address=started.socket))
        printer.show(say("terminal.pairing_code", code=started.code))
        printer.show(say("terminal.review_page", address=started.page))
        printer.show(say("terminal.log_file", path=log))
        is_newcomer = (options.demo_dir or started.is_first_run) and sys.stdout and sys.stdout.isatty()
        if is_newcomer if opens_page is None else opens_page:
            webbrowser.open(started.page)

    with closing(Printer()) as printer, stopped_by_the_system() as stop:
        with suppress(KeyboardInterrupt):
            run_bridge(options, announce, stop, printer.show_message)
        printer.show(say("terminal.stopped"))
