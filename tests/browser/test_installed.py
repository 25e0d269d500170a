"""The package as pip installs it. `.ci/wheel` points these tests at a new environment."""

import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks import driver

pytestmark = pytest.mark.slow

SCRIPTS = Path(os.environ.get("INSTALLED_SCRIPTS", sysconfig.get_path("scripts")))
NOTEBOOK = """
import sys
from nnlib import car, classifier, data, forward, perceptron
print(perceptron.train().weights.tolist(), classifier.train().test_accuracy > 0.9)
print({"streamlit", "plotly"} & set(sys.modules))
"""


def test_the_library_works_without_streamlit(tmp_path):
    printed = subprocess.check_output([SCRIPTS / "python", "-c", NOTEBOOK], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["[0.2, 0.5, 1.0] True", "set()"]


def test_the_command_starts_the_app_with_its_theme_and_streamlits_options(visit, tmp_path):
    with driver.serve([SCRIPTS / "neural-lab", "--server.baseUrlPath=lab"], folder=tmp_path) as app:
        viewer = visit(f"{app.url}/lab/forward")
        assert viewer.figures == ["182"]
        expect(viewer.page.locator("html")).to_have_css("font-size", "15px")
        script = viewer.page.locator("script[src]").first.evaluate("script => script.src")
        assert viewer.page.request.get(script).headers["content-encoding"] == "gzip"
        viewer.page.get_by_role("link", name="Neural Lab").click()
        expect(viewer.page.locator(".stage[data-scene]")).to_have_count(5, timeout=180_000)
        viewer.page.goto("about:blank")


def test_a_file_goes_down_and_up_again_and_a_deep_link_asks_for_nothing_in_vain(visit, tmp_path):
    with driver.serve([SCRIPTS / "neural-lab", "--server.baseUrlPath=lab"], folder=tmp_path) as app:
        viewer = visit(f"{app.url}/lab/classifier?steps=1000&tab=take_home")
        fetched = viewer.page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")
        assert [each for each in fetched if "health" in each] == [f"{app.url}/lab/_stcore/health"]
        figures, file = viewer.figures, viewer.download("data.csv")
        viewer.fold("Your data")
        with viewer.new_scene():
            viewer.upload("data.csv", file)
        assert viewer.figures == figures and "table" in viewer.query
        viewer.page.goto("about:blank")
