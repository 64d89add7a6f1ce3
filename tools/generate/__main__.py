"""Writes the files that the module and the review page take from the bridge: types, words and colours.

With --check it writes nothing, and fails if any of them is stale.
"""

import sys
from pathlib import Path

from oslona_bridge.text.catalogue import LANGUAGES
from tools.generate import protocol_types, text_copies

ROOT = Path(__file__).parents[2]
MODULE = ROOT / "foundry-module"
PAGE = ROOT / "bridge/oslona_bridge/page"
NOTICE = "/* Generated from the bridge by `python -m tools.generate`. Do not edit. */\n\n"


def generated_files() -> dict[Path, str]:
    sources = {
        MODULE / "scripts/shared/protocol.mjs": protocol_types.for_module(),
        MODULE / "scripts/portable/protocol.mjs": protocol_types.for_both(),
        MODULE / "scripts/portable/palette.mjs": text_copies.palette_script(),
        MODULE / "scripts/portable/presets.mjs": text_copies.presets_script(),
        PAGE / "protocol.mjs": protocol_types.for_page(),
        PAGE / "words.mjs": text_copies.page_words(),
        PAGE / "palette.css": text_copies.page_colours(),
    }
    words = {MODULE / f"lang/{language}.json": text_copies.module_words(language) for language in LANGUAGES}
    return {path: NOTICE + text for path, text in sources.items()} | words


def main(*, only_check: bool) -> None:
    files = generated_files()
    stale = [path for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]
    if only_check and stale:
        names = ", ".join(path.relative_to(ROOT).as_posix() for path in stale)
        sys.exit(f"Stale: {names}. Run: python -m tools.generate")
    for path in stale:
        path.write_text(files[path], "utf-8", newline="\n")


main(only_check="--check" in sys.argv)
