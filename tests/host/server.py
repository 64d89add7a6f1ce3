"""The test host's server: the page, the module, and each world's changes in one order for every client."""

import asyncio
import json
import logging
import mimetypes
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from websockets.asyncio.server import broadcast, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response

from tests.host.fields import fields_of

HERE = Path(__file__).parent
MODULE = HERE.parent.parent / "foundry-module"
PIXI = HERE.parent / "node_modules" / "pixi.js" / "dist"
SMOOTH_GRAPHICS = HERE.parent / "node_modules" / "@pixi" / "graphics-smooth" / "dist"
NO_PIXI = "the test host draws with pixi.js; run `npm ci --ignore-scripts` in tests/"


@dataclass
class World:
    start: dict
    operations: list = field(default_factory=list)
    tabs: dict = field(default_factory=dict)
    """The user of each open socket."""
    traffic: list = field(default_factory=list)
    """Everything that was sent on a module's socket."""

    def send(self, message, tabs=None):
        broadcast(self.tabs if tabs is None else tabs, json.dumps(message))


class Host:
    def __init__(self, module=MODULE):
        self.module = module
        self.worlds = {}
        self.uploads = {}
        """The bytes of each file in Foundry's user data, such as a map's picture, by its path."""
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        if not PIXI.is_dir():
            raise FileNotFoundError(NO_PIXI)
        self._thread.start()
        self._server = self.run(self._start())
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._server.close)
        self.run(self._server.wait_closed())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        # A bridge in this process would take each of the host's requests for a message of its own.
        logging.getLogger("websockets.server").setLevel(logging.WARNING)
        return await serve(self._join, "127.0.0.1", 0, process_request=self._file, max_size=None, compression=None)

    def _file(self, connection, request):
        path = urlsplit(request.path).path
        if path == "/socket":
            return None
        file = file_at(path, self.module)
        body = file.read_bytes() if file else self.uploads.get(unquote(path).removeprefix("/"))
        if body is None:
            return connection.respond(404, "")
        headers = {
            "Content-Type": content_type(Path(path)),
            "Content-Length": str(len(body)),
            "Cache-Control": "max-age=3600" if file else "no-cache",
            "Connection": "close",
        }
        return Response(200, "OK", Headers(headers), body)

    async def _join(self, tab):
        query = dict(parse_qsl(urlsplit(tab.request.path).query))
        world, user = self.worlds[query["world"]], query["user"]
        if user not in world.tabs.values():
            world.send({"type": "presence", "user": user, "active": True})
        world.tabs[tab] = user
        state = {"start": world.start, "operations": world.operations, "active": list(world.tabs.values())}
        world.send({"type": "world", "fields": fields_of(world.start["foundry"]), **state}, [tab])
        try:
            async for text in tab:
                self._pass_on(world, tab, {**json.loads(text), "user": user})
        except ConnectionClosed:
            pass
        finally:
            del world.tabs[tab]
            if user not in world.tabs.values():
                world.send({"type": "presence", "user": user, "active": False})

    def _pass_on(self, world, sender, message):
        if message["type"] == "operation":
            world.operations.append({**message, "time": time.time_ns() / 1e6})
            world.send(world.operations[-1])
        elif message["type"] == "echo":
            world.send(message, [sender])
        else:
            world.traffic.append(message)
            wanted = message.get("recipients") or world.tabs.values()
            world.send(message, [tab for tab, user in world.tabs.items() if tab is not sender and user in wanted])


def file_at(path, module=MODULE):
    folders = {"/modules/oslona/": module, "/pixi/": PIXI, "/smooth/": SMOOTH_GRAPHICS, "/": HERE}
    prefix = next(prefix for prefix in folders if path.startswith(prefix))
    file = (folders[prefix] / path.removeprefix(prefix)).resolve()
    return file if file.is_file() and file.is_relative_to(folders[prefix].resolve()) else None


def content_type(file):
    kind = "text/javascript" if file.suffix == ".mjs" else mimetypes.guess_type(file)[0]
    return f"{kind}; charset=utf-8"
