"""The review page's calls, each with the types of its parameters and its result."""

from typing import Literal, NamedTuple

from pydantic import Base64Bytes

from oslona_bridge.basics.fields import Count, Id, Json, Model, Number, Text
from oslona_bridge.engine.protocol.questions import SceneCall
from oslona_bridge.engine.protocol.tactics import CoverMap, MapCall, Plan, PlanCall
from oslona_bridge.engine.rulings.asking import Case
from oslona_bridge.engine.tactics.audits import Audit
from oslona_bridge.log.exports import Format
from oslona_bridge.log.reading import Filter
from oslona_bridge.log.records import Verdict
from oslona_bridge.pictures.drawing import DrawnToken, DrawnWall
from oslona_bridge.server.review.replies import Choices, DecisionInFull, LiveScene, Opened, Row, Summary, Tried, Welcome


class Hello(Model):
    key: Text


class Listing(Model):
    filter: Filter = Filter()
    before: tuple[Count, Count] | None = None


class Export(Listing):
    format: Format


class One(Model):
    id: Id


class Mark(One):
    verdict: Verdict | None = None
    note: Text = ""


class Open(Model):
    source: Literal["demo", "live", "decision", "file"]
    id: Text = ""
    """The id of a decision or a live scene, or the number of a scene in the last file."""
    game: Text = ""
    name: Text = ""
    data: Base64Bytes | None = None


class Placement(Model):
    id: Id
    x: Number
    y: Number
    elevation: Number | None = None
    name: Text = ""
    side: Literal[-1, 0, 1] = 0
    """This and `name` matter only for a new token."""


class Door(Model):
    id: Id


class Try(Case):
    log: Literal["ruling", "roll"] | None = None


class Signature(NamedTuple):
    params: type[Model]
    result: object
    """A type, which may be a list or a plain value as well as a model."""


CALLS = {
    "hello": Signature(Hello, Welcome),
    "decisions": Signature(Listing, list[Row]),
    "choices": Signature(Model, Choices),
    "summary": Signature(Listing, Summary),
    "decision": Signature(One, DecisionInFull),
    "export": Signature(Export, str),
    "export.scene": Signature(One, Json),
    "mark": Signature(Mark, str),
    "prune": Signature(One, int),
    "scenes": Signature(Model, list[LiveScene]),
    "bench.open": Signature(Open, Opened),
    "bench.place": Signature(Placement, DrawnToken),
    "bench.door": Signature(Door, DrawnWall),
    "bench.rule": Signature(Try, Tried),
    "bench.map": Signature(MapCall, CoverMap),
    "bench.plan": Signature(PlanCall, Plan),
    "bench.audit": Signature(SceneCall, Audit),
    "bench.cancel": Signature(Model, None),
}
