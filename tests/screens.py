import re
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
    shown = " ".join(each.value for each in [*app.metric, *app.markdown, *app.caption])
    assert not NOT_A_NUMBER.search(shown), (query, fold, shown)
    unexpected = [each.value for each in app.error if not any(w in each.value for w in errors)]
    assert not unexpected, (query, fold)
    return app


def experiments_of(lesson):
    return import_module(f"nnlib.{lesson}.experiments").EXPERIMENTS


def screen_of(lesson):
    return import_module(f"nnlib.{lesson}.view.screen").Screen
