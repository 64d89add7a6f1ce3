"""What a file tells of a token's actor: the token's own differences, and the actors that the file holds."""

import json

import pytest

from tests.support.layouts import fence, scene, tag, token

SMALL = {"_id": "T", "type": "npc", "system": {"traits": {"size": "sm"}}}


def exported(name, x, y, **fields):
    """A token as Foundry writes it, without the facts that the module adds."""
    return token(name, x, y, **fields) | {"actor": None}


def behind_a_parapet(**target):
    """The parapet hides all of a Small creature, and leaves a Medium one's head in sight."""
    return scene(exported("T", 10, 0, **target), fence(9.9, **tag(top=4.5)))


@pytest.fixture
def degree_in(lines, saved):
    return lambda content: lines("check", saved(content), "--from", "A", "--to", "T", "--json")[0]["degree"]


@pytest.mark.parametrize(
    "holding_both",
    [
        lambda yard: {"name": "Adventure", "scenes": [yard], "actors": [SMALL]},
        lambda yard: [SMALL, yard],
        lambda yard: f"{json.dumps(SMALL)}\n{json.dumps(yard)}\n".encode(),
        lambda yard: {"scenes": [yard], "actors": [7, None, {"_id": "T", "data": SMALL["system"]}]},
    ],
    ids=["adventure", "list", "pack", "old and damaged"],
)
@pytest.mark.parametrize("linked", [True, False])
def test_the_actors_of_a_file_give_the_size(degree_in, holding_both, linked):
    yard = behind_a_parapet(actorLink=linked)
    assert (degree_in(yard), degree_in(holding_both(yard))) == ("three_quarters", "total")


def test_an_unlinked_token_differs_from_its_actor(degree_in):
    grown = behind_a_parapet(delta={"system": {"traits": {"size": "med"}}})
    assert degree_in({"scenes": [grown], "actors": [SMALL]}) == "three_quarters"


@pytest.mark.parametrize(("effects", "degree"), [([], "none"), ([{"_id": "e", "_tombstone": True}], "half")])
def test_a_token_has_the_effects_of_its_actor_unless_it_deleted_them(degree_in, effects, degree):
    unseen = {"_id": "B", "effects": [{"_id": "e", "statuses": ["invisible"]}]}
    assert degree_in({"scenes": [scene(exported("B", 5, 0, delta={"effects": effects}))], "actors": [unseen]}) == degree


@pytest.mark.parametrize(
    ("system", "degree"),
    [
        ({"attributes": {"ac": {"calc": "flat", "flat": 0}}}, "none"),
        ({"attributes": {"ac": {"override": 0}}}, "none"),
        ({"attributes": {"ac": {"calc": "default", "flat": 0}}}, "half"),
        ({"details": {"type": {"value": "custom", "custom": "Illusion"}}}, "none"),
        ({"details": {"type": {"value": "fey", "custom": "Illusion"}}}, "half"),
    ],
)
def test_an_illusion_is_known_from_its_token_or_its_actor(degree_in, system, degree):
    assert degree_in(scene(exported("B", 5, 0, delta={"system": system}))) == degree
    assert degree_in({"scenes": [scene(exported("B", 5, 0))], "actors": [{"_id": "B", "system": system}]}) == degree
