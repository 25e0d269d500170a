"""What is predicted, and what becomes of every other column."""

import numpy as np
import pytest
import torch

from nnlib import classifier, data, perceptron
from nnlib.classifier.problem import pose

ROWS = 60
SIZE = [round(10 + 7 * np.sin(at), 1) for at in range(ROWS)]
KIND = ["no", "yes", "yes"] * (ROWS // 3)


def opened(**columns):
    rows = zip(*([name, *cells] for name, cells in columns.items()), strict=True)
    return data.open_table("\n".join(",".join(f'"{c}"' for c in row) for row in rows).encode())


def cycled(*cells):
    return [cells[at % len(cells)] for at in range(ROWS)]


def test_every_column_of_a_churn_table_is_accounted_for():
    table = opened(
        RowNumber=np.arange(1.0, ROWS + 1),
        CustomerId=[15_000_000 + 7919 * at % 1000 for at in range(ROWS)],
        Surname=[f"name{at}" for at in range(ROWS)],
        Region=cycled("north", "south", "coast", ""),
        Gender=cycled("F", "M"),
        Bank=cycled("ours"),
        Street=[f"road {at % 40}" for at in range(ROWS)],
        Ticket=[f"PC {at}" if at % 4 == 0 else 3 * at for at in range(ROWS)],
        Paid=[100 + 37 * at % 61 for at in range(ROWS)],
        Exited=cycled(0, 1, 1, 0, 1),
    )
    reading = table.read()
    assert table.label_is_settled and reading.headline == "Predicting Exited from 3 columns."
    assert reading.uses == {
        "Exited": "the label: 2 classes: 0 (24), 1 (36)",
        "Paid": "a number",
        "Region": "3 categories; 15 gaps filled",
        "Gender": "2 categories",
        "RowNumber": "left out: it identifies the rows",
        "CustomerId": "left out: it identifies the rows",
        "Surname": "left out: it identifies the rows",
        "Bank": "left out: it has only one value",
        "Street": "left out: its 40 different values are too many for categories",
        "Ticket": "left out: it mixes numbers with text such as “PC 0”",
    }
    names = "Paid", "Region = coast", "Region = north", "Region = south", "Gender = M"
    assert reading.dataset.feature_names == names
    assert reading.dataset.points[:2].tolist() == [[100, 0, 1, 0, 0], [137, 0, 0, 1, 1]]
    assert table.read(features=["CustomerId"]).unused["Paid"] == "it was not chosen"


@pytest.mark.parametrize(
    ("names", "label", "settled"),
    [
        ("gender age bought", "bought", False),
        ("Species b c", "Species", True),
        ("survived class c", "survived", False),
        ("a default job", "default", False),
        ("a b result", "result", True),
        ("x y colour", "colour", False),
    ],
)
def test_the_label_is_the_one_with_a_conventional_name_or_else_the_last(names, label, settled):
    cells = cycled("p", "q"), cycled(1, 2, 3), cycled(0, 1, 1, 1, 0)
    table = opened(**dict(zip(names.split(), cells, strict=True)))
    assert (table.guess_label(), table.label_is_settled) == (label, settled)


def test_a_copy_of_the_label_is_left_out_unless_it_is_asked_for():
    table = opened(size=SIZE, alive=[kind[0] for kind in KIND], kind=KIND)
    assert table.read().dataset.feature_names == ("size",)
    assert table.read().warning == "“alive” alone gives the label away, so it is left out."
    assert table.read(features=["size", "alive"]).warning == "“alive” alone gives the label away."


@pytest.mark.parametrize(
    ("clue", "label"),
    [
        (SIZE, ["pass" if size > 10 else "fail" for size in SIZE]),
        (cycled("F", "A", "B"), KIND),
        (SIZE, [32 + 1.8 * size for size in SIZE]),
    ],
)
def test_a_column_that_decides_the_label_is_named_and_kept(clue, label):
    reading = opened(other=cycled(1, 2, 3, 4), clue=clue, label=label).read()
    assert reading.giveaways == ["clue"] and reading.unused == {}


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["64%", "7.5%", "-1%", "0"], [64, 7.5, -1, 0], "%"),
        (["$1,448", "$950", "-$5", "($20)"], [1448, 950, -5, -20], "$"),
        (["$ 1,448.50", "$-3.25", "$(2.00)"], [1448.5, -3.25, -2], "$"),
        (["1.448,50 €", "3,20 €"], [1448.5, 3.2], "€"),
        (["1.200\u00a0€", "950\u00a0€"], [1200, 950], "€"),
        (["39.1 mm", "40mm", "40.9 mm"], [39.1, 40, 40.9], "mm"),
        (["52 m2", "22 m2"], [52, 22], "m2"),
        (["-3 °C", "21 °C"], [-3, 21], "°C"),
    ],
)
def test_percentages_money_and_units_are_numbers(cells, values, unit):
    dataset = opened(amount=cycled(*cells), kind=KIND).read().dataset
    assert dataset.points[: len(values), 0] == pytest.approx(values)
    assert dataset.columns[0].unit == unit


