"""JSON-RPC 2.0 on one WebSocket."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import suppress
from inspect import isawaitable
from typing import Any, NamedTuple

import orjson
from pydantic import BaseModel, ValidationError
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.basics.fields import Json, Model, first_problem
from oslona_bridge.basics.limits import MAX_BURST, MAX_BYTES, MAX_CALLS_PER_SECOND, MAX_JOBS, MAX_UNPAIRED_BYTES
from oslona_bridge.engine.protocol.methods import Code
from oslona_bridge.log.database import LogError
from oslona_rules.errors import RulesError

PAIRING_SECONDS = 30
WRONG_SECRET_SECONDS = 1.0
_NOTICE = object()
"""Stands for the id of a call that has none, and wants no reply."""

logger = logging.getLogger(__name__)


class RpcError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


class Method(NamedTuple):
    """A handler that returns a coroutine holds up later calls until it ends. One that returns a future does not."""

    params: type[Model]
    handler: Callable[[Any], Any]


class Allowance:
    """Calls that a connection may still make. It fills again at a steady rate."""

    def __init__(self) -> None:
        self._left, self._checked = float(MAX_BURST), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(MAX_BURST, self._left + (now - self._checked) * MAX_CALLS_PER_SECOND)
        self._checked = now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class Peer:
    def __init__(self, socket: ServerConnection) -> None:
        self.socket = socket
        self.paired = False
        self._tasks: set[asyncio.Task[Any]] = set()
        self._jobs = 0
        self._allowance = Allowance()
        self._hang_up = False

    async def serve(self, methods: Mapping[str, Method]) -> None:
        """Until the socket closes. Nothing but `hello` works before a handler has set `paired`."""
        timer = asyncio.get_running_loop().call_later(PAIRING_SECONDS, self.drop_if_unpaired)
        try:
            with suppress(ConnectionClosed):
                while not self._hang_up:
                    await self._take(await self.socket.recv(decode=False), methods)
        finally:
            timer.cancel()
            for task in self._tasks:
                task.cancel()

    def drop_if_unpaired(self) -> None:
        if not self.paired:
            self.socket.transport.abort()

    async def wrong_secret(self, message: str) -> RpcError:
        """A guess costs a second and its connection."""
        await asyncio.sleep(WRONG_SECRET_SECONDS)
        self._hang_up = True
        return RpcError(Code.WRONG_CODE, message)

    def notify(self, method: str, params: Model | Json) -> None:
        self._start(self._send({"jsonrpc": "2.0", "method": method, "params": params}))

    def job(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run long work beside the calls that follow it."""
        if self._jobs >= MAX_JOBS:
            work.close()
            raise RpcError(Code.LIMIT, f"{MAX_JOBS} long jobs are under way already; wait for them")
        self._jobs += 1
        task = self._start(work)
        task.add_done_callback(self._job_ended)
        return task

    def _job_ended(self, _: object) -> None:
        self._jobs -= 1

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _take(self, frame: bytes, methods: Mapping[str, Method]) -> None:
        key: Any = None
        try:
            call = self._read(frame)
            given = call.get("id", _NOTICE)
            if not (given is _NOTICE or given is None or type(given) in (int, str, float)):
                raise RpcError(Code.INVALID_REQUEST, "the id must be a number or a string")
            name = call.get("method")
            if call.get("jsonrpc") != "2.0" or type(name) is not str:
                key = None if given is _NOTICE else given
                raise RpcError(Code.INVALID_REQUEST, 'a call needs "jsonrpc": "2.0" and a method')
            key = given
            result = self._call(methods, name, call.get("params", {}))
            if type(result) is not dict and isawaitable(result):
                if isinstance(result, asyncio.Future):
                    self._start(self._reply_later(key, result))
                    return
                result = await result
        except Exception as error:
            await self._fail(key, error)
        else:
            await self._reply(key, "result", result)

    def _read(self, frame: bytes) -> Json:
        if not self.paired and len(frame) > MAX_UNPAIRED_BYTES:
            self._hang_up = True
            raise RpcError(Code.NOT_PAIRED, "call hello with the pairing code before sending anything this large")
        try:
            call = jsontext.parse(frame)
        except UserError as error:
            raise RpcError(Code.PARSE, f"the message cannot be read: {error}") from None
        if type(call) is not dict:
            raise RpcError(Code.INVALID_REQUEST, "a message must be one JSON object; batches are not supported")
        return call

    def _call(self, methods: Mapping[str, Method], name: str, params: Any) -> Any:
        if not self._allowance.take():
            raise RpcError(Code.LIMIT, f"more than {MAX_CALLS_PER_SECOND} calls a second; slow down")
        if self.paired == (name == "hello"):
            if self.paired:
                raise RpcError(Code.INVALID_REQUEST, "this connection is paired already")
            raise RpcError(Code.NOT_PAIRED, "call hello with the pairing code first")
        if name not in methods:
            raise RpcError(
                Code.NO_SUCH_METHOD, f"there is no method {name[:60]!r}; is the bridge older than the module?"
            )
        model, handler = methods[name]
        try:
            valid = model.model_validate(params)
        except ValidationError as error:
            raise RpcError(Code.INVALID_PARAMS, first_problem(error)) from None
        return handler(valid)

    async def _reply_later(self, key: Any, pending: Awaitable[Any]) -> None:
        try:
            result = await pending
        except Exception as error:
            await self._fail(key, error)
        else:
            await self._reply(key, "result", result)

    async def _fail(self, key: Any, error: Exception) -> None:
        code, message = _code_of(error), str(error)
        if code is Code.INTERNAL:
            logger.error("A call failed through a fault in Oslona. Please report it.", exc_info=error)
            message = "a fault in the bridge; its window has the details"
        await self._reply(key, "error", {"code": code, "message": message})

    async def _reply(self, key: Any, kind: str, content: Any) -> None:
        if key is not _NOTICE:
            await self._send({"jsonrpc": "2.0", "id": key, kind: content})

    async def _send(self, message: Json) -> None:
        """Never waits: a client that has stopped reading is dropped instead."""
        if self.socket.transport.get_write_buffer_size() > MAX_BYTES // 4:
            self.socket.transport.abort()
            return
        try:  # noqa: SIM105 - suppress() would be paid for on every answer
            await self.socket.send(orjson.dumps(message, _encoded), text=True)
        except ConnectionClosed:
            pass


def _encoded(value: object) -> orjson.Fragment:
    if isinstance(value, BaseModel):
        return orjson.Fragment(value.model_dump_json(by_alias=True))
    raise TypeError


def _code_of(error: Exception) -> Code:
    if isinstance(error, RpcError):
        return error.code
    kinds = (
        (LogError, Code.LOG_FAILED),
        (NotFoundError, Code.NOT_FOUND),
        (UserError, Code.INVALID_PARAMS),
        (RulesError, Code.LIMIT),
    )
    return next((code for kind, code in kinds if isinstance(error, kind)), Code.INTERNAL)
