"""Download, then upload: the data file, and a saved model's record of its table."""

import csv
import io

import numpy as np
import pytest
import torch

from nnlib import classifier, data, descent, perceptron
from nnlib.classifier import export
from nnlib.classifier.experiments import PRESETS
from nnlib.data.dataset import Column, Split
from nnlib.data.export import dataset_csv
from nnlib.data.generators import SHAPES
from nnlib.engine import saved_models
from nnlib.errors import InputError
from nnlib.perceptron import export as perceptron_export
from nnlib.perceptron.settings import Settings as PerceptronSettings

WORDS = [
    "+ve",
    "-ve",
    "=1+1",
    "'x",
    "'+1",
    "a,b",
    'say "hi"',
    "größe",
    "да",
    "a;1",
    "none",
    "train",
]
NAMES = ["part", "order", "class", "id", "=sum", "'q", "a, b", "y", "größe", "size (mm)"]


def random_table(seed):
    """A file, the options with which to read it, and each column's cells as they were meant."""
    random = np.random.RandomState(seed)
    rows = random.randint(40, 90)

    def column(kind, gaps):
        if kind == "words":
            meant = random.choice(random.choice(WORDS, random.randint(2, 5), False), rows).tolist()
        elif kind == "codes":
            meant = list(map(str, random.randint(1, 4, rows)))
        else:
            meant = (random.randn(rows) * 10.0 ** random.randint(-3, 6)).tolist()
        form = {"money": "${}", "percent": "{}%", "unit": "{} kg"}.get(kind, "{}")
        meant = [None if at > 1 and random.rand() < gaps else cell for at, cell in enumerate(meant)]
        return meant, ["" if cell is None else form.format(cell) for cell in meant]

    kinds = random.choice(["words", "codes", "number", "money", "percent", "unit"], 5)
    names = random.choice(NAMES, 7, replace=False).tolist()
    plan = [("number", 0), *((kind, 0.15) for kind in kinds), (kinds[0], 0)]
    made = {name: column(*each) for name, each in zip(names, plan, strict=True)}
    order, file = random.permutation(names).tolist(), io.StringIO()
    csv.writer(file).writerows(zip(*([name, *made[name][1]] for name in order), strict=True))
    codes = [name for name, kind in zip(names[1:], kinds, strict=False) if kind == "codes"]
    options = {"label": names[-1], "features": names[:-1], "categories": codes}
    return file.getvalue().encode(), options, {name: made[name][0] for name in names[:-1]}


def downloaded(run):
    return dataset_csv(run.problem.dataset, run.problem.test, run.problem.train)


def preparation_of(run):
    """After a journey through a file that PyTorch opens safely."""
    problem = run.problem
    plain = data.Preparation.of(problem.dataset, problem.train).to_plain()
    saved = saved_models.to_bytes("classifier", run.raw_layers, preparation=plain)
    contents = torch.load(io.BytesIO(saved), weights_only=True)
    assert (contents["format"], contents["preparation"]) == (2, plain)
    return data.Preparation.from_plain(saved_models.read(saved, "classifier")[1]["preparation"])


def assert_same_problem(again, problem):
    for name in "label_name", "feature_names", "classes", "regression":
        assert getattr(again.dataset, name) == getattr(problem.dataset, name)
    assert np.array_equal(again.dataset.points, problem.dataset.points)
    assert np.array_equal(again.dataset.labels, problem.dataset.labels)
    assert np.array_equal(again.train, problem.train) and np.array_equal(again.test, problem.test)


def assert_comes_back(run):
    table = data.open_table(downloaded(run))
    other_split = run.settings.replace(sample=77, train_share=0.8)
    again = classifier.train(other_split, table.read().dataset)
    assert table.label_is_settled
    assert_same_problem(again.problem, run.problem)
    assert np.array_equal(again.outputs, run.outputs) and again.test_accuracy == run.test_accuracy
    assert downloaded(again) == downloaded(run)
    for dataset in table.read().dataset, preparation_of(run).dataset(table):
        loaded = export.load(export.model_bytes(run), other_split, dataset)
        assert loaded.outputs == pytest.approx(run.outputs, abs=1e-4)


def assert_model_comes_back(run, dataset=None, table=None):
    """With no settings, so the file alone must bring all that it needs."""
    loaded = classifier.load(export.model_bytes(run), None, dataset, table)
    assert_same_problem(loaded.problem, run.problem)
    assert loaded.steps.tolist() == [0]
    assert loaded.outputs == pytest.approx(run.outputs, abs=1e-4)
    assert (loaded.loss, loaded.test_accuracy) == pytest.approx((run.loss, run.test_accuracy), 1e-4)


