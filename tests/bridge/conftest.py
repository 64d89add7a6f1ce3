import json
import sys

import pytest

from tests.bridge.posix_only import POSIX_ONLY
from tests.support.client import Client
from tests.support.layouts import fence, scene, token
from tests.support.running import oslona


def pytest_collection_modifyitems(config, items):
    if sys.platform == "win32":
        left_out = [item for item in items if item.name in POSIX_ONLY or item.originalname in POSIX_ONLY]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


@pytest.fixture
def client(bridge):
    """A paired tab whose scene has B between A and T, and an open door."""
    with Client.module(bridge) as paired:
        paired.call("scene.put", scene=scene(token("B", 5, 0), fence(7, door=1, ds=1)))
        yield paired


@pytest.fixture
def run():
    """A command in this process: its exit status, output and errors."""

    def command(*args):
        done = oslona(*args)
        return done.returncode, done.stdout, done.stderr

    return command


@pytest.fixture
def lines(run):
    """The JSON lines of a command that must succeed."""

    def command(*args):
        status, out, err = run(*args)
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return command


@pytest.fixture
def saved(tmp_path):
    def save(content, name="scene.json"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    return save


@pytest.fixture
def logged(bridge, lines):
    return lambda: lines("log", "--format", "jsonl", "--data-dir", bridge.data_dir)
