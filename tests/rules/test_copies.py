"""A copy that shares the old mapping reads just as a plain copy does."""

from hypothesis import example, given
from hypothesis import strategies as st

from oslona_rules.scene.copies import amended

KEYS = [f"w{number}" for number in range(100)]
CHANGES = st.dictionaries(st.sampled_from([*KEYS, "new"]), st.integers(0, 9), max_size=4)


@given(st.lists(CHANGES, max_size=12))
@example([{key: 2} for key in KEYS])
def test_every_version_holds_its_own_values_in_their_order(steps):
    versions = [(dict.fromkeys(KEYS, 1), dict.fromkeys(KEYS, 1))]
    for changes in steps:
        shared, plain = versions[-1]
        versions.append((amended(shared, changes), {key: value for key, value in (plain | changes).items() if value}))
    for shared, plain in versions:
        assert (list(shared.items()), list(shared.values())) == (list(plain.items()), list(plain.values()))
        assert [(key, shared[key]) for key in shared] == list(plain.items())
        assert (len(shared), "new" in shared, shared == plain) == (len(plain), "new" in plain, True)
