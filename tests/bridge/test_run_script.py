"""run.py and the launcher, as real processes, in a copy of the project.

pip is kept offline: it finds the libraries and the build tool in the environment that runs the tests. Making an
environment takes seconds, so the tests share one, and each leaves it working.
"""

import ctypes
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.support.running import wait_until

ROOT = Path(__file__).parents[2]
LIBRARIES = Path(pytest.__file__).parents[1]
VERSION = "of the copy"
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1

# Making an environment is slow under Wine.
pytestmark = pytest.mark.timeout(900)


def copy_project(target):
    target.mkdir(parents=True)
    for name in ("bridge", "rules", "foundry-module"):
        shutil.copytree(ROOT / name, target / name)
    for name in ("run.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, target)
    with (target / "bridge" / "oslona_bridge" / "basics" / "about.py").open("a", encoding="utf-8") as about:
        about.write(f"VERSION = {VERSION!r}\n")
    return target


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def environment(home):
    # The libraries go to the end of the path, so that the copy comes before any Oslona that is among them.
    libraries = home / "libraries"
    libraries.mkdir()
    (libraries / "sitecustomize.py").write_text(f"import sys; sys.path.append({str(LIBRARIES)!a})")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "PIP_"))}
    # pip reads its variable backwards: 0 switches isolation off.
    offline = {"PYTHONPATH": str(libraries), "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    return {**inherited, **offline, "HOME": str(home), "BROWSER": "true"}


@pytest.fixture(scope="module")
def start(environment):
    def process(*command, **options):
        pipe = subprocess.PIPE
        streams = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": subprocess.STDOUT}
        return subprocess.Popen(
            list(map(str, command)), env=environment, encoding="utf-8", errors="replace", **streams, **options
        )

    return process


@pytest.fixture(scope="module")
def run_py(start):
    def run(project, *arguments, **options):
        process = start(sys.executable, project / "run.py", *arguments, **options)
        printed = process.communicate()[0]
        return process.returncode, printed

    return run


@pytest.fixture(scope="module")
def interrupt(start):
    """Presses Ctrl-C once run.py has come to a step, and returns its exit status and what it printed."""

    def is_at(step, process):
        assert process.poll() is None, process.communicate()[0]
        try:
            return any(step in child.cmdline() for child in psutil.Process(process.pid).children(recursive=True))
        except psutil.NoSuchProcess:
            return False

    def press(project, step):
        # A process in the background, as in CI, is born deaf to Ctrl-C.
        hearing = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
        process = start(sys.executable, project / "run.py", "--version", **hearing)
        wait_until(lambda: is_at(step, process))
        os.killpg(process.pid, signal.SIGINT)
        printed = process.communicate()[0]
        return process.returncode, printed

    return press


@pytest.fixture(scope="module")
def first_runs(home, interrupt, run_py):
    """Sets a copy up. Where Ctrl-C can be sent, the first attempt is stopped while it makes the environment."""
    project = copy_project(home / "Pobrane" / "Osłona Łucji")
    stopped = None if sys.platform == "win32" else interrupt(project, "ensurepip")
    return SimpleNamespace(project=project, stopped=stopped, finished=run_py(project, "--version"))


@pytest.fixture
def project(first_runs):
    """The copy that is set up. A test may change its pyproject.toml."""
    settings = first_runs.project / "pyproject.toml"
    before = {file: file.read_bytes() for file in (settings, *first_runs.project.glob(".venv/installed*"))}
    yield first_runs.project
    for file, content in before.items():
        file.write_bytes(content)


@contextmanager
def moved(project, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield project.rename(target)
    finally:
        target.rename(project)


def require(project, versions):
    """Changes what the project needs, as an update does."""
    settings = project / "pyproject.toml"
    settings.write_text(settings.read_text("utf-8").replace('"tqdm>=', f'"tqdm{versions},>=', 1), "utf-8")


def obey_permissions():
    """Root may write anywhere, unless it gives that power up."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0


def test_a_folder_with_polish_letters_is_set_up_once_and_can_be_moved(run_py, first_runs, project):
    status, printed = first_runs.finished
    assert (status, printed.splitlines()[-1]) == (0, f"oslona {VERSION}"), printed
    with moved(project, project.with_name("Żółć")) as elsewhere:
        assert run_py(elsewhere, "--version") == (0, f"oslona {VERSION}\n")


def test_with_nowhere_to_write_the_internet_is_not_blamed(run_py, tmp_path):
    (project := copy_project(tmp_path / "Oslona")).chmod(0o555)
    status, printed = run_py(project, "--version", preexec_fn=obey_permissions)
    assert status == 2
    assert printed.startswith(f"Setting up failed. Nothing can be written in {project} (Permission denied). Copy ")


def test_ctrl_c_in_each_step_gives_no_traceback_and_the_next_run_works(interrupt, run_py, first_runs, project):
    require(project, ">=1")
    for status, printed in (first_runs.stopped, interrupt(project, "--editable")):
        assert (status, "Traceback" in printed, "was stopped" in printed) == (130, False, True), printed
    for _, printed in (first_runs.finished, run_py(project, "--version")):
        assert printed.endswith(f"oslona {VERSION}\n")


def test_a_failure_of_pip_is_shown_in_its_own_words(run_py, project):
    require(project, ">=9999")
    status, printed = run_py(project)
    assert (status, "No matching distribution found for tqdm" in printed) == (2, True), printed
    assert printed.endswith("Setting up failed. The lines above say why.\n")


def test_run_py_without_the_rest_says_to_unpack(run_py, tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    status, printed = run_py(tmp_path, "serve")
    assert (status, "unpack all of it" in printed, (tmp_path / ".venv").exists()) == (2, True, False)


def command_of(desktop_entry):
    """Reads `Exec` as the Desktop Entry Specification says. Its quoting is a part of the shell's."""
    line = re.search(r"^Exec=(.*)$", desktop_entry.read_text("utf-8"), re.MULTILINE)[1]
    line = re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), line).replace("%%", "%")
    return ["sh", "-c", f'{line} "$@"', "sh"]


def test_the_launcher_starts_oslona_or_says_that_it_has_moved(start, run_py, project, home):
    with moved(project, home / "Gry" / "100% $D&D" / "Oslona") as place:
        assert run_py(place, "install", "--zip", home / "it.zip", "--launcher", home / "Pulpit")[0] == 0
        launcher = command_of(home / "Pulpit" / "Oslona.desktop")
        bridge = start(*launcher, "--port", "0", start_new_session=True)
        try:
            printed = next((line for line in bridge.stdout if "Review page" in line or "Setting" in line), "")
        finally:
            os.killpg(bridge.pid, signal.SIGKILL)
            bridge.communicate()
        assert "/review#key=" in printed

    english, polish = start(*launcher).communicate()[0].splitlines()
    assert english.startswith(f'Oslona is no longer in "{place}"') and polish.startswith("Oslony nie ma")
    assert "`python run.py install --launcher`" in english
