"""An attack from the target to the log."""

from playwright.sync_api import expect

from tests.module.layouts import archer, barrier, creature, goblin, mage, orc, scene, screen, wall


def test_a_hit_in_the_open_misses_once_a_creature_steps_between(play):
    table = play(scene(archer(), orc(), goblin(4, 6)))
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    assert (card.rows, card.succeeded, card.cover.count()) == ({"Orc": "hit 15"}, True, 0)

    table.gm.do("move", "Goblin", [4, 3])
    card = table.ala.use("Bow", 16)
    assert (card.rows, card.succeeded) == ({"Orc": "miss 17"}, False)
    assert card.reasons == ["Half cover, +2: Goblin in the way"]
    expect(card.cover).to_contain_text("Cover turned a hit into a miss.")

    fields = ["attacker", "target", "item", "action", "status", "degree", "total", "success", "changed_outcome"]
    assert [[line[field] for field in fields] for line in table.log()] == [
        ["Archer", "Orc", "Bow", "rwak", "applied", "none", 16, True, False],
        ["Archer", "Orc", "Bow", "rwak", "applied", "half", 16, False, True],
    ]
    assert [step for step in table.world.operations if step["name"] in ("Actor", "ActiveEffect")] == []


def test_a_closed_door_refuses_before_anything_is_spent_and_an_open_one_does_not(play):
    table = play(scene(archer(), orc(), walls=[barrier(door=1)]))
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Guiding Bolt", 16).is_refusal
    assert ala.use("Bow", 16).is_refusal
    ala.do("rollAttack", "Bow", 16)
    assert ala.card().reasons == ["Total cover: a door in the way"]
    assert (ala.slots(), ala.js("play.item('Arrows').system.quantity")) == (2, 20)

    table.gm.change("canvas.scene.walls.get('wall').update({ ds: 1 })")
    assert ala.use("Guiding Bolt", 16).rows == {"Orc": "hit 15"}
    assert ala.use("Bow", 16).rows == {"Orc": "hit 15"}
    assert (ala.slots(), ala.js("play.item('Arrows').system.quantity")) == (1, 19)
    assert [line["status"] for line in table.log()] == ["refused"] * 3 + ["applied"] * 2


def test_each_target_has_its_own_cover_and_only_the_covered_drop_out(play):
    others = [creature("Wolf", 1, 7), creature("Rat", 1, 0)]
    table = play(scene(archer(), orc(), goblin(), *others, walls=[wall(0, 1.5, 3, 1.5)]))
    card = table.ala.aim("Archer", "Orc", "Rat", "Wolf").use("Bow", 16)
    assert card.rows == {"Orc": "miss 17", "Wolf": "hit 15"}
    assert card.reasons == ["Half cover, +2: Goblin in the way", "Total cover: a wall in the way"]


def test_two_players_get_different_cover_against_one_target_at_once(play):
    table = play(scene(archer(), mage(), orc(), goblin()))
    for player, name in ((table.ala, "Archer"), (table.bob, "Mage")):
        expect(player.aim(name, "Orc").open_dialog("Bow", 16)).to_be_visible()
    assert table.ala.submit_dialog().rows == {"Orc": "miss 17"}
    assert table.bob.submit_dialog().rows == {"Orc": "hit 15"}


def test_a_roll_straight_after_a_move_uses_the_new_position(play):
    table = play(scene(archer(1, 7), orc(), goblin()))
    table.ala.aim("Archer", "Orc").wait_for_texts("badges", ["No cover"])
    table.ala.change("play.move('Archer', [1, 3]).then(() => play.use('Bow', { d20: 16 }))")
    assert table.gm.card().rows == {"Orc": "miss 17"}


def test_a_move_made_while_the_dialog_is_open_counts(play):
    table = play(scene(archer(), orc(), goblin(4, 6)))
    dialog = table.ala.aim("Archer", "Orc").open_dialog("Bow", 16)
    expect(dialog).to_contain_text("No cover")
    table.gm.do("move", "Goblin", [4, 3])
    expect(dialog).to_contain_text("Half cover, +2: Goblin in the way")
    table.ala.move_and_submit("Archer", [1, 7])
    table.ala.change("using")
    card = table.gm.card()
    assert (card.rows, card.succeeded) == ({"Orc": "hit 15"}, True)


