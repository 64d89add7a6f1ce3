"""How a draft keeps what searches find: its groups, its trees, and results that replace earlier ones."""

from shapely import Point, box

from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.proposals import Additions, open_groups, unsearched
from oslona_bridge.engine.protocol.finding import FindAt, FindLike, Search
from oslona_bridge.finding.candidates import KnownCover, candidate_of, chosen, tree_of
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.foundry.board import PlacedPicture

GRID = {"type": 1, "size": 100, "distance": 5, "units": "ft"}
STOREYS = {"levels": {"sceneLevels": [[0, 10, "Hall"], [10, 20, "Loft"]]}}


def thing(x, preset="furniture", group=0):
    return candidate_of(box(x, 0, x + 80, 80), preset, 0.9).proposal(100, group)


def tree(x):
    return tree_of(Point(x, 500).buffer(150), 0.9, 100)


class Drafted:
    def __init__(self):
        self.scene = PreparedScene.load({"grid": GRID, "width": 1000, "height": 800, "flags": STOREYS}, [])

    @property
    def proposals(self):
        return self.scene.things["proposals"]

    def search(self, call=None, **storey):
        """Returns a function that is given one search's results, as often as it has any, and returns their ids."""
        additions = Additions(self.scene.board, call or Search(scene="scene", **storey))

        def keep(*found):
            changes, ids = additions.of(found, self.proposals, self.scene.board.obstacles)
            self.scene, _ = self.scene.after(changes, strictly=True)
            return ids

        return keep

    def change(self, collection, key, **fields):
        self.scene, _ = self.scene.after(self.scene.change_of(collection, key, fields or None))

    def accept(self, key, **fields):
        self.change("obstacles", key, **self.proposals[key] | fields)


def test_groups_keep_their_order_and_differ_between_searches_and_storeys():
    draft = Drafted()
    ids = draft.search()(thing(0, group=1), thing(100), thing(200, None, group=2))
    ids += draft.search(elevation=10)(thing(0)) + draft.search()(thing(0), thing(300))
    assert [draft.proposals[key]["group"] for key in ids] == [2, 1, 3, 4, 5]
    assert draft.proposals[ids[2]].keys().isdisjoint({"preset", "guessed"})
    assert open_groups(draft.scene) == 5


def test_what_was_destroyed_is_not_proposed_again():
    draft = Drafted()
    draft.change("obstacles", "crate", preset="furniture", outline=thing(0).outline, destroyed=True)
    assert draft.search()(thing(0)) == []


def test_a_group_is_open_until_it_is_named_or_rejected():
    draft = Drafted()
    first, second, third, _ = draft.search()(thing(0), thing(100), thing(200), tree(300).proposal(100, 1))
    draft.change("proposals", third, stray=True)
    draft.accept(first)
    draft.change("proposals", second, rejected=True)
    assert open_groups(draft.scene) == 3
    draft.change("obstacles", first, guessed=None)
    # An answer in Foundry leaves only this mark in the draft.
    draft.change("proposals", third, answered=True)
    assert open_groups(draft.scene) == 1


def test_proposals_with_no_group_go_by_their_kind():
    draft = Drafted()
    for x, preset in enumerate(["furniture", "furniture", "narrow_trunk"]):
        draft.change("proposals", f"old{x}", preset=preset, outline=thing(100 * x).outline)
    draft.change("proposals", "old2", outline=tree(300).proposal(100).outline)
    assert open_groups(draft.scene) == 2
    assert draft.search()(thing(0), tree(300).proposal(100)) == []


def test_later_results_replace_only_what_the_gm_has_not_touched():
    draft = Drafted()
    keep, oak = draft.search(), tree(300).proposal(100)
    moved, dropped, renamed, _, crown = keep(thing(0), thing(100), thing(200), thing(300), oak)
    [trunk] = [key for key, it in draft.proposals.items() if it.get("crown") == crown]
    draft.change("proposals", moved, outline=thing(800).outline)
    draft.change("proposals", dropped)
    draft.accept(trunk)
    for _ in range(2):
        keep(thing(0, "tent"), thing(100), thing(205, "rock"))
        assert draft.proposals.keys() == {moved, renamed, crown, trunk}
        assert [draft.proposals[key]["preset"] for key in (moved, renamed)] == ["furniture", "rock"]
    board = draft.scene.board.with_picture(Search(scene="scene"), PlacedPicture(hash="a" * 32, bounds=(0, 0, 9, 9)))
    assert unsearched(draft.scene, board), "a search that has not ended leaves its storey to be searched"


def test_twins_take_the_examples_kind_unless_the_gm_has_named_them():
    draft = Drafted()
    guessed, named = draft.search()(thing(100), thing(200))
    draft.change("proposals", named, preset="pillar", guessed=None)
    draft.search(FindLike(scene="scene", example=thing(0, "tent")))(thing(100, "tent"), thing(200, "tent"))
    assert [draft.proposals[key]["preset"] for key in (guessed, named)] == ["tent", "pillar"]


def test_a_click_replaces_a_whole_tree():
    draft = Drafted()
    draft.search()(oak := tree(300).proposal(100))
    bush = oak.crown.model_copy(update={"preset": "bush"})
    assert draft.search(FindAt(scene="scene", point=(300, 500)))(bush, oak) == list(draft.proposals)


def test_a_trunk_under_the_accepted_crown_of_another_tree_is_proposed():
    draft = Drafted()
    draft.search()(tree(300).proposal(100))
    for key in draft.proposals:
        draft.accept(key)
    [second] = chosen([tree(425)], KnownCover(SearchedStorey(draft.scene.board)))
    assert len(draft.search()(tree(300).proposal(100), second.proposal(100))) == 1
    assert len(draft.proposals) == 4


def test_woods_that_the_gm_has_drawn_get_no_trees():
    draft = Drafted()
    draft.change("obstacles", "copse", preset="foliage", outline=[[0, 200], [600, 200], [600, 800], [0, 800]])
    assert chosen([tree(300)], KnownCover(SearchedStorey(draft.scene.board))) == []
