"""The fold in which a viewer brings a table."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

ROWS = [[at + 1, "FM"[at % 2], 20 + 7 * at % 31, f"{at % 9}%", int(at % 5 < 2)] for at in range(40)]
SHOP = [["CustomerId", "gender", "age", "share", "bought"], *ROWS]
TEXT = "\n".join(",".join(map(str, row)) for row in SHOP)


def paste(viewer, text):
    viewer.page.get_by_role("textbox", name="Or paste one").fill(text)
    with viewer.rerun():
        viewer.page.keyboard.press("Control+Enter")


def test_the_page_asks_for_the_label_and_remembers_removed_features(visit):
    viewer = visit("classifier?steps=100&tab=your_data")
    paste(viewer, TEXT)
    viewer.sees("“bought” is a guess")
    viewer.sees("left out: it identifies the rows")
    with viewer.new_scene():
        viewer.panel.get_by_role("button", name="Remove share").click()
    viewer.sees("Predicting bought from 2 columns")
    viewer.choose("Label", "age")
    viewer.sees(
        "Predicting age from 2 columns. Read 40 rows, 2 features and a number from 20 to 50"
    )
    expect(viewer.panel.get_by_text("is a guess")).to_have_count(0)


def test_a_refused_paste_leaves_the_earlier_table_and_stays_in_its_box(visit):
    viewer = visit("perceptron?tab=your_data")
    paste(viewer, TEXT)
    viewer.sees("Predicting bought")
    shown, bad = viewer.query["table"], 'a,b\n1,x\n2,"y\n3,x'
    paste(viewer, bad)
    viewer.sees("Line 3 opens a quotation mark")
    expect(viewer.page.get_by_role("combobox", name="Label")).to_have_value("bought")
    viewer.fold("Code")
    viewer.fold("Your data")
    expect(viewer.page.get_by_role("textbox", name="Or paste one")).to_have_value(bad)
    assert viewer.query["table"] == shown


def test_unsure_letters_are_asked_about_and_a_curve_takes_one_column(visit):
    viewer = visit("descent?tab=your_data")
    rows = "".join(f"{at % 9};{at % 7};{at};{'ab'[at % 2]}\n" for at in range(40))
    viewer.upload("plants.csv", f"año;tamaño;peso;tipo\n{rows}".encode("cp1252"))
    viewer.sees("several alphabets")
    viewer.settle()
    viewer.choose("Encoding", "Western European")
    viewer.sees("“peso” is a guess")
    expect(viewer.page.get_by_role("combobox", name="Input", exact=True)).to_have_value("año")
    viewer.settle()
    viewer.choose("Input", "tamaño")
    expect(viewer.panel.get_by_role("row", name="tamaño a number")).to_be_visible()


def test_a_sheet_is_chosen_and_a_removed_file_goes_out_of_use(visit):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in ("All", SHOP), ("Some", SHOP[:21]):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    viewer = visit("perceptron?tab=your_data")
    opening = viewer.figures
    with viewer.new_scene():
        viewer.upload("shop.xlsx", file.getvalue())
    viewer.sees("Read 40 rows")
    viewer.choose("Sheet", "Some")
    viewer.sees("Read 20 rows")
    with viewer.new_scene():
        viewer.panel.get_by_role("button", name="Remove shop.xlsx").click()
    assert "table" not in viewer.query and viewer.figures == opening
    viewer.press("Undo")
    viewer.sees("Read 20 rows")


def test_the_data_file_gives_the_same_figures_again(visit):
    viewer = visit("classifier?steps=1000&tab=take_home")
    figures, file = viewer.figures, viewer.download("data.csv")
    viewer.fold("Your data")
    with viewer.new_scene():
        viewer.upload("data.csv", file)
    viewer.sees("Keep the file's training and test rows")
    assert viewer.figures == figures


def test_the_first_screen_asks_and_a_typed_row_is_predicted(visit):
    viewer = visit("classifier?tab=your_data")
    opening = viewer.figures
    paste(viewer, TEXT)
    expect(viewer.stage).to_contain_text("Predicting bought from 3 columns.Guessing gives 60.0%.")
    assert viewer.query["steps"] == "4000"
    viewer.choose("Which column should be predicted?", "age")
    expect(viewer.stage).to_contain_text("Predicting age from 3 columns.")
    expect(viewer.button("That one")).to_have_count(0)

    viewer.fold("Results")
    with viewer.rerun():
        viewer.panel.get_by_text("Predict a new row").click()
    viewer.choose("gender", "M")
    viewer.sees("gender = M: 1")
    viewer.sees("Predicted age:")
    viewer.fold("Take home")
    assert viewer.download("predictions.csv").decode("utf-8-sig").startswith("CustomerId,gender")
    figures, model = viewer.figures, viewer.download("classifier.pth")
    with viewer.new_scene():
        viewer.upload("classifier.pth", model)
    assert viewer.figures == figures
    with viewer.new_scene():
        viewer.button("Unload the model").click()
    with viewer.new_scene():
        viewer.button("Circle").click()
    assert viewer.figures == opening and set(viewer.query) == {"tab"}


def test_a_loaded_model_brings_its_dataset_and_outlasts_another(visit):
    viewer = visit("classifier?dataset=spirals&steps=1000&tab=take_home")
    figures, model = viewer.figures, viewer.download("classifier.pth")
    viewer.open("classifier?tab=take_home")
    with viewer.new_scene():
        viewer.upload("classifier.pth", model)
    assert viewer.figures == figures
    with viewer.new_scene():
        viewer.button("Circle").click()
    assert "model" in viewer.query
