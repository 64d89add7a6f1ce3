"""What the bridge proposes when a GM overrules. Each offer is applied to the scene, and the shot is taken again."""

import random

import pytest

from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.outlines import obstacles_in
from tests.support.client import Client, Refused, unchecked
from tests.support.layouts import (
    SEE_THROUGH,
    TERRAIN,
    WINDOW,
    fence,
    ground,
    heights,
    obstacle,
    outline,
    rectangle,
    ruling,
    scene,
    tag,
    tagged,
    token,
    wall,
)
from tests.support.other_modules import paint, painted

SHARPSHOOTER = {"id": "feat", "name": "Sharpshooter", "identifiers": ["sharpshooter"]}


def changed(source, changes):
    """Returns a scene with a lesson's changes made, as Foundry would make them."""
    return PreparedScene.load(source, []).after([Change(**it) for it in changes], strictly=True)[0].as_file()


def obstacles(source):
    return list(obstacles_in(source).values())


@pytest.fixture
def teach(client):
    """Logs a shot on a scene, and returns its lesson with the scene that has learnt it."""

    def lesson_of(source, degree, **call):
        client.call("scene.put", scene=source)
        featured = [{"outcome": it["outcome"]} for it in client.rule()["specials"] if "rwak" in it["actions"]]
        decision = client.log(client.decision(**featured[0] if featured else {}))
        lesson = client.call("lesson", scene="scene", decision=decision, degree=degree, **call)
        learnt = changed(source, lesson["changes"])
        assert lesson["verdict"] != "offer" or ruling(learnt, "rwak").degree == degree
        return lesson, learnt

    return lesson_of


def parts(lesson):
    return [(it["how"], it["kind"], it["pieces"], it["taller"]) for it in lesson["parts"]]


def ids(lesson):
    return sorted(it["id"] for it in lesson["changes"])


def test_all_of_a_joined_wall_is_tagged_but_not_the_wall_round_the_corner_or_its_door(teach):
    pieces = [wall(5, y + 0.03, 5, y + 3) for y in (-7, -4, -1, 2)]
    lesson, learnt = teach(scene(pieces, wall(5, 5, 15, 5), wall(5, -8, 5, -7, door=1), token("U", 10, -8)), "half")
    assert (parts(lesson), ids(lesson)) == ([("retag", "wall", 4, False)], ["w1", "w2", "w3", "w4"])
    assert ruling(learnt, target="U").degree == "half"


def test_a_secret_door_follows_the_tagged_wall_around_it_through_a_lesson(teach):
    slit = tag(preset="arrow_slit")
    lesson, _ = teach(scene(wall(5, -9, 5, -3, **slit), wall(5, -3, 5, 4, door=2), wall(5, 4, 5, 9, **slit)), "half")
    assert (parts(lesson), ids(lesson)) == ([("retag", "arrow_slit", 3, False)], ["w1", "w3"])


def test_every_obstacle_that_gives_too_much_is_tagged_and_no_other(teach):
    source = scene(fence(3), fence(6, **WINDOW), fence(9.8, **SEE_THROUGH, **tag(preset="low_wall")))
    assert ids(teach(source, "three_quarters")[0]) == ["w1"]
    assert ids(teach(source, "half")[0]) == ["w1", "w2"]
    assert ids(teach(source, "none")[0]) == ["w1", "w2", "w3"]


def test_a_wall_that_becomes_the_attackers_own_cover_is_joined_by_a_line_at_the_target(teach):
    assert [how for how, *_ in parts(teach(scene(fence(1.1)), "half")[0])] == ["retag", "line"]


def test_a_wall_that_hides_only_a_sliver_keeps_its_tag(teach):
    assert ids(teach(scene(wall(9.5, -5, 9.5, 0.2), fence(9.9)), "none")[0]) == ["w2"]


def test_one_table_of_a_region_is_tagged_and_the_other_stays(teach):
    tables = tagged(rectangle(9, 5, 9.9, 8), rectangle(9, -1, 9.9, 2), preset="furniture")
    lesson, learnt = teach(scene(token("B", 0, 6), token("U", 10, 6), **tables), "none")
    assert parts(lesson) == [("retag", "furniture", 1, False)]
    assert ruling(learnt, attacker="B", target="U").degree == "half"
    # The GM changes their mind, and the table that gave nothing is found again.
    again, restored = teach(learnt, "half")
    assert (parts(again), len(restored["regions"])) == ([("retag", "furniture", 1, False)], 2)


def test_a_tile_is_tagged(teach):
    tile = {"_id": "crate", "x": 900, "y": -100, "width": 90, "height": 300, **tag(preset="pillar")}
    assert ids(teach(scene(tiles=[tile]), "half")[0]) == ["crate"]


