"""python -m tools.pictures [rulings] [page] [foundry]: takes the manual's pictures again, by default all of them."""

import argparse
import tempfile
from pathlib import Path

from tools.pictures import rulings, screenshots

MAKERS = {"rulings": rulings.draw_all, "page": screenshots.take_page, "foundry": screenshots.take_foundry}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pictures", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parts = parser.parse_args().parts or MAKERS
    if unknown := set(parts) - set(MAKERS):
        parser.error(f"there are no pictures called {', '.join(sorted(unknown))}")
    for part in parts:
        with tempfile.TemporaryDirectory() as folder:
            MAKERS[part](Path(folder))


if __name__ == "__main__":
    main()
