"""JSON-RPC 2.0 on one WebSocket, and how little a connection may do before it has paired."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from inspect import iscoroutine
from typing import Any

import orjson
from pydantic import BaseModel, ValidationError
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import UserError, first_problem, phrase, phrase_of
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.limits import MAX_BURST, MAX_BYTES, MAX_CALLS_PER_SECOND, MAX_JOBS, MAX_UNPAIRED_BYTES
from oslona_bridge.engine.protocol.session import Asking, Cancel, Code, JobProgress, Notice
from oslona_bridge.server.calls import Caller, Declaration, RpcError, call, declared_in, error_object
from oslona_bridge.server.jobs import Job
from oslona_bridge.server.transfers import BYTES_FOLLOW, PART_BYTES, Download
from oslona_bridge.text.catalogue import in_words

PAIRING_SECONDS = 30
WRONG_SECRET_SECONDS = 1.0
MAX_HANDSHAKE_BYTES = 64 * 2**10
"""A browser's request carries the cookies of every program on the same host, whatever its port."""
GRACE_SECONDS = 1.0
QUICK_BYTES = 2**16
"""A longer message is read on another thread, so that it holds up no other connection."""
_NO_ID = object()
"""This stands for the id of a call that has none, and wants no reply."""


class GatedConnection(ServerConnection):
    """A connection that is read no further than its first 16 kB until the gate is lifted.

    Bytes are counted as they arrive, so the limit holds for half a frame, fragments and pings alike. A client may send
    a scene right behind its `hello`, so one that passes the limit has a moment to turn out paired before it is closed.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._handshake_bytes_left, self._bytes_left = MAX_HANDSHAKE_BYTES, MAX_UNPAIRED_BYTES
        self._held = b""
        self._closing: asyncio.Task[None] | None = None
        # This hides the method until `lift_gate` deletes it, so that a paired connection pays nothing for the gate.
        self.data_received = self._receive_at_gate  # type: ignore[method-assign]

    def lift_gate(self) -> None:
        del self.data_received
        if self._closing:
            self._closing.cancel()
            self.transport.resume_reading()
            self.data_received(self._held)
            self._held = b""

    def _receive_at_gate(self, data: bytes) -> None:
        if self.request is None:
            self._handshake_bytes_left -= len(data)
            if self._handshake_bytes_left < 0:
                self.transport.abort()
            else:
                super().data_received(data)
            return
        allowed, excess = data[: self._bytes_left], data[self._bytes_left :]
        self._bytes_left -= len(allowed)
        if allowed:
            super().data_received(allowed)
        if excess:
            self._held += excess
            self.transport.pause_reading()
            self._closing = self._closing or asyncio.create_task(self._close_soon())

    async def _close_soon(self) -> None:
        await asyncio.sleep(GRACE_SECONDS)
        await self.close(CloseCode.MESSAGE_TOO_BIG, in_words(phrase("too_large_before_pairing")))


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
    """The other end of a socket. Its calls take effect in the order sent."""

    def __init__(self, socket: ServerConnection) -> None:
        self.socket = socket
        self.caller = Caller.STRANGER
        self.is_expected = False
        """Whether it waits for the GM's answer to a request, so that other strangers may not crowd it out."""
        self.on_refusal: Callable[[object], None] | None = None
        """It gets each message that is refused at once, or None for one that cannot be read."""
        self._calls: dict[str, tuple[Declaration, object]] = {}
        """Each call by its name, with the object that handles it."""
        self._pairing_deadline: asyncio.TimerHandle | None = None
        self._replies: set[asyncio.Task[None]] = set()
        self._jobs: dict[Hashable, asyncio.Task[Any]] = {}
        self._budget = CallBudget()
        self._hang_up = False

    @property
    def is_paired(self) -> bool:
        return self.caller is not Caller.STRANGER

    @property
    def origin(self) -> str | None:
        """The website that opened the socket. A browser lets no page choose this, though any other program can."""
        origins = self.socket.request.headers.get_all("Origin") if self.socket.request else []
        return origins[0].lower() if len(origins) == 1 else None

    async def serve(self, *groups: object) -> None:
        """Answers the calls that these objects declare, until the socket closes."""
        self._calls = {name: (it, group) for group in (self, *groups) for name, it in declared_in(type(group)).items()}
        self.wait_for_pairing(PAIRING_SECONDS)
        try:
            with suppress(ConnectionClosed):
                while not self._hang_up:
                    await self._take(await self.socket.recv(decode=False))
        finally:
            if self._pairing_deadline:
                self._pairing_deadline.cancel()
            for task in (*self._replies, *self._jobs.values()):
                task.cancel()

    def admit(self, caller: Caller) -> None:
        """Lets a connection that has shown its secret make calls, and send messages of any size."""
        self.caller = caller
        if isinstance(self.socket, GatedConnection):
            self.socket.lift_gate()

    def wait_for_pairing(self, seconds: float, *, is_expected: bool = False) -> None:
        """Gives the connection this long from now to pair."""
        if self._pairing_deadline:
            self._pairing_deadline.cancel()
        self._pairing_deadline = asyncio.get_running_loop().call_later(seconds, self._drop_if_unpaired)
        self.is_expected = is_expected

    def drop(self) -> None:
        """Ends the connection at once. Calls that are queued behind the present one are not made."""
        self._hang_up = True
        self.socket.transport.abort()

    async def punish_guess(self) -> None:
        """Makes a wrong secret cost a second, and its connection once the refusal has been sent."""
        await asyncio.sleep(WRONG_SECRET_SECONDS)
        self._hang_up = True

    def notify(self, notice: Notice) -> None:
        """A notice that a handler sends follows that call's reply."""
        message = {"jsonrpc": "2.0", "method": notice.name, "params": notice}
        asyncio.get_running_loop().call_soon(self._send, message)

    @call("cancel", by=Caller.PAIRED)
    def cancel(self, job: Cancel) -> None:
        """Stops an asker's job, if it is under way. Its own call is answered with the error CANCELLED."""
        self._stop_job((job.method, job.asker))

    def _drop_if_unpaired(self) -> None:
        if not self.is_paired:
            self.drop()

    async def _take(self, frame: bytes) -> None:
        key: Any = None
        message = None
        try:
            message = _read(frame) if len(frame) <= QUICK_BYTES else await asyncio.to_thread(_read, frame)
            if type(message) is not dict:
                raise RpcError(Code.INVALID_REQUEST, "message_not_object")
            given = message.get("id", _NO_ID)
            if not (given is _NO_ID or given is None or type(given) in (int, str, float)):
                raise RpcError(Code.INVALID_REQUEST, "call_id_invalid")
            name = message.get("method")
            if message.get("jsonrpc") != "2.0" or type(name) is not str:
                key = None if given is _NO_ID else given
                raise RpcError(Code.INVALID_REQUEST, "call_incomplete")
            key = given
            result, asker = self._call(name, message.get("params", {}))
            if iscoroutine(result):
                result = await result
            if isinstance(result, Job):
                result = self._start_job(result, name, asker)
            if isinstance(result, asyncio.Future):
                reply = asyncio.create_task(self._reply_later(key, result))
                self._replies.add(reply)
                reply.add_done_callback(self._replies.discard)
                return
        except Exception as error:
            if self.on_refusal:
                self.on_refusal(message)
            self._reply(key, "error", error_object(error))
        else:
            self._reply(key, "result", result)

    def _call(self, name: str, params: Any) -> tuple[Any, str | None]:
        """Returns what the handler does, and the call's asker."""
        if not self._budget.take():
            raise RpcError(Code.LIMIT, "too_many_calls", most=MAX_CALLS_PER_SECOND)
        if name not in self._calls:
            if not self.is_paired:
                raise RpcError(Code.NOT_PAIRED, "not_paired")
            raise RpcError(Code.NO_SUCH_METHOD, "no_such_method", name=repr(name[:60]))
        declared, group = self._calls[name]
        declared.check(self.caller)
        try:
            valid = declared.params.model_validate(params)
        except ValidationError as error:
            raise RpcError(Code.INVALID_PARAMS, "call_invalid", cause=first_problem(error)) from None
        return declared.handler(group, valid), valid.asker if isinstance(valid, Asking) else None

    def _start_job(self, job: Job[Any], method: str, asker: str | None) -> asyncio.Task[Any]:
        def report(done: float) -> None:
            if asker:
                self.notify(JobProgress(method=method, asker=asker, done=done))

        async def run() -> Any:
            return await job.start(report)

        def forget(task: asyncio.Task[Any]) -> None:
            if self._jobs.get(name) is task:
                del self._jobs[name]

        name = (method, asker) if asker else object()
        self._stop_job(name)
        if len(self._jobs) >= MAX_JOBS:
            raise RpcError(Code.LIMIT, "too_many_jobs", most=MAX_JOBS)
        task = self._jobs[name] = asyncio.create_task(run())
        task.add_done_callback(forget)
        return task

    def _stop_job(self, name: Hashable) -> None:
        if task := self._jobs.pop(name, None):
            task.cancel()

    async def _reply_later(self, key: Any, pending: Awaitable[Any]) -> None:
        try:
            result = await pending
            if isinstance(result, Download):
                result = await self._send_file(key, result)
        except asyncio.CancelledError:
            # If this task is being cancelled as well as the job, the connection has closed.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            self._reply(key, "error", error_object(RpcError(Code.CANCELLED, "job_cancelled")))
        except ConnectionClosed:
            pass
        except Exception as error:
            self._reply(key, "error", error_object(error))
        else:
            self._reply(key, "result", result)

    async def _send_file(self, key: Any, download: Download) -> Json:
        """Sends the parts, and returns the reply that ends them."""
        sent = 0
        with download.file as file:
            while key is not _NO_ID and (part := await asyncio.to_thread(file.read, PART_BYTES)):
                sent += len(part)
                await self.socket.send(orjson.dumps({"id": key, "done": sent / download.size}) + BYTES_FOLLOW + part)
                # The answer to a ping shows that the part has arrived, so a slow reader fills no buffer here.
                await (await self.socket.ping())
        return {"media_type": download.media_type}

    def _reply(self, key: Any, kind: str, content: Any) -> None:
        if key is not _NO_ID:
            self._send({"jsonrpc": "2.0", "id": key, kind: content})

    def _send(self, message: Json) -> None:
        """This never waits. A client that has stopped reading is dropped instead."""
        transport = self.socket.transport
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > MAX_BYTES // 4:
            self.drop()
        else:
            # Unlike `send`, this needs no coroutine. It writes at once, and passes over a socket that has closed.
            broadcast([self.socket], orjson.dumps(message, _encoded).decode())


def _read(frame: bytes) -> Any:
    """Returns a message. The bytes of a file's part become `data` among its parameters."""
    text, has_bytes, data = frame.partition(BYTES_FOLLOW)
    try:
        message = jsontext.parse(text)
    except UserError as error:
        raise RpcError(Code.PARSE, "message_unreadable", cause=phrase_of(error)) from None
    if has_bytes and type(message) is dict and type(params := message.get("params")) is dict:
        params["data"] = data
    return message


def _encoded(value: object) -> orjson.Fragment:
    if isinstance(value, BaseModel):
        return orjson.Fragment(value.model_dump_json(by_alias=True))
    raise TypeError
