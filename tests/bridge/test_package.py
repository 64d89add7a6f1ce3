"""Installed as a user would, away from the checkout. Dependencies come from the running environment."""

import http.client
import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support import running
from tests.support.client import Client
from tests.support.layouts import fence, scene

ROOT = Path(__file__).parents[2]


def call(*args, **options):
    return subprocess.run(list(map(str, args)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path, monkeypatch):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "dist", "docs", "tests", "__pycache__"))
    if request.param == "wheel":
        build = "from tools.release.tools import ROOT, build_wheel; build_wheel(ROOT / 'dist')"
        call(sys.executable, "-c", build, cwd=source)
        requirement = next((source / "dist").iterdir())
    else:
        for command in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m copy"):
            call("git", *command.split(), cwd=source)
        requirement = f"git+{source.as_uri()}"
    venv.create(home := tmp_path / "env")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    # A folder named in a .pth file is searched for packages, but its own .pth files, and so the checkout, are not.
    Path(paths["purelib"], "dependencies.pth").write_text(str(Path(pytest.__file__).parents[1]))
    python = Path(paths["scripts"], "python")
    options = "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile", "--disable-pip-version-check"
    call(python, "-m", "pip", "install", *options, requirement)
    source.rename(tmp_path / "gone")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(running, "OSLONA", [str(Path(paths["scripts"], "oslona"))])
    assert call(python, "-c", "import oslona_rules; print(oslona_rules.__file__)").startswith(paths["purelib"])


@pytest.mark.usefixtures("installed")
def test_the_installed_product_works(tmp_path, saved):
    assert "total cover" in running.oslona_process("check", saved(scene(fence(5))), "--all").stdout
    (tmp_path / "foundry" / "Data").mkdir(parents=True)
    done = running.oslona_process("install", "--foundry-data", tmp_path / "foundry", stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr
    module = tmp_path / "foundry" / "Data" / "modules" / "oslona"
    assert json.loads((module / "module.json").read_text("utf-8"))["id"] == "oslona"
    assert len(list(module.rglob("*"))) == len(list((ROOT / "foundry-module").rglob("*")))
    with running.BridgeProcess(tmp_path / "data") as bridge, Client.module(bridge) as tab:
        assert tab.welcome["lease"]
    with running.BridgeProcess(None, command="demo") as demo, Client.review(demo) as page:
        assert page.call("scene.open", source="demo")["drawing"]["tokens"]
        connection = http.client.HTTPConnection("127.0.0.1", demo.port)
        connection.request("GET", "/page/main.mjs")
        assert connection.getresponse().status == 200
        connection.close()
