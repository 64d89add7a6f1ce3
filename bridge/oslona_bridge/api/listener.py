"""One port for the module's socket, the page's socket, and the page's own files, which are all that HTTP serves."""

import asyncio
import errno
import ipaddress
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection, serve
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from oslona_bridge.api.adventure.adventure import Adventure
from oslona_bridge.api.page.session import PageSession, follow_commands
from oslona_bridge.api.table.play import serve_tab
from oslona_bridge.basics.about import PACKAGE, module_dir
from oslona_bridge.basics.errors import UserError, phrase, system_cause
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.server.connection import GatedConnection, Peer
from oslona_bridge.server.hub import Hub

DEFAULT_PORT = 30330
PING_SECONDS = 5
"""Pings come from here because a hidden tab's own timers may run only once a minute."""
PONG_SECONDS = 15


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    allowed_hosts: tuple[str, ...] = ()
    certificate: Path | None = None
    key: Path | None = None

    def url(self, scheme: Literal["http", "ws"], port: int) -> str:
        """Returns what a browser is told to connect to. `port` is the one in use, which differs if 0 was asked for."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        host = next(iter(self.allowed_hosts), f"[{host}]" if ":" in host else host)
        return f"{scheme}{'s' if self.certificate else ''}://{host}:{port}"


@asynccontextmanager
async def listening(hub: Hub, address: Address) -> AsyncIterator[int]:
    """Yields the port, which the system chooses if it is given as 0. The queue is worked through meanwhile."""
    adventure = Adventure(hub)

    async def screen(socket: ServerConnection, request: Request) -> Response | None:
        host = ",".join(request.headers.get_all("Host"))
        if not _is_ours(host, address):
            return socket.respond(HTTPStatus.FORBIDDEN, "Oslona does not know this host name. See --allow-host.\n")
        path = request.path.partition("?")[0]
        if "Upgrade" not in request.headers:
            return await asyncio.to_thread(static_file, path)
        origins = request.headers.get_all("Origin")
        if path == "/review" and any(origin.partition("://")[2].lower() != host.lower() for origin in origins):
            return socket.respond(HTTPStatus.FORBIDDEN, "Only the review page itself may use this socket.\n")
        return None if path in ("/", "/review") else socket.respond(HTTPStatus.NOT_FOUND, "No such socket.\n")

    async def handle(socket: ServerConnection) -> None:
        peer = Peer(socket)
        hub.arrive(peer)
        is_review = socket.request is not None and socket.request.path.startswith("/review")
        try:
            await (PageSession(hub, peer).run(adventure) if is_review else serve_tab(hub, adventure, peer))
        finally:
            hub.depart(peer)

    # Port scans and abandoned handshakes are nothing that a GM should read about.
    quiet = logging.getLogger("websockets.oslona")
    quiet.setLevel(logging.CRITICAL)
    try:
        server = await serve(
            handle,
            address.host,
            address.port,
            ssl=_tls(address),
            create_connection=GatedConnection,
            process_request=screen,
            compression=None,
            max_size=MAX_BYTES,
            write_limit=4 * MAX_BYTES,
            ping_interval=PING_SECONDS,
            ping_timeout=PONG_SECONDS,
            close_timeout=1,
            open_timeout=5,
            server_header=None,
            logger=quiet,
        )
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, getattr(errno, "WSAEADDRINUSE", -1)):
            raise UserError("port_in_use", port=address.port) from None
        raise UserError("cannot_listen", host=address.host, port=address.port, cause=system_cause(error)) from None
    async with server:
        port = next(iter(server.sockets)).getsockname()[1]
        hub.socket_address = address.url("ws", port)
        following = asyncio.create_task(follow_commands(hub))
        adventure.start()
        try:
            yield port
        finally:
            following.cancel()
            await adventure.close()


def _is_ours(header: str, address: Address) -> bool:
    """A web page can point a name of its own at this machine, but not an address or `localhost`."""
    with suppress(ValueError):
        name = urlsplit(f"//{header}").hostname or ""
        if name in ("localhost", address.host.lower(), *(host.lower() for host in address.allowed_hosts)):
            return True
        return ipaddress.ip_address(name).is_loopback or not _is_loopback(address.host)
    return False


def _is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")


def _tls(address: Address) -> ssl.SSLContext | None:
    if address.certificate is None:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(address.certificate, address.key)
    except OSError as error:
        cause = phrase("not_a_pem_pair") if isinstance(error, ssl.SSLError) else system_cause(error)
        raise UserError("certificate_unusable", cause=cause) from None
    return context


_TYPES = {".html": "text/html", ".css": "text/css", ".mjs": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'self'; img-src 'self' blob:; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'"
)


@cache
def _files() -> dict[str, Path]:
    page = PACKAGE / "page"
    scripts = module_dir() / "scripts"
    # The page runs two of the module's folders as its own.
    folders = {"": page, "portable/": scripts / "portable", "editor/": scripts / "editor"}
    files = {
        f"/page/{start}{path.relative_to(folder).as_posix()}": path
        for start, folder in folders.items()
        for path in folder.rglob("*")
        if path.suffix in _TYPES
    }
    return files | dict.fromkeys(("/", "/review", "/review/"), page / "index.html")


def static_file(path: str) -> Response:
    """Returns the answer to a plain HTTP request. It reads the disk."""
    file = _files().get(path)
    status, kind, body = HTTPStatus.NOT_FOUND, "text/plain", b"Not found.\n"
    if file:
        status, kind, body = HTTPStatus.OK, _TYPES[file.suffix], file.read_bytes()
    headers = {
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Length": str(len(body)),
        "Content-Security-Policy": _POLICY,
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
        "Connection": "close",
    }
    return Response(status, status.phrase, Headers(headers), body)
