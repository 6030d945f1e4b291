import openpyxl
import pytest

from support import cli
from unilemma.formats.sheets import read_sheet


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv", "sheet.tsv"])
def test_a_suggested_sheet_goes_straight_to_train(write, tmp_path, name):
    text, sheet = write("text", '=a "koki" ir te, 12 koki.\n- Tur ir koks.\n'), tmp_path / name
    command = (
        "suggest",
        "--language",
        "lv",
        "--text",
        text,
        "--tokenized",
        "--tables",
        write("t", "koks\tkoks\nbūt\tir\n"),
    )
    cli(*command, "--labelled", write("done", "te,\tte\n"), "--output", sheet)
    rows = {
        row.cells[0]: row.cells[1:] for row in read_sheet(sheet, ("form", "lemma", "left", "right"))
    }
    assert set(rows) == {"=a", '"koki"', "ir", "koki.", "Tur", "koks."}
    assert rows["ir"][0] == "būt" and rows["Tur"][1:] == ["-", "ir koks."]
    assert "exists already" in cli(*command, "--output", sheet, fails=True).stderr
    if name.endswith("xlsx"):
        book = openpyxl.load_workbook(sheet)
        assert all(cell.data_type != "f" for row in book.active for cell in row)
        book.save(sheet)
    assert (
        "6 words of 6 types"
        in cli(
            "train",
            "--language",
            "lv",
            "--system",
            "baseline",
            "--labelled",
            sheet,
            "--output",
            tmp_path / "m",
        ).stderr
    )
