"""`oslona install`: where it finds Foundry, and what it leaves there."""

import errno
import json
import shutil
import zipfile
from pathlib import Path, PureWindowsPath

import pytest

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError
from oslona_bridge.install.foundry_data import usual_data_dir
from oslona_bridge.install.launcher import Installation, write_launcher
from tests.support.client import Client
from tests.support.running import Bridge


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("platform", "place"),
    [
        ("win32", "Local/FoundryVTT"),
        ("darwin", "Library/Application Support/FoundryVTT"),
        ("linux", ".local/share/FoundryVTT"),
        ("linux", "FoundryVTT"),
    ],
)
def test_foundrys_data_is_found_on_each_system_and_followed_if_moved(tmp_path, platform, place):
    def found(**environment):
        return usual_data_dir(platform, {"LOCALAPPDATA": str(tmp_path / "Local"), **environment}, tmp_path) / "modules"

    with pytest.raises(UserError, match="foundry_not_found"):
        found()
    for folder in (f"{place}/Data", f"{place}/Config", "moved/Data", "given/Data"):
        (tmp_path / folder).mkdir(parents=True)
    assert found() == tmp_path / place / "Data" / "modules"
    (tmp_path / place / "Config" / "options.json").write_text(json.dumps({"dataPath": str(tmp_path / "moved")}))
    assert found() == tmp_path / "moved" / "Data" / "modules"
    assert found(FOUNDRY_VTT_DATA_PATH=str(tmp_path / "given")) == tmp_path / "given" / "Data" / "modules"

    # The old place still has its Data, but Foundry does not read it.
    with pytest.raises(UserError, match=r"foundry_not_found.*unplugged"):
        found(FOUNDRY_VTT_DATA_PATH=str(tmp_path / "unplugged"))
    shutil.rmtree(tmp_path / "moved")
    with pytest.raises(UserError, match=r"foundry_not_found.*moved"):
        found()


def test_the_folder_named_on_the_page_is_used_by_install_and_the_demo_or_reported(run, tmp_path, monkeypatch):
    usual, named, given = (tmp_path / name / "Data" for name in ("usual", "Żółw", "given"))
    for folder in (usual, named, given):
        folder.mkdir(parents=True)
    monkeypatch.setenv("FOUNDRY_VTT_DATA_PATH", str(usual.parent))
    with Bridge(tmp_path / "data") as bridge, Client.review(bridge) as page:
        page.call("setup.choose_folder", folder=str(named.parent))
    with Bridge(tmp_path / "data", is_demo=True) as demo, Client.review(demo) as page:
        assert page.call("setup.foundry")["folder"] == str(named)
    install = "install", "--data-dir", tmp_path / "data"
    assert run(*install)[0] == run(*install, "--foundry-data", given)[0] == 0
    assert all((folder / "modules" / "oslona" / "module.json").is_file() for folder in (named, given))

    shutil.rmtree(named.parent)
    status, _, err = run(*install)
    assert (status, f"Set-up tab: there is no folder {named.parent}" in err) == (2, True)
    assert list(usual.iterdir()) == []


@pytest.mark.parametrize("given", ["", "Data", "Data/modules"])
def test_installing_replaces_the_old_module_and_nothing_else(run, tmp_path, given):
    modules = tmp_path / "Data" / "modules"
    for name in ("oslona/stale.mjs", "other/module.json"):
        (modules / name).parent.mkdir(parents=True)
        (modules / name).touch()
    assert run("install", "--foundry-data", tmp_path / given)[0] == 0
    manifest = json.loads((modules / "oslona" / "module.json").read_text("utf-8"))
    assert (manifest["id"], manifest["version"]) == ("oslona", VERSION)
    assert all((modules / "oslona" / script).is_file() for script in manifest["esmodules"])
    assert not (modules / "oslona" / "stale.mjs").exists()
    assert sorted(path.name for path in modules.iterdir()) == ["oslona", "other"]


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
@pytest.mark.parametrize(("step", "name"), [("replace", "main.mjs"), ("rename", "oslona")])
def test_an_install_that_is_cut_short_leaves_the_old_module_whole(run, tmp_path, monkeypatch, failure, step, name):
    (old := tmp_path / "Data" / "modules" / "oslona").mkdir(parents=True)
    (old / "module.json").write_text("{}")
    before, move, failures = files_in(tmp_path), getattr(Path, step), [failure]

    def fail_once(source, target):
        if target.name == name and failures:
            raise failures.pop()
        return move(source, target)

    monkeypatch.setattr(Path, step, fail_once)
    assert run("install", "--foundry-data", tmp_path)[0] != 0
    assert (failures, files_in(tmp_path)) == ([], before)


def test_a_zip_that_cannot_be_finished_spares_the_one_before_it(run, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "full")

    (tmp_path / "it.zip").write_bytes(b"older")
    monkeypatch.setattr(zipfile.ZipFile, "writestr", fail)
    status, _, err = run("install", "--zip", tmp_path / "it.zip")
    assert (status, "it.zip cannot be written" in err, files_in(tmp_path)) == (2, True, {Path("it.zip"): b"older"})


def test_a_folder_that_is_not_foundrys_is_refused(run, tmp_path):
    (tmp_path / "holiday.jpg").touch()
    status, _, err = run("install", "--foundry-data", tmp_path)
    assert (status, "is not Foundry's data folder" in err) == (2, True)


def test_a_zip_and_a_launcher(run, tmp_path):
    options = "--zip", tmp_path / "it.zip", "--launcher", tmp_path / "Desktop", "--data-dir", tmp_path / "campaign"
    assert "Double-click" in run("install", *options)[1]
    with zipfile.ZipFile(tmp_path / "it.zip") as archive:
        assert "oslona/module.json" in archive.namelist()
    launcher = next((tmp_path / "Desktop").iterdir()).read_bytes()
    assert b"--open" in launcher and b"campaign" in launcher


def test_a_windows_launcher_survives_a_polish_path(tmp_path):
    program = PureWindowsPath(r"C:\Users\Łucja 100%\oslona-cli.exe")
    lines = write_launcher(tmp_path, "win32", Installation(program, [str(program)])).read_bytes().decode().split("\r\n")
    quoted = r'"C:\Users\Łucja 100%%\oslona-cli.exe"'
    assert lines.index("chcp 65001 >nul") < lines.index(f'if exist {quoted} {quoted} "serve" "--open"')
