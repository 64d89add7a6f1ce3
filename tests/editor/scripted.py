"""Searches that find what a test says, for the tests in which the model is not the point.

Only the model's own results are scripted. They take the bridge's usual way into the draft.
"""

import asyncio
from queue import SimpleQueue

from shapely import Point, box

from oslona_bridge.finding.candidates import candidate_of, tree_of
from oslona_bridge.finding.finder import Finder, ModelStatus

SQUARE = 100
_READY = ModelStatus(ready=True, libraries_missing=False, weights_missing=False, download_bytes=0, source="")


def thing(bounds, preset="furniture", group=0, confidence=0.9):
    return candidate_of(box(*bounds), preset, confidence).proposal(SQUARE, group)


def tree(middle, radius=100, group=0):
    return tree_of(Point(middle).buffer(radius, 2), 0.9, SQUARE).proposal(SQUARE, group)


class Script:
    def __init__(self, monkeypatch):
        self._monkeypatch, self._results = monkeypatch, SimpleQueue()

    def finds(self, *proposals):
        """The search that is under way, or else the next one, ends with these."""
        self._give(proposals, is_last=True)

    def shows(self, *proposals):
        """It has found these so far, and waits for what the test says next."""
        self._give(proposals, is_last=False)

    def answers(self, method, answer):
        """Has another of the finder's methods return what `answer` makes of its arguments, the storey aside."""

        async def scripted(_finder, _storey, *arguments, **options):
            return answer(*arguments, **options)

        self._monkeypatch.setattr(Finder, "status", self._status)
        self._monkeypatch.setattr(Finder, method, scripted)

    def _give(self, proposals, *, is_last):
        self._results.put((list(proposals), is_last))
        self._monkeypatch.setattr(Finder, "status", self._status)
        self._monkeypatch.setattr(Finder, "find", self._find)

    async def _status(self):
        return _READY

    async def _find(self, _storey, _progress, meanwhile):
        while True:
            while self._results.empty():  # noqa: ASYNC110 (the test is on another thread)
                await asyncio.sleep(0.02)
            proposals, is_last = self._results.get()
            if is_last:
                return proposals
            await meanwhile(proposals)
