"""The calls about a whole adventure. The page is shown all the listed scenes, and a tab those of its world."""

from collections.abc import Awaitable
from pathlib import Path
from typing import Annotated

from pydantic import Field

from oslona_bridge.api.adventure import intake
from oslona_bridge.api.adventure.adventure import AddedScenes, Adventure
from oslona_bridge.api.page.scene_sources import SceneToOpen
from oslona_bridge.api.page.scene_tab import SendToFoundry
from oslona_bridge.api.table.joining import JoiningCalls
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Model, Text
from oslona_bridge.engine.protocol import adventure as wire
from oslona_bridge.engine.protocol.changes import Sent
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.jobs import Job


class RunningGame(Model):
    game: Text


class ScenesAt(Model):
    path: Annotated[str, Field(pattern=r"^[^\x00]+$")]


class _ListCalls:
    def __init__(self, hub: Hub, adventure: Adventure) -> None:
        self._hub, self._adventure = hub, adventure

    @property
    def _world(self) -> str | None:
        return None

    @call("adventure", by=Caller.PAIRED)
    def state(self, _: Model) -> Job[wire.Adventure]:
        return Job(lambda _: self._adventure.state(self._world))

    @call("adventure.go_on", by=Caller.PAIRED)
    def go_on(self, asked: wire.GoOn) -> Job[None]:
        return Job(lambda _: self._adventure.go_on(agreed=asked.agreed))

    @call("adventure.stop", by=Caller.PAIRED)
    def stop(self, _: Model) -> Job[None]:
        return Job(lambda _: self._adventure.stop())

    @call("adventure.clear", by=Caller.PAIRED)
    def clear(self, _: Model) -> Job[None]:
        return Job(lambda _: self._adventure.clear(self._world))

    @call("adventure.send", by=Caller.PAIRED)
    def send(self, request: SendToFoundry) -> Job[Sent]:
        return Job(lambda _: self._adventure.send(request.action, self._world))


class PageAdventureCalls(_ListCalls):
    @call("adventure.add", by=Caller.PAGE)
    def add(self, wanted: SceneToOpen) -> Awaitable[AddedScenes]:
        return self._adventure.add_all_beside(wanted)

    @call("adventure.add_path", by=Caller.OWN_PAGE)
    def add_path(self, asked: ScenesAt) -> Awaitable[AddedScenes]:
        """This is how `find --all` hands its work to a bridge that is running."""
        return self._adventure.add_all_at(Path(asked.path))

    @call("adventure.add_game", by=Caller.PAGE)
    def add_game(self, asked: RunningGame) -> None:
        """Only a browser has all of a running game's scenes and pictures, so one is asked to hand them over."""
        room = self._hub.rooms.get(asked.game)
        if (tab := next((it for it in self._hub.module_tabs if room and it in room.peers), None)) is None:
            raise UserError("game_not_running")
        tab.notify(wire.HandOverWanted())


class TabAdventureCalls(_ListCalls):
    """A tab hands its scenes over one by one: it offers each, sends the pictures that are wanted, and then adds it."""

    def __init__(self, hub: Hub, adventure: Adventure, joining: JoiningCalls) -> None:
        super().__init__(hub, adventure)
        self._joining = joining

    @property
    def _world(self) -> str:
        return self._joining.room.table.game.world

    @call("adventure.expect", by=Caller.TAB)
    def expect(self, scenes: wire.ScenesToCome) -> None:
        self._adventure.expect(self, scenes.count)

    @call("adventure.offer", by=Caller.TAB)
    def offer(self, offered: wire.WholeScene) -> Job[wire.WantedStoreys]:
        return Job(lambda _: intake.wanted_of(self._hub, self._joining.room.table.game, offered.scene))

    @call("adventure.hand_over", by=Caller.TAB)
    def hand_over(self, scene: wire.HandedScene) -> Job[None]:
        return Job(lambda _: self._adventure.add_handed(self._joining.room.table.game, scene))

    def leave(self) -> None:
        self._adventure.lose(self)
