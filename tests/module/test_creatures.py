"""What the module tells the bridge of a creature, beyond where it stands."""

from tests.module.layouts import archer, barrier, goblin, orc, scene


def test_a_conjured_light_or_an_illusion_gives_no_cover(play):
    table = play(scene(archer(), orc(), goblin(ac={"flat": 0})))
    gm = table.gm.aim("Archer", "Orc")
    gm.wait_for_texts("badges", ["No cover"])
    gm.change("play.token('Goblin').actor.update({ 'system.attributes.ac.flat': 12 })")
    gm.wait_for_texts("badges", ["Half cover, +2"])
    gm.change("play.token('Goblin').actor.update({ 'system.details.type': { value: 'custom', custom: 'Illusion' } })")
    gm.wait_for_texts("badges", ["No cover"])


def test_a_squeezing_token_is_on_the_side_that_its_last_waypoint_was(seat):
    table = seat(scene(archer(), orc(4, 3, width=2, height=2), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    assert "may be on either side of it" in ala.use("Bow", 16).reasons[0]
    table.gm.do("move", "Orc", [3, 9], [6, 9], [6, 4], [4, 4], [4, 3])
    assert ala.use("Bow", 16).is_refusal
    table.gm.do("move", "Orc", [4, 9], [2, 5], [4, 3])
    assert ala.use("Bow", 16).rows == {"Orc": "hit 15"}
    assert [line["close_call"] for line in table.log()] == [True, False, False]
