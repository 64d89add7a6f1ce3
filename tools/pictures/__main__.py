"""python -m tools.pictures [rulings] [page] [foundry]: takes the manual's pictures again, by default all of them."""

import argparse
import tempfile
from pathlib import Path

from tools.pictures import rulings, screenshots

MAKERS = {"rulings": rulings.draw_all, "page": screenshots.take_page, "foundry": screenshots.take_foundry}

parser = argparse.ArgumentParser(prog="python -m tools.pictures", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART")
parts = parser.parse_args().parts or MAKERS
if unknown := set(parts) - set(MAKERS):
    parser.error(f"there are no pictures called {', '.join(sorted(unknown))}")
# The parts share a data folder, so that the model is set up once.
with tempfile.TemporaryDirectory() as folder:
    for part in parts:
        MAKERS[part](Path(folder))
