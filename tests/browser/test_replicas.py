"""Two replicas behind nginx, with the manual's own configuration."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks import driver
from benchmarks.scaling import large_table
from nnlib.ui import links
from tests.screens import screen_of

pytestmark = pytest.mark.slow

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
MANUAL = (driver.ROOT / "docs/deploying.md").read_text("utf-8")
BUFFERS = "client_body", "proxy", "fastcgi", "scgi", "uwsgi"


def configuration(folder, port, replicas):
    """The manual's, with our own ports, and our own folder for all that nginx writes."""
    text = re.search("```nginx\n(.*?)```", MANUAL, re.S)[1]
    buffers = "".join(f"{name}_temp_path {folder}/{name};" for name in BUFFERS)
    changes = {
        "listen 80;": f"listen 127.0.0.1:{port};",
        ":8501": f":{replicas[0]}",
        ":8502": f":{replicas[1]}",
        "/run/": f"{folder}/",
        "/var/log/nginx/": f"{folder}/",
        "http {": f"http {{ {buffers}",
    }
    assert all(old in text for old in changes)
    return re.sub("|".join(map(re.escape, changes)), lambda old: changes[old[0]], text)


@contextmanager
def nginx(replicas):
    port = driver.free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # for workers that root starts
        Path(folder, "nginx.conf").write_text(configuration(folder, port, replicas))
        with subprocess.Popen(
            [NGINX, "-p", folder, "-c", "nginx.conf", "-g", "daemon off;"]
        ) as run:
            try:
                driver.wait_for(port, run)
                yield f"http://127.0.0.1:{port}"
            finally:
                run.terminate()


class Hall:
    """The replicas, by their ports."""

    def __init__(self, stack):
        self.stack, self.running = stack, {}
        self.ports = [self.start(), self.start()]
        self.url = stack.enter_context(nginx(self.ports))

    def start(self, port=0):
        own = self.stack.enter_context(ExitStack())
        port = urlsplit(own.enter_context(driver.serve(driver.NEURAL_LAB, port=port)).url).port
        self.running[port] = own
        return port

    def stop(self, port):
        self.running.pop(port).close()

    def sessions(self):
        """How many each says that it has."""
        ask, counts = build_opener(ProxyHandler({})).open, {}
        for port in self.running:
            with ask(f"http://127.0.0.1:{port}/_stcore/metrics?families=active_sessions") as reply:
                counts[port] = int(re.search(rb"^active_sessions\S* (\d+)", reply.read(), re.M)[1])
        return counts


@pytest.fixture
def hall(visit):
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    with ExitStack() as stack:
        yield Hall(stack)


def download_and_upload(viewer):
    viewer.fold("Take home")
    figures, file = viewer.figures, viewer.download("data.csv")
    viewer.fold("Your data")
    with viewer.new_scene():
        viewer.upload("data.csv", file)
    assert viewer.figures == figures and "table" in viewer.query


def leave(*viewers):
    for viewer in viewers:
        viewer.page.goto("about:blank")


def test_viewers_at_one_address_spread_out_and_each_stays_with_its_session(visit, hall):
    viewers = [visit(f"{hall.url}/classifier?steps=1000") for _ in range(4)]
    assert [*hall.sessions().values()] == [2, 2]
    for viewer in viewers[:2]:
        download_and_upload(viewer)
    for viewer in viewers[2], viewers[2], viewers[3]:
        viewer.reload()
        assert [*hall.sessions().values()] == [2, 2]

    table = large_table(100_000)
    assert len(table) > 2**20  # nginx's own limit
    viewers[0].upload("large.csv", table)
    viewers[0].sees("Read 100,000 rows")
    leave(*viewers)


def test_a_long_link_opens_and_share_gives_the_proxys_address(visit, browser, hall):
    rows = np.column_stack([np.random.RandomState(0).rand(200, 5).round(6), [1, -1] * 100])
    query = links.to_text(links.to_query(screen_of("perceptron")(points=rows.tolist())))
    assert len(query) > 8 * 2**10
    viewer = visit(f"{hall.url}/perceptron?{query}")
    assert viewer.figures == visit(f"perceptron?{query}").figures
    viewer.button("Share").click()
    viewer.sees("open the app at its network address")  # so it is not taken to be at the server
    leave(viewer)

    link = f"http://lab.example:{urlsplit(hall.url).port}/classifier?seed=3"
    with driver.launch(browser.browser_type, "lab.example") as outside:
        page = driver.open_page(outside, link)
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_role("dialog").locator("code").first).to_have_text(link)
        expect(page.get_by_role("img", name="QR code")).to_be_visible()


def test_a_screen_outlives_its_replica_and_stays_with_the_other(visit, hall):
    viewer = visit(f"{hall.url}/classifier?steps=1000")
    viewer.slide("Learning rate", "ArrowRight")
    shown = viewer.showing
    spare, own = sorted(hall.ports, key=hall.sessions().get)
    with viewer.rerun():
        hall.stop(own)
    assert viewer.showing == shown

    hall.start(own)
    download_and_upload(viewer)
    assert hall.sessions() == {spare: 1, own: 0}
    leave(viewer)
