"""A saved perceptron is used as it is, and a table is shown in its own units."""

import numpy as np
import pytest
import torch
from streamlit.testing.v1 import AppTest

from nnlib import perceptron
from nnlib.data import Dataset
from nnlib.engine import weights_file
from nnlib.errors import InputError
from nnlib.perceptron import Settings, export
from nnlib.perceptron.view.scene import scene
from nnlib.stage.packing import pack


def fruit(columns=("width", "weight"), kinds=("apple", "lemon")):
    """The classes overlap, so any further training would move the weights."""
    random = np.random.RandomState(0)
    classes = np.arange(100) % len(kinds)
    width, weight, age = random.randn(3, 100) + (classes == 0)
    known = {"width": 7 + width, "weight": 150 + 20 * weight, "age": age}
    points = np.column_stack([known[name] for name in columns])
    labels = np.array(kinds)[classes]
    return Dataset(points, labels, feature_names=columns, label_name="kind", from_table=True)


@pytest.fixture(scope="module")
def trained():
    return perceptron.train(None, fruit(), positive="apple")


@pytest.mark.parametrize("columns", [("width", "weight"), ("age", "weight", "width")])
def test_a_loaded_model_predicts_as_it_was_saved(trained, columns, run_script):
    loaded = perceptron.load(export.model_bytes(trained), None, fruit(columns))
    points = torch.tensor(fruit().points, dtype=torch.float32)
    assert ((loaded.model(points) > 0) == (trained.model(points) > 0)).all()
    assert (loaded.updates, loaded.problem.side_names) == (0, ("lemon", "apple"))
    assert (loaded.errors, loaded.test_accuracy) == (trained.errors, trained.test_accuracy)
    assert loaded.errors and perceptron.outcome(loaded).kind == "loaded"
    assert pack(scene(loaded)) and len(export.history_csv(loaded).splitlines()) == 1
    np.testing.assert_allclose(run_script(export.script(loaded))["best weights"], trained.weights)


@pytest.mark.parametrize(
    ("dataset", "words"),
    [
        (None, "needs the column “width”"),
        (fruit(("width", "age")), "needs the column “weight”"),
        (fruit(kinds=("pear", "lemon")), "“kind” has no class “apple”"),
        (fruit(kinds=("apple", "lemon", "pear")), "“kind” has the class “pear”"),
    ],
)
def test_data_that_does_not_fit_is_refused_by_its_column(trained, dataset, words):
    with pytest.raises(InputError, match=words):
        perceptron.load(export.model_bytes(trained), None, dataset)


def test_one_class_against_the_rest_takes_any_others():
    run = perceptron.train(None, fruit(kinds=("apple", "fig", "lemon")), positive="apple")
    loaded = perceptron.load(export.model_bytes(run), None, fruit(kinds=("apple", "pear")))
    np.testing.assert_allclose(loaded.weights, run.weights)


def test_a_bare_state_dict_goes_by_its_shape():
    state = {"weight": torch.tensor([[0.5, 1]]), "bias": torch.tensor([0.25])}
    bare = weights_file.to_bytes(state)
    assert perceptron.load(bare).weights.tolist() == [0.25, 0.5, 1]
    assert pack(scene(perceptron.load(bare, Settings(dataset="many", coordinates=2))))
    with pytest.raises(InputError, match="one neuron with 10 inputs"):
        perceptron.load(bare, Settings(dataset="many"))
    with pytest.raises(InputError, match="features must be a list of names"):
        perceptron.load(weights_file.to_bytes({"state_dict": state, "features": 3}))


def test_a_loaded_model_is_drawn_in_any_number_of_coordinates():
    settings = Settings(dataset="many")
    loaded = perceptron.load(export.model_bytes(perceptron.train(settings)), settings)
    assert "loaded weights" in scene(loaded, final=True).acts[0].caption.texts[-1]
    with pytest.raises(InputError, match="just the columns x1, x2"):
        perceptron.load(export.model_bytes(perceptron.train()), settings)


def test_the_results_table_is_in_the_tables_own_units(trained):
    def results(run):
        from nnlib.perceptron.view import folds

        folds.results(run, None, "")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nnlib.ui.showing.chart", lambda *_: None)
        app = AppTest.from_function(results, args=(trained,), default_timeout=300).run()
    rows = [line.split("|")[1:-1] for line in app.markdown[0].value.splitlines()[2:]]
    points, weights = (np.array([row[at][1:-1].split(",") for row in rows], float) for at in (1, 4))
    assert np.isclose(points[:, None], fruit().points, rtol=1e-3).all(axis=2).any(axis=1).all()
    sums = weights[:-1, 0] + (weights[:-1, 1:] * points[1:]).sum(axis=1)
    np.testing.assert_allclose(sums, [float(row[3]) for row in rows[1:]], atol=0.01)
