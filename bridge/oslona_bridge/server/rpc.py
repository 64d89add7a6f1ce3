"""JSON-RPC 2.0 on one WebSocket."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Mapping
from contextlib import suppress
from inspect import isawaitable
from typing import Any, NamedTuple

import orjson
from pydantic import BaseModel, ValidationError
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import UserError, first_problem, phrase_of
from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.basics.limits import MAX_BURST, MAX_BYTES, MAX_CALLS_PER_SECOND, MAX_JOBS
from oslona_bridge.engine.protocol.methods import CALLS_BEFORE_PAIRING, Code
from oslona_bridge.server.failures import RpcError, error_object

PAIRING_SECONDS = 30
WRONG_SECRET_SECONDS = 1.0
_NOTICE = object()
"""This stands for the id of a call that has none, and wants no reply."""
_METHOD_NAME = re.compile(rb'"method"\s*:\s*"([\w.]+)"')
"""This finds what a message was meant to be, when it cannot be read as JSON."""


class Method(NamedTuple):
    """A handler that returns a coroutine holds up later calls until it ends. One that returns a future does not."""

    params: type[Model]
    handler: Callable[[Any], Any]


Handlers = Mapping[str, Callable[[Any], Any]]
"""The function that answers each call, by the call's name."""


class JobName(NamedTuple):
    method: str
    asker: str


