"""The cover that a GM has set in other modules: on walls, tiles, tokens, actors and regions."""

import json

import pytest

from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.engine.scene_check import SceneCheck
from oslona_bridge.foundry.board import Board, export_of, layout_of, source_from, state_of
from oslona_bridge.foundry.changes import inverse
from oslona_bridge.text.catalogue import in_words
from tests.support.layouts import (
    SEE_THROUGH,
    TERRAIN,
    WINDOW,
    board_of,
    circle,
    degree,
    fence,
    outline,
    rectangle,
    ruling,
    scene,
    steps,
    tag,
    token,
)
from tests.support.other_modules import (
    HEIGHT_TOOLS,
    SIMBULS,
    blocking,
    exported,
    flagged,
    paint,
    painted,
    plateau,
    region,
    set_cover,
    with_every_module,
)

DEGREES = ["none", "half", "three_quarters", "total"]
BOTH = pytest.mark.parametrize("scope", [SIMBULS, "dnd5e-helpers"])


@BOTH
@pytest.mark.parametrize("level", range(4))
def test_a_cover_level_on_a_wall_or_a_tile(scope, level):
    flags = flagged(scope, coverLevel=str(level))
    assert degree(fence(9, **flags)) == DEGREES[level]
    assert degree(fence(9, move=0, sight=0, **flags)) == DEGREES[level]
    assert degree(tiles=[rectangle(8, -3, 9, 4, **flags)]) == DEGREES[level]


@BOTH
def test_a_level_that_saving_a_sheet_stamps_is_no_choice(scope):
    assert degree(fence(9, **WINDOW, **flagged(scope, coverLevel=3))) == "three_quarters"
    assert degree(fence(9, **TERRAIN, **flagged(scope, coverLevel=3))) == "none"
    assert degree(fence(9, **SEE_THROUGH, **flagged(scope, coverLevel=3))) == "total"
    stamped = token("B", 9, 0, **flagged(scope, coverLevel=1, coverLevelDead=1, coverLevelProne=1))
    assert ruling(scene(stamped), settings={"creatures": "never"}).degree == "none"
    assert degree(stamped | {"actor": {"statuses": ["dead"]}}) == "none"


@pytest.mark.parametrize(("statuses", "expected"), [([], "three_quarters"), (["prone"], "none"), (["dead"], "total")])
def test_a_creature_has_a_level_for_each_state(statuses, expected):
    levels = flagged(SIMBULS, coverLevel=2, coverLevelProne=0, coverLevelDead=3)
    assert degree(token("Golem", 5, -1.5, 4, statuses, **levels)) == expected


@pytest.mark.parametrize(("most", "expected"), [(0, "none"), (0.45, "none"), (0.5, "half"), (1, "half"), (4, "half")])
def test_the_most_that_a_token_grants(most, expected):
    assert degree(token("Ogre", 7, -1, 3, **flagged("tokencover", maximumCoverGrant=most))) == expected


def test_our_own_tag_wins():
    def with_ours(theirs, **ours):
        return theirs | {"flags": theirs.get("flags", {}) | {"oslona": ours}}

    assert degree(fence(9, **with_ours(flagged(SIMBULS, coverLevel=0), preset="portcullis"))) == "three_quarters"
    assert degree(token("B", 9, 0, **with_ours(flagged("tokencover", maximumCoverGrant=0), cover="half"))) == "half"
    for theirs in plateau(30), blocking(sight=20, move=20):
        assert degree(regions=[region(rectangle(4, -3, 6, 3), **with_ours(theirs, cover="none"))]) == "none"
    assert degree(regions=[region(circle(10.5, 0.5, 15), **with_ours(set_cover("Cover_full"), cover="half"))]) == "half"


def pile(**data):
    return flagged("item-piles", data={"enabled": True, **data})


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        (token("Sword", 9, 0, **pile()), "none"),
        (token("Hoard", 6, -1, 3, **pile(type="pile")), "none"),
        (token("Chest", 9, 0, **pile(type="container")), "none"),
        (token("Bag", 9, 0, actor=pile(type="vault")), "none"),
        (token("Pedlar", 9, 0, **pile(type="merchant")), "half"),
        (token("Guard", 9, 0, **pile(enabled=False)), "half"),
        (token("Dead rat", 9, 0, statuses=["dead"], **pile()), "none"),
        (token("Dead giant", 7, -1, 3, actor={"hp": 0}, **pile()), "half"),
        (token("Crate", 9, 0, flags=pile()["flags"] | {"oslona": {"preset": "furniture"}}), "half"),
    ],
    ids=lambda it: it["name"] if isinstance(it, dict) else it,
)
def test_loot_is_no_creature(between, expected):
    assert degree(between) == expected


