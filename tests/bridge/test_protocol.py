import json

import pytest

from oslona_bridge.api.table.play import TABLE_CALLS
from oslona_bridge.basics.errors import Phrase
from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.text.catalogue import in_words
from tests.support.client import Client, Refused
from tests.support.layouts import WINDOW, fence, rectangle, scene, tag, token, wall
from tests.support.long_jobs import endless_scene


def refusal(call, *args, **params):
    with pytest.raises(Refused) as caught:
        call(*args, **params)
    return caught.value


def test_results_are_what_the_models_say(client):
    feat = {"id": "feat", "identifiers": ["sharpshooter"]}
    results = {
        "hello": client.welcome,
        "scene.change": client.change(1, "tokens", token("A", 0, 0, items=[feat])),
        "rule": client.rule(),
        "log.decision": client.call("log.decision", **client.decision()),
        "map": client.call("map", scene="scene", enemies=["A"], radius=20),
        "plan": client.call("plan", scene="scene", token="T"),
        "overlay": client.call("overlay", scene="scene"),
    }
    assert results["rule"]["specials"]
    for name, result in results.items():
        assert TABLE_CALLS[name].result.model_validate(result).model_dump(mode="json") == result


def test_rulings_follow_changes(client):
    assert client.degree() == "half"
    client.call("scene.change", scene="scene", seq=1, changes=[{"collection": "tokens", "id": "B", "document": None}])
    assert client.degree(seq=1) == "none"
    client.change(2, "walls", fence(7, door=1, _id="w1"))
    assert client.degree(seq=2) == "total"
    client.change(3, "walls", fence(7, door=1, ds=1, _id="w1"))
    client.change(4, "regions", {"_id": "R", "shapes": [rectangle(4, -2, 5, 2)], **tag(preset="thick_trunk")})
    assert client.degree(seq=4) == "three_quarters"
    assert client.call("overlay", scene="scene")["regions"] == {"R": "three_quarters"}


def test_repeated_lost_and_late_changes_heal(client):
    client.change(1, "tokens", token("B", 5, 5))
    client.change(1, "tokens", token("B", 5, 0))
    assert client.degree(seq=1) == "none"
    assert refusal(client.rule, seq=2).code == Code.RESEND
    assert refusal(client.change, 3, "tokens", token("B", 5, 0)).code == Code.RESEND
    assert client.notice("scene.resend") == {"scene": "scene"}
    assert refusal(client.change, 2, "tokens", token("B", 5, 9)).code == Code.RESEND
    client.call("scene.put", scene=scene(token("B", 5, 0)), seq=3)
    assert client.degree(seq=3) == "half"


def test_one_tab_has_the_lease_and_the_next_inherits_it(bridge, client):
    with Client.module(bridge) as second:
        assert (client.welcome["lease"], second.welcome["lease"]) == (True, False)
        assert refusal(second.call, "scene.put", scene=scene()).code == Code.NO_LEASE
        assert refusal(second.change, 1, "tokens", token("B", 5, 5)).code == Code.NO_LEASE
        assert second.degree() == "half"
        client.socket.close()
        assert second.notice("lease") == {"held": True}
        assert refusal(second.rule).code == Code.RESEND
        second.call("scene.put", scene=scene())
        assert second.degree() == "none"


def test_worlds_that_share_scene_ids_do_not_share_scenes(bridge, client):
    with Client.module(bridge, "copy") as other:
        other.call("scene.put", scene=scene(fence(5)))
        assert (client.degree(), other.degree()) == ("half", "total")


def test_an_answer_has_an_outcome_for_each_action_and_item(client):
    items = [{"id": "feat", "identifiers": ["sharpshooter"]}, {"id": "flame", "identifiers": ["sacred-flame"]}]
    client.change(1, "tokens", token("A", 0, 0, items=items))
    answer = client.rule(settings={"creatures": "not_melee"})
    specials = [(it["actions"], it["item"], it["outcome"]["degree"]) for it in answer["specials"]]
    assert answer["outcome"]["degree"] == "half"
    assert specials == [(["save"], "flame", "none"), (["mwak", "msak"], None, "none"), (["rwak"], None, "none")]


@pytest.mark.parametrize(("statuses", "degree"), [([], "half"), (["prone"], "total"), (["unconscious"], "total")])
def test_an_unconscious_creature_lies_as_low_as_a_prone_one(client, statuses, degree):
    low_wall = wall(10, -20, 10, 20, **tag(top=3.5))
    client.call("scene.put", scene=scene(token("T", 10, 0, statuses=statuses), low_wall))
    assert client.degree() == degree


@pytest.mark.parametrize(("feats", "degree"), [([], "three_quarters"), (["sharpshooter"], "none")])
def test_a_window_is_the_same_on_the_map_and_in_the_planner(client, feats, degree):
    def on_the_map(**options):
        spaces = client.call("map", scene="scene", enemies=["A"], token="T", radius=1, **options)["spaces"]
        return [space["degree"] for space in spaces]

    archer = token("A", 0, 0, items=[{"id": "feat", "identifiers": feats}])
    client.call("scene.put", scene=scene(archer, fence(9, **WINDOW)))
    (staying,) = client.call("plan", scene="scene", token="T", speed=0)["moves"]
    assert on_the_map() == [facing["cover"] for facing in staying["facings"]] == [degree]
    assert on_the_map(action=None) == on_the_map(action="rsak") == ["three_quarters"]


