"""Sets Oslona up in a private environment beside this file, and runs it. It needs nothing but Python.

python run.py serve    or any other `oslona` command
python run.py test     every test, the browser ones included
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def set_up(*, for_tests: bool) -> None:
    """Installs again only when pyproject.toml or this folder's place has changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / ("installed-dev" if for_tests else "installed")
    if stamp.exists() and stamp.read_text() == wanted and Path(PYTHON).exists():
        return
    print("Setting Oslona up. This takes a minute, and needs the internet once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    project = ".[dev,find]" if for_tests else "."
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", project], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def get_chromium() -> None:
    if os.environ.get("OSLONA_CHROMIUM") or shutil.which("chromium"):
        return
    if Path("/etc/debian_version").exists() and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        policy = subprocess.run(["apt-cache", "show", "chromium"], capture_output=True, check=False)
        if policy.stdout:
            subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
            return
    subprocess.run([PYTHON, "-m", "playwright", "install", "--with-deps", "chromium"], check=True)


def get_node_packages() -> None:
    """The module's tests draw with pixi.js. Without Node they are skipped, and say so."""
    tests, npm = ROOT / "tests", shutil.which("npm")
    wanted = hashlib.sha256((tests / "package-lock.json").read_bytes()).hexdigest()
    stamp = tests / "node_modules" / "installed"
    if npm and not (stamp.exists() and stamp.read_text() == wanted):
        subprocess.run([npm, "ci", "--ignore-scripts"], cwd=tests, check=True)
        stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what tells an older Python so
        print("Oslona needs Python 3.11 or later. Get it from python.org.", file=sys.stderr)
        return 2
    testing = arguments[:1] == ["test"]
    try:
        set_up(for_tests=testing)
        if testing:
            get_chromium()
            get_node_packages()
    except (subprocess.CalledProcessError, OSError) as error:
        print(f"Setting up failed ({error}). Check the internet connection and the lines above.", file=sys.stderr)
        return 2
    command = [PYTHON, "-m", "pytest", *arguments[1:]] if testing else [PYTHON, "-m", "oslona_bridge", *arguments]
    if testing:
        os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, command)
    with subprocess.Popen(command) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:
                continue  # The child got the same Ctrl-C, and is stopping.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
