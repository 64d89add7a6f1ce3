import json
import zipfile

import pytest

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError
from oslona_bridge.install.foundry_data import find_modules_dir
from oslona_bridge.install.launcher import write_launcher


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
        return find_modules_dir(platform, {"LOCALAPPDATA": str(tmp_path / "Local"), **environment}, tmp_path)

    with pytest.raises(UserError, match="foundry_not_found"):
        found()
    for folder in (f"{place}/Data", f"{place}/Config", "moved/Data", "given/Data"):
        (tmp_path / folder).mkdir(parents=True)
    assert found() == tmp_path / place / "Data" / "modules"
    (tmp_path / place / "Config" / "options.json").write_text(json.dumps({"dataPath": str(tmp_path / "moved")}))
    assert found() == tmp_path / "moved" / "Data" / "modules"
    assert found(FOUNDRY_VTT_DATA_PATH=str(tmp_path / "given")) == tmp_path / "given" / "Data" / "modules"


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


def test_a_folder_that_is_not_foundrys_is_refused(run, tmp_path):
    (tmp_path / "holiday.jpg").touch()
    status, _, err = run("install", "--foundry-data", tmp_path)
    assert (status, "is not Foundry's data folder" in err) == (2, True)


def test_a_zip_and_a_launcher(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert "Double-click" in run("install", "--zip", tmp_path / "it.zip", "--launcher", tmp_path / "Desktop")[1]
    with zipfile.ZipFile(tmp_path / "it.zip") as archive:
        assert "oslona/module.json" in archive.namelist()
    assert b"--open" in next((tmp_path / "Desktop").iterdir()).read_bytes()


def test_a_windows_launcher_survives_a_polish_path(tmp_path):
    launcher = write_launcher(tmp_path, "win32", [r"C:\Users\Łucja 100%\python.exe", "serve"])
    lines = launcher.read_bytes().decode().split("\r\n")
    assert lines.index("chcp 65001 >nul") < lines.index(r'"C:\Users\Łucja 100%%\python.exe" "serve"')
