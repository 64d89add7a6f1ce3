"""A scene as it was opened, and as changes have left it. Nothing here touches the disk."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from oslona_bridge.basics.errors import Phrase, UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.board import DOCUMENT_LISTS, Backdrop, Board, documents_among
from oslona_bridge.foundry.changes import SCENE_ID, Change, Changeable, Made, change_of, make
from oslona_bridge.foundry.documents import by_id
from oslona_bridge.foundry.lenient import listed
from oslona_bridge.foundry.old_regions import taken_over
from oslona_bridge.foundry.outlines import Frame, obstacles_in, with_obstacles
from oslona_bridge.foundry.storeys import NamedStorey, storeys_of

T = TypeVar("T")
AllThings = Mapping[Changeable, Mapping[str, Json]]
"""Every thing of a scene, whole, by the id that it has on the board."""


@dataclass(frozen=True)
class PreparedScene:
    """It is never changed in place, so any thread may read it."""

    source: Json
    """The export that was opened."""
    opened: AllThings
    storeys: list[NamedStorey]
    """They are those of the scene as it was opened, so no edit takes a storey from under the GM."""
    things: AllThings
    board: Board

    @staticmethod
    def load(source: Json, warnings: list[Phrase]) -> "PreparedScene":
        board = Board.load(source, warnings)
        things = things_of(source, board.holder_itself.frame)
        return PreparedScene(source, things, storeys_of(board), things, board.with_old_regions_taken_over())

    @property
    def pictures(self) -> list[Backdrop]:
        """The pictures that the GM gave the scene."""
        return [Backdrop.model_validate(it) for it in self.things["pictures"].values()]

    def thing(self, collection: Changeable, key: str) -> Json | None:
        return self.things[collection].get(key)

    def change_of(self, collection: Changeable, key: str, fields: Json | None) -> list[Change]:
        """Returns the change that gives a thing these fields. It makes one that is not there, and None deletes it."""
        return change_of(collection, key, self.thing(collection, key), fields)

    def after(self, changes: Iterable[Change], *, strictly: bool = False) -> tuple["PreparedScene", Made]:
        """Returns the scene with those of the changes made that fit it.

        `strictly` refuses them all if one does not fit, or leaves a document unreadable.
        """
        made = make(changes, self.thing)
        if strictly and made.left_out:
            raise UserError("changed_meanwhile")
        documents, warnings = documents_among(made.things), list[Phrase]()
        board = self.board.changed(documents, warnings)
        kept = ((name, key) for name, group in documents.items() for key, it in group.items() if it is not None)
        if strictly and any(key not in getattr(board, name) for name, key in kept):
            raise UserError("change_refused", cause=warnings[-1])
        things = dict(self.things)
        for name, changed in made.things.items():
            group = things[name] = dict(things[name])
            for key, thing in changed.items():
                if thing is None:
                    group.pop(key, None)
                else:
                    group[key] = thing
        scene = replace(self, things=things, board=board)
        if "scene" in made.things:
            # Every wall is read against the scene's flags.
            scene = replace(scene, board=Board.load(scene._export(with_ids=True), []))
        return scene, made

    def as_file(self) -> Json:
        """Returns the scene as an export in which a document that came without an id still has none."""
        return self._export(with_ids=False)

    def _export(self, *, with_ids: bool) -> Json:
        """A document that was deleted and brought back has its old place."""
        export = {key: it for key, it in self.source.items() if key != "flags"} | self.things["scene"][SCENE_ID]
        for name in DOCUMENT_LISTS:
            opened, now = self.opened[name], self.things[name]
            keys = (key for key in {**opened, **now} if key in now)
            export[name] = [now[key] | {"_id": key} if with_ids or key not in opened else now[key] for key in keys]
        return with_obstacles(export, self.things["obstacles"])


def changed_since(before: Mapping[str, T], now: Mapping[str, T]) -> dict[str, T | None]:
    """Returns the things that are new or different, and None for those that have gone."""
    if before is now:
        return {}
    changed: dict[str, T | None] = {
        key: it for key, it in now.items() if (old := before.get(key)) is not it and old != it
    }
    return changed | dict.fromkeys(before.keys() - now.keys())


def things_of(source: Json, frame: Frame | None) -> AllThings:
    """Returns the things of an export whose picture has this frame. Obstacles that cannot be read are among them."""
    things: dict[Changeable, Json] = {name: by_id(name, listed(source.get(name)), []) for name in DOCUMENT_LISTS}
    obstacles = obstacles_in(source)
    for key, held in taken_over(things["regions"], frame).items():
        obstacles = held | obstacles
        del things["regions"][key]
    scene = {"flags": source["flags"]} if "flags" in source else {}
    return things | {
        "scene": {SCENE_ID: scene},
        "obstacles": obstacles,
        "proposals": {},
        "findings": {},
        "pictures": {},
        "searches": {},
    }
