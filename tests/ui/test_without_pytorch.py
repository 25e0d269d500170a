"""PyTorch would take 200 MB of a small server, so nothing that a viewer does may import it."""

import subprocess
import sys

from streamlit.testing.v1 import AppTest

from nnlib import talks
from nnlib.lessons import LESSONS
from nnlib.ui import showing
from nnlib.ui.reports import Report
from tests.screens import APP, opened

SHORT = {"steps": "200"}
EVERYWHERE = [{"name": "share", "value": -1}, {"name": "add"}, {"name": "file"}]
CLICKS = {
    "classifier": [{"name": "point", "ids": (0,)}, {"name": "edge", "ids": (1, 0, 0)}],
    "car": [{"name": "update"}],
    "talk": [{"name": "edit", "ids": (1,)}],
}
VIEWS = {
    "forward": [{"view": "backward"}, {"practice": "1"}, {"view": "backward", "practice": "1"}],
    "descent": [{"by_hand": "1"}, {"hidden": "3", "race": "1"}],
    "classifier": [{"view": "hidden"}, {"view": "gradients"}, {"inputs": "x1,product"}],
    "car": [{"reward": "goal"}, {"watch": "drive"}],
}
TABLE = "width,weight,kind\n" + "".join(f"{at},{at % 7},{'ab'[at > 9]}\n" for at in range(20))


def run(app):
    app.run()
    assert not app.exception and not app.error, (app.exception, [each.value for each in app.error])
    return app


def open_fold(app, page, fold):
    app.session_state["session"].states[page].update(tab=fold.lower().replace(" ", "_"))
    return run(app)


def visit(page, query, files):
    """Every fold, download and dialog."""
    app = opened(page, query)
    for fold in [tab.label for tab in app.tabs]:
        open_fold(app, page, fold)
    for click in EVERYWHERE + CLICKS.get(page, []):
        app.session_state["session"].inbox.append(Report(page=page, **click))
        assert run(app).get("dialog"), (page, click)
    assert any(name.endswith(".html") for name in files)
    return app


def load_again(app, page, files):
    (name,) = (name for name in files if name.endswith(".pth"))
    open_fold(app, page, "Take home").file_uploader[0].upload(name, files[name])
    run(app)
    print(name)


def use_everything():
    files = {}
    showing.downloads = lambda offered: files.update({name: offered[name]() for name in offered})
    run(AppTest.from_file(APP, default_timeout=300))
    for page in (lesson.path for lesson in LESSONS):
        files.clear()
        load_again(visit(page, SHORT, files), page, files)
        for view in VIEWS.get(page, []):
            opened(page, SHORT | view)

    files.clear()
    app = opened("classifier", SHORT, "Your data")
    app.file_uploader[0].upload("fruit.csv", TABLE.encode())
    open_fold(run(app), "classifier", "Results")
    next(each for each in app.toggle if each.label == "Predict a new row").set_value(True)
    assert "Predicted kind" in run(app).info[0].value
    load_again(open_fold(app, "classifier", "Take home"), "classifier", files)
    assert "predictions.csv" in files

    files.clear()
    visit("talk", {"talk": talks.to_link(talks.Talk(slides=(talks.Slide("forward"),)))}, files)
    assert "torch" not in sys.modules


def test_no_page_fold_dialog_download_or_upload_imports_pytorch():
    command = [sys.executable, "-m", "tests.ui.test_without_pytorch"]
    done = subprocess.run(command, cwd=APP.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.split()) == len(LESSONS) + 1


if __name__ == "__main__":
    use_everything()
