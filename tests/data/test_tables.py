import csv
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from nnlib import data
from nnlib.data import cells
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
    "windows line ends": text(end="\r\n"),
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


def test_a_label_in_the_first_column_is_found_by_its_name():
    names = ["Species", "größe", "length"]
    assert read(text([row[::-1] for row in ROWS], names=names)).labels.tolist() == LABELS


@pytest.mark.parametrize("gap", ["", "NA", "?", "n/a"])
def test_a_row_is_dropped_only_if_it_lacks_the_label_or_every_feature(gap):
    table = data.open_table(text(changed(0, 1, gap)).encode())
    assert (len(table.read().dataset), table.read().gaps) == (12, {"größe": 1})
    assert "Filled 1 gap from the training rows" in table.read().summary
    assert "Left out 1 row: 1 with no größe" in table.read(features=["größe"]).summary
    assert table.read("größe").left_out == {"größe": 1}
    assert table.read(features=["length"]).gaps == {}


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
        (text(changed(3, 2, '"tea')), "Line 5 opens a quotation mark"),
        (text(changed(11, 2, '"tea')), "Line 13 opens a quotation mark"),
        (text().replace(",café", ',"café'), "Line 2 opens a quotation mark"),
        ("name,2019,2020\n" + "".join(f"s{at},{at},1\n" for at in range(9)), "Line 1 could be"),
        ("name,a,b\n" + "s,1,0\nt,2,1\n" * 3 + "Average,1.5,0.5\n", "Line 8 looks like a row"),
        ("price,kind\n1.200,a\n950,b\n1.350,a\n", "“1.200” could have a decimal mark"),
        ("size,kind\n" + "39 mm,a\n41 mm,b\n" * 5 + "4 cm,a\n", "“4 cm” is not a number in mm"),
        ("red,yes\nblue,yes\ngreen,no\n", "Line 1 could be column names or data"),
        (text(names=["2019", "2020", "kind"]), "Line 1 could be column names or data"),
        (text([*ROWS, ["84", "-7.5", "Total"]]), "Line 14 looks like a row of totals"),
        ("a\tb\n1,234\tx\n5,678\ty\n", "“1,234” could have a decimal mark or a thousands mark"),
        ("a,b\nx,y\nz,w\n", "“a” is left out: it identifies the rows"),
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


def test_a_long_file_is_refused_before_it_is_split(monkeypatch):
    monkeypatch.delattr(cells, "_split")
    with pytest.raises(ValueError, match="100,000 rows"):
        read(b"1,0\n" * 2_000_000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"12," * 3_000_000, "Line 1 is too long"),
        (b"a," * 199 + b"b\n" + b"1,0\n" * 31_000, "more than 6,000,000 cells"),
    ],
    ids=["one line", "empty cells"],
)
def test_a_small_file_cannot_make_a_huge_table(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("others", "categories"), [("EU AS", ("AS", "EU", "NA")), ("AA AB", ("AA", "AB"))]
)
def test_na_is_north_america_only_among_regions(others, categories):
    rows = [[*row, [*others.split(), "NA", ""][at % 4]] for at, row in enumerate(ROWS)]
    dataset = read(text(rows, names=[*NAMES, "place"]), label="kind")
    assert dataset.columns[2].categories == categories
    assert dataset.gaps[:4, 2].tolist() == [False, False, "NA" not in categories, True]
    typed = data.Preparation.of(dataset, range(12)).row({"length": 1, "größe": 1, "place": "NA"})
    assert typed[2:].tolist() == dataset.points[2, 2:].tolist()


def test_a_column_may_begin_far_down():
    lines = "a,b\n" + "1,x\n" * 60_000 + "2,y,late\n"
    last = cells.read_grid(lines.encode(), None, None, lambda _: None).cells.tail(2)
    assert last.to_numpy().tolist() == [["1", "x", ""], ["2", "y", "late"]]


