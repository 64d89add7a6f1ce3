"""Every call on the module's socket, and every error code."""

from enum import IntEnum
from typing import NamedTuple

from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.protocol import finding, sending
from oslona_bridge.engine.protocol.decisions import Decision, Keep, Override, Stored
from oslona_bridge.engine.protocol.questions import Answer, Rule
from oslona_bridge.engine.protocol.session import (
    Accepted,
    AskToPair,
    ChangeScene,
    Hello,
    Lease,
    PairingAnswer,
    PairingRequest,
    PutScene,
    SceneId,
    SelfTestReport,
    Welcome,
)
from oslona_bridge.engine.protocol.tactics import (
    Cancel,
    CoverMap,
    JobProgress,
    MapCall,
    Overlay,
    OverlayCall,
    Plan,
    PlanCall,
)


class Signature(NamedTuple):
    params: type[Model]
    result: type[Model] | None


CALLS = {
    "hello": Signature(Hello, Welcome),
    "pair.ask": Signature(AskToPair, PairingRequest),
    "self_test.report": Signature(SelfTestReport, None),
    "scene.put": Signature(PutScene, Accepted),
    "scene.change": Signature(ChangeScene, Accepted),
    "scene.drop": Signature(SceneId, None),
    "rule": Signature(Rule, Answer),
    "keep": Signature(Keep, None),
    "log.decision": Signature(Decision, Stored),
    "log.override": Signature(Override, Stored),
    "map": Signature(MapCall, CoverMap),
    "plan": Signature(PlanCall, Plan),
    "cancel": Signature(Cancel, None),
    "overlay": Signature(OverlayCall, Overlay),
    "picture.place": Signature(finding.PlacePicture, finding.PictureState),
    "picture.put": Signature(finding.PicturePart, finding.PictureState),
    "model.status": Signature(Model, finding.ModelState),
    "model.set_up": Signature(finding.SetUpModel, finding.ModelState),
    "find": Signature(finding.Find, finding.Proposals),
    "find.tiles": Signature(finding.Find, finding.Proposals),
    "find.prepare": Signature(finding.Search, None),
    "find.at": Signature(finding.FindAt, finding.Proposals),
    "find.box": Signature(finding.FindInBox, finding.Proposals),
    "find.like": Signature(finding.FindLike, finding.Proposals),
    **{name: Signature(*types) for name, types in sending.CALLS.items()},
}
"""The calls that the module makes. They take effect in the order sent, and `scene.*` needs the lease."""

CALLS_BEFORE_PAIRING = frozenset({"hello", "pair.ask"})
"""These work until a connection is paired, and no others do."""

NOTICES: dict[str, type[Model]] = {
    "lease": Lease,
    "scene.resend": SceneId,
    "progress": JobProgress,
    "pair.answer": PairingAnswer,
    "self_test.run": Model,
    **sending.NOTICES,
}
"""The messages that the bridge sends to the module unasked."""


class Code(IntEnum):
    PARSE = -32700
    INVALID_REQUEST = -32600
    NO_SUCH_METHOD = -32601
    INVALID_PARAMS = -32602
    INTERNAL = -32603
    NOT_PAIRED = 1
    WRONG_CODE = 2
    VERSION = 3
    NO_LEASE = 4
    RESEND = 5
    """The bridge lacks the scene, or its latest changes: send it whole and ask again."""
    NOT_FOUND = 6
    LOG_FAILED = 7
    """Nothing was stored: keep it and try later."""
    LIMIT = 8
    CANCELLED = 9
    """The job was cancelled, or a newer one of the same asker took its place."""