def test_a_ducking_creature_is_a_third_as_tall():
    ducking = flagged("levelsautocover", ducking=True)
    assert degree(token("B", 5, 0, **ducking)) == "none"
    assert board_of(scene(token("B", 5, 0, statuses=["prone"], **ducking))).scene.tokens["B"].height == 2


def against_each(*tokens, action="rwak", item=None):
    """Returns what is left of half, three-quarters and total cover, by the first letters of each: n, h, th or to."""
    left = (ruling(scene(*tokens, fence(9, **tag(cover=it))), action, item).degree for it in DEGREES[1:])
    return " ".join(it[:2] if it.startswith("t") else it[0] for it in left)


@pytest.mark.parametrize(
    ("scope", "flags", "action", "left"),
    [
        ("dnd5e", {"helpersIgnoreCover": 1}, "mwak", "n th to"),
        ("dnd5e", {"helpersIgnoreCover": True}, "rsak", "n n to"),
        ("dnd5e", {"helpersIgnoreCover": "true"}, "rsak", "n n to"),
        ("dnd5e", {"helpersIgnoreCover": 0.75}, "rwak", "n n to"),
        ("dnd5e", {"helpersIgnoreCover": "3"}, "rwak", "n n n"),
        ("dnd5e", {"helpersIgnoreCover": 2}, "save", "h th to"),
        ("dnd5e", {"helpersReduceCover": 1}, "rwak", "n h to"),
        ("dnd5e", {"helpersReduceCover": 1, "helpersIgnoreCover": 1}, "rwak", "n n to"),
        ("tokencover", {"ignoreCoverAll": 0.5}, "msak", "n th to"),
        ("tokencover", {"ignoreCoverAll": 0.4}, "msak", "h th to"),
        ("tokencover", {"ignoreCoverRWAK": 0.75}, "rwak", "n n to"),
        ("tokencover", {"ignoreCoverRWAK": 1}, "rsak", "h th to"),
        ("tokencover", {"ignoreCoverMWAK": 1}, "mwak", "n n n"),
        ("simplecover5e", {"ignoreHalfCover": 1}, "rsak", "n th to"),
        ("simplecover5e", {"ignoreThreeQuartersCover": True}, "rwak", "n n to"),
        ("simplecover5e", {"ignoreAllCover": True}, "rwak", "n n n"),
        ("simplecover5e", {"ignoreAllCover": True}, "save", "h th to"),
        ("simplecover5e", {"ignoreAllCover": "false"}, "rwak", "h th to"),
        ("levelsautocover", {"noae": 1}, "rwak", "n n to"),
    ],
)
def test_what_an_attacker_ignores(scope, flags, action, left):
    assert against_each(exported("A", 0, 0, delta=flagged(scope, **flags)), action=action) == left


@pytest.mark.parametrize(
    ("upgrades", "action", "left"),
    [
        ({"all": 1}, None, "th to to"),
        ({"attack": 2}, "rwak", "to to to"),
        ({"attack": 1}, "save", "h th to"),
        ({"attack": 1}, None, "h th to"),
        ({"save": 1, "all": 1}, "save", "th to to"),
    ],
)
def test_a_target_upgrades_any_cover_that_it_has(upgrades, action, left):
    target = exported("T", 10, 0, delta=flagged("simplecover5e", upgradeCover=upgrades))
    assert against_each(target, action=action) == left
    assert ruling(scene(target), action).degree == "none"


def test_flags_come_from_the_effects_that_are_in_force():
    effect = {"changes": [{"key": "flags.simplecover5e.ignoreHalfCover", "mode": 5, "value": "true"}]}
    for delta, left in [
        ({"effects": [effect]}, "n th to"),
        ({"effects": [{"system": effect}]}, "n th to"),
        ({"effects": [effect | {"disabled": True}]}, "h th to"),
        ({"items": [{"effects": [effect]}]}, "n th to"),
        ({"items": [{"effects": [effect | {"transfer": False}]}]}, "h th to"),
        ({"items": [{"effects": [effect], "system": {"equipped": False}}]}, "h th to"),
        ({"items": [{"effects": [effect], "system": {"attunement": "required", "attuned": False}}]}, "h th to"),
    ]:
        assert against_each(exported("A", 0, 0, delta=delta)) == left, delta


