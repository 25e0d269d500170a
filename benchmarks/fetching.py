"""Fetch files as a browser does, with as little work as can be: this shares the server's cores."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

CONNECTIONS = 6  # a browser's limit for one host
_LENGTH = re.compile(rb"\r\ncontent-length: (\d+)", re.IGNORECASE)
_discard = memoryview(bytearray(2**20))

File = tuple[str, int]  # a path, and the status that a real browser was given for it


async def fetch(url: str, files: Sequence[File]) -> list[asyncio.BaseTransport]:
    """The first file, which names the others, and then those. The connections are left open."""
    address, loop = urlsplit(url), asyncio.get_running_loop()
    connections = []

    async def connect() -> _Connection:
        transport, connection = await loop.create_connection(
            lambda: _Connection(address.netloc), address.hostname or "", address.port or 80
        )
        connections.append(transport)
        return connection

    async def help_with(queue: Iterator[File]) -> None:
        await (await connect()).take_from(queue)

    first, rest = await connect(), iter(files[1:])
    await first.take_from(iter(files[:1]))
    await asyncio.gather(first.take_from(rest), *(help_with(rest) for _ in range(CONNECTIONS - 1)))
    return list(connections)


class _Connection(asyncio.BufferedProtocol):
    def __init__(self, host: str) -> None:
        self._host = host

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport

    def take_from(self, queue: Iterator[File]) -> asyncio.Future[None]:
        self._queue, self._emptied = queue, asyncio.get_running_loop().create_future()
        self._ask()
        return self._emptied

    def _ask(self) -> None:
        if not (file := next(self._queue, None)):
            self._emptied.set_result(None)
            return
        (self._path, self._status), self._head, self._missing = file, b"", -1
        headers = f"Host: {self._host}\r\nAccept-Encoding: gzip, deflate\r\n"
        self._transport.write(f"GET {self._path} HTTP/1.1\r\n{headers}\r\n".encode())

    def get_buffer(self, sizehint: int) -> memoryview:
        return _discard

    def buffer_updated(self, nbytes: int) -> None:
        if self._missing >= 0:
            self._missing -= nbytes
        else:
            self._read_head(nbytes)
        if self._missing == 0:
            self._ask()

    def _read_head(self, nbytes: int) -> None:
        received = len(self._head) + nbytes
        self._head += _discard[: min(nbytes, 2_000)]
        head, ended, _ = self._head.partition(b"\r\n\r\n")
        if ended:
            length = _LENGTH.search(head)
            if not length or int(head[9:12]) != self._status:
                raise RuntimeError(f"{self._path} gave {head!r}")
            self._missing = len(head + ended) + int(length[1]) - received

    def connection_lost(self, error: Exception | None) -> None:
        if not self._emptied.done():
            self._emptied.set_exception(error or ConnectionError(f"{self._path} was cut short."))