class CallBudget:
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
        self.is_expected = False
        """Whether it waits for the GM's answer to a request, so that other strangers may not crowd it out."""
        self.on_refusal: Callable[[str, Any], None] | None = None
        """It gets the method and the parameters of each call that fails at once. Unreadable parameters are None."""
        self._pairing_deadline: asyncio.TimerHandle | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        self._jobs: dict[Hashable, asyncio.Task[Any]] = {}
        self._budget = CallBudget()
        self._hang_up = False

    @property
    def origin(self) -> str | None:
        """The website that opened the socket. A browser lets no page choose this, though any other program can."""
        origins = self.socket.request.headers.get_all("Origin") if self.socket.request else []
        return origins[0].lower() if len(origins) == 1 else None

    async def serve(self, methods: Mapping[str, Method]) -> None:
        """Answers calls until the socket closes. Only the calls that pair work before a handler has set `paired`."""
        self.wait_for_pairing(PAIRING_SECONDS)
        try:
            with suppress(ConnectionClosed):
                while not self._hang_up:
                    await self._take(await self.socket.recv(decode=False), methods)
        finally:
            if self._pairing_deadline:
                self._pairing_deadline.cancel()
            for task in self._tasks:
                task.cancel()

    def wait_for_pairing(self, seconds: float, *, is_expected: bool = False) -> None:
        """Gives the connection this long from now to pair."""
        if self._pairing_deadline:
            self._pairing_deadline.cancel()
        self._pairing_deadline = asyncio.get_running_loop().call_later(seconds, self.drop_if_unpaired)
        self.is_expected = is_expected

    def drop_if_unpaired(self) -> None:
        if not self.paired:
            self.drop()

    def drop(self) -> None:
        """Ends the connection at once. Calls that are queued behind the present one are not made."""
        self._hang_up = True
        self.socket.transport.abort()

    async def punish_guess(self) -> None:
        """Makes a wrong secret cost a second, and its connection once the refusal has been sent."""
        await asyncio.sleep(WRONG_SECRET_SECONDS)
        self._hang_up = True

    def notify(self, method: str, params: Model | Json) -> None:
        """A notice that a handler sends follows that call's reply."""
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        asyncio.get_running_loop().call_soon(self._send_if_open, message)

    def job(self, work: Coroutine[Any, Any, Any], name: Hashable | None = None) -> asyncio.Task[Any]:
        """Runs long work beside the calls that follow it, and cancels the job that had its name, if it has one."""
        key = object() if name is None else name
        self.cancel(key)
        self._jobs = {other: task for other, task in self._jobs.items() if not task.done()}
        if len(self._jobs) >= MAX_JOBS:
            work.close()
            raise RpcError(Code.LIMIT, "too_many_jobs", most=MAX_JOBS)
        task = self._jobs[key] = self._start(work)
        return task

    def cancel(self, name: Hashable) -> None:
        """Stops the job of this name, if one is under way. Its call is answered with the error CANCELLED."""
        if task := self._jobs.pop(name, None):
            task.cancel()

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _take(self, frame: bytes, methods: Mapping[str, Method]) -> None:
        key: Any = None
        call = None
        try:
            call = self._read(frame)
            given = call.get("id", _NOTICE)
            if not (given is _NOTICE or given is None or type(given) in (int, str, float)):
                raise RpcError(Code.INVALID_REQUEST, "call_id_invalid")
            name = call.get("method")
            if call.get("jsonrpc") != "2.0" or type(name) is not str:
                key = None if given is _NOTICE else given
                raise RpcError(Code.INVALID_REQUEST, "call_incomplete")
            key = given
            result = self._call(methods, name, call.get("params", {}))
            if type(result) is not dict and isawaitable(result):
                if isinstance(result, asyncio.Future):
                    self._start(self._reply_later(key, result))
                    return
                result = await result
        except Exception as error:
            self._report_refusal(frame, call)
            self._reply(key, "error", error_object(error))
        else:
            self._reply(key, "result", result)

    def _report_refusal(self, frame: bytes, call: Json | None) -> None:
        if self.on_refusal is None:
            return
        if call is not None:
            self.on_refusal(str(call.get("method")), call.get("params"))
        elif named := _METHOD_NAME.search(frame):
            self.on_refusal(named[1].decode(), None)

    def _read(self, frame: bytes) -> Json:
        try:
            call = jsontext.parse(frame)
        except UserError as error:
            raise RpcError(Code.PARSE, "message_unreadable", cause=phrase_of(error)) from None
        if type(call) is not dict:
            raise RpcError(Code.INVALID_REQUEST, "message_not_object")
        return call

    def _call(self, methods: Mapping[str, Method], name: str, params: Any) -> Any:
        if not self._budget.take():
            raise RpcError(Code.LIMIT, "too_many_calls", most=MAX_CALLS_PER_SECOND)
        if self.paired == (name in CALLS_BEFORE_PAIRING):
            if self.paired:
                raise RpcError(Code.INVALID_REQUEST, "paired_already")
            raise RpcError(Code.NOT_PAIRED, "not_paired")
        if name not in methods:
            raise RpcError(Code.NO_SUCH_METHOD, "no_such_method", name=repr(name[:60]))
        model, handler = methods[name]
        try:
            valid = model.model_validate(params)
        except ValidationError as error:
            raise RpcError(Code.INVALID_PARAMS, "call_invalid", cause=first_problem(error)) from None
        return handler(valid)

    async def _reply_later(self, key: Any, pending: Awaitable[Any]) -> None:
        try:
            result = await pending
        except asyncio.CancelledError:
            # If this task is being cancelled as well as the job, the connection has closed.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            self._reply(key, "error", error_object(RpcError(Code.CANCELLED, "job_cancelled")))
        except Exception as error:
            self._reply(key, "error", error_object(error))
        else:
            self._reply(key, "result", result)

    def _reply(self, key: Any, kind: str, content: Any) -> None:
        if key is not _NOTICE:
            self._send({"jsonrpc": "2.0", "id": key, kind: content})

    def _send(self, message: Json) -> None:
        """This never waits. A client that has stopped reading is dropped instead."""
        if self.socket.transport.get_write_buffer_size() > MAX_BYTES // 4:
            self.drop()
        else:
            # Unlike `send`, this needs no coroutine. It writes at once, and passes over a socket that has closed.
            broadcast([self.socket], orjson.dumps(message, _encoded).decode())

    def _send_if_open(self, message: Json) -> None:
        if not self.socket.transport.is_closing():
            self._send(message)


def _encoded(value: object) -> orjson.Fragment:
    if isinstance(value, BaseModel):
        return orjson.Fragment(value.model_dump_json(by_alias=True))
    raise TypeError
