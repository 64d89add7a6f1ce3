"""run.py and the launcher, as real processes, in a copy of the project.

pip is kept offline: it finds the libraries and the build tool in the environment that runs the tests.
"""

import ctypes
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

from tests.support.running import free_port, wait_until

ROOT = Path(__file__).parents[2]
VERSION = "of the copy"
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1

# Making an environment is slow under Wine.
pytestmark = pytest.mark.timeout(900)


def copy_project(target):
    target.mkdir(parents=True)
    for name in ("bridge", "rules", "foundry-module"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("run.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, target)
    with (target / "bridge" / "oslona_bridge" / "basics" / "about.py").open("a", encoding="utf-8") as about:
        about.write(f"VERSION = {VERSION!r}\n")
    return target


@pytest.fixture
def project(tmp_path):
    return copy_project(tmp_path / "home" / "Pobrane" / "Osłona Łucji")


@pytest.fixture
def environment(tmp_path):
    # The libraries go to the end of the path, so that the copy comes before any Oslona that is among them.
    libraries = tmp_path / "libraries"
    libraries.mkdir()
    (libraries / "sitecustomize.py").write_text(f"import sys; sys.path.append({sysconfig.get_path('purelib')!a})")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "PIP_"))}
    # pip reads its variable backwards: 0 switches isolation off.
    offline = {"PYTHONPATH": str(libraries), "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    return {**inherited, **offline, "HOME": str(tmp_path / "home"), "BROWSER": "true"}


@pytest.fixture
def start(environment):
    def process(*command, **options):
        pipe = subprocess.PIPE
        streams = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": subprocess.STDOUT}
        return subprocess.Popen(
            list(map(str, command)), env=environment, encoding="utf-8", errors="replace", **streams, **options
        )

    return process


@pytest.fixture
def run_py(start):
    def run(project, *arguments, **options):
        process = start(sys.executable, project / "run.py", *arguments, **options)
        printed = process.communicate()[0]
        return process.returncode, printed

    return run


def obey_permissions():
    """Root may write anywhere, unless it gives that power up."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0


def test_a_folder_with_polish_letters_is_set_up_once_and_can_be_moved(run_py, project):
    status, printed = run_py(project, "--version")
    assert (status, printed.splitlines()[-1]) == (0, f"oslona {VERSION}"), printed
    moved = project.rename(project.with_name("Żółć"))
    assert run_py(moved, "--version") == (0, f"oslona {VERSION}\n")


def test_a_read_only_folder_is_named_as_the_cause_and_oslona_still_starts(run_py, project):
    project.chmod(0o555)
    status, printed = run_py(project, "--version", preexec_fn=obey_permissions)
    assert (status, printed.splitlines()[-1]) == (0, f"oslona {VERSION}"), printed
    assert f"Nothing can be written in {project} (Permission denied)" in printed
    assert run_py(project, "--version", preexec_fn=obey_permissions) == (0, f"oslona {VERSION}\n")


def test_with_nowhere_to_write_the_internet_is_not_blamed(run_py, project, tmp_path):
    for folder in (project, tmp_path / "home"):
        folder.chmod(0o555)
    status, printed = run_py(project, "--version", preexec_fn=obey_permissions)
    assert status == 2
    assert printed.endswith(f"Setting up failed. {tmp_path / 'home' / '.cache'} cannot be used: Permission denied.\n")


def test_ctrl_c_in_each_step_gives_no_traceback_and_the_next_run_works(start, run_py, project):
    def is_at(step, process):
        assert process.poll() is None, process.communicate()[0]
        try:
            return any(step in child.cmdline() for child in psutil.Process(process.pid).children(recursive=True))
        except psutil.NoSuchProcess:
            return False

    for step in ("ensurepip", "--editable"):
        # A process in the background, as in CI, is born deaf to Ctrl-C.
        hearing = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
        process = start(sys.executable, project / "run.py", "--version", **hearing)
        wait_until(lambda step=step, process=process: is_at(step, process))
        os.killpg(process.pid, signal.SIGINT)
        printed = process.communicate()[0]
        assert (process.returncode, "Traceback" in printed, "was stopped" in printed) == (130, False, True), printed
    assert run_py(project, "--version")[1].endswith(f"oslona {VERSION}\n")


def test_only_a_dead_connection_is_blamed_on_the_internet(run_py, project, environment):
    settings = project / "pyproject.toml"
    settings.write_text(settings.read_text("utf-8").replace('"tqdm>=', '"tqdm>=9999,>=', 1), "utf-8")
    assert run_py(project)[1].endswith("Setting up failed. A library could not be found for this Python.\n")
    del environment["PIP_NO_INDEX"]
    environment |= {"PIP_INDEX_URL": f"http://127.0.0.1:{free_port()}", "PIP_RETRIES": "1", "NO_PROXY": "127.0.0.1"}
    environment["PIP_CONFIG_FILE"] = os.devnull
    assert run_py(project)[1].endswith("Setting up failed. Check the internet connection.\n")


def test_run_py_without_the_rest_says_to_unpack(run_py, tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    status, printed = run_py(tmp_path, "serve")
    assert (status, "unpack all of it" in printed, (tmp_path / ".venv").exists()) == (2, True, False)


def command_of(desktop_entry):
    """Reads `Exec` as the Desktop Entry Specification says. Its quoting is a part of the shell's."""
    line = re.search(r"^Exec=(.*)$", desktop_entry.read_text("utf-8"), re.MULTILINE)[1]
    return ["sh", "-c", f'{line.replace("%%", "%").replace(chr(92) * 2, chr(92))} "$@"', "sh"]


def test_the_launcher_follows_a_moved_folder_and_runs_no_other(start, run_py, project, tmp_path):
    home = tmp_path / "home"
    assert run_py(project, "install", "--zip", tmp_path / "it.zip", "--launcher", home / "Pulpit")[0] == 0
    launcher = command_of(home / "Pulpit" / "Oslona.desktop")
    impostor = home / "Pobrane" / "Oslona"
    impostor.mkdir()
    (impostor / "run.py").write_text("print('Review page: of the impostor')")
    (impostor / ".launcher-mark").write_text("0" * 32)
    (home / "Gry" / "100% $D&D").mkdir(parents=True)
    moved = project.rename(home / "Gry" / "100% $D&D" / "Oslona")

    bridge = start(*launcher, "--port", "0", start_new_session=True)
    try:
        printed = next((line for line in bridge.stdout if "Review page" in line or "Setting" in line), "")
    finally:
        os.killpg(bridge.pid, signal.SIGKILL)
        bridge.communicate()
    assert "/review#key=" in printed

    shutil.rmtree(moved)
    assert f"Oslona is no longer in {project}" in start(*launcher).communicate()[0]