@pytest.mark.parametrize("cells", [("0", "1", "2", "3+"), ("1st", "2nd", "3rd"), ("False", "True")])
def test_values_that_only_resemble_numbers_are_categories(cells):
    assert opened(a=cycled(*cells), kind=KIND).read().dataset.columns[0].categories == cells


def test_money_that_disagrees_with_the_other_columns_gets_a_question():
    content = b"hours;fee;kind\n6,3;$1,050;a\n9,5;$2,378;b\n"
    with pytest.raises(ValueError, match="could have a decimal mark"):
        data.read_table(content)
    assert data.read_table(content, decimal=".").points.tolist() == [[6.3, 1050], [9.5, 2378]]


def test_numbers_can_be_declared_codes():
    dataset = opened(area=cycled(1, 2, 7), kind=KIND).read(categories=["area"]).dataset
    assert dataset.points[:3].tolist() == np.eye(3).tolist()


@pytest.mark.parametrize("start", ["sky,wind,play\n", "Tennis\nsky,wind,play\n", ""])
def test_a_table_of_text_alone_is_learnt(start):
    rows = "sun,weak,yes\nrain,weak,yes\nsun,strong,yes\nrain,strong,no\n" * 10
    dataset = data.read_table((start + rows).encode())
    assert dataset.points.tolist() == [[1, 1], [0, 1], [1, 0], [0, 0]] * 10
    assert perceptron.train(dataset=dataset).errors == 0


def test_numbers_inside_words_do_not_make_spaces_the_separator():
    rows = "1 - 200 DM,yes\nover 200 DM,no\n" * 5
    assert data.read_table(f"balance,kind\n{rows}".encode()).classes == ("no", "yes")


def test_case_is_kept_when_it_is_all_that_tells_classes_apart():
    assert opened(size=SIZE, gene=cycled("AA", "Aa", "aa")).read().dataset.classes == (
        "AA",
        "Aa",
        "aa",
    )
    table = opened(size=SIZE, kind=cycled("a", "a", "A", "b"))
    assert table.read().dataset.classes == ("a", "b") and "“A” for “a”" in table.read().summary
    assert table.read(merge_spellings=False).dataset.classes == ("A", "a", "b")


@pytest.mark.parametrize(
    "posed",
    [
        lambda dataset: pose(classifier.Settings(), dataset),
        lambda dataset: perceptron.train(dataset=dataset).problem,
    ],
)
def test_gaps_are_filled_from_the_training_rows_alone(posed):
    sizes = np.where(np.arange(ROWS) % 7 == 0, np.nan, SIZE)
    colours = np.array(cycled("red", "red", "blue", "?", "red"))
    problem = posed(opened(size=sizes, colour=colours, kind=KIND).read().dataset)
    kept = ~np.isnan(sizes) | (colours != "?")
    sizes, colours, points = sizes[kept], colours[kept], problem.dataset.points
    assert points[np.isnan(sizes), 0] == pytest.approx(np.nanmean(sizes[problem.train]))
    known = [colour == "red" for colour in colours[problem.train] if colour != "?"]
    assert points[colours == "?", 1] == pytest.approx(np.mean(known))


def test_many_numbers_are_predicted_in_their_own_units():
    prices = [round(200_000 + 9_000 * size) for size in SIZE]
    table = opened(size=SIZE, rooms=cycled(1, 2, 3), price=[f"${price:,}" for price in prices])
    dataset = table.read().dataset
    assert (dataset.regression, dataset.label_unit, dataset.labels.tolist()) == (True, "$", prices)
    run = classifier.train(classifier.Settings(steps=5_000, start="xavier"), dataset)
    predicted = run.model(torch.tensor(dataset.points).float()).detach().numpy()[:, 0]
    errors, tested = (predicted - prices)[run.problem.test], dataset.labels[run.problem.test]
    assert run.test_accuracy == pytest.approx(1 - np.mean(errors**2) / tested.var(), abs=1e-4)
    assert run.test_accuracy > 0.98
    assert table.read("rooms").dataset.classes == (1, 2, 3)
    assert table.read("rooms", regression=True).dataset.regression


def test_categories_cannot_fill_the_memory():
    rows = "".join(f"name{at},{at % 2}\n" for at in range(2_000))
    with pytest.raises(ValueError, match=r"2,000 inputs.*“who”"):
        data.read_table(f"who,kind\n{rows}".encode(), features=["who"])
