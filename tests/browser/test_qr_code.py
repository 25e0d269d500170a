"""The QR code, as the screen shows it."""

import io

import numpy as np
import pytest
import segno
from PIL import Image
from playwright.sync_api import expect

from benchmarks import driver

# The tests' server listens only on loopback, where Share has no code to show.
PAGE = """
import streamlit as st
from nnlib.ui import share

share.link_to = lambda screen, address: st.query_params["link"]
share.dialog(None, ["Your table"], "lecture")
"""


@pytest.fixture(scope="module")
def sharing(browser, tmp_path_factory):
    script = tmp_path_factory.mktemp("share") / "page.py"
    script.write_text(PAGE)
    with driver.serve([*driver.STREAMLIT, script]) as server:
        yield server.url


@pytest.mark.parametrize(
    ("width", "height", "density", "length", "pixels"),
    [
        (1280, 720, 1, 40, 15),
        (1280, 720, 1, 2_950, 3),
        (1920, 1080, 1, 2_950, 4),
        (390, 844, 3, 2_650, 5),  # a whole 295 CSS pixels, since an emulated phone rounds to those
    ],
)
def test_whole_modules_with_a_margin_fill_the_window(
    browser, sharing, width, height, density, length, pixels
):
    link = "https://lab.example/".ljust(length, "x")
    window = {"width": width, "height": height}
    with browser.new_context(viewport=window, device_scale_factor=density) as context:
        page = context.new_page()
        page.goto(f"{sharing}?link={link}")
        expect(page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
        page.wait_for_selector(driver.IDLE)
        shot = page.screenshot(animations="disabled")
    screen = np.array(Image.open(io.BytesIO(shot)).convert("L"))
    modules = np.pad(segno.make_qr(link, error="L").matrix, 4)
    expected = np.kron(255 * (1 - modules), np.ones((pixels, pixels)))
    top, left = np.argwhere(screen == 0)[0] - 4 * pixels  # nothing else is pure black
    assert np.array_equal(screen[top:, left:][: len(expected), : len(expected)], expected)