def test_a_door_that_closes_while_the_dialog_is_open_refuses(play):
    table = play(scene(archer(), orc(), walls=[barrier(door=1, ds=1)]))
    expect(table.ala.aim("Archer", "Orc").open_dialog("Bow", 16)).to_be_visible()
    table.gm.change("canvas.scene.walls.get('wall').update({ ds: 0 })")
    assert table.ala.submit_dialog().is_refusal


def test_a_delayed_old_answer_is_dropped(play):
    table = play(scene(archer(), orc(), goblin(4, 6)))
    ala = table.ala
    ala.js("game.socket.held = []")
    ala.aim("Archer", "Orc").until("() => game.socket.held.length")
    ala.js("globalThis.late = game.socket.held; game.socket.held = null")
    table.gm.do("move", "Goblin", [4, 3])
    ala.wait_for_texts("badges", ["Half cover, +2"])
    ala.js("late.forEach(deliver => deliver())")
    assert ala.use("Bow", 16).rows == {"Orc": "miss 17"}


def test_a_status_is_a_floor_and_is_never_counted_twice(play):
    targets = [
        creature("Half", 7, 3, statuses=["coverHalf"]),
        creature("Most", 7, 3, statuses=["coverThreeQuarters"]),
        creature("Fixed", 7, 3, statuses=["coverHalf"], ac={"flat": 15}),
        creature("Barkskin", 7, 3, ac={"base": 15, "min": 16}),
        creature("Effect", 7, 3, ac={"cover": 3}),
        creature("Swallowed", 7, 3, statuses=["coverTotal"]),
        creature("Ghost", 7, 3, ac={"base": None}),
    ]
    table = play(scene(archer(), *targets, walls=[screen("low_wall")]))
    rows = table.ala.aim("Archer", *(target["name"] for target in targets)).use("Bow", 17).rows
    assert rows.pop("Ghost").endswith("∞")
    assert rows == {"Half": "hit 17", "Most": "miss 20", "Fixed": "hit 17", "Barkskin": "hit 17", "Effect": "miss 18"}

    table.gm.change("canvas.scene.walls.get('screen').setFlag('oslona', 'preset', 'portcullis')")
    assert table.ala.aim("Archer", "Half").use("Bow", 17).rows == {"Half": "miss 20"}
    assert table.ala.aim("Archer", "Swallowed").use("Bow", 17).is_refusal


def test_a_roll_without_a_target_or_a_token_is_left_alone(play):
    table = play(scene(archer(), orc(), goblin()))
    card = table.ala.aim("Archer").use("Bow", 16)
    assert (card.total, card.cover.count()) == (16, 0)

    table.ala.play("target", "Orc")
    table.gm.change("play.token('Archer').delete()")
    table.ala.change(
        "game.user.character.items.get('Bow').system.activities.get('main').rollAttack({}, { configure: false })"
    )
    assert table.gm.card().rows == {"Orc": "miss 15"}
    assert table.log() == []


def test_closing_the_dialog_rolls_and_logs_nothing(seat):
    table = seat(scene(archer(), orc(), goblin()))
    table.ala.aim("Archer", "Orc").open_dialog("Bow", 16).get_by_label("Close window").click()
    table.ala.change("using")
    assert table.log() == []


def test_a_fault_of_ours_does_not_break_the_roll(seat):
    table = seat(scene(archer(), orc(), goblin()))
    table.ala.aim("Archer", "Orc").js("void (canvas.scene.getFlag = () => { throw new Error('planted'); })")
    assert table.ala.use("Bow", 16).rows == {"Orc": "hit 15"}
    assert table.errors
    assert all("planted" in error for error in table.errors)
    table.ala.close()
    table.errors.clear()