def test_an_answer_keeps_secrets(client):
    client.change(1, "tokens", token("B", 5, 0) | {"name": "Doppelganger"})
    assert "Doppelganger" not in json.dumps(client.rule())
    client.change(2, "tokens", token("B", 5, 0, displayName=30) | {"name": "Guard"})
    assert client.rule()["outcome"]["obstacles"][0]["name"] == "Guard"
    client.change(3, "walls", fence(7, door=2, _id="w1"))
    assert client.rule()["outcome"]["obstacles"] == [{"kind": "wall", "token": None, "name": None, "outline": None}]


def test_a_question_may_bring_its_own_kept_degree(client):
    assert (client.degree(kept="three_quarters"), client.degree()) == ("three_quarters", "half")


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), 1e300, "far", None])
def test_one_bad_document_is_skipped_by_name(client, bad):
    source = scene(token("B", 5, 0), token("Ghost", 3, 0) | {"x": bad}, {"c": [500, -900, 500, bad]})
    warnings = client.call("scene.put", scene=source)["coded_warnings"]
    assert [in_words(Phrase(**warning)).split(":")[0] for warning in warnings] == ["wall w1", "token Ghost (Ghost)"]
    assert client.degree() == "half"


def test_a_malformed_message_gets_an_error_and_harms_nothing(client):
    call = '{"jsonrpc": "2.0", "id": 0, "method": %s}'
    for text, code in {
        "[]": Code.INVALID_REQUEST,
        '{"id": 0, "method": "rule"}': Code.INVALID_REQUEST,
        '{"jsonrpc": "2.0", "id": {}, "method": "rule"}': Code.INVALID_REQUEST,
        call % '"fly"': Code.NO_SUCH_METHOD,
        call % '"rule", "params": [1]': Code.INVALID_PARAMS,
        call % '"scene.put", "params": {"scene": {"_id": "other", "walls": 7}}': Code.INVALID_PARAMS,
        call % '"scene.put", "params": {"scene": {"_id": "other", "grid": {"size": 0}}}': Code.INVALID_PARAMS,
        call % '"rule", "params": {"question": {"scene": "scene", "attacker": "A", "target": "?"}}': Code.NOT_FOUND,
    }.items():
        client.socket.send(text)
        assert json.loads(client.socket.recv(10))["error"]["code"] == code, text[:80]
    assert client.degree(seq=0) == "half"


@pytest.mark.parametrize("text", ["{", b"\xff\xfe\xfd", "[" * 100_000 + "]" * 100_000], ids=["cut", "binary", "deep"])
def test_an_unreadable_message_may_have_been_a_change_so_the_scene_is_asked_for_again(client, text):
    client.socket.send(text)
    assert json.loads(client.socket.recv(10))["error"]["code"] == Code.PARSE
    assert refusal(client.rule).code == Code.RESEND
    client.call("scene.put", scene=scene(token("B", 5, 0)))
    assert client.degree() == "half"


def test_unknown_fields_are_ignored_and_a_newer_protocol_is_refused(bridge, client):
    assert client.degree(weather="rain") == "half"
    with Client(bridge.url) as newer:
        error = refusal(newer.call, "hello", protocol=2, code=bridge.code, table={"world": "w", "key": "k"})
    assert (error.code, "update Oslona" in str(error)) == (Code.VERSION, True)


def test_a_ruling_does_not_wait_for_a_map(client):
    client.call("scene.put", scene=scene(token("B", 5, 0), width=15_000, height=15_000, padding=0))
    mapping = client.send("map", scene="scene", enemies=["A"])
    assert client.degree() == "half"
    assert len(client.reply(mapping)["spaces"]) == 150 * 150 - 1

    client.call("scene.put", scene=endless_scene())
    mapping = client.send("map", scene="scene", enemies=["A"])
    assert (client.degree(), client.has_reply(mapping)) == ("none", False)


def test_a_name_cut_in_the_middle_of_an_emoji_is_still_a_name(client, logged):
    client.change(1, "tokens", token("B", 5, 0, displayName=30) | {"name": "\U0001f409 \\ud83d \ud83d"})
    client.log(client.decision())
    assert logged()[0]["obstacle_name"] == "\U0001f409 \\ud83d \ufffd"


def change_of(*documents, seq=1, collection="walls"):
    changes = [{"collection": collection, "id": f"d{at}", "document": it} for at, it in enumerate(documents)]
    return {"scene": "scene", "seq": seq, "changes": changes}


REFUSED_SCENES = {
    "unreadable scene": ("scene.put", lambda: {"scene": scene(grid={"size": 0})}),
    "invalid call": ("scene.put", lambda: {"scene": scene(), "seq": -1}),
    "unreadable message": ("scene.put", lambda: {"scene": scene(notes=[[]] * 3_100_000)}),
    "invalid change": ("scene.change", lambda: change_of({}, collection="ghosts")),
    "change past a limit": ("scene.change", lambda: change_of(*[token("t", 0, 0)] * 2001, collection="tokens")),
}


@pytest.mark.parametrize("case", REFUSED_SCENES)
def test_a_scene_that_the_bridge_could_not_follow_gives_no_ruling_until_it_is_sent_again(client, case):
    method, params = REFUSED_SCENES[case]
    client.send(method, **params())
    with pytest.raises(Refused) as caught:
        client.rule()
    assert caught.value.code == Code.RESEND
    client.call("scene.put", scene=scene())
    assert client.degree() == "none"


def test_a_refused_scene_costs_no_other_scene_and_nothing_of_the_tab_with_the_lease(bridge, client):
    with Client.module(bridge) as second:
        for tab, refused in ((second, scene()), (client, scene(_id="other", grid={"size": 0}))):
            with pytest.raises(Refused):
                tab.call("scene.put", scene=refused)
    assert client.degree() == "half"