def test_an_item_that_ignores_cover_does_so_for_its_own_rolls():
    archer = exported("A", 0, 0, delta={"items": [{"_id": "bow", "system": {"properties": ["ignoreCover"]}}]})
    assert (against_each(archer, item="bow"), against_each(archer, item="sling")) == ("n n n", "h th to")


AROUND_T, AROUND_A, BETWEEN = rectangle(8, -2, 13, 3), rectangle(-2, -2, 3, 3), rectangle(4, -3, 7, 4)


@pytest.mark.parametrize(
    ("area", "expected"),
    [
        (region(AROUND_T, **set_cover("Cover_half-token")), "half"),
        (region(AROUND_T, **set_cover("Cover_three-quarters")), "three_quarters"),
        (region(rectangle(-2, -2, 13, 3), **set_cover("Cover_half")), "half"),
        (region(BETWEEN, **set_cover("Cover_full")), "none"),
        (region(AROUND_A, **set_cover("Cover_half")), "none"),
        (region(AROUND_A, **set_cover("Cover_half", appliesToAttackers=True)), "half"),
        (region(AROUND_T, **set_cover("Cover_half", distance=45)), "half"),
        (region(AROUND_T, **set_cover("Cover_half", distance=55)), "none"),
        (region(AROUND_T, bottom=10, **set_cover("Cover_half")), "none"),
        (region(AROUND_T, circle(10.5, 0.5, 8) | {"hole": True}, **set_cover("Cover_half")), "none"),
        (region(BETWEEN, **blocking(sight=20, move=20)), "total"),
        (region(AROUND_A, **blocking(sight=20, move=20)), "total"),
        (region(rectangle(-2, -2, 13, 3), **blocking(sight=20, move=20)), "none"),
        (region(BETWEEN, **blocking(sight=10, move=20)), "total"),
        (region(AROUND_T, **blocking(sight=10, move=20)), "none"),
        (region(BETWEEN, **blocking(sight=20)), "half"),
        (region(BETWEEN, **blocking(move=20, light=20)), "none"),
        (region(BETWEEN, **blocking(cover=True)), "total"),
        (region(BETWEEN, top=1, **blocking(sight=20, move=20)), "none"),
        (region(BETWEEN, **blocking(disabled=True, sight=20, move=20)), "none"),
        (region(BETWEEN, **flagged("terrainmapper", wallRestrictions=["sight", "move"])), "total"),
        (region(BETWEEN, **flagged("terrainmapper", wallRestrictions=["cover"])), "total"),
        (region(BETWEEN, **flagged("terrainmapper", wallRestrictions=["sound"])), "none"),
    ],
)
@pytest.mark.parametrize("method", ["body", "corners"])
def test_regions_that_set_cover_or_block(area, expected, method):
    assert ruling(scene(regions=[area]), settings={"method": method}).degree == expected


def test_set_cover_is_the_least_unless_it_is_exclusive():
    assert degree(fence(5), regions=[region(AROUND_T, **set_cover("Cover_half"))]) == "total"
    exclusive = ruling(scene(fence(5), regions=[region(AROUND_T, **set_cover("Cover_half", exclusive=True))]))
    assert (steps(exclusive), exclusive.blocked) == ([("geometry", "total"), ("zone", "half")], False)
    assert degree(fence(5), regions=[region(AROUND_T, **set_cover("", exclusive=True))]) == "none"


def test_every_command_takes_a_scene_with_all_of_them(run, saved, tmp_path):
    file = saved(with_every_module() | {"width": 1400, "height": 1200, "padding": 0})
    for command in [
        ("check", "--from", "A", "--to", "T", "-o", tmp_path / "shot.svg"),
        ("map", "--from", "A", "-o", tmp_path / "map.svg"),
        ("plan", "--token", "T"),
    ]:
        assert run(command[0], file, *command[1:])[::2] == (0, ""), command


def test_the_scene_check_counts_what_it_took_over(lines, saved):
    expected = [
        "Alternative Token Cover: one region",
        "Alternative Token Cover: 2 tokens",
        "DnD5e Helpers: one wall",
        "Item Piles: one token",
        "Levels: one floor",
        "Levels Automatic Cover Calculator: 2 tokens",
        "Simbul's Cover Calculator: one tile",
        "Simbul's Cover Calculator: one token",
        "Simbul's Cover Calculator: one wall",
        "Simple Cover 5e: one token",
        "Terrain Height Tools: one piece of terrain",
        "Terrain Mapper: one floor",
        "Terrain Mapper: 3 regions",
    ]
    (audit,) = lines("audit", saved(with_every_module()), "--json")
    assert [(it["severity"], it["details"]) for it in audit["findings"] if it["kind"] == "taken_over"] == [
        ("note", expected)
    ]
    findings = SceneCheck(board_of(with_every_module()), []).report(set()).findings
    assert [in_words(line) for it in findings if it.kind == "taken_over" for line in it.warnings] == expected
    (audit,) = lines("audit", saved(scene(token("B", 3, 3, **flagged(SIMBULS, coverLevel=1)))), "--json")
    assert "taken_over" not in [it["kind"] for it in audit["findings"]]


