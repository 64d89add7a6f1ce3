"""English and Polish are complete, and the manifest names only what exists."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest
from playwright.sync_api import expect

from oslona_bridge.api.table.play import TABLE_CALLS
from oslona_bridge.basics.errors import phrase
from oslona_bridge.engine.protocol.changes import Lesson
from oslona_bridge.text.catalogue import LANGUAGES, in_words, plural_form, say, topics_of, words_of
from oslona_rules.scene.obstacles import PRESETS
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
        return {
            (name, key): set(re.findall(r"{\w+}", str(text))) for name, topic in topics for key, text in topic.items()
        }

    assert placeholders("en") == placeholders("pl")


def test_no_key_is_in_two_topics():
    assert sum(map(len, topics_of("en").values())) == len(words_of("en"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_plural_has_all_the_forms_of_its_language_and_no_count_is_tacked_on(language):
    forms = {plural_form(count, language) for count in range(200)}
    plurals = {key: it for key, it in words_of(language).items() if not isinstance(it, str)}
    assert len(plurals) > 30
    assert [key for key, it in plurals.items() if set(it) != forms or "{count}" not in str(it)] == []
    # Foundry falls back on English, so it would take a plain Polish text for a plural if the English one were.
    assert {key for key, it in words_of("en").items() if not isinstance(it, str)} <= set(plurals)
    tacked_on = [key for key, it in words_of(language).items() if re.search(r"(: |\(){count}[).']", repr(it))]
    assert tacked_on == ["Outlining.acceptAll"], "only a button, whose name must not change, has a counter"


def test_a_count_chooses_its_form_even_inside_an_error():
    counted = [say("count.drafts", "pl", count=count) for count in (0, 1, 2, 5, 12, 22)]
    assert counted == ["0 szkiców", "1 szkic", "2 szkice", "5 szkiców", "12 szkiców", "22 szkice"]
    assert in_words(phrase("prune_unconfirmed", count=1)).endswith("to delete this decision")
    assert in_words(phrase("prune_unconfirmed", count=21)).endswith("to delete these 21 decisions")


COUNTED = """import("/modules/oslona/scripts/portable/words.mjs").then(({ t }) =>
  Array.from({ length: 1200 }, (_, count) => t("Tag.selected", { count })))"""


def test_the_module_and_the_terminal_choose_the_same_forms(seat):
    table = seat(scene(archer()))
    english, polish = ([say("Tag.selected", it, count=count) for count in range(1200)] for it in LANGUAGES)
    assert table.open("ala", language="pl").js(COUNTED) == polish
    assert table.gm.js(COUNTED) == english
    # A Ukrainian Foundry shows our English, in which 21 is not singular.
    table.gm.js("game.i18n.lang = 'uk'")
    assert table.gm.js(COUNTED) == english


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_page_and_the_terminal_choose_the_same_forms(browser, common_bridge, language):
    with browser.new_context(locale=language) as profile:
        page = profile.new_page()
        page.goto(common_bridge.review_url)
        counted = page.evaluate("""import("/page/portable/words.mjs").then(({ t }) =>
          Array.from({ length: 1000 }, (_, count) => t("count.drafts", { count })))""")
    assert counted == [say("count.drafts", language, count=count) for count in range(1000)]


def test_every_step_obstacle_and_verdict_that_a_card_may_hold_has_words():
    steps = "unknown_side doubt unknown_height status feature override no_clear_path area_reaches spreads left_out"
    plain = "wall door terrain window curtain see_through creature something object floor"
    kinds = [*plain.split(), *PRESETS]
    wanted = {f"step.{it}" for it in steps.split()}
    wanted |= {f"{group}.{it}" for it in kinds for group in ("obstacle", "kind")}
    wanted |= {f"Lesson.{it}" for it in get_args(Lesson.model_fields["verdict"].annotation)}
    assert len(wanted) > 50
    assert wanted - set(words("en")) == set()


def test_every_key_in_the_code_has_words():
    english = words("en")
    groups = "|".join({key.split(".")[0] for key in english})
    code = "".join(file.read_text(encoding="utf-8") for file in MODULE.rglob("*.mjs"))
    used = set(re.findall(rf'"(?:OSLONA\.)?((?:{groups})\.[\w.]+)"', code))
    assert len(used) > 50
    # The name of a call, such as picture.put, looks like a key.
    plurals = {key.removesuffix(".one") for key in english}
    assert used - plurals - set(TABLE_CALLS) == set()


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
    expect(gm.notices).to_contain_text("Oslona ma uwagę do tej sceny: ściana {far}: ")
    expect(gm.notices).to_contain_text(say("error.document_skipped", "pl", cause=""))


def test_a_refusal_keeps_its_language_through_the_relay(seat):
    table = seat(scene(archer()))
    table.gm.wait_for_status("connected")
    cogm = table.open("cogm", language="pl").wait_for_status("connected")
    cogm.aim("Archer").tool("plan")
    expect(cogm.notices).to_have_text(f"Most Oslony odmówił: {say('error.no_enemy', 'pl', name='Archer')}")
