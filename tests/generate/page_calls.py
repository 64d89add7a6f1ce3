"""The review page's calls, each with the types of its parameters and its result.

The bridge sends some results as plain dicts, and the models here give their shape. The page's tests check every
reply that the browser gets against this table, so it cannot drift from what is sent.
"""

from typing import Literal

from oslona_bridge.basics.degrees import DegreeName
from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.basics.phrases import Phrase
from oslona_bridge.engine.protocol.decisions import Override
from oslona_bridge.engine.protocol.questions import SceneCall
from oslona_bridge.engine.protocol.tactics import CoverMap, MapCall, Plan, PlanCall
from oslona_bridge.engine.rulings.accounts import Account
from oslona_bridge.engine.table import Game
from oslona_bridge.engine.tactics.audits import Audit
from oslona_bridge.log.records import Verdict
from oslona_bridge.pictures.drawing import Drawing, DrawnToken, DrawnWall
from oslona_bridge.server.review.session import Export, Hello, Listing, Mark, One
from oslona_bridge.server.review.workbench import Door, Open, Placement, Try
from oslona_rules.scene.question import Settings


class Welcome(Model):
    demo: bool
    coded_log_problem: Phrase | None


class Row(Model):
    """A decision, as the list shows it."""

    id: str
    number: int
    time: int
    game: str
    title: str
    scene: str
    combat: str | None
    round: int | None
    status: str
    action: str
    attacker: str
    target: str
    item: str
    degree: DegreeName | None
    close_call: bool
    overridden: bool
    changed_outcome: bool
    success: bool | None
    total: float | None
    against: float | None
    verdict: Verdict | None
    note: str | None


class Choices(Model):
    games: list[Game]
    scenes: list[str]
    creatures: list[str]


class SideCount(Model):
    side: Literal["players", "monsters"]
    rolls: int
    covered: int
    changed: int
    overridden: int
    unchecked: int


class Overruled(Model):
    scene: str
    kind: str
    name: str
    times: int
    tag: DegreeName
    ruled: DegreeName
    example: int


class Summary(Model):
    sides: list[SideCount]
    overruled: list[Overruled]


class DecisionInFull(Model):
    row: Row
    account: Account | None
    overrides: list[Override]
    drawing: Drawing | None = None
    """This and the next two are left out if the log did not keep the scene."""
    ends: list[str] | None = None
    elsewhere: list[str] | None = None


class LiveScene(Model):
    game: str
    title: str
    id: str
    name: str


class Opened(Model):
    drawing: Drawing
    settings: Settings
    skipped: int
    pack: list[str]


class Tried(Model):
    account: Account
    elsewhere: list[str]


CALLS = {
    "hello": (Hello, Welcome),
    "decisions": (Listing, list[Row]),
    "choices": (Model, Choices),
    "summary": (Listing, Summary),
    "decision": (One, DecisionInFull),
    "export": (Export, str),
    "export.scene": (One, Json),
    "mark": (Mark, str),
    "prune": (One, int),
    "scenes": (Model, list[LiveScene]),
    "bench.open": (Open, Opened),
    "bench.place": (Placement, DrawnToken),
    "bench.door": (Door, DrawnWall),
    "bench.rule": (Try, Tried),
    "bench.map": (MapCall, CoverMap),
    "bench.plan": (PlanCall, Plan),
    "bench.audit": (SceneCall, Audit),
}