def test_a_cell_may_end_in_a_line_break():
    rows = [[*row, '"late\n"' if at % 5 == 0 else "fine"] for at, row in enumerate(ROWS)]
    dataset = read(text(rows, names=[*NAMES, "note"]), label="kind")
    assert dataset.labels.tolist() == LABELS and dataset.columns[2].categories == ("fine", "late")


@pytest.mark.parametrize(
    ("encoding", "names", "classes"),
    [
        ("cp1251", "часы посещаемость итог", ("не сдал", "сдал")),
        ("cp1250", "godziny obecność wynik", ("nie zdał", "zdał")),
        ("cp1254", "saat katılım sonuç", ("geçti", "kaldı")),  # noqa: RUF001
        ("cp1252", "durée présence résultat", ("réussi", "échoué")),
        ("gbk", "小时 出勤 结果", ("不及格", "通过")),
        ("cp932", "時間 出席 結果", ("不合格", "合格")),
    ],
)  # fmt: skip
def test_windows_text_has_the_right_letters(encoding, names, classes):
    rows = [[*row[:2], classes[at % 2]] for at, row in enumerate(ROWS)]
    dataset = read(text(rows, ";", names.split()).encode(encoding))
    assert [*dataset.feature_names, dataset.label_name] == names.split()
    assert dataset.classes == classes


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1252", "año tamaño"), ("cp1252", "price£ weight"), ("cp1250", "délka šířka")],
)
def test_letters_that_could_be_of_several_alphabets_need_the_encoding_named(encoding, names):
    rows = [[str(at), str(at % 7), "ab"[at % 2]] for at in range(60)]
    content = text(rows, ";", [*names.split(), "kind"]).encode(encoding)
    with pytest.raises(ValueError, match=r"several alphabets.*encoding option.*CSV UTF-8"):
        read(content)
    assert read(content, encoding=encoding).feature_names == tuple(names.split())
    with pytest.raises(ValueError, match="save it as CSV UTF-8"):
        read(content, encoding="utf-8")


def test_western_text_with_few_accents_reads_once_its_encoding_is_named():
    dataset = read(text(end="\r\n").encode("cp1252"), encoding="cp1252")
    assert (dataset.feature_names, dataset.labels.tolist()) == (("length", "größe"), LABELS)


def test_a_line_of_units_is_not_taken_for_the_names():
    content = text([["mm", "mm", "name"], *ROWS])
    assert list(data.open_table(content.encode()).cells) == NAMES
    with pytest.raises(ValueError, match="Line 2, column “length”: “mm” is not a number"):
        read(content)


def test_several_rows_of_statistics_are_not_trained_on():
    statistics = [[word, "1", "2", "3"] for word in ("mean", "std", "min", "max")]
    rows = [[f"plot {at}", *row[:2], str(at)] for at, row in enumerate(ROWS)]
    with pytest.raises(ValueError, match="Line 14 looks like a row of totals"):
        read(text([*rows, *statistics], names=["plot", *NAMES]))


def test_a_sheet_of_notes_gives_way_and_any_sheet_can_be_chosen():
    notes = [["Author", "Ann"], ["Total", "none"]]
    content = workbook(notes, [NAMES, *CELLS], [NAMES, *CELLS, *CELLS])
    assert cells.sheet_names(content) == ["Sheet", "Sheet1", "Sheet2", "Sheet3"]
    assert (data.open_table(content).sheet, len(read(content))) == ("Sheet2", 12)
    assert len(read(content, sheet="Sheet3")) == 24
    with pytest.raises(ValueError, match="Sheet “Sheet1”: Line 2"):
        read(content, sheet="Sheet1")
    with pytest.raises(ValueError, match="no sheet “Data”"):
        read(content, sheet="Data")


def test_formulas_with_no_stored_results_are_accounted_for():
    content = workbook([["twice", *NAMES], *(["=B2*2", *row] for row in CELLS)])
    assert "formulas" in data.open_table(content).read().unused["twice"]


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
