"""Changed copies of the mappings that a scene is made of. The old mapping is never touched."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from typing import TypeVar

Item = TypeVar("Item")

MOST_REPLACED = 64
"""With more replaced values than this, a plain copy is made."""


def merged(old: Mapping[str, Item], changes: Mapping[str, Item | None] | None) -> Mapping[str, Item]:
    """Return a copy with the changes made. An empty value removes its key."""
    if not changes:
        return old
    new = dict(old.items() if type(old) is _Amended else old)
    for key, value in changes.items():
        if value:
            new[key] = value
        else:
            new.pop(key, None)
    return new


def amended(old: Mapping[str, Item], changes: Mapping[str, Item | None]) -> Mapping[str, Item]:
    """Return what `merged` does, but share the old mapping where a few of its values are only replaced.

    Every ruling keeps the scene that it was made on, so a door that opens must not cost a copy of all the walls.
    """
    if not changes:
        return old
    base, replaced = (old.base, dict(old.replaced)) if type(old) is _Amended else (old, {})
    for key, value in changes.items():
        if not value or key not in base or len(replaced) >= MOST_REPLACED:
            return merged(old, changes)
        replaced[key] = value
    return _Amended(base, replaced)


class _Amended(Mapping[str, Item]):
    """It has the keys of its base, in the same order."""

    __slots__ = "base", "replaced"

    def __init__(self, base: Mapping[str, Item], replaced: dict[str, Item]) -> None:
        self.base, self.replaced = base, replaced

    def __getitem__(self, key: str) -> Item:
        return self.replaced[key] if key in self.replaced else self.base[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.base)

    def __len__(self) -> int:
        return len(self.base)

    def items(self) -> ItemsView[str, Item]:
        return {**self.base, **self.replaced}.items()

    def values(self) -> ValuesView[Item]:
        return {**self.base, **self.replaced}.values()
