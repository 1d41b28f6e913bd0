"""The browser client's files. They are read once, so no request ever names a path on disk.

A page loads its scripts and styles from `/static/RELEASE/`, where RELEASE is a hash of every file.
So a browser may keep them for good, and can never mix those of two releases.
"""

import gzip
import re
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final

from solitaire_protocol.common import Code, RefusedError
from solitaire_server.net.messages import Request, Response
from solitaire_server.routes.samples import SAMPLES

PAGES: Final = frozenset(
    {
        "bot",
        "club",
        "daily",
        "games",
        "guide",
        "host",
        "join",
        "ladder",
        "match",
        "profile",
        "puzzles",
        "replay",
        "review",
        "saved",
        "settings",
        "sign-in",
        "tables",
        "tournament",
        "watch",
    }
)
"""The first part of the path of each page but the home page. A test holds this to its main.js."""

_KINDS: Final = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "webmanifest": "application/manifest+json",
}
_FOR_GOOD: Final = {"Cache-Control": "public, max-age=31536000, immutable"}
_NEVER_KEPT: Final = {"Cache-Control": "no-store"}
_OF_A_RELEASE: Final = re.compile(r"/static/([0-9a-f]{16})(/.*)")
_GZIP: Final = re.compile(r"(^|,)\s*gzip\s*($|,|;\s*q=(1|0\.\d*[1-9]))", re.IGNORECASE)
"""An Accept-Encoding that names gzip, with a weight above 0."""


def is_page(path: str) -> bool:
    return path == "/" or path.removeprefix("/").partition("/")[0] in PAGES


class Pages:
    def __init__(self) -> None:
        self._files = dict(_read(files("solitaire_web")))  # type: ignore[arg-type]
        digests = [(path, digest) for path, (_, digest) in self._files.items()]
        self._release = _digest(repr(digests).encode())
        # A service worker controls only the paths beside and below its own.
        self._files["/worker.js"] = self._files["/static/worker.js"]
        index = self._files["/static/index.html"][0].decode()
        self._index = re.sub(r"(?<=/static/)(?=style/|main\.js)", f"{self._release}/", index)

    def page(self, request: Request, tags: str, *, by_code: bool) -> Response:
        body = self._index.replace("<title>", f"{tags}<title>", 1).encode()
        headers = {"Content-Type": _KINDS["html"]}
        if by_code:
            headers |= _NEVER_KEPT | {"X-Robots-Tag": "noindex"}
        return _respond(request, body, _digest(body), headers, _compress)

    def file(self, request: Request) -> Response:
        path, headers = request.path, {}
        if path == "/release":
            return Response(self._release.encode(), {"Content-Type": "text/plain"} | _NEVER_KEPT)
        if path in SAMPLES:
            body, headers = SAMPLES[path](), {"Content-Type": _KINDS["json"]}
            return _respond(request, body, _digest(body), headers, _compress_once)
        if named := _OF_A_RELEASE.fullmatch(path):
            # While nodes are upgraded in turn, the next request may reach one that has the file.
            if named[1] != self._release:
                return Response(b"", dict(_NEVER_KEPT), HTTPStatus.NOT_FOUND)
            path, headers = f"/static{named[2]}", _FOR_GOOD
        if path not in self._files:
            if "text/html" not in request.header("accept"):
                raise RefusedError(Code.NOT_FOUND, "There is nothing at this path.")
            # The client tells a person that there is no such page.
            headers = {"Content-Type": _KINDS["html"]}
            return Response(self._index.encode(), headers, HTTPStatus.NOT_FOUND)
        kind = path.rpartition(".")[2]
        compress = None if kind == "png" else _compress_once
        return _respond(
            request, *self._files[path], headers | {"Content-Type": _KINDS[kind]}, compress
        )


def _respond(
    request: Request,
    body: bytes,
    digest: str,
    headers: dict[str, str],
    compress: Callable[[bytes], bytes] | None,
) -> Response:
    tag = f'"{digest}"'
    if not _GZIP.search(request.header("accept-encoding")):
        compress = None
    # A compressed file's tag is weak, whether we or a proxy compressed it.
    headers = headers | {"ETag": f"W/{tag}" if compress else tag, "Vary": "Accept-Encoding"}
    held = {each.strip().removeprefix("W/") for each in request.header("if-none-match").split(",")}
    if held & {tag, "*"}:
        return Response(b"", headers, HTTPStatus.NOT_MODIFIED)
    if compress:
        return Response(compress(body), headers | {"Content-Encoding": "gzip"})
    return Response(body, headers)


def _digest(body: bytes) -> str:
    return sha256(body).hexdigest()[:16]


def _compress(body: bytes) -> bytes:
    return gzip.compress(body, 6, mtime=0)


_compress_once: Final = cache(_compress)
"""Only for files. Pages differ by link and by host, so there is no end to them."""


@cache
def _read(folder: Traversable) -> dict[str, tuple[bytes, str]]:
    """Each file's body and digest, by path. The servers of one process share them."""
    return {path: (body, _digest(body)) for path, body in sorted(_walk(folder, "/static"))}


def _walk(folder: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _walk(item, f"{path}/{item.name}")
        elif item.name.rpartition(".")[2] in _KINDS:
            yield f"{path}/{item.name}", item.read_bytes()
