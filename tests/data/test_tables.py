import csv
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from nnlib import data
from nnlib.data.export import dataset_csv, to_csv
from nnlib.data.preparation import Scale, split

NAMES = ["length", "größe", "kind"]
POINTS = [[1.5 + row, 0.25 * row - 2] for row in range(12)]
LABELS = ["café"] * 6 + ["tea"] * 6
ROWS = [[*map(str, point), label] for point, label in zip(POINTS, LABELS, strict=True)]


def text(rows=ROWS, separator=",", names=NAMES, end="\n"):
    return "".join(separator.join(row) + end for row in ([names] if names else []) + rows)


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def changed(row, column, cell):
    rows = [list(each) for each in ROWS]
    rows[row][column] = cell
    return rows


NUMBERED = [[str(at), *row] for at, row in enumerate(ROWS)]
CELLS = [[*point, label] for point, label in zip(POINTS, LABELS, strict=True)]
FORMS = {
    "plain": text(),
    "tabs": text(separator="\t"),
    "semicolons and decimal commas": text(separator=";").replace(".", ","),
    "tabs and decimal commas": text(separator="\t").replace(".", ","),
    "quoted decimal commas": text(
        [[f'"{cell.replace(".", ",")}"' for cell in row] for row in ROWS]
    ),
    "aligned": text([[cell.rjust(9) for cell in row] for row in ROWS], " "),
    "single spaces": text(separator=" "),
    "spaces and decimal commas": text(separator="  ").replace(".", ","),
    "byte-order mark": text().encode("utf-8-sig"),
    "windows": text(end="\r\n").encode("cp1252"),
    "utf-16": text(separator="\t", end="\r\n").encode("utf-16"),
    "old mac line ends": text(end="\r"),
    "titles": "Drinks, 2024\nMeasured twice\n\n" + text(),
    "padded title": "Drinks;;\n;;\n" + text(separator=";"),
    "aligned with a title": "A table of drinks that we measured\n" + text(separator=" "),
    "blank rows": text(end="\n\n,,\n"),
    "spaces round cells": text(separator=" , "),
    "trailing separators": text(end=",\n"),
    "excel hint": "sep=;\n" + text(separator=";"),
    "footnote": text() + "Source: our own\n",
    "case and spacing": text(changed(7, 2, " T EA")),
    "true minus": text().replace("-", "−"),
    "unnamed index": text(NUMBERED, names=["", *NAMES]),
    "index with no heading at all": text(NUMBERED, " "),
    "id column": text(NUMBERED, names=["Id", *NAMES]),
    "workbook": workbook([["Notes"]], [["Drinks"], [], NAMES, *CELLS]),
}


def read(content, **options):
    return data.read_table(content.encode() if isinstance(content, str) else content, **options)


@pytest.mark.parametrize("form", FORMS)
def test_files_as_people_save_them_read_like_a_clean_one(form):
    dataset = read(FORMS[form])
    assert dataset.points.tolist() == POINTS
    assert dataset.labels.tolist() == LABELS
    assert [*dataset.feature_names, dataset.label_name] == NAMES


@pytest.mark.parametrize("start", ["", "Drinks\n", "0,1,2\n"])
def test_without_names_no_row_is_lost(start):
    assert read(start + text(names=None)).points.tolist() == POINTS


def test_numeric_labels_are_numbers():
    rows = [
        [*row[:2], label] for row, label in zip(ROWS, ["-1", "1", "1.0", "+1"] * 3, strict=True)
    ]
    assert read(text(rows, names=None)).classes == (-1, 1)


def test_labels_that_mix_words_and_numbers_lose_no_rows():
    rows = [[str(at), str(at % 7), "many" if at < 20 else "1"] for at in range(60)]
    for names in NAMES, None:
        assert read(text(rows, names=names), header=None if names else False).labels.tolist() == [
            row[2] for row in rows
        ]


def test_a_label_in_the_first_column_is_found():
    assert read(text([row[::-1] for row in ROWS], names=NAMES[::-1])).labels.tolist() == LABELS


@pytest.mark.parametrize("gap", ["", "NA", "?", "n/a"])
def test_only_a_gap_in_a_chosen_column_drops_a_row(gap):
    table = data.open_table(text(changed(0, 1, gap)).encode())
    assert table.read().left_out == {"größe": 1}
    assert "Left out 1 row: 1 with no größe" in table.read().summary
    assert len(table.read(features=["length"]).dataset) == 12


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "at least two rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"\xd0\xcf\x11\xe0", r"\.xls"),
        (text(changed(0, 0, "12 cm")), "Line 2, column “length”: “12 cm” is not a number"),
        (text(changed(3, 0, "1e99")), "Line 5.*too large"),
        (text(changed(3, 0, "1,5")), "Line 5 has 4 cells"),
        (text(changed(3, 0, ""), " "), "Line 5 has 2 cells"),
        (text(changed(3, 2, '"tea')), "quotation mark"),
        (text(names=["2019", "2020", "kind"]), "Line 1 could be column names or data"),
        (text([*ROWS, ["84", "-7.5", "Total"]]), "Line 14 looks like a row of totals"),
        ("a\tb\n1,234\tx\n5,678\ty\n", "“1,234” could have a decimal mark or a thousands mark"),
        ("a,b\nx,y\nz,w\n", "No column holds numbers"),
    ],
)
def test_trouble_gets_a_message_naming_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_options_settle_what_is_ambiguous():
    unsure = "a\tb\n1,234\tx\n5,678\ty\n"
    assert read(unsure, decimal=",").points.ravel().tolist() == [1.234, 5.678]
    assert read(unsure, decimal=".").points.ravel().tolist() == [1234, 5678]
    assert read(text(names=["2019", "2020", "kind"]), header=True).feature_names == ("2019", "2020")


def test_limits():
    assert len(read("x,y\n" + "1,0\n2,1\n" * 50_000)) == 100_000
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", bytes(61 * 2**20))
    for content, cause in [
        ("x,y\n" + "1,0\n" * 100_001, "100,000 rows"),
        (("1," * 200 + "0\n") * 3, "200 columns"),
        (b"1" * (10 * 2**20 + 1), "10 MB"),
        (bomb.getvalue(), "unpacks"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read(content)


def test_the_split_is_shuffled_and_stratified():
    dataset = data.Dataset(np.arange(100)[:, None], [0] * 80 + [1] * 19 + [2])
    train, test = split(dataset, 0.5, seed=0)
    assert np.bincount(dataset.labels[train]).tolist() == [40, 10, 1]
    assert sorted([*train, *test]) == list(range(100))
    assert (np.diff(dataset.labels[train]) < 0).any()


def test_a_constant_column_is_not_blown_up():
    assert np.abs(Scale.of(np.full((7, 1), 0.1)).apply(np.array([[0.2]]))) < 1


def test_exported_text_stays_text_and_numbers_stay_numbers():
    exported = to_csv([("=name", ["=1+1", "-1", "@x", "+a", "ok"]), ("n", [-1.0, np.nan, 2, 3, 4])])
    rows = list(csv.reader(io.StringIO(exported.decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "-1", "'@x", "'+a", "ok"]
    assert [row[1] for row in rows[1:3]] == ["-1.0", ""]


def test_exported_data_reads_back():
    dataset = data.generate("moons", 50)
    again = read(dataset_csv(dataset, np.arange(25)))
    assert (again.points == dataset.points).all() and (again.labels == dataset.labels).all()
