"""Every call on the module's socket, and every error code."""

from enum import IntEnum

from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.protocol.decisions import Decision, Keep, Override, Stored
from oslona_bridge.engine.protocol.questions import Answer, Rule
from oslona_bridge.engine.protocol.session import Accepted, ChangeScene, Hello, Lease, PutScene, SceneId, Welcome
from oslona_bridge.engine.protocol.tactics import CoverMap, MapCall, Overlay, Plan, PlanCall

CALLS: dict[str, tuple[type[Model], type[Model] | None]] = {
    "hello": (Hello, Welcome),
    "scene.put": (PutScene, Accepted),
    "scene.change": (ChangeScene, Accepted),
    "scene.drop": (SceneId, None),
    "rule": (Rule, Answer),
    "keep": (Keep, None),
    "log.decision": (Decision, Stored),
    "log.override": (Override, Stored),
    "map": (MapCall, CoverMap),
    "plan": (PlanCall, Plan),
    "overlay": (SceneId, Overlay),
}
"""Module to bridge: the parameters and the result. Calls take effect in the order sent; `scene.*` needs the lease."""

NOTICES: dict[str, type[Model]] = {"lease": Lease, "scene.resend": SceneId}
"""Bridge to module."""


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
