"""The classifier on a user's table: its defaults, its units, and using the result."""

import csv
import io

import numpy as np
import pytest
import torch

from nnlib import classifier, data
from nnlib.classifier import export
from nnlib.classifier.view.scene import scene
from nnlib.classifier.view.screen import Screen
from nnlib.data.export import dataset_csv
from nnlib.data.predictions import predictions_csv
from nnlib.errors import InputError
from nnlib.ui.state import State

RANDOM = np.random.RandomState(0)
AREA, NOISE, TOWN = RANDOM.randint(40, 160, 200), RANDOM.rand(200), RANDOM.randint(0, 3, 200)
PRICE = 2_000 * AREA + 30_000 * TOWN
HOMES = "id,area,noise,town,price\n" + "".join(
    f"{at + 1},{AREA[at]},{NOISE[at]:.2f},{['Ayr', 'Ely', '=Rye'][TOWN[at]]},${PRICE[at]}\n"
    for at in range(200)
)


@pytest.fixture(scope="module")
def homes():
    return classifier.train(dataset=data.read_table(HOMES.encode()))


def test_a_table_has_its_own_defaults_and_a_lessons_data_file_keeps_the_recipe(homes):
    assert (homes.settings.steps, homes.settings.start) == (4_000, "xavier")
    run = classifier.train()
    file = dataset_csv(run.problem.dataset, run.problem.test, run.problem.train)
    assert classifier.train(dataset=data.read_table(file)).loss == run.loss


def test_a_regression_is_in_its_own_units(homes):
    rows = homes.problem.test
    answers = homes.model(torch.tensor(homes.problem.dataset.points).float()).detach()[:, 0].numpy()
    assert homes.predictions == pytest.approx(answers, rel=1e-4)
    error = np.mean((answers - PRICE)[rows] ** 2)
    assert homes.test.losses[-1] == pytest.approx(error, rel=1e-3)
    assert homes.test_accuracy == pytest.approx(1 - error / PRICE[rows].var(), rel=1e-4)
    assert homes.test_accuracy > 0.98


@pytest.mark.parametrize("label", ["price", "town"])
def test_the_script_prints_the_pages_loss_and_score(capsys, label):
    dataset = data.read_table(HOMES.encode(), label)
    run = classifier.train(classifier.Settings.suited_to(dataset).replace(steps=100), dataset)
    exec(export.script(run), {"__name__": "__main__"})
    printed = capsys.readouterr().out.split()
    assert float(printed[1]) == pytest.approx(run.loss, rel=1e-3)
    assert float(printed[-1]) == pytest.approx(run.test_accuracy, abs=0.001)


def test_reliance_is_what_shuffling_a_column_costs(homes):
    """Shuffling a term of a sum adds twice its variance to the squared error."""
    falls, rows = classifier.reliance(homes), homes.problem.test
    terms = {"area": 2_000 * AREA, "town": 30_000 * TOWN, "noise": 0 * NOISE}
    expected = {name: 2 * term[rows].var() / PRICE[rows].var() for name, term in terms.items()}
    assert list(falls) == list(expected) and falls == pytest.approx(expected, rel=0.15, abs=0.01)


def test_the_stage_says_what_is_predicted_and_what_guessing_gives():
    rows = "".join(f"{at % 7},{'abc'[at % 3]},{'no' if at % 4 else 'yes'}\n" for at in range(40))
    run = classifier.train(dataset=data.read_table(f"size,kind,sold\n{rows}".encode()))
    said = {each.label: set(each.texts) for each in scene(run).acts[0].readouts}
    assert said["Predicting sold from 2 columns."] == {"Guessing gives 75.0%."}


def test_every_row_is_downloaded_with_its_prediction(homes):
    table = data.open_table(f"{HOMES}201,100,0.5,Ely,\n202,100,0.5,Oban,\n203,,,,\n".encode())
    file = predictions_csv(table, homes.problem.dataset, homes.problem.train, homes.predict)
    rows = list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))
    assert [row["id"] for row in rows] == [str(at + 1) for at in range(203)]
    assert {row["town"] for row in rows[:200]} == {"Ayr", "Ely", "'=Rye"}
    tested = [at for at, row in enumerate(rows) if row["used for"] == "test"]
    assert tested == sorted(homes.problem.test) and rows[200]["used for"] == "left out"
    predicted = [float(row["predicted price"]) for row in rows[:202]]
    assert predicted == pytest.approx([*PRICE, 230_000, 230_000], abs=25_000)
    assert rows[202]["predicted price"] == ""


def test_downloaded_predictions_are_neither_the_label_nor_features(homes):
    table = data.open_table(HOMES.encode())
    file = predictions_csv(table, homes.problem.dataset, homes.problem.train, homes.predict)
    again = data.read_table(file)
    assert (again.label_name, list(again.spans)) == ("price", ["area", "noise", "town"])


def test_a_saved_model_takes_another_table_with_its_own_fills_and_categories(homes):
    other = data.read_table(b"town,noise,area,price\nEly,0.5,,1\nEly,0.5,100,2\nAyr,0.1,50,3\n")
    loaded = classifier.load(export.model_bytes(homes), dataset=other)
    usual = AREA[homes.problem.train].mean()
    expected = [2_000 * usual + 30_000, 230_000, 100_000]
    assert loaded.predictions == pytest.approx(expected, abs=15_000)
    with pytest.raises(InputError, match="needs the column “town”"):
        classifier.load(
            export.model_bytes(homes), dataset=data.read_table(b"area,noise,price\n5,2,3\n9,5,1")
        )


def test_a_tables_defaults_leave_with_it_and_the_viewers_own_stay(homes):
    state = State("classifier", Screen, {"l2": "0.04", "steps": "700"})
    state.update(table="a1", **state.screen.suiting(homes.problem.dataset))
    assert (state.screen.start, state.screen.steps) == ("xavier", 700)
    state.update(learning_rate=0.001, loss="half_squared")
    state.update(table="b2", **state.screen.suiting(homes.problem.dataset))
    assert (state.screen.start, state.screen.learning_rate) == ("xavier", 0.001)
    state.update(table="")
    assert state.address == {"l2": "0.04", "steps": "700", "loss": "half_squared"}
    state.undo()
    assert (state.screen.table, state.screen.start) == ("b2", "xavier")


@pytest.mark.parametrize("model", ["", "c3"])
def test_undo_to_an_earlier_table_keeps_its_defaults_and_a_loaded_model(homes, model):
    state = State("classifier", Screen, {})
    state.update(table="a1", **state.screen.suiting(homes.problem.dataset))
    state.update(model=model)
    first = state.screen
    state.update(table="b2", **state.screen.suiting(homes.problem.dataset))
    state.undo()
    assert state.screen == first and first.steps == 4_000
