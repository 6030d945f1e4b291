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


def suggested(*arguments):
    rows = cli("suggest", "--language", "xx", "--tokenized", *arguments).stdout.splitlines()
    return [row.split("\t") for row in rows]


def test_cleared_rows_are_not_suggested_again(write):
    text = write("text", "cats chase dogs and birds\n")
    done = write("done.csv", "form,lemma\ncats,cat\nDogs,\nand,\n")
    assert {row[0] for row in suggested("--text", text, "--labelled", done)[1:]} == {
        "chase",
        "birds",
    }


def test_frequent_and_unlike_words_come_first(write):
    tables = write("t", "walk\twalks\nwalk\twalked\nsing\tsang\nbe\tis\n")
    text = write("text", "walks walked\n" * 9 + "sang\n" * 7)
    header, *rows = suggested("--text", text, "--tables", tables, "--types", "2")
    assert header[-2:] == ["confidence", "alternatives"]
    assert sorted(row[1] for row in rows) == ["sing", "walk"]