@pytest.mark.parametrize("kind", [SEE_THROUGH, TERRAIN])
def test_a_railing_that_gave_nothing_is_tagged_and_one_on_another_storey_is_not(teach, kind):
    lesson, _ = teach(scene(fence(9.9, **kind, **heights(10, 13)), fence(9, **kind)), "half")
    assert ids(lesson) == ["w2"]


def test_a_low_wall_is_made_taller_where_a_tag_alone_would_not_do(teach):
    lesson, _ = teach(scene(fence(9.9, **heights(0, 3))), "total")
    assert parts(lesson) == [("retag", "wall", 1, True)]


def test_a_creature_is_tagged_together_with_what_stands_behind_it(teach):
    lesson, _ = teach(scene(token("Rat", 5, 0), fence(9.9, **heights(0, 3))), "none")
    assert sorted((it["kind"], it["name"]) for it in lesson["parts"]) == [("creature", "Rat"), ("wall", "")]


def test_without_a_picture_a_named_tile_is_outlined_and_else_a_line_is_drawn(teach):
    tile = {"_id": "tile", "x": 890, "y": -100, "width": 90, "height": 300}
    source = scene(token("B", 20, 0), tiles=[tile])
    assert parts(teach(source, "half", tile_files={"tile": "oak table.png"})[0]) == [("outline", "furniture", 1, False)]
    lesson, learnt = teach(source, "half", tile_files={"tile": "rug.png"})
    assert parts(lesson) == [("line", "object", 1, False)]
    assert (learnt["walls"], [len(it["outline"]) for it in obstacles(learnt)]) == ([], [2])
    assert ruling(learnt, attacker="B").degree == ruling(learnt, attacker="T", target="A").degree == "none"


def test_a_thing_that_gives_the_degree_as_it_is_wins_over_one_that_must_be_made_taller(teach):
    tiles = [{"_id": key, "x": x, "y": -100, "width": 90, "height": 300} for key, x in (("far", 300), ("near", 890))]
    for order in (tiles, tiles[::-1]):
        _, learnt = teach(scene(tiles=order), "half", tile_files={"far": "table.png", "near": "table.png"})
        ((key, obstacle),) = obstacles_in(learnt).items()
        assert (key.partition(".")[0], obstacle["preset"], obstacle.keys()) == (
            "near",
            "furniture",
            {"preset", "outline", "frame"},
        )


def test_a_line_stays_on_the_targets_storey(teach):
    upstairs = [token("A", 0, 0, elevation=10), token("T", 10, 0, elevation=10)]
    _, learnt = teach(scene(upstairs, token("B", 0, 0), token("U", 10, 0)), "total")
    assert ruling(learnt, attacker="B", target="U").degree == "none"


def test_the_shot_is_taken_where_it_was_though_tokens_and_doors_have_changed(client):
    client.call("scene.put", scene=scene(fence(5, door=1)))
    decision = client.log(client.decision())
    client.call("scene.put", scene=scene(fence(5, door=1, ds=1), token("T", 2, 9), token("Rat", 3, 0)))
    assert ids(client.call("lesson", scene="scene", decision=decision, degree="none")) == ["w1"]
    client.call("scene.put", scene=scene(fence(5, door=1, **tag(cover="none"))))
    assert client.call("lesson", scene="scene", decision=decision, degree="none")["verdict"] == "known"


def test_what_the_map_cannot_learn_is_said(client, teach):
    floor = {"_id": "F", "shapes": [rectangle(-5, -5, 20, 5)], "elevation": {"bottom": 10, "top": 20}}
    floor["behaviors"] = [{"type": "defineSurface"}]
    cases = [
        (scene(token("T", 10, 0, statuses=["coverHalf"])), "none", "creatures_own"),
        (scene(token("A", 0, 0, items=[SHARPSHOOTER]), token("Rat", 5, 0)), "half", "creatures_own"),
        (scene(token("T", 10, 0, elevation=10), regions=[floor]), "none", "floor"),
    ]
    assert [teach(source, degree)[0]["verdict"] for source, degree, _ in cases] == [it[2] for it in cases]
    lesson = client.call("lesson", scene="scene", decision=client.log(unchecked()), degree="half")
    assert (lesson["verdict"], lesson["changes"]) == ("scene_not_kept", [])


def drawn(**things):
    return tag(obstacles=things)


@pytest.mark.parametrize(
    ("low", "tall"), [("furniture", "tall_furniture"), ("boulder", "rock"), ("low_wall", "palisade")]
)
def test_a_low_obstacle_that_gave_total_cover_becomes_its_tall_kind(teach, low, tall):
    lesson, learnt = teach(scene(**drawn(it=obstacle(6, -2, 7, 3, low, guessed=True))), "total")
    assert ([(it["how"], it["becomes"]) for it in lesson["parts"]], lesson["alike"]) == ([("raise", tall)], None)
    assert obstacles(learnt) == [obstacle(6, -2, 7, 3, tall)]
    assert ruling(learnt).blocked


