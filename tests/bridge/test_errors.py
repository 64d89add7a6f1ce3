"""Errors and warnings are codes with values, and every code has words in each language."""

import ast
import re
from pathlib import Path

import pytest

import oslona_bridge
import oslona_rules
from oslona_bridge.basics.errors import Phrase
from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.text.catalogue import LANGUAGES, in_words, words_of
from tests.support.client import Client, Refused
from tests.support.layouts import scene, token

BUILT_IN_ERRORS = {"ValueError", "FileNotFoundError", "PydanticKnownError"}


def uses_of_codes():
    """Yields the code and the names of the values at each place in the product that makes an error or a phrase."""
    for package in (oslona_bridge, oslona_rules):
        for file in Path(package.__file__).parent.rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
                if re.fullmatch(r"phrase|bad_argument|\w+Error", name) and name not in BUILT_IN_ERRORS:
                    code, values = node.args[-1], {keyword.arg for keyword in node.keywords}
                    # A call with `**values` passes on a code that was written out somewhere else.
                    if None not in values:
                        for choice in (code.body, code.orelse) if isinstance(code, ast.IfExp) else (code,):
                            assert isinstance(choice, ast.Constant), f"{file}:{node.lineno} must write its code out"
                            yield choice.value, frozenset(values)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_has_words_with_a_placeholder_for_each_value_and_no_words_are_unused(language):
    catalogue = {
        (key.removeprefix("error."), frozenset(re.findall(r"{(\w+)}", str(words))))
        for key, words in words_of(language).items()
        if key.startswith("error.")
    }
    assert set(uses_of_codes()) == catalogue


def test_a_refusal_has_its_number_its_english_and_its_code_with_a_cause_inside(client):
    with pytest.raises(Refused) as caught:
        client.call("scene.put", scene=scene(grid={"size": 0}))
    too_small = {"code": "value_too_small", "values": {"least": "1"}}
    field = {"code": "in_field", "values": {"field": "grid.size", "cause": too_small}}
    assert caught.value.code == Code.INVALID_PARAMS
    assert caught.value.data == {"code": "scene_unreadable", "values": {"cause": field}}
    assert str(caught.value) == "the scene cannot be read (grid.size: it must be at least 1); correct it in Foundry"


def test_an_error_of_the_rules_has_a_code_too(client):
    with pytest.raises(Refused) as caught:
        client.call("plan", scene="scene", token="T", speed=-5)
    assert caught.value.data == {"code": "speed_out_of_range", "values": {"most": "300"}}


def test_a_warning_reaches_the_module_and_the_page_in_a_form_that_translates(bridge, client):
    source = scene(token("Duch", 3, 0) | {"x": "daleko"})
    accepted = client.call("scene.put", scene=source)
    with Client.review(bridge) as page:
        page.drop(source)
        finding = page.call("check.scene")["findings"][0]
    assert finding["warnings"] == accepted["coded_warnings"]
    assert [in_words(Phrase(**warning), "pl") for warning in accepted["coded_warnings"]] == [
        "token Duch (Duch): x: wymagana jest skończona liczba, więc dokument zostaje pominięty"
    ]
