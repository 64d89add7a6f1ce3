"""What a player cannot see changes nothing that they are shown, but for a roll's degree."""

import random

from playwright.sync_api import expect

from tests.module.hiding import where_to_hide
from tests.module.layouts import archer, barrier, creature, goblin, item, mage, orc, scene, screen, wall
from tests.module.test_canvas import HALF, THREE_QUARTERS, shapes
from tests.module.test_lessons import learn
from tests.support.layouts import ground, tag

INVISIBLE = ["invisible"]
SHARPSHOOTER = item("Deadeye", "feat", flags={"oslona": {"feature": "sharpshooter"}})


def low_wall():
    return wall(3, 2, 3, 5, "low", {"preset": "low_wall"}, move=0, sight=0)


def test_a_creature_that_no_player_sees_is_something_in_the_way(play):
    tokens = archer(), mage(1, 0), creature("Dragon", 9, 3), orc(12, 3)
    table = play(scene(*tokens, walls=[wall(5, 0, 5, 20)], tokenVision=True))
    gm, ala = table.gm, table.ala
    gm.aim("Archer").use("Fireball", at=[{"x": 750, "y": 350}])
    assert gm.save("Orc", 10).reasons == ["Half cover, +2: Dragon in the way"]
    assert " ".join(ala.card().cover.inner_text().split()) == "Target 1 Half cover, +2: something in the way"


def test_a_card_does_not_name_a_monsters_feat_or_what_has_become_secret(seat):
    table = seat(scene(archer(), orc(items=[SHARPSHOOTER]), goblin()))
    gm, ala = table.gm, table.ala
    assert "Deadeye" in gm.aim("Orc", "Archer").use("Bow", 16).reasons[0]
    assert ala.card().reasons == []
    gm.use("Guiding Bolt", 16)
    gm.change("play.token('Goblin').update({ disposition: -2 })")
    ala.reload()
    expect(ala.card().cover).to_contain_text("Archer")
    ala.wait_for_status("connected").aim("Archer", "Orc").wait_for_texts("badges", ["Half cover, +2"])
    assert ala.card().reasons == ["Half cover, +2: something in the way"]
    gm.change("play.token('Goblin').update({ disposition: -1 })")
    expect(ala.reload().card().cover).to_contain_text("Goblin in the way")


def test_a_hidden_target_stays_off_the_card_once_it_is_deleted(seat):
    table = seat(scene(archer(), orc(hidden=True), goblin()))
    table.gm.aim("Archer", "Orc").use("Bow", 16)
    table.gm.play("target")
    table.gm.change("play.token('Orc').delete()")
    assert table.ala.card().reasons == []


def test_an_invisible_attacker_leaves_no_sight_lines(seat):
    table = seat(scene(archer(), orc(statuses=INVISIBLE), goblin(), tokenVision=True))
    gm, ala = table.gm, table.ala
    gm.aim("Orc", "Archer").use("Bow", 16)
    assert ala.card().reasons
    assert ala.card().cover.get_by_role("button", name="Why?").count() == 0


def test_a_players_map_holds_only_seen_spaces_and_stops_when_the_enemy_is_out_of_sight(seat):
    table = seat(scene(archer(), orc(), walls=[low_wall(), wall(0, 6, 20, 6)], tokenVision=True))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    ala.tool("map")
    assert shapes(ala, "map")
    replies = [sent["data"].get("result") or {} for sent in table.world.traffic]
    assert max(space["y"] for reply in replies for space in reply.get("spaces", [])) < 600
    gm.do("move", "Orc", [7, 8])
    ala.until("() => !play.shapes('oslona.map').length")
    gm.do("move", "Orc", [7, 2])
    assert shapes(ala, "map")


def test_a_secret_door_gives_what_a_wall_gives(seat):
    doors = {"oslona": {"kinds": {"door": "three_quarters"}}}
    gm = seat(scene(archer(), orc(), walls=[barrier(door=2)], flags=doors)).gm.aim("Archer", "Orc")
    assert gm.use("Bow", 16).reasons == ["Total cover: a wall in the way"]
    gm.change("canvas.scene.walls.get('wall').update({ door: 1 })")
    assert gm.use("Bow", 16).reasons == ["Three-quarters cover, +5: a door in the way"]


def test_without_token_vision_a_player_gets_the_map_the_lines_and_the_badges_of_a_drag(seat):
    ala = seat(scene(archer(), orc(), goblin(), tokenVision=False)).ala.aim("Archer", "Orc")
    ala.use("Bow", 16)
    ala.card().click("Why?")
    assert shapes(ala, "why")
    ala.tool("map")
    assert shapes(ala, "map")
    ala.play("drag", "Archer", [3, 3])
    ala.wait_for_texts("dragBadges", ["Half cover, +2", "Here: Half cover, +2"])


def test_the_gm_shows_players_the_tagged_obstacles_within_their_sight(seat):
    out_of_sight = wall(2, 8, 4, 8, "far", {"preset": "low_wall"}, move=0, sight=0)
    walls = [low_wall(), screen("portcullis"), wall(0, 6, 20, 6), out_of_sight]
    mimic = goblin(5, 1, disposition=-2, flags={"oslona": {"preset": "furniture"}})
    table = seat(scene(archer(), orc(9, 1), mimic, walls=walls, tokenVision=True))
    gm, ala = table.gm, table.ala
    gm.tool("tagged")
    drawn = {(it["numbers"][0], it["line"]["colour"]) for it in shapes(ala, "tagged") if it["kind"] == "line"}
    assert drawn == {(300, HALF), (700, THREE_QUARTERS)}
    assert ala.play("texts", "oslona.tagged") == ["+2", "+5"]
    ala.do("move", "Archer", [1, 7])
    ala.wait_for_texts("tagged", ["+2"])
    gm.tool("tagged")
    ala.wait_for_texts("tagged", [])


