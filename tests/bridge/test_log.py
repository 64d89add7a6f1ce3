import csv
import io
import json
import sqlite3
import zipfile
from contextlib import closing

import hypothesis
import pytest
from hypothesis import strategies as st

from tests.rules.random_layouts import layouts
from tests.support.client import Client, Refused, unchecked
from tests.support.layouts import fence, scene, token
from tests.support.logs import flip_bit_in, select


def test_a_decision_keeps_the_scene_that_it_was_ruled_on(bridge, client, logged, run, lines, saved):
    decision = client.decision(combat="fight", round=3)
    client.change(1, "tokens", token("B", 5, 9))
    client.change(2, "walls", fence(7, door=1, _id="w1"))
    client.log(decision)
    (row,) = logged()
    assert (row["degree"], row["round"], row["success"], row["changed_outcome"]) == ("half", 3, False, True)
    report = saved(run("log", "--export", row["number"], "--data-dir", bridge.data_dir)[1].encode())
    assert lines("check", report, "--json")[0]["obstacles"] == ["B"]
    assert lines("check", report, "--from", "T", "--to", "A", "--json")[0]["degree"] == "half"


def test_previews_are_not_logged(client, logged):
    client.rule()
    assert logged() == []


@pytest.mark.parametrize(
    ("fields", "override", "success", "changed"),
    [
        ({"roll": {"total": 17, "against": 15, "bonus": 2}}, None, True, False),
        ({"roll": {"total": 16, "against": 15, "bonus": 2, "critical": True}}, None, True, False),
        ({"roll": {"total": 30, "against": 15, "bonus": 2, "fumble": True}}, None, False, False),
        ({"roll": {"total": 13, "against": 15, "bonus": 2}, "action": "save"}, None, True, True),
        ({}, {"degree": "none"}, True, False),
        ({"roll": {"total": 30, "against": 15, "bonus": 2}}, {"degree": "total"}, False, True),
        ({"roll": {"total": 16, "against": 15, "bonus": 0}}, {"degree": "half"}, False, True),
        ({"roll": {"total": 13, "against": 15, "bonus": 0}, "action": "save"}, {"degree": "total"}, True, True),
        ({"status": "refused", "roll": None}, None, None, True),
        ({"status": "refused", "roll": None}, {"degree": "three_quarters", "allowed": True}, None, False),
    ],
)
def test_whether_cover_changed_the_outcome(client, logged, fields, override, success, changed):
    decision = client.decision(**fields)
    if override:
        client.override(decision["id"], **override)
    client.log(decision)
    assert [(row["success"], row["changed_outcome"]) for row in logged()] == [(success, changed)]


def test_an_override_is_scored_with_the_bonus_that_counted_on_the_card(client, logged):
    """Barkskin raises AC 12 to 17, so half cover adds nothing and an 18 still hits."""
    decision = client.log(client.decision(roll={"total": 18, "against": 17, "bonus": 0}))
    client.override(decision, "half", bonus=0)
    assert [(row["degree"], row["success"], row["changed_outcome"]) for row in logged()] == [("half", True, False)]


def test_the_last_override_holds(client, logged):
    decision = client.log(client.decision(total=16))
    client.override(decision, "three_quarters", reason="a cart")
    client.override(decision, "none", reason="the cart has gone")
    (row,) = logged()
    assert (row["ruled"], row["degree"], row["success"], row["reason"]) == ("half", "none", True, "the cart has gone")


def test_what_was_said_last_holds_though_it_arrives_first(client, logged):
    decision = client.log(client.decision(total=16))
    client.call("log.reason", id=f"{decision}.cleared", decision=decision, time=1, reason="", order=3)
    client.override(decision, "none", order=2.5)
    client.override(decision, "three_quarters", reason="a cart", order=2)
    assert [(row["degree"], row["reason"]) for row in logged()] == [("none", "")]


