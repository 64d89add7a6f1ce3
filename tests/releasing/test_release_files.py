"""`python run.py package release`. The wheel that it writes is installed and used in tests/bridge/test_package.py."""

import json
import zipfile

import pytest

from oslona_bridge.basics.about import VERSION
from tools.release.__main__ import main
from tools.release.tools import ROOT

REPOSITORY = "https://example.com/owner/oslona"


@pytest.fixture
def release(capsys):
    """Returns the command's exit status and its errors."""

    def command(output, *arguments):
        try:
            status = main(["release", "--output", str(output), *arguments])
        except SystemExit as refusal:
            status = refusal.code
        return status, capsys.readouterr().err

    return command


@pytest.mark.parametrize(
    ("arguments", "tag"),
    [
        ([REPOSITORY], f"v{VERSION}"),
        ([f"{REPOSITORY}.git"], f"v{VERSION}"),
        ([f"{REPOSITORY}/", "--tag", VERSION], VERSION),
    ],
)
def test_the_manifest_leads_to_the_files_beside_it(release, tmp_path, arguments, tag):
    assert release(tmp_path, "--repository", *arguments) == (0, "")
    wheel = f"oslona-{VERSION}-py3-none-any.whl"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["module.json", "module.zip", wheel]
    manifest = json.loads((tmp_path / "module.json").read_bytes())
    assert manifest["manifest"] == f"{REPOSITORY}/releases/latest/download/module.json"
    assert manifest["download"] == f"{REPOSITORY}/releases/download/{tag}/module.zip"
    assert (manifest["version"], "verified" in json.dumps(manifest)) == (VERSION, False)

    with zipfile.ZipFile(tmp_path / "module.zip") as archive:
        names = archive.namelist()
        assert json.loads(archive.read("module.json")) == manifest
    module = ROOT / "foundry-module"
    files = [file.relative_to(module).as_posix() for file in module.rglob("*") if file.is_file()]
    assert sorted(names) == sorted([*files, "LICENSE"])
    assert {*manifest["esmodules"], *manifest["styles"], *(it["path"] for it in manifest["languages"])} <= set(names)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "required: --repository"),
        (["--repository", ""], "not a repository's address"),
        (["--repository", "owner/oslona"], "not a repository's address"),
        (["--repository", "http://example.com/owner/oslona"], "not a repository's address"),
        (["--repository", "https://name:secret@example.com/owner/oslona"], "not a repository's address"),
        (["--repository", f"{REPOSITORY}/tree/main"], "not a repository's address"),
        (["--repository", REPOSITORY, "--tag", "v99.0.0"], "does not name the version"),
    ],
)
def test_a_wrong_address_or_tag_writes_nothing(release, tmp_path, arguments, cause):
    status, errors = release(tmp_path / "dist", *arguments)
    assert (status, cause in errors, (tmp_path / "dist").exists()) == (2, True, False)


def test_the_projects_own_manifest_names_no_address():
    assert "://" not in (ROOT / "foundry-module" / "module.json").read_text("utf-8")
