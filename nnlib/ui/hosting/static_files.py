"""Streamlit's own scripts and fonts, compressed once and then sent from memory.

Streamlit reads each from disk in a thread, for every request, and sends it uncompressed.
"""

import asyncio
import gzip
import mimetypes
import re
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import streamlit as st
from starlette.types import ASGIApp, Receive, Scope, Send

from nnlib.ui.hosting import front_page

_PIECE = 2**16  # bytes; a slow phone's connection holds a copy of two at the most
_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)
_FOR_GOOD = "public, immutable, max-age=31536000"  # as Streamlit has it: names hold digests


class _Reply(NamedTuple):
    headers: list[tuple[bytes, bytes]]
    pieces: list[bytes]
    tag: bytes


class StaticFiles:
    """ASGI middleware. It keeps only what Streamlit ships, and passes on every other request."""

    def __init__(self, app: ASGIApp, pages: Iterable[str] = ()) -> None:
        """`pages` are the paths at which to give `front_page`."""
        base, folder = PurePosixPath("/", st.get_option("server.baseUrlPath")), front_page.FOLDER
        self._app, self._compressor = app, ThreadPoolExecutor(1, "compressor")
        self._makers: dict[str, Callable[[], _Reply]] = {
            str(base / file.relative_to(folder).as_posix()): partial(_file, file)
            for file in (*folder.glob("static/*/*"), folder / "favicon.png")
        }
        self._makers |= {f"{str(base).rstrip('/')}/{page}": _front_page for page in pages}
        self._replies: dict[Callable[[], _Reply], asyncio.Future[_Reply]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        make = self._makers.get(scope["path"]) if scope.get("method") == "GET" else None
        asked = dict(scope["headers"]) if make else {}
        if not make or not _GZIP.search(asked.get(b"accept-encoding", b"")):
            await self._app(scope, receive, send)
            return
        if make not in self._replies:
            self._replies[make] = asyncio.wrap_future(self._compressor.submit(make))
        headers, pieces, tag = await asyncio.shield(self._replies[make])
        status = 200
        if tag in asked.get(b"if-none-match", b""):
            status, pieces = 304, [b""]
            headers = [each for each in headers if not each[0].startswith(b"content-")]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        for number, piece in enumerate(pieces, 1):
            more = number < len(pieces)
            await send({"type": "http.response.body", "body": piece, "more_body": more})


def _file(file: Path) -> _Reply:
    kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
    return _reply(file.read_bytes(), kind, _FOR_GOOD)


def _front_page() -> _Reply:
    return _reply(front_page.html(), "text/html; charset=utf-8", "no-cache")


def _reply(body: bytes, kind: str, caching: str) -> _Reply:
    headers = {"content-type": kind, "cache-control": caching, "vary": "Accept-Encoding"}
    if len(compressed := gzip.compress(body, 6, mtime=0)) < 0.95 * len(body):
        body, headers["content-encoding"] = compressed, "gzip"
    headers |= {"content-length": str(len(body)), "etag": f'"{zlib.crc32(body):x}"'}
    pieces = [body[start : start + _PIECE] for start in range(0, len(body) or 1, _PIECE)]
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    return _Reply(encoded, pieces, headers["etag"].encode())
