import json
import shutil
from pathlib import Path

import pytest


class Release:
    """What one release wrote while a short game was played. The README beside this file says how."""

    def __init__(self, commit):
        self.folder = Path(__file__).parent / f"release-{commit}"

    def json(self, name):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    @property
    def browser(self):
        """The module's settings in the GM's browser, by their names."""
        return {key.removeprefix("oslona."): json.loads(text) for key, text in self.json("browser.json").items()}

    @property
    def log(self):
        """The lines that the release itself printed for its log."""
        return [json.loads(line) for line in (self.folder / "log.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="session")
def release():
    """The first release. A file of tests overrides this fixture to open what another one wrote."""
    return Release("4d9222a")


@pytest.fixture
def data_dir(release, tmp_path):
    """A copy of the release's data folder, since opening a log may migrate it."""
    return shutil.copytree(release.folder / "data", tmp_path / "data")
