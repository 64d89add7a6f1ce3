"""`python run.py package`."""

import argparse
import sys
from pathlib import Path

from oslona_bridge.basics.errors import UserError, phrase_of
from oslona_bridge.cli.console import prepare_console
from oslona_bridge.text.catalogue import in_words
from tools.release.foundry import write_release
from tools.release.tools import ROOT, BuildError
from tools.release.windows import build_download


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(prog="python run.py package", description="Builds what a release is made of.")
    targets = whole.add_subparsers(dest="target", required=True)
    windows = targets.add_parser("windows", help="the download for Windows; on Linux it is built through Wine")
    windows.add_argument("--weights", type=Path, metavar="DIR", help="take the model's weights from here")
    release = targets.add_parser("release", help="the wheel, the module's zip and its module.json")
    release.add_argument("--repository", required=True, metavar="ADDRESS", help="where the release will be published")
    release.add_argument("--tag", help="the release's tag; v and the version by default")
    for each in (windows, release):
        each.add_argument("-o", "--output", type=Path, default=ROOT / "dist", metavar="DIR", help="dist/ by default")
    return whole


def main(words: list[str]) -> int:
    arguments = parser().parse_args(words)
    try:
        if arguments.target == "windows":
            written = [build_download(arguments.output, arguments.weights)]
        else:
            written = write_release(arguments.output, arguments.repository, arguments.tag)
    except (BuildError, UserError, OSError) as error:
        print(f"package: {in_words(phrase_of(error)) if isinstance(error, UserError) else error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    for file in written:
        print(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
    return 0


if __name__ == "__main__":
    prepare_console()
    sys.exit(main(sys.argv[1:]))
