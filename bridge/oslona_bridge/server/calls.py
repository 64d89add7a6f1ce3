"""How a call is declared, who may make it, and how its failure is answered.

A call is a method that is marked with `@call`, and no other method can be reached from a socket. Its parameters and its
result are read from its annotations. What it returns decides how the connection's later calls fare:

- A value or a coroutine holds them up until it is done, so they see what it did.
- A `Job` runs beside them. It can report its progress, and be cancelled.
- A future is work that is under way already and must be finished. Only its reply comes later.
"""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from oslona_bridge.basics.errors import NotFoundError, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.engine.table import StaleSceneError
from oslona_bridge.log.database import LogError
from oslona_bridge.server.jobs import Job
from oslona_bridge.text.catalogue import in_words, say
from oslona_rules.errors import RulesError

Handler = TypeVar("Handler", bound=Callable[..., Any])

logger = logging.getLogger(__name__)


class Caller(Flag):
    """Who is at the other end of a connection."""

    STRANGER = auto()
    """It has shown no secret yet."""
    WAITING_TAB = auto()
    SERVING_TAB = auto()
    """The one tab of a table that holds the lease."""
    LINKED_PAGE = auto()
    """A page that was opened by a link from Foundry. It may look, mark and prepare, but not delete or set up."""
    OWN_PAGE = auto()
    """A page with the key that only the bridge itself gives out."""

    TAB = WAITING_TAB | SERVING_TAB
    PAGE = LINKED_PAGE | OWN_PAGE
    PAIRED = TAB | PAGE


@dataclass(frozen=True)
class Declaration:
    name: str
    callers: Caller
    params: type[Model]
    result: object
    """A type, which may be a list or a plain value as well as a model."""
    handler: Callable[..., Any]

    def check(self, caller: Caller) -> None:
        """Refuses anyone for whom the call is not meant."""
        if caller in self.callers:
            return
        if self.callers is Caller.STRANGER:
            raise RpcError(Code.INVALID_REQUEST, "paired_already")
        if caller is Caller.WAITING_TAB:
            raise RpcError(Code.NO_LEASE, "no_lease")
        if caller is Caller.LINKED_PAGE:
            raise RpcError(Code.WRONG_CODE, "needs_page_key")
        raise RpcError(Code.NOT_PAIRED, "not_paired")


def call(name: str, *, by: Caller, result: type[Model] | None = None) -> Callable[[Handler], Handler]:
    """Declares a method as a call. `result` is for one whose annotation does not name the model of its reply."""

    def declare(handler: Handler) -> Handler:
        hints = get_type_hints(handler)
        returned = hints.pop("return")
        if get_origin(returned) in (Job, Awaitable):
            (returned,) = get_args(returned)
        (params,) = hints.values()
        vars(handler)["declaration"] = Declaration(name, by, params, result or returned, handler)
        return handler

    return declare


def declared_in(*groups: type) -> dict[str, Declaration]:
    """Returns the calls that these classes declare, by name."""
    members = (getattr(group, name) for group in groups for name in dir(group))
    return {it.declaration.name: it.declaration for it in members if hasattr(it, "declaration")}


class RpcError(UserError):
    """An error of the protocol itself, which names its own JSON-RPC number."""

    def __init__(self, number: Code, code: str, /, **values: object) -> None:
        super().__init__(code, **values)
        self.number = number


def error_object(error: Exception) -> Json:
    """Returns the `error` member of a reply. An error that no user can mend is printed in the bridge's window."""
    if isinstance(error, UserError | RulesError):
        number, said = _number_of(error), phrase_of(error)
    else:
        logger.error(say("terminal.fault"), exc_info=error)
        number, said = Code.INTERNAL, phrase("bridge_fault")
    return {"code": number, "message": in_words(said), "data": said}


def _number_of(error: UserError | RulesError) -> Code:
    match error:
        case RpcError():
            return error.number
        case StaleSceneError():
            return Code.RESEND
        case LogError():
            return Code.LOG_FAILED
        case NotFoundError():
            return Code.NOT_FOUND
        case RulesError():
            return Code.LIMIT
    return Code.INVALID_PARAMS
