"""How the finder's libraries are installed, on the bridge's own event loop. A small program takes pip's place."""

import asyncio
import sys

import psutil
import pytest

from oslona_bridge.basics.errors import UserError
from oslona_bridge.finding import downloads
from tests.support.running import awaited, wait_until


@pytest.fixture
def pip_does(monkeypatch):
    def replace(code, *arguments):
        monkeypatch.setattr(downloads, "_pip_command", lambda: [sys.executable, "-c", code, *map(str, arguments)])

    return replace


def test_the_installation_returns_once_pip_has_done_its_work(pip_does, tmp_path):
    pip_does("import os, sys; print('x' * 200_000); os.mkdir(sys.argv[1])", tmp_path / "installed")
    awaited(downloads.install_libraries())
    assert (tmp_path / "installed").is_dir()


def test_a_failure_is_told_in_pips_last_line(pip_does):
    pip_does("import sys; print('Collecting', flush=True); sys.exit('No matching distribution')")
    with pytest.raises(UserError) as caught:
        awaited(downloads.install_libraries())
    assert (caught.value.code, caught.value.values) == ("libraries_failed", {"text": "No matching distribution"})


def test_cancelling_ends_pip(pip_does, tmp_path):
    pip_does("import os, sys, time; os.mkdir(f'{sys.argv[1]}/{os.getpid()}'); time.sleep(600)", tmp_path)

    async def start_and_cancel():
        installing = asyncio.create_task(downloads.install_libraries())
        (mark,) = await asyncio.to_thread(wait_until, lambda: list(tmp_path.iterdir()))
        pip = psutil.Process(int(mark.name))
        installing.cancel()
        with pytest.raises(asyncio.CancelledError):
            await installing
        return pip

    pip = awaited(start_and_cancel())
    assert psutil.wait_procs([pip], 60)[1] == []