def landscape_of(seed):
    """The players see a terrace, and both sides of a wall in three pieces. Seed 0 holds no secret."""
    dice = random.Random(seed)
    pieces = [wall(3 * at, 6, 3 * at + 3, 6, f"piece{at}", door=2 if at == seed > 0 else 0) for at in range(3)]
    trolls = [creature(f"Troll{at}", column, 7) for at, column in enumerate((1, 5, 9))]
    tokens = [archer(), orc(), creature("Scout", 4, 9, owner="ala"), *trolls]
    held = {"terrace": ground(5, 0, 12, 5, 12)}
    if seed:
        left = dice.randrange(10)
        held |= {"pit": ground(left, 13, left + 3, 16, -10), "hill": ground(14, 12, 40, 40, 5 * dice.randrange(1, 5))}
        tokens += [creature("Stalker", 6, 1, statuses=INVISIBLE), creature("Dragon", left, 14)]
    return scene(*tokens, walls=[*pieces, wall(0, 11, 60, 11, "far")], tokenVision=True, **tag(obstacles=held))


def shown_after_a_lesson(table):
    """The GM teaches that the wall gives half cover. Returns all that the archer's player is then shown."""
    gm, ala = table.gm, table.ala
    refusal = ala.aim("Archer", "Troll0").use("Bow", 2)
    refusal.change_to("half", "allowed by the GM")
    ala.wait_for_roll()
    learn(table, refusal, "tag it to give half cover")
    ala.play("select")
    ala.play("target", "Troll0", "Troll1", "Troll2", "Orc")
    ala.until("() => play.texts('oslona.badges').length === 4 && play.texts('oslona.tagged').includes('+2')")
    shown = [ala.play("texts", "oslona.badges"), ala.play("texts", "oslona.tagged"), shapes(ala, "tagged")]
    ala.aim("Archer", "Orc").tool("map")
    shown.append(shapes(ala, "map"))
    ala.use("Bow", 2)
    ala.card().click("Why?")
    shown += [ala.page.locator(".oslona-side-view").inner_html(), ala.page.locator(".oslona-card").all_inner_texts()]
    for tab in (ala, gm):
        tab.close()
    return shown


def test_neither_a_lesson_nor_the_ground_shows_a_player_what_they_cannot_see(seat):
    plain, *secret = (
        shown_after_a_lesson(seat(landscape_of(it), settings={"oslona.showTagged": True})) for it in range(3)
    )
    assert secret == [plain, plain]


def secrets_of(seed):
    """Returns a scene that looks the same to the archer's player for every seed. Seed 0 holds no secret."""
    dice = random.Random(seed)
    tokens = [archer(), goblin(), orc(items=[SHARPSHOOTER] if seed % 2 else [])]
    if seed:
        tokens += [
            creature("Stalker", dice.choice([2, 5, 6]), 3, statuses=INVISIBLE),
            creature("Phantom", dice.randrange(2, 7), dice.choice([1, 4]), statuses=INVISIBLE),
            creature("Lurker", dice.randrange(2, 7), 2, hidden=True),
            creature("Dragon", dice.randrange(9), dice.randrange(7, 10), width=3, height=3),
        ]
    walls = [low_wall(), wall(0, 6, 20, 6, door=2 if seed else 0)]
    return scene(*tokens, walls=walls, tokenVision=True, flags={"oslona": {"kinds": {"door": "half"}}})


def shown_to_the_archer(table):
    """Returns all that the player is shown before any roll, and the words on the cards of two rolls."""
    gm, ala = table.gm, table.ala.aim("Archer", "Orc", "Goblin")
    ala.until("() => play.texts('oslona.badges').length === 2")
    before = [sorted(ala.play("texts", "oslona.badges"))]
    ala.aim("Archer", "Orc").tool("map")
    before += [shapes(ala, "map"), shapes(ala, "tagged")]
    before.append(where_to_hide(ala, "Archer"))
    assert before[-1].degrees
    ala.play("drag", "Archer", [5, 4])
    ala.until("() => play.texts('oslona.dragBadges').length === 2")
    before.append(ala.play("texts", "oslona.dragBadges"))
    ala.do("drop", {"isCancelled": True})
    cards = []
    for roller in (ala, gm.aim("Orc", "Archer")):
        roller.use("Bow", 2)
        cards.append(ala.card().cover.locator(".oslona-note > :not(strong)").all_inner_texts())
    for tab in (ala, gm):
        tab.close()
    return before, cards


def test_changing_only_what_a_player_cannot_see_changes_nothing_but_a_rolls_degree(seat):
    settings = {"oslona.showTagged": True}
    plain, plain_cards = shown_to_the_archer(seat(secrets_of(0), settings=dict(settings)))
    bare = [[], *([f"{it}: something in the way", ""] for it in ("Half cover, +2", "Three-quarters cover, +5"))]
    for seed in (1, 2, 3):
        before, cards = shown_to_the_archer(seat(secrets_of(seed), settings=dict(settings)))
        assert before == plain, seed
        for card, plain_card in zip(cards, plain_cards, strict=True):
            assert card == plain_card or card in bare, seed
