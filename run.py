"""Sets Oslona up in a private environment beside this file, and runs it. It needs nothing but Python.

python run.py serve      or any other `oslona` command
python run.py test       every test, the browser ones included
python run.py package    the download for Windows, or the files of a release
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SOURCES = [ROOT / "bridge", ROOT / "rules"]
TOOLS = {"test": ("pytest", "dev,find,package"), "package": ("tools.release", "package")}
"""The commands that are not Oslona's own, each with the module that it runs and the extras that it needs."""
HEADLESS_SHELL = "chromium-headless-shell"
SHOWN_LINES = 15
"""A step that fails shows this many of its last lines."""


class SetUpError(Exception):
    """Its message gives the cause."""


class Environment:
    """A virtual environment that runs the code in this folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._unfinished = folder / "unfinished"

    def has(self, extras: str) -> bool:
        """Each install leaves a stamp that is named after its extras. One with more extras will do as well."""
        digest, wanted = digest_of(ROOT / "pyproject.toml"), set(extras.split(",")) - {""}
        current = [stamp.name for stamp in self.folder.glob("installed*") if stamp.read_text() == digest]
        return self._is_sound() and any(wanted <= set(name.partition("-")[2].split(",")) for name in current)

    def install(self, extras: str) -> None:
        print("Setting Oslona up. This takes a minute, and needs the internet once.", file=sys.stderr)
        if not self._is_sound():
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True, exist_ok=True)
            self._unfinished.touch()
        self.link_to_sources()
        if not any(self.python.parent.glob("pip*")):
            run_quietly([sys.executable, "-m", "venv", str(self.folder)])
        project = f".[{extras}]" if extras else "."
        run_quietly([str(self.python), "-m", "pip", "install", "--quiet", "--no-input", "--editable", project])
        (self.folder / f"installed-{extras}").write_text(digest_of(ROOT / "pyproject.toml"))
        self._unfinished.unlink(missing_ok=True)

    def link_to_sources(self) -> None:
        """Makes the environment import from this folder, even after a move or a copy, and with no internet.

        pip writes the path in UTF-8, but before 3.13 Python reads it in the system's code page. On Windows a Polish
        letter would keep Python from starting, so such a path is written as code, with escapes.
        """
        paths = [str(source) for source in SOURCES]
        text = "\n".join(paths) if str(ROOT).isascii() else f"import sys; sys.path.extend({paths!a})"
        for pattern in ("Lib/site-packages/*oslona*.pth", "lib/*/site-packages/*oslona*.pth"):
            for link in self.folder.glob(pattern):
                if link.read_bytes() != text.encode():
                    link.write_bytes(text.encode())

    def _is_sound(self) -> bool:
        """It is not if its making was interrupted, or if the Python that it was made from has gone."""
        settings = self.folder / "pyvenv.cfg"
        if self._unfinished.exists() or not (self.python.exists() and settings.exists()):
            return False
        lines = settings.read_text("utf-8", "replace").splitlines()
        return all(Path(line.partition("=")[2].strip()).exists() for line in lines if line.startswith("home"))


def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def run_quietly(command: list[str]) -> None:
    """Shows what a step prints only if it fails, so that Ctrl-C brings no traceback of pip's."""
    step = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if step.returncode:
        print(*step.stdout.decode(errors="replace").splitlines()[-SHOWN_LINES:], sep="\n", file=sys.stderr)
        raise SetUpError("The lines above say why.")


def check_writable(folder: Path) -> None:
    """Only trying can tell, on Windows and on network shares."""
    trial = folder / f".trial-{os.getpid()}"
    try:
        trial.mkdir()
        trial.rmdir()
    except OSError as error:
        remedy = "Copy Oslona to a folder of your own, and run it there."
        raise SetUpError(f"Nothing can be written in {folder} ({error.strerror}). {remedy}") from None


def set_up(extras: str) -> Path:
    """Returns the environment's Python. It installs again only when pyproject.toml has changed."""
    if not all(part.exists() for part in (*SOURCES, ROOT / "pyproject.toml")):
        raise SetUpError(f"The rest of Oslona is not in {ROOT}. If it came in a zip, unpack all of it.")
    environment = Environment(ROOT / ".venv")
    if not environment.has(extras):
        check_writable(environment.folder if environment.folder.is_dir() else ROOT)
        environment.install(extras)
    environment.link_to_sources()
    return environment.python


def get_chromium(python: Path) -> None:
    """The tests prefer Chromium's headless shell, which needs less of the processor than the whole browser."""
    if os.environ.get("OSLONA_CHROMIUM") or shutil.which(HEADLESS_SHELL):
        return
    if Path("/etc/debian_version").exists() and sys.platform != "win32" and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        if subprocess.run(["apt-cache", "show", HEADLESS_SHELL], capture_output=True, check=False).stdout:
            subprocess.run(["apt-get", "install", "-y", "-qq", HEADLESS_SHELL], check=True)
            return
    if not shutil.which("chromium"):
        subprocess.run([python, "-m", "playwright", "install", "--with-deps", "--only-shell", "chromium"], check=True)


def get_node_packages() -> None:
    """The module's tests draw with pixi.js. Without Node they are skipped, and say so."""
    tests, npm = ROOT / "tests", shutil.which("npm")
    wanted = digest_of(tests / "package-lock.json")
    stamp = tests / "node_modules" / "installed"
    if npm and not (stamp.exists() and stamp.read_text() == wanted):
        subprocess.run([npm, "ci", "--ignore-scripts"], cwd=tests, check=True)
        stamp.write_text(wanted)


def prepare(arguments: list[str]) -> list[str]:
    """Sets up whatever the arguments need, and returns the command that does what they ask."""
    if not arguments or arguments[0] not in TOOLS:
        return [str(set_up("")), "-m", "oslona_bridge", *arguments]
    module, extras = TOOLS[arguments[0]]
    python = set_up(extras)
    if arguments[0] == "test":
        get_chromium(python)
        get_node_packages()
        os.chdir(ROOT)
        return [str(python), "-m", module, *arguments[1:]]
    # The user's folder stays the current one, so that the paths among the arguments mean what they seem to. With -P
    # nothing is imported from it, which matters if it is another copy of the project.
    os.environ["PYTHONPATH"] = str(ROOT)
    return [str(python), "-P", "-m", module, *arguments[1:]]


def become(command: list[str]) -> int:
    if os.name != "nt":
        os.execv(command[0], command)
    with subprocess.Popen(command) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:
                continue  # The child got the same Ctrl-C, and is stopping.


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what tells an older Python so
        print("Oslona needs Python 3.11 or later. Get it from python.org.", file=sys.stderr)
        return 2
    try:
        return become(prepare(arguments))
    except KeyboardInterrupt:
        print("\nSetting up was stopped. The same command begins it again.", file=sys.stderr)
        return 130
    except SetUpError as error:
        cause = str(error)
    except subprocess.CalledProcessError as error:
        cause = f"`{' '.join(map(str, error.cmd))}` did not succeed, and the lines above say why."
    except OSError as error:
        cause = f"{error.filename or ROOT} cannot be used: {error.strerror or error}."
    print(f"Setting up failed. {cause}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
