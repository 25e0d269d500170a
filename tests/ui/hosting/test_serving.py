"""`serve.py`: the files that it sends, and what it does as it starts."""

import asyncio
import gzip
import re
import threading
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import streamlit as st

from benchmarks import driver
from benchmarks.fetching import fetch
from benchmarks.viewer import Viewer
from nnlib.ui.hosting import serving, static_files, warmup
from tests.loops import run_apart

FOLDER = Path(st.__file__).with_name("static")
PLOTLY = next(FOLDER.glob("static/js/PlotlyChart.*.js")).relative_to(FOLDER).as_posix()
FONT = next(FOLDER.glob("static/media/Material*.woff2")).relative_to(FOLDER).as_posix()


@pytest.fixture(scope="module")
def server():
    with driver.serve([*driver.NEURAL_LAB, "--server.baseUrlPath=/our/lab/"]) as started:
        yield started.url


def get(server, path, accepts="gzip, deflate, br", method="GET", has=""):
    connection = HTTPConnection(urlsplit(server).netloc)
    headers = {"Accept-Encoding": accepts, "If-None-Match": has}
    connection.request(method, f"/our/lab/{path}", headers=headers)
    with connection.getresponse() as reply:
        body = reply.read()
    connection.close()
    return reply, body


def test_a_script_is_compressed_and_may_be_kept(server):
    reply, body = get(server, f"{PLOTLY}?any=query")
    whole = (FOLDER / PLOTLY).read_bytes()
    assert gzip.decompress(body) == whole and len(body) < len(whole) / 3
    assert (reply.headers["Content-Encoding"], reply.headers["Vary"]) == ("gzip", "Accept-Encoding")
    streamlits, _ = get(server, PLOTLY, "identity")
    assert reply.headers["Cache-Control"] == streamlits.headers["Cache-Control"]
    assert reply.headers.get_content_type() == streamlits.headers.get_content_type()


@pytest.mark.parametrize(
    ("path", "accepts"),
    [
        (FONT, "gzip"),
        (PLOTLY, ""),
        (PLOTLY, "br"),
        (PLOTLY, "gzip;q=0, br"),
        (PLOTLY, "gzip; q=0.0"),
    ],
)
def test_a_file_is_whole_where_gzip_gains_nothing_or_is_unwanted(server, path, accepts):
    reply, body = get(server, path, accepts)
    assert body == (FOLDER / path).read_bytes() and "Content-Encoding" not in reply.headers


@pytest.mark.parametrize("page", ["", "car?seed=2", "talk"])
def test_a_page_names_the_first_screens_scripts_and_is_checked_at_each_visit(server, page):
    reply, body = get(server, page)
    named = re.findall(r'(?:href|src)="\./([^"]+)"', gzip.decompress(body).decode())
    assert reply.headers["Cache-Control"] == "no-cache"
    questions = [name for name in named if not (FOLDER / name).exists()]
    assert len(set(named)) == len(named) and questions == ["_stcore/health", "_stcore/host-config"]
    stems = {Path(name).name.partition(".")[0] for name in named}
    assert stems >= {"BidiComponent", "recordbatch", "Html", "PageLink"}


def test_a_browser_that_has_a_file_is_not_sent_it_again(server):
    tag = get(server, PLOTLY)[0].headers["ETag"]
    reply, body = get(server, PLOTLY, has=tag)
    assert (reply.status, body, reply.headers["Vary"]) == (304, b"", "Accept-Encoding")
    assert get(server, FONT, has=tag)[0].status == 200


def test_plain_streamlit_run_compresses_too_once_a_page_has_run():
    async def visit(url):
        viewer = Viewer(f"{url}/our/lab", "perceptron")
        await viewer.arrive()
        await viewer.socket.close()

    with driver.serve([*driver.APP, "--server.baseUrlPath=/our/lab/"]) as plain:
        run_apart(visit(plain.url))
        assert gzip.decompress(get(plain.url, PLOTLY)[1]) == (FOLDER / PLOTLY).read_bytes()
        assert get(plain.url, "car", "")[1] == (FOLDER / "index.html").read_bytes()


def test_other_requests_are_left_to_streamlit(server):
    assert get(server, "_stcore/health")[1] == b"ok"
    assert get(server, "no_such_page", "")[1] == (FOLDER / "index.html").read_bytes()
    assert get(server, PLOTLY, method="POST")[0].status == 405


def test_the_benchmarks_client_reads_whole_replies_and_notices_a_wrong_one(server):
    async def fetch_and_close(files):
        for connection in await fetch(server, files):
            connection.close()

    files = [(f"/our/lab/{path}", 200) for path in ("car", PLOTLY, FONT, "_stcore/health")] * 5
    run_apart(fetch_and_close(files))
    with pytest.raises(RuntimeError, match="404"):
        run_apart(fetch_and_close([("/our/lab/car/_stcore/health", 200)]))


def test_a_crowd_with_many_different_requests_has_a_file_compressed_once(monkeypatch):
    threads, bodies = [], []

    def compress(body, *_, **__):
        threads.append(threading.current_thread())
        return b"small"

    async def send(message):
        bodies.extend(filter(None, [message.get("body")]))

    async def crowd():
        files = static_files.StaticFiles(None)
        request = {"method": "GET", "path": f"/{PLOTLY}"}
        scopes = (
            request | {"query_string": b"%d" % n, "headers": [(b"accept-encoding", b"gzip,%d" % n)]}
            for n in range(50)
        )
        await asyncio.gather(*(files(scope, None, send) for scope in scopes))

    monkeypatch.setattr(gzip, "compress", compress)
    run_apart(crowd())
    assert bodies == [b"small"] * 50
    assert len(threads) == 1 and threads[0] is not threading.current_thread()


@pytest.mark.parametrize(
    ("options", "opened"),
    [
        ({"server.headless": True}, []),
        ({}, ["localhost"]),
        ({"server.address": "0.0.0.0"}, ["localhost"]),
        ({"server.address": "127.0.0.2"}, ["127.0.0.2"]),
        ({"server.address": "0.0.0.0", "browser.serverAddress": "lab.example"}, ["lab.example"]),
    ],
)
def test_the_server_warms_up_and_opens_a_browser_as_it_starts(monkeypatch, options, opened):
    done = []
    monkeypatch.setattr(st, "get_option", ({"browser.serverAddress": "localhost"} | options).get)
    monkeypatch.setattr(warmup, "prepare", lambda: done.append("prepare"))
    monkeypatch.setattr(warmup, "start", lambda: done.append("warm"))
    monkeypatch.setattr(
        "streamlit.cli_util.open_browser", lambda url: done.append(urlsplit(url).hostname)
    )

    async def start():
        async with serving.lifespan(None):
            assert done == ["prepare", "warm", *opened]

    run_apart(start())
