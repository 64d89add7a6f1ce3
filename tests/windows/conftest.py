"""The download in dist/, unpacked on a pretended Windows computer.

These checks need Wine, so their files are not named as tests, and pytest runs them only when they are given by name.
"""

import shutil

import pytest

from tests.support.running import free_port


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    # They are imported late, so that collecting the ordinary tests loads nothing of the build.
    from tests.windows.computer import windows_computer
    from tools.release.tools import ROOT
    from tools.release.windows import FILE_NAME

    archive = ROOT / "dist" / FILE_NAME
    assert archive.exists(), "run `python run.py package windows` first"
    folder = tmp_path_factory.mktemp("windows")
    with windows_computer(folder) as computer:
        computer.unzip(archive, computer.home / "Pobrane")
        yield computer
    shutil.rmtree(folder)


@pytest.fixture
def computer(unpacked):
    """The computer as it is before Oslona's first start."""
    yield unpacked
    unpacked.kill_oslona()
    shutil.rmtree(unpacked.local_data / "oslona", ignore_errors=True)


@pytest.fixture
def program(computer):
    return computer.home / "Pobrane" / "Oslona" / "Oslona.exe"


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def start(computer, program, port):
    """Double-clicks Oslona, and returns the address that it opens."""

    def double_click():
        with computer.opening_a_page() as opened:
            computer.double_click(program, "--port", port)
        return opened[0]

    return double_click