def test_replay_reproduces_every_ruling_and_shows_what_other_settings_change(bridge, client, run):
    stored = []

    @hypothesis.settings(
        max_examples=60,
        derandomize=True,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(
        source=st.integers(0, 5).flatmap(layouts),
        door_state=st.integers(0, 2),
        area=st.sampled_from([None, None, {"templates": [{"x": 150, "y": 120}]}]),
        method=st.sampled_from(["body", "body", "corners"]),
    )
    def log_a_ruling(source, door_state, area, method):
        source["walls"][0] |= {"door": 1, "ds": door_state}
        client.call("scene.put", scene=source)
        question, settings = {"scene": "scene", "attacker": "A", "target": "T", "area": area}, {"method": method}
        answer = client.rule(settings=settings, **question)
        ruled = {"question": question, "settings": settings, "ticket": answer["ticket"], "outcome": answer["outcome"]}
        stored.append(client.log(unchecked(status="applied", **ruled)))

    log_a_ruling()
    client.call("scene.put", scene=scene(token("B", 5, 0)))
    stored.append(client.log(client.decision()))
    replayed = run("replay", "--data-dir", bridge.data_dir)[1]
    assert replayed == f"{len(stored)} the same, 0 different, 0 with no scene to replay.\n"
    assert "now: " in run("replay", "--creatures", "never", "--data-dir", bridge.data_dir)[1]
    assert run("replay", 99, "--data-dir", bridge.data_dir)[0] == 2


def test_names_stay_text_in_csv_sql_and_the_terminal(bridge, client, run, tmp_path):
    names = ["=1+1", " @cmd", "Żółć\n'); DROP TABLE decisions;--", "\x1b[2Jgone"]
    for name in names:
        client.log(unchecked(attacker=name))
    rows = csv.DictReader(io.StringIO(run("log", "--format", "csv", "--data-dir", bridge.data_dir)[1], newline=""))
    assert [row["attacker"] for row in rows] == ["'=1+1", "' @cmd", names[2].replace(";-", ";'-"), names[3]]
    listing = run("log", "--data-dir", bridge.data_dir)[1]
    assert (listing.count("\n"), "\x1b" in listing) == (4, False)
    run("log", "--format", "csv", "-o", tmp_path / "log.csv", "--data-dir", bridge.data_dir)
    assert (tmp_path / "log.csv").read_bytes().startswith(b"\xef\xbb\xbfnumber,")


def test_pruning_takes_only_what_was_asked_for(bridge, client, logged, run):
    def prune(*args):
        return run("log", "--prune", *args, "--data-dir", bridge.data_dir)

    client.log(client.decision(time=1_000_000))
    kept = client.log(client.decision())
    with Client.module(bridge, "old campaign") as other:
        other.log(unchecked())
    assert (prune("--yes")[0], prune("--game", "old campaign")[0], len(logged())) == (2, 2, 3)
    assert (by_game := prune("--game", "old campaign", "--yes")[1].splitlines()[0]).startswith("Deleted 1 ")
    assert prune("--before", "2001-01-01", "--yes")[1].splitlines()[0] == by_game
    assert [row["id"] for row in logged()] == [kept]
    assert json.loads(run("log", "--export", kept, "--data-dir", bridge.data_dir)[1])["walls"]


@pytest.mark.parametrize("is_open_elsewhere", [False, True])
def test_pruned_names_leave_the_log_its_filters_and_later_backups(bridge, client, run, is_open_elsewhere):
    folder, long_ago = bridge.data_dir, {"time": 1_000_000}
    client.log(client.decision())
    with closing(sqlite3.connect(folder / "log.sqlite3")) as other:
        if is_open_elsewhere:
            other.execute("SELECT 1 FROM games").fetchall()
        for number in range(30):
            names = {"attacker": f"Secret {number}", "scene": {"name": "Secret lair"}, "user": {"name": "Secret"}}
            client.override(client.log(unchecked(**names, **long_ago)), "half", reason="Secret " * 900)
        client.override("never-logged", "half", reason="Secret", **long_ago)
        out = run("log", "--prune", "--before", "2001-01-01", "--yes", "--data-dir", folder)[1]
        files = [*folder.glob("log.sqlite3"), *folder.glob("log.sqlite3-wal")]
        assert [b"Secret" in file.read_bytes() for file in files] == [False] * (1 + is_open_elsewhere)
    with Client.review(bridge) as page:
        choices = page.call("choices")
    assert (choices["scenes"], sorted(choices["creatures"])) == (["Yard"], ["A", "T"])
    run("log", "--backup", "--data-dir", folder)
    later, first = sorted((folder / "backups").iterdir())
    assert [b"Secret" in zipfile.Path(it, "log.sqlite3").read_bytes() for it in (first, later)] == [True, False]
    assert f"still in the one that was made first, {first}" in out


def test_a_kept_degree_is_not_what_the_rules_said(bridge, client, logged):
    client.call("scene.put", scene=scene())
    question = {"scene": "scene", "attacker": "A", "target": "T", "kept": "half"}
    answer = client.rule(**question)
    ruled = {"question": question, "ticket": answer["ticket"], "outcome": answer["outcome"]}
    key = client.log(unchecked(status="applied", roll={"total": 16, "against": 15, "bonus": 2}, **ruled))

    def columns():
        return [(it["ruled"], it["degree"], it["overridden"], it["success"]) for it in logged()]

    assert columns() == [("none", "half", True, False)]
    log = bridge.data_dir / "log.sqlite3"
    flip_bit_in(log, select(log, "SELECT record FROM details")[0][0])
    with Client.review(bridge) as page:
        page.call("mark", id=key, verdict="right")
    assert columns() == [("none", "half", True, False)], "though its record was lost, and it was scored again"
    client.override(key, "three_quarters")
    assert columns() == [("none", "three_quarters", True, False)]


@pytest.mark.parametrize(("separator", "own"), [("comma", ","), ("semicolon", ";")])
def test_no_name_is_a_formula_whichever_separator_a_csv_is_opened_with(bridge, client, run, separator, own):
    cuts, gaps = ["", "a,", "a;", "a\t", "a\n", "a\r", '",', '";', "a;;"], ["", " ", '"', "\t"]
    names = [f"{cut}{gap}{sign}1+1" for cut in cuts for gap in gaps for sign in "=+-@"]
    plain = ["Orc; the elder", "Half-orc, 2nd", f"a{own} -2", "1+1=2"]
    for call in [client.send("log.decision", **unchecked(attacker=name)) for name in names + plain]:
        client.reply(call)
    text = run("log", "--format", "csv", "--separator", separator, "--data-dir", bridge.data_dir)[1]
    for opened_with in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=opened_with) for cell in row]
        assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []
    written = [row["attacker"] for row in csv.DictReader(io.StringIO(text, newline=""), delimiter=own)]
    assert ([it.replace("'", "") for it in written], written[len(names) :]) == (names + plain, plain)


def test_looking_at_no_log_creates_none(run, tmp_path):
    status, out, err = run("log", "--data-dir", tmp_path / "nowhere")
    assert (status, out, "nothing has been logged" in err, list(tmp_path.iterdir())) == (0, "", True, [])


def test_a_decision_that_could_not_be_read_back_is_not_stored(client, logged):
    decision = client.decision()
    for wrong in ({"hidden": float("nan")}, {"lines": [[float("inf"), 0, True]]}):
        with pytest.raises(Refused, match="outcome"):
            client.log(decision | {"outcome": decision["outcome"] | wrong})
    assert logged() == []
