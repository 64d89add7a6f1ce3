"""English and Polish are complete, and the manifest names only what exists."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from oslona_bridge.engine.protocol.methods import CALLS
from oslona_bridge.text.catalogue import say, topics_of, words_of
from tests.module.layouts import archer, goblin, orc, scene

MODULE = Path(__file__).parents[2] / "foundry-module"


def flattened(tree, prefix=""):
    for key, value in tree.items():
        yield from flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def words(language):
    return dict(flattened(json.loads((MODULE / f"lang/{language}.json").read_text(encoding="utf-8"))["OSLONA"]))


def test_both_languages_have_the_same_keys_and_placeholders():
    def placeholders(language):
        topics = topics_of(language).items()
        return {(name, key): set(re.findall(r"{\w+}", text)) for name, topic in topics for key, text in topic.items()}

    assert placeholders("en") == placeholders("pl")


def test_no_key_is_in_two_topics():
    assert sum(map(len, topics_of("en").values())) == len(words_of("en"))


def test_every_key_in_the_code_has_words():
    english = words("en")
    groups = "|".join({key.split(".")[0] for key in english})
    code = "".join(file.read_text(encoding="utf-8") for file in MODULE.rglob("*.mjs"))
    used = set(re.findall(rf'"(?:OSLONA\.)?((?:{groups})\.[\w.]+)"', code))
    assert len(used) > 50
    # The name of a call, such as picture.put, looks like a key.
    assert used - set(english) - set(CALLS) == set()


def test_the_manifest_names_only_files_that_exist():
    manifest = json.loads((MODULE / "module.json").read_text(encoding="utf-8"))
    paths = [*manifest["esmodules"], *manifest["styles"], *(language["path"] for language in manifest["languages"])]
    assert [path for path in paths if not (MODULE / path).is_file()] == []
    assert (manifest["id"], manifest["socket"]) == ("oslona", True)


def test_each_user_reads_a_card_in_their_own_language(seat):
    table = seat(scene(archer(), orc(), goblin()))
    gm = table.gm
    ala = table.open("ala", language="pl").wait_for_status("connected").aim("Archer", "Orc")
    assert ala.use("Bow", 16).reasons == ["Half cover, +2: Goblin in the way"]
    assert ala.card().reasons == ["Połowa osłony, +2: Goblin na drodze"]
    ala.wait_for_texts("badges", ["Połowa osłony, +2"])
    texts = gm.js(
        """[...game.settings.settings.values()].filter(it => it.config)
          .flatMap(it => [it.name, it.hint, ...Object.values(it.choices ?? {})])"""
    )
    offered = {key for key in words("en") if key.startswith(("Setting.", "method."))}
    assert {text.removeprefix("OSLONA.") for text in texts} == offered
    expect(ala.page.locator("#oslona-indicator")).to_have_text("Oslona: połączono")


def test_a_warning_about_a_scene_reaches_a_polish_gm_in_polish(seat):
    table = seat(scene(archer(), walls=[{"_id": "{far}", "c": [0, 0, 1e30, 0]}]))
    gm = table.open("gm", language="pl").wait_for_status("connected")
    expect(gm.notices).to_contain_text("Oslona ma uwagi do tej sceny (1). Pierwsza: ściana {far}: ")
    expect(gm.notices).to_contain_text(say("error.document_skipped", "pl", cause=""))


def test_a_refusal_keeps_its_language_through_the_relay(seat):
    table = seat(scene(archer()))
    table.gm.wait_for_status("connected")
    cogm = table.open("cogm", language="pl").wait_for_status("connected")
    cogm.aim("Archer").tool("plan")
    expect(cogm.notices).to_have_text(f"Most Oslony odmówił: {say('error.no_enemy', 'pl', name='Archer')}")