@pytest.mark.parametrize("seed", range(16))
def test_a_random_mixed_table_comes_back_exactly(seed):
    content, options, meant = random_table(seed)
    dataset = data.read_table(content, header=True, **options)
    for name, values in dataset.cells():
        assert [None if v == "" or v != v else v for v in values.tolist()] == meant[name]
    run = classifier.train(classifier.Settings(steps=100, sample=seed), dataset)
    assert_comes_back(run)

    preparation, table = preparation_of(run), data.open_table(content, header=True)
    points = run.problem.dataset.points
    assert_model_comes_back(run, dataset)
    misread = table.read(options["features"][0], options["features"][1:]).dataset
    assert_model_comes_back(run, misread, table)
    assert np.array_equal(preparation.points(table), points)
    assert np.array_equal(preparation.row({name: meant[name][5] for name in meant}), points[5])
    assert np.array_equal(preparation.scale.apply(points), run.problem.inputs(points))
    if not dataset.regression:
        first = perceptron.train(PerceptronSettings(steps=200), dataset)
        again = perceptron.train(first.settings, data.read_table(downloaded(first)))
        assert_same_problem(again.problem, first.problem)
        assert np.array_equal(again.weights, first.weights)
        loaded = perceptron.load(perceptron_export.model_bytes(first), None, misread, table)
        assert_same_problem(loaded.problem, first.problem)
        assert loaded.weights == pytest.approx(first.weights)


@pytest.mark.parametrize("changes", [*PRESETS.values(), *({"dataset": name} for name in SHAPES)])
def test_built_in_data_comes_back_exactly(changes):
    run = classifier.train(classifier.Settings(**changes | {"steps": 100}))
    assert_comes_back(run)
    assert_model_comes_back(run)


@pytest.mark.parametrize("changes", [{}, {"hidden": (3,), "batch_size": 5}])
def test_a_curve_comes_back_exactly(changes):
    run = descent.train(descent.Settings(**changes))
    again = descent.train(run.settings.replace(train_share=0.5), data.read_table(downloaded(run)))
    assert_same_problem(again.problem, run.problem)
    assert again.loss == run.loss


def test_a_curve_drops_rows_that_lack_its_input():
    split = Split(np.array([3, 1, 0]), np.array([2]))
    gappy = data.Dataset(
        [1, np.nan, 3, 4], [5, 6, 7, 8], columns=[Column("x")], regression=True, split=split
    )
    problem = descent.train(dataset=gappy).problem
    assert (problem.y[problem.train].tolist(), problem.y[problem.test].tolist()) == ([8, 5], [7])


@pytest.mark.parametrize("name", PerceptronSettings.control("dataset").choices)
def test_the_perceptrons_own_points_come_back_exactly(name):
    run = perceptron.train(PerceptronSettings(dataset=name))
    again = perceptron.train(run.settings, data.read_table(downloaded(run)))
    assert_same_problem(again.problem, run.problem)
    assert np.array_equal(again.weights, run.weights) and again.updates == run.updates


def test_a_data_file_of_the_first_release_keeps_its_label_and_split():
    table = data.open_table(b"class,part,kind\n1,train,'+ve\n2,test,'-ve\n1,train,'-ve\n")
    dataset = table.read().dataset
    assert (dataset.feature_names, dataset.classes) == (("class",), ("+ve", "-ve"))
    assert dataset.split.test.tolist() == [1]
    assert table.read(keep_split=False).dataset.split is None


@pytest.fixture(scope="module")
def fruit():
    rows = "70 mm,red,apple\n50 mm,yellow,lemon\n" * 4
    dataset = data.read_table(f"width,colour,kind\n{rows}".encode())
    return preparation_of(classifier.train(classifier.Settings(steps=1), dataset))


def test_another_table_gets_the_models_own_categories_and_fills(fruit):
    table = data.open_table(b"note;colour;width;kind\nx;Yellow;5,5;lemon\ny;yellow;;lemon\n")
    assert fruit.points(table).tolist() == [[5.5, 1], [60, 1]]
    dataset = fruit.dataset(table).filled_from(np.array([0]))
    assert (dataset.points[1, 0], dataset.classes) == (60, ("apple", "lemon"))


def test_a_typed_row_may_have_a_unit_a_decimal_comma_or_a_gap(fruit):
    assert fruit.row({"width": " 6,5 mm", "colour": ""}).tolist() == [6.5, 0.5]
    with pytest.raises(InputError, match="Column “width”: “wide” is not a number in mm"):
        fruit.row({"width": "wide", "colour": "red"})
    with pytest.raises(InputError, match="“1,200” could be read in two ways: leave out"):
        fruit.row({"width": "1,200", "colour": "red"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("width,kind\n7,apple\n5,lemon", "no column “colour”"),
        ("width,colour\n7,red\n5,red", "no column “kind”"),
        ("width,colour,kind\n7,red,apple\n5,blue,lemon", "Line 3, column “colour”: “blue” is not"),
        ("width,colour,kind\n7,red,apple\n5,red,plum", "column “kind”: “plum” is not one of apple"),
        (
            "width,colour,kind\n7 cm,red,apple\n5 cm,red,lemon",
            "“width”: “7 cm” is not a number in mm",
        ),
    ],
)
def test_a_table_that_does_not_fit_is_refused_by_its_column(fruit, content, cause):
    with pytest.raises(InputError, match=cause):
        fruit.dataset(data.open_table(content.encode(), header=True))


@pytest.mark.parametrize(
    "damage", [{"fills": [1.0]}, {"spread": [0, 1]}, {"mean": [np.nan, 0]}, {"columns": 3}]
)
def test_a_damaged_record_is_refused(fruit, damage):
    with pytest.raises(InputError, match="damaged"):
        data.Preparation.from_plain(fruit.to_plain() | damage)


def test_a_later_format_is_refused():
    file = io.BytesIO()
    torch.save({"format": 3, "state_dict": {}}, file)
    with pytest.raises(InputError, match="newer release"):
        saved_models.read(file.getvalue(), "classifier")
