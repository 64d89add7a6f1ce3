"""Installing the module from the page, and telling whether Foundry's copy needs it."""

import json

import pytest

from tests.support.client import Client, Refused
from tests.support.running import Bridge


def test_a_copy_is_current_until_a_file_or_its_version_differs_and_a_failure_names_its_place(tmp_path):
    modules = tmp_path / "Żółw" / "Data" / "modules"
    modules.parent.mkdir(parents=True)
    manifest = modules / "oslona" / "module.json"

    def is_current():
        return page.call("setup.foundry")["module"]["is_current"]

    with Bridge(tmp_path / "data", foundry_data=modules.parent) as bridge, Client.review(bridge) as page:
        modules.touch()
        with pytest.raises(Refused, match="modules cannot be written"):
            page.call("setup.install")
        modules.unlink()
        assert page.call("setup.foundry")["module"] is None
        twice = [page.send("setup.install"), page.send("setup.install")]
        assert [page.reply(call)["module"]["is_current"] for call in twice] == [True, True]

        ours = json.loads(manifest.read_bytes())
        manifest.write_text(json.dumps(ours | {"manifest": "https://example.org/module.json"}), "utf-8")
        assert is_current()
        for other in (json.dumps(ours | {"version": "0.0.1"}), "[]", "{"):
            manifest.write_text(other, "utf-8")
            assert not is_current()
        page.call("setup.install")
        (modules / "oslona" / "scripts" / "main.mjs").write_bytes(b"")
        assert not is_current()
        assert [path.name for path in modules.iterdir()] == ["oslona"]
