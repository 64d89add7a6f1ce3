"""How an error is answered in JSON-RPC."""

import logging

from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.methods import Code
from oslona_bridge.engine.table import StaleSceneError
from oslona_bridge.log.database import LogError
from oslona_bridge.text.catalogue import in_words, say
from oslona_rules.errors import RulesError

logger = logging.getLogger(__name__)


class RpcError(UserError):
    """An error of the protocol itself, which names its own JSON-RPC number."""

    def __init__(self, number: Code, code: str, /, **values: object) -> None:
        super().__init__(code, **values)
        self.number = number


def error_object(error: Exception) -> Json:
    """Returns the `error` member of a reply. An error that no user can mend is printed in the bridge's window."""
    if isinstance(error, UserError | RulesError):
        return _object(_number_of(error), phrase_of(error))
    logger.error(say("terminal.fault"), exc_info=error)
    return _object(Code.INTERNAL, phrase("bridge_fault"))


def warn_of(error: UserError) -> None:
    """Puts an error that no call is waiting for among the bridge's messages."""
    logger.warning(in_words(phrase_of(error)))


def _object(number: Code, said: Phrase) -> Json:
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
