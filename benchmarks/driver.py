"""Start the app on loopback and drive it in Chromium. The browser tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, BrowserType, Page, sync_playwright

ROOT = Path(__file__).parents[1]
STREAMLIT = sys.executable, "-m", "streamlit", "run"
APP = *STREAMLIT, "app.py"
NEURAL_LAB = *STREAMLIT, "serve.py"  # what `neural-lab` and `make run` run
LESSONS = "perceptron", "forward", "descent", "classifier", "car"
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 660},
    "has_touch": True,
    "device_scale_factor": 2,
}
# With this, a page's first run leaves out all that is below the stage.
PHONE_AGENT = "Mozilla/5.0 (Linux; Android 10; K) Chrome/156.0.0.0 Mobile Safari/537.36"
PATIENCE = 180  # seconds
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
)


class Server(NamedTuple):
    url: str
    pid: int


def chromium_path() -> str | None:
    return next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch(playwright.chromium)


def launch(kind: BrowserType, *aliases: str) -> Browser:
    """It can reach only 127.0.0.1, for which `aliases` are other names."""
    rules = [*(f"MAP {name} 127.0.0.1" for name in aliases), "MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1"]
    resolver = f"--host-resolver-rules={', '.join(rules)}"
    return kind.launch(executable_path=chromium_path(), args=[*_QUIET, resolver])


@contextmanager
def serve(
    command: Sequence[str | Path] = APP,
    environment: Mapping[str, str] | None = None,
    folder: Path = ROOT,
    port: int = 0,
) -> Iterator[Server]:
    port = port or free_port()
    options = "--server.headless=true", "--server.address=127.0.0.1", f"--server.port={port}"
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*command, *options],
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdout=log,
            stderr=log,
        )
        try:
            wait_for(port, process)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()
            process.wait()
            log.seek(0)
            if "Traceback" in (output := log.read()):
                raise RuntimeError(f"The server logged an error:\n{output}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(port: int, process: subprocess.Popen) -> None:
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError("The server did not start.")


def open_page(
    browser: Browser, url: str, ready: str = ".stage[data-scene]", **options: Any
) -> Page:
    page = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options}).new_page()
    page.set_default_timeout(1000 * PATIENCE)
    page.goto(url)
    page.wait_for_selector(ready)
    return page
