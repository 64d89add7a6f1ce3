import json
import shutil
from pathlib import Path

import pytest

from tests.module.conftest import browsers, common_bridge, host, seat  # noqa: F401 - these are fixtures


class Release:
    """What one release wrote while a short game was played. The README beside this file says how."""

    def __init__(self, folder):
        self.folder = folder

    def json(self, name):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    @property
    def log(self):
        """The lines that the release itself printed for its log."""
        return [json.loads(line) for line in (self.folder / "log.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="session")
def release():
    return Release(Path(__file__).parent / "release-0.1.0")


@pytest.fixture
def data_dir(release, tmp_path):
    """A copy of the release's data folder, since opening a log may migrate it."""
    return shutil.copytree(release.folder / "data", tmp_path / "data")
