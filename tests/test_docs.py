"""The manual agrees with the program: its commands, options and files exist, and its links lead somewhere."""

import json
import re
from pathlib import Path

import pytest

from oslona_bridge.api.table.play import TABLE_CALLS
from tests.support.client import open_socket
from tests.support.running import Bridge, oslona

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTION = r"(?<![\w-])--?[a-z][a-z-]*"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(path):
    return path.read_text(encoding="utf-8")


def rows_under(first_heading):
    """Returns the cells of each row of the reference's table whose first column has this heading."""
    table = re.search(
        rf"^\| {first_heading} \|.*\n\|-.*\n((?:\|.*\n)+)", read(ROOT / "docs/reference.md"), re.MULTILINE
    )
    return [[cell.strip() for cell in row.strip("|").split("|")] for row in table[1].splitlines()]


def options_in_help(*command):
    listed = re.findall(r"^  (-\S.*?)(?:  |$)", oslona(*command, "--help").stdout, re.MULTILINE)
    return set(re.findall(OPTION, " ".join(listed)))


def options_declared_in(folder):
    calls = re.findall(r'add_argument\(\s*((?:"-[^"]+",?\s*)+)', "".join(map(read, (ROOT / folder).rglob("*.py"))))
    return set(re.findall(OPTION, " ".join(calls)))


def code_in(page):
    """Returns each line of a page's blocks of code, and each piece of code in its text."""
    parts = read(page).split("```")
    return [*"".join(parts[1::2]).splitlines(), *re.findall(r"`([^`]+)`", "".join(parts[::2]))]


def links_in(page):
    return [it for it in re.findall(r"\]\(([^)]+)\)", read(page)) if not it.startswith("https://")]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", "".join(read(page).split("```")[::2]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def commands():
    """The options of each command, as the program's own parser lists them."""
    names = re.findall(r"^    (\w+)  ", oslona("--help").stdout, re.MULTILINE)
    return {name: options_in_help(name) - {"-h", "--help"} for name in names}


def test_the_reference_lists_exactly_the_commands_and_options_that_exist(commands):
    listed = {re.match(r"`(\w+)", usage)[1]: set(re.findall(OPTION, usage)) for usage, _ in rows_under("Command")}
    for options, takers, _ in rows_under("Shared option"):
        for name in takers.split(", "):
            listed[name] |= set(re.findall(OPTION, options))
    assert listed == commands


def test_the_reference_lists_exactly_the_calls_of_the_modules_socket():
    assert {name for names, _ in rows_under("Call") for name in re.findall(r"`(.+?)`", names)} == set(TABLE_CALLS)


def test_the_references_conversation_gets_a_ruling(tmp_path):
    calls = [it for it in code_in(ROOT / "docs/reference.md") if it.startswith('{"jsonrpc"')]
    with Bridge(tmp_path) as bridge, open_socket(bridge.url) as socket:
        for call in calls:
            socket.send(call.replace("XXXX-XXXX-XXXX", bridge.code))
        replies = [json.loads(socket.recv(timeout=20)) for _ in calls]
    assert replies[-1]["result"]["outcome"]["degree"] == "none"


@each_page
def test_every_example_uses_a_real_command_with_its_own_options(page, commands):
    for code in code_in(page):
        example = re.match(r"(?:\$ )?(?:oslona|python3? run\.py) ([a-z]+)(.*)", code)
        if example and example[1] not in ("test", "package"):
            assert set(re.findall(OPTION, example[2])) <= commands[example[1]], code


def test_every_option_anywhere_in_the_manual_exists_and_the_reverse(commands):
    real = options_in_help().union(
        *commands.values(), *map(options_declared_in, ["bridge/oslona_bridge/tray", "tools"])
    )
    code = [it for page in PAGES for it in code_in(page) if not re.search(r"run\.py test|npm ", it)]
    long_ones = {it for it in re.findall(OPTION, " ".join(code)) if it.startswith("--")}
    assert long_ones == {it for it in real if it.startswith("--")}


@each_page
def test_every_link_anchor_and_picture_resolves(page):
    for link in links_in(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


@each_page
def test_every_source_file_that_is_named_exists(page):
    folders = [ROOT / it for it in ("bridge", "rules", "foundry-module", "tools", "tests")]
    files = [it.as_posix() for folder in folders for it in source_files(folder)] + [
        f"/{it.name}" for it in ROOT.iterdir()
    ]
    named = [it for it in code_in(page) if re.fullmatch(r"[\w/.-]+\.(py|mjs)", it)]
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def source_files(folder):
    for path in folder.iterdir():
        if path.name != "node_modules":
            yield from source_files(path) if path.is_dir() else [path]


def test_every_page_that_the_code_names_exists():
    sources = [
        it for folder in ("bridge", "rules", "foundry-module", "tools", ".github") for it in source_files(ROOT / folder)
    ]
    text = "".join(read(it) for it in sources if it.suffix in (".py", ".mjs", ".json", ".yml"))
    assert [it for it in re.findall(r"docs/[\w-]+\.md", text) if not (ROOT / it).exists()] == []


def test_every_page_is_linked_and_every_picture_is_shown_and_has_a_maker():
    linked = {(page.parent / link.partition("#")[0]).resolve() for page in PAGES for link in links_in(page)}
    pictures = list((ROOT / "docs/images").iterdir())
    assert [it.name for it in [*PAGES[1:], *pictures] if it.resolve() not in linked] == []
    makers = "".join(map(read, (ROOT / "tools/pictures").glob("*.py")))
    assert [it.name for it in pictures if f'"{it.stem}"' not in makers] == []
