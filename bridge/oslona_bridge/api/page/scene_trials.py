"""The review page's calls that try things on the open scene: rulings, cover maps, plans, areas and the scene check."""

import asyncio
import random
import time
import uuid
from typing import Literal

from oslona_bridge.api.page.open_scene import Changed
from oslona_bridge.api.page.scene_tab import SceneTab
from oslona_bridge.basics.fields import Id, Json, Model
from oslona_bridge.drafts.proposals import unsearched
from oslona_bridge.engine.accounts import Account, account_of
from oslona_bridge.engine.asking import Case, rule_on, token_on
from oslona_bridge.engine.cover_maps import cover_map
from oslona_bridge.engine.plans import plan, side_moves
from oslona_bridge.engine.protocol.decisions import Decision, Named, Party, Roll, Status
from oslona_bridge.engine.protocol.questions import SceneCall, SideView
from oslona_bridge.engine.protocol.session import Asking
from oslona_bridge.engine.protocol.tactics import CoverMap, MapCall, Plan, PlanCall, SideMove
from oslona_bridge.engine.saves import AreaCall, AreaSaves, area_saves
from oslona_bridge.engine.scene_check import Checked, SceneCheck, SideCover, cover_of_sides
from oslona_bridge.engine.side_views import side_view_of
from oslona_bridge.engine.table import Game
from oslona_bridge.foundry.board import Board
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.jobs import Job, in_turns
from oslona_rules.sight.measure import Detail

TRIAL_GAME = Game(id="workbench", title="Oslona")
"""Trials are logged as a game of their own."""
ATTACK_BONUS, ARMOUR_CLASS = 5, 14


class Trial(Case):
    log: Literal["ruling", "roll"] | None = None


class Tried(Account):
    side_view: SideView


class AreaTrial(AreaCall, Asking):
    pass


class SidesCall(SceneCall, Asking):
    pass


class FindingKeys(Model):
    keys: tuple[Id, ...]


class Mend(Model):
    kind: Id
    cure: Id
    places: frozenset[Id] = frozenset()
    """The keys of the places to mend. A cure of the whole scene needs none."""


class TrialCalls:
    def __init__(self, hub: Hub, tab: SceneTab) -> None:
        self._hub, self._tab = hub, tab
        self._latest_check: SceneCheck | None = None

    @call("scene.rule", by=Caller.PAGE)
    async def rule(self, trial: Trial) -> Tried:
        board = self._tab.scene.board
        question, ruling = await asyncio.to_thread(rule_on, board, trial, Detail.SILHOUETTE)
        account = account_of(board.dimensions, question, ruling)
        if trial.log:
            decision = _decision(board, trial, account, rolled=trial.log == "roll")
            await self._hub.log_decision(TRIAL_GAME, decision, [board])
        return Tried(**dict(account), side_view=await asyncio.to_thread(side_view_of, board, question, account))

    @call("scene.map", by=Caller.PAGE)
    def map(self, asked: MapCall) -> Job[CoverMap]:
        return in_turns(cover_map(self._tab.scene.board, asked))

    @call("scene.plan", by=Caller.PAGE)
    def plan(self, asked: PlanCall) -> Job[Plan]:
        return in_turns(plan(self._tab.scene.board, asked))

    @call("scene.plan_side", by=Caller.PAGE)
    def plan_side(self, asked: PlanCall) -> Job[list[SideMove]]:
        return in_turns(side_moves(self._tab.scene.board, asked))

    @call("scene.area", by=Caller.PAGE)
    def area(self, asked: AreaTrial) -> Job[AreaSaves]:
        scene = self._tab.scene
        return in_turns(area_saves(scene.board, scene.storeys, scene.storey, asked))

    @call("check.scene", by=Caller.PAGE)
    async def check(self, _: Model) -> Checked:
        check = await self._check()
        scene = self._tab.scene.prepared
        storeys = await asyncio.to_thread(unsearched, scene, check.board)
        return await asyncio.to_thread(check.report, scene.things["findings"].keys(), storeys)

    @call("check.sides", by=Caller.PAGE)
    def sides(self, asked: SidesCall) -> Job[list[SideCover]]:
        return in_turns(cover_of_sides(self._tab.scene.board, asked.settings))

    @call("check.mend", by=Caller.PAGE)
    async def mend(self, mend: Mend) -> Changed:
        check = await self._check()
        storey = self._tab.scene.storey
        return await self._tab.scene.change(lambda _: check.cured(mend.kind, mend.cure, mend.places, storey))

    @call("check.dismiss", by=Caller.PAGE)
    async def dismiss(self, findings: FindingKeys) -> Changed:
        return await self._mark(findings, {"dismissed": True})

    @call("check.restore", by=Caller.PAGE)
    async def restore(self, findings: FindingKeys) -> Changed:
        return await self._mark(findings, None)

    async def _mark(self, findings: FindingKeys, mark: Json | None) -> Changed:
        return await self._tab.scene.change(
            lambda scene: [change for key in findings.keys for change in scene.change_of("findings", key, mark)]
        )

    async def _check(self) -> SceneCheck:
        """Returns the check of the scene as it now is, which is made again only after a change."""
        scene = self._tab.scene
        if self._latest_check is None or self._latest_check.board is not scene.board:
            self._latest_check = await asyncio.to_thread(SceneCheck, scene.board, scene.warnings)
        return self._latest_check


def _decision(board: Board, case: Case, account: Account, *, rolled: bool) -> Decision:
    """Returns the ruling as advice. If it is `rolled`, it is applied to an attack with a d20 and typical numbers."""

    def party(key: str | None) -> Party:
        token = token_on(board, key or "")
        return Party(id=token.id, name=token.name, player=token.player)

    status: Status = "advised"
    roll = None
    if rolled:
        status, die = "refused" if account.blocked else "applied", random.randint(1, 20)
        if not account.blocked:
            total = die + ATTACK_BONUS
            roll = Roll(total=total, against=ARMOUR_CLASS, bonus=account.bonus, critical=die == 20, fumble=die == 1)
    return Decision(
        id=uuid.uuid4().hex,
        time=int(time.time() * 1000),
        status=status,
        action=case.action or "rwak",
        scene=Named(id=case.question.scene, name=board.name),
        attacker=party(case.question.attacker),
        target=party(case.question.target),
        question=case.question,
        settings=case.settings,
        outcome=account,
        roll=roll,
    )
