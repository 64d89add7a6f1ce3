"""The page's own files, which are all that HTTP serves."""

from functools import cache
from http import HTTPStatus
from pathlib import Path

from websockets.datastructures import Headers
from websockets.http11 import Response

from oslona_bridge.basics.about import PACKAGE, module_dir

_TYPES = {".html": "text/html", ".css": "text/css", ".mjs": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'self'; img-src 'self' blob:; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'"
)


@cache
def _files() -> dict[str, Path]:
    page = PACKAGE / "page"
    files = {f"/page/{path.name}": path for path in page.iterdir() if path.suffix in _TYPES}
    # The page reviews and draws outlines with the same code as the module's canvas.
    files |= {f"/page/outlining/{path.name}": path for path in (module_dir() / "scripts" / "outlining").glob("*.mjs")}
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