def test_the_scene_check_offers_no_cure_for_the_sides_of_a_region():
    board = board_of(scene(outline(1, 5, 3, 7), regions=[region(BETWEEN, **blocking(move=20))]))
    assert [it.kind for it in SceneCheck(board, []).report(set()).findings] == ["taken_over"]


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("Simbul's Cover Calculator", scene(fence(20, **flagged(SIMBULS, coverLevel=7)))),
        ("Simbul's Cover Calculator", scene(exported("A", 0, 0, delta=flagged("dnd5e", helpersIgnoreCover="lots")))),
        ("DnD5e Helpers", scene(fence(20, flags={"dnd5e-helpers": "yes"}))),
        ("Alternative Token Cover", scene(regions=[region(AROUND_T, **set_cover("Cover_homebrew"))])),
        ("Simple Cover 5e", scene(token("A", 0, 0, actor=flagged("simplecover5e", upgradeCover=[1])))),
        ("Item Piles", scene(token("B", 5, 5, **flagged("item-piles", data=3)))),
        ("Terrain Mapper", scene(regions=[region(BETWEEN, **plateau("high"))])),
        ("Terrain Mapper", scene(regions=[region(BETWEEN, **blocking(sight=7))])),
        ("Terrain Height Tools", scene(**flagged(HEIGHT_TOOLS, heightData={"v": 9, "data": {}}))),
        ("Terrain Height Tools", scene(**painted(4, 0, 5, 1, paint("tall")))),
        ("Terrain Height Tools", scene(terrainTypes="none")),
    ],
)
def test_what_cannot_be_read_is_skipped_and_its_module_named(run, saved, module, source):
    source = source | {"walls": [*source["walls"], fence(9, **tag(cover="half"))]}
    status, out, err = run("check", saved(source), "--from", "A", "--to", "T", "--json")
    assert (status, json.loads(out)["degree"], len(err.splitlines()), f"{module}: " in err) == (0, "half", 1, True), err


@pytest.mark.parametrize("version", range(4))
def test_a_board_that_is_written_out_is_read_the_same(version):
    def as_the_rules_see(board):
        parts = (*board.scene.all_walls(), *board.scene.all_solids(), *sum(board.scene.zones.values(), ()))
        return sorted(map(repr, parts)), dict(board.scene.tokens)

    board = board_of(with_every_module(version))
    for source in export_of(board), source_from(layout_of(board), state_of(board)):
        assert as_the_rules_see(Board.load(source, [])) == as_the_rules_see(board)


def test_a_streamed_change_counts_and_its_decision_replays(bridge, client, run):
    client.call("scene.put", scene=scene())
    changes = [
        ("regions", region(AROUND_T, **set_cover("Cover_half")), "half"),
        ("tokens", token("T", 10, 0, actor=flagged("simplecover5e", upgradeCover={"all": 1})), "three_quarters"),
        ("regions", region(BETWEEN, **blocking(sight=20, move=20)), "total"),
        ("regions", region(BETWEEN), "none"),
    ]
    for seq, (collection, document, expected) in enumerate(changes, 1):
        client.change(seq, collection, document)
        assert client.degree() == expected
        client.log(client.decision())
    assert run("replay", "--data-dir", bridge.data_dir)[1].startswith("4 the same, 0 different")


def test_an_edit_and_its_undo_leave_their_data_as_it_was():
    source = with_every_module(version=0)
    opened = PreparedScene.load(source, [])
    changes = [
        *opened.change_of("walls", "w1", {"flags.oslona.cover": "total"}),
        *opened.change_of("regions", "hill", {"flags.oslona.preset": "bush"}),
        *opened.change_of("scene", "scene", {"flags.oslona.wallHeight": 10}),
    ]
    assert [it.before for it in changes] == [dict.fromkeys(it.after) for it in changes]
    edited, _ = opened.after(changes, strictly=True)
    assert edited.as_file()["walls"][0]["flags"] == {SIMBULS: {"coverLevel": 1}, "oslona": {"cover": "total"}}
    assert edited.after(inverse(changes), strictly=True)[0].as_file() == source
