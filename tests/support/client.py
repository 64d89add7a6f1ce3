"""A JSON-RPC client on a real socket, as the module or the review page would be."""

import itertools
import json
import uuid
from base64 import b64encode
from collections import defaultdict
from urllib.parse import urlsplit

from websockets.sync.client import connect  # noqa: TID251


def open_socket(url, **options):
    """Opens a WebSocket that sends no pings of its own. The options are those of `connect`.

    The thread that would send them waits for the same reader as `close` does, and Python 3.11 can raise an error when
    two threads wait for a third.
    """
    return connect(url, max_size=None, proxy=None, ping_interval=None, **options)


def opening_request(path="/"):
    """Returns the bytes that open a WebSocket, for tests that misbehave on a bare socket."""
    return (
        f"GET {path} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    ).encode()


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]
        self.data = error["data"]


class Client:
    def __init__(self, url, **options):
        self.socket = open_socket(url, **options).__enter__()
        self.notices = []
        self._replies = {}
        self._parts = defaultdict(bytes)
        self._ids = itertools.count(1)

    @classmethod
    def module(cls, bridge, world="world", **options):
        client = cls(bridge.url, **options)
        table = {"world": world, "key": "key", "title": world.title()}
        client.welcome = client.call("hello", protocol=1, code=bridge.code, table=table)
        return client

    @classmethod
    def review(cls, bridge):
        client = cls(f"{bridge.url}/review")
        client.welcome = client.call("hello", key=urlsplit(bridge.review_url).fragment.removeprefix("key="))
        return client

    def send(self, method, /, **params):
        key = next(self._ids)
        self.socket.send(json.dumps({"jsonrpc": "2.0", "id": key, "method": method, "params": params}))
        return key

    def upload(self, method, data, name="file", part=2**20):
        """Makes a call that takes a file, and returns the reply to its last part."""
        for offset in range(0, len(data) or 1, part):
            result = self.send_part(method, data[offset : offset + part], name=name, size=len(data), offset=offset)
        return result

    def send_part(self, method, data, /, **params):
        key = next(self._ids)
        message = json.dumps({"jsonrpc": "2.0", "id": key, "method": method, "params": params})
        self.socket.send(message.encode() + b"\0" + data)
        return self.reply(key)

    def drop(self, source, name="yard.json"):
        """Opens a scene, or the bytes of a file, as the page does one that is dropped on it."""
        data = source if isinstance(source, bytes) else json.dumps(source).encode()
        return self.upload("scene.open_file", data, name)

    def receive(self):
        frame = self.socket.recv(timeout=120)
        if isinstance(frame, bytes):
            heading, _, part = frame.partition(b"\0")
            self._parts[json.loads(heading)["id"]] += part
            return
        message = json.loads(frame)
        if "method" in message:
            self.notices.append((message["method"], message["params"]))
        else:
            self._replies[message["id"]] = message

    def reply(self, key):
        """Returns a call's result, which for a file is its bytes."""
        while key not in self._replies:
            self.receive()
        reply = self._replies.pop(key)
        if "error" in reply:
            raise Refused(reply["error"])
        return self._parts.pop(key, reply["result"])

    def has_reply(self, key):
        return key in self._replies

    def notice(self, method):
        while not any(name == method for name, _ in self.notices):
            self.receive()
        return self.notices.pop([name for name, _ in self.notices].index(method))[1]

    def call(self, method, /, **params):
        return self.reply(self.send(method, **params))

    def rule(self, seq=None, settings=None, **question):
        question = {"scene": "scene", "attacker": "A", "target": "T", **question}
        return self.call("rule", question=question, seq=seq, settings=settings or {})

    def degree(self, **question):
        return self.rule(**question)["outcome"]["degree"]

    def change(self, seq, collection, document, scene="scene"):
        changes = [{"collection": collection, "id": document["_id"], "document": document}]
        return self.call("scene.change", scene=scene, seq=seq, changes=changes)

    def put_picture(self, key, data, part=2**18):
        for offset in range(0, len(data), part):
            text = b64encode(data[offset : offset + part]).decode()
            state = self.call("picture.put", hash=key, size=len(data), offset=offset, data=text)
        return state

    def decision(self, total=16, attacker="A", target="T", kept=None, **fields):
        """A rolled attack against AC 15, not yet sent."""
        answer = self.rule(attacker=attacker, target=target, kept=kept)
        return (
            unchecked(attacker=attacker, target=target)
            | {
                "status": "applied",
                "question": {"scene": "scene", "attacker": attacker, "target": target, "kept": kept},
                "ticket": answer["ticket"],
                "outcome": answer["outcome"],
                "roll": {"total": total, "against": 15, "bonus": answer["outcome"]["bonus"]},
            }
            | fields
        )

    def log(self, decision):
        assert self.call("log.decision", **decision) == {"id": decision["id"]}
        return decision["id"]

    def override(self, decision, degree, **fields):
        event = {"id": uuid.uuid4().hex, "decision": decision, "time": next(_clock), "degree": degree}
        return self.call("log.override", **event | fields)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()


_clock = itertools.count(1_790_000_000_000, 1000)


def unchecked(attacker="A", target="T", **fields):
    return {
        "id": uuid.uuid4().hex,
        "time": next(_clock),
        "status": "unchecked",
        "action": "rwak",
        "scene": {"id": "scene", "name": "Yard"},
        "attacker": {"id": attacker, "name": attacker},
        "target": {"id": target, "name": target},
        "item": {"id": "bow", "name": "Longbow"},
        **fields,
    }