def test_all_that_are_like_a_raised_obstacle_are_offered_and_no_other(teach):
    oval = [[600, 2000], [650, 1750], [700, 2000], [650, 2250]]
    things = drawn(
        it=obstacle(6, -2, 7, 3),
        turned=obstacle(0, 8, 4.6, 9.1),
        small=obstacle(0, 12, 1, 13),
        pointed={"preset": "furniture", "outline": oval},
        boulder=obstacle(12, 8, 13, 13, "boulder"),
        upstairs=obstacle(14, 8, 15, 13, floor=10),
        measured=obstacle(16, 8, 17, 13, height=2),
    )
    things["flags"]["levels"] = {"sceneLevels": [[0, 10, "Hall"], [10, 20, "Loft"]]}
    tile = {"_id": "tile", "x": 2000, "y": 0, "width": 100, "height": 500, **tag(preset="furniture")}
    source = scene(tiles=[tile], **things)
    lesson, _ = teach(source, "total")
    assert (ids(lesson), lesson["alike"]["count"], ids(lesson["alike"])) == (["it"], 3, ["it", "tile", "turned"])
    assert obstacles_in(changed(source, lesson["alike"]["changes"]))["turned"]["preset"] == "tall_furniture"


def test_each_guess_that_a_refusal_needs_is_confirmed_and_no_other(teach):
    boxes = {"north": (6, -4, 8, 0.5), "south": (6, 0.5, 8, 5), "far": (6, 9, 8, 12)}
    source = scene(**drawn(**{key: obstacle(*box, "building", guessed=True) for key, box in boxes.items()}))
    lesson, learnt = teach(source, "total")
    assert (ids(lesson), {it["how"] for it in lesson["parts"]}) == (["north", "south"], {"confirm"})
    assert (ruling(source).blocked, ruling(learnt).blocked) == (False, True)
    assert teach(learnt, "total")[0]["verdict"] == "known"


def test_a_guess_that_the_gm_gives_a_degree_is_no_guess(teach):
    _, learnt = teach(scene(**drawn(it=obstacle(8, -4, 9.9, 5, "building", guessed=True))), "half")
    assert obstacles(learnt) == [obstacle(8, -4, 9.9, 5, "building", cover="half")]


def test_ground_is_never_tagged_and_what_stands_on_it_follows_it(teach):
    assert teach(scene(**drawn(cliff=ground(6, -5, 15, 5, 20))), "none")[0]["verdict"] == "ground"
    plateau = ground(-5, -5, 15, 5, 20)
    lesson, _ = teach(scene(**drawn(plateau=plateau, table=obstacle(6, -2, 7, 3))), "total")
    assert ids(lesson) == ["table"]
    _, learnt = teach(scene(**drawn(plateau=plateau)), "three_quarters")
    (line,) = (it for it in obstacles(learnt) if it != plateau)
    assert (line["height"], line.keys() & {"top", "bottom"}) == (4.5, set())


def test_another_modules_terrain_is_never_changed(teach):
    source = scene(**painted(4, -3, 6, 4, paint(2)))
    assert teach(source, "none")[0]["verdict"] == "other_module"
    assert parts(teach(source, "total")[0]) == [("line", "object", 1, False)]


def test_woods_are_thinned_or_made_dense_but_never_solid(teach):
    source = scene(token("T", 14, 0), **drawn(wood=obstacle(2, -5, 13, 5, "foliage")))
    assert ids(teach(source, "none")[0]) == ids(teach(source, "three_quarters")[0]) == ["wood"]
    assert parts(teach(source, "total")[0]) == [("line", "object", 1, False)]


def test_a_creature_that_has_left_the_scene_is_not_offered(client):
    decision = client.log(client.decision())
    client.call("scene.put", scene=scene())
    assert client.call("lesson", scene="scene", decision=decision, degree="none")["verdict"] == "no_way"


def test_another_games_decision_is_not_found(bridge, client):
    decision = client.log(client.decision())
    with Client.module(bridge, "other") as other:
        other.call("scene.put", scene=scene())
        with pytest.raises(Refused) as refusal:
            other.call("lesson", scene="scene", decision=decision, degree="none")
    assert refusal.value.data["code"] == "no_decision"


def test_on_random_maps_every_other_degree_can_be_learnt(teach):
    chance = random.Random(7)
    for _ in range(25):
        things = [token("T", chance.randint(2, 10), chance.randint(-6, 6), size=chance.choice([1, 1, 2]))]
        for _ in range(chance.randint(0, 4)):
            x, y, kind = chance.uniform(1, 9), chance.uniform(-4, 2), chance.choice([{}, WINDOW, heights(0, 3)])
            things.append(chance.choice([wall(x, y, x + 1, y + 5, **kind), outline(x, y, x + 0.6, y + 2, **kind)]))
        source = scene(*things)
        degree = chance.choice(sorted({"none", "half", "three_quarters", "total"} - {ruling(source).degree}))
        assert teach(source, degree)[0]["verdict"] == "offer", (source, degree)
