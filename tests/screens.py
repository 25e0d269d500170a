import json
import re
import zlib
from importlib import import_module
from pathlib import Path

from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[1] / "app.py"
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)


def opened(page, query, fold=None, errors=("budget", "default")):
    app = AppTest.from_file(APP, default_timeout=300).switch_page(f"pages/{page}.py")
    app.query_params.update(query)
    if fold:
        app.query_params["tab"] = fold.lower().replace(" ", "_")
        for group in "Data", "Network", "Training", "World", "Learning", "Brain":
            app.session_state[f"{page}_group_{group}"] = True
    app.run()
    assert not app.exception, (query, fold, app.exception)
    words = [each.value for each in [*app.metric, *app.markdown, *app.caption]]
    shown = " ".join([*words, *figures_of(app), stage_options(app)["summary"]])
    assert not NOT_A_NUMBER.search(shown), (query, fold, shown)
    options = stage_options(app)
    refusals = [each.value for each in app.error] + ([options["lead"]] if options["alarm"] else [])
    unexpected = [each for each in refusals if not any(word in each for word in errors)]
    assert not unexpected, (query, fold)
    return app


def split_sized(data):
    end = 4 + int.from_bytes(data[:4], "little")
    return json.loads(data[4:end]), data[end:]


def stage_bytes(app):
    components = (each.proto for each in app.get("bidi_component"))
    return next(each.bytes for each in components if each.component_name == "stage")


def stage_options(app):
    return split_sized(stage_bytes(app))[0]


def figures_of(app):
    """The large figures at the last step."""
    scene, _ = split_sized(zlib.decompress(split_sized(stage_bytes(app))[1]))
    readouts = [each["texts"][-1] for each in scene["acts"][-1]["readouts"] if not each["small"]]
    return readouts or [each.value for each in app.metric]


def experiments_of(lesson):
    return import_module(f"nnlib.{lesson}.experiments").EXPERIMENTS


def screen_of(lesson):
    return import_module(f"nnlib.{lesson}.view.screen").Screen
