"""Sheets as people save them."""

import contextlib
import csv
import datetime
import io
import lzma
import re
import unicodedata
import zipfile
from collections import Counter

import openpyxl
import pytest
import xlsxwriter
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from odf import opendocument, table
from odf import text as odf_text

from support import delimited, tabs, workbook
from unilemma.core.errors import InputError
from unilemma.formats.dictionaries import read_dictionary
from unilemma.formats.labels import read_labelled, read_overrides
from unilemma.formats.sheets import format_rows, read_sheet, write_sheet
from unilemma.formats.tables import read_tables, table_rows
from unilemma.text.spelling import Spelling

LATVIAN = Spelling("lv")
PAIRS = [("ceļi", "ceļš"), ("null", "null"), ("NA", "NA"), ("rīgā", "rīga"), ("true", "nan")]
SIGNS = [('"', '"'), (",", ","), ("#", "#"), ("1,5", "1,5"), ("=a", "=a")]


def old_workbook(rows):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("words")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(content)
    return content.getvalue()


def open_document(rows):
    book, content = opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    book.spreadsheet.addElement(sheet := table.Table(name="words"))
    for cells in rows:
        sheet.addElement(row := table.TableRow())
        for value in cells:
            row.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(odf_text.P(text=value))
    book.write(content)
    return content.getvalue()


def with_stale_size(content):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, re.sub(rb'dimension ref="[^"]*"', b'dimension ref="A1:B2"', old.read(name))
            )
    return changed.getvalue()


def numbered(rows):
    return [[str(number), *row] for number, row in enumerate(rows, 1)]


def from_r(head, rows, delimiter):
    return delimited([head, *numbered(rows)], delimiter, quoting=csv.QUOTE_ALL)


VARIANTS = {
    "clean.tsv": lambda head, rows: tabs(rows),
    "bom.tsv": lambda head, rows: "\ufeff" + tabs(rows),
    "crlf.tsv": lambda head, rows: tabs(rows).replace("\n", "\r\n"),
    "cr.tsv": lambda head, rows: tabs(rows).replace("\n", "\r"),
    "unfinished.tsv": lambda head, rows: tabs(rows).rstrip("\n"),
    "commas.csv": lambda head, rows: delimited(rows),
    "semicolons.csv": lambda head, rows: delimited(rows, ";"),
    "quoted.csv": lambda head, rows: "\ufeff" + delimited([head, *rows], quoting=csv.QUOTE_ALL),
    "quoted.tsv": lambda head, rows: delimited(rows, "\t", quoting=csv.QUOTE_ALL),
    "header.tsv": lambda head, rows: tabs([[name.title() for name in head], *rows]),
    "reordered.tsv": lambda head, rows: tabs(["n", *row[::-1]] for row in [head, *rows]),
    "title.tsv": lambda head, rows: "My words\n\n" + tabs(rows),
    "title and header.csv": lambda head, rows: "Words, May\n" + delimited([head, *rows], ";"),
    "blank rows.csv": lambda head, rows: delimited([r for row in rows for r in (row, ["", ""])]),
    "spaces.tsv": lambda head, rows: tabs([f" {cell}\u00a0" for cell in row] for row in rows),
    "margins.tsv": lambda head, rows: tabs(["", *row, "", ""] for row in rows),
    "decomposed.tsv": lambda head, rows: unicodedata.normalize("NFD", tabs(rows)),
    "joined.tsv": lambda head, rows: tabs([head, *rows[:2]]) + "\ufeff" + tabs([head, *rows[2:]]),
    "packed.tsv.xz": lambda head, rows: lzma.compress(tabs(rows).encode()),
    "book.xlsx": lambda head, rows: workbook([["My words"], [], head, *rows]),
    "book without an ending": lambda head, rows: workbook([head, *rows]),
    "stale size.xlsx": lambda head, rows: with_stale_size(workbook([head, *rows])),
    "dated.xlsx": lambda head, rows: workbook(
        [[*head, "when"], *([*row, datetime.date(2020, 1, 2)] for row in rows)]
    ),
    "book.xls": lambda head, rows: old_workbook([head, *rows]),
    "book.ods": lambda head, rows: open_document([head, *rows]),
    "r.tsv": lambda head, rows: from_r(head, rows, "\t"),
    "r.txt": lambda head, rows: from_r(head, rows, " "),
    "pandas.csv": lambda head, rows: delimited([["", *head], *numbered(rows)]),
    "numbered.tsv": lambda head, rows: tabs(numbered(rows)),
    "commented header.tsv": lambda head, rows: "# " + tabs(row[::-1] for row in [head, *rows]),
    "joined in another order.tsv": lambda head, rows: (
        tabs(rows[:2]) + tabs(row[::-1] for row in [head, *rows[2:]])
    ),
    "excel's separator.csv": lambda head, rows: "sep=;\n" + delimited([head, *rows], ";"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_labels_and_overrides_as_people_save_them(write, name):
    path = write(name, VARIANTS[name](["form", "lemma"], PAIRS + SIGNS))
    examples = read_labelled([path], LATVIAN, "utf-8").examples(str.split)
    assert [(e.sentence, e.lemma) for e in examples] == [
        ((f,), lemma) for f, lemma in PAIRS + SIGNS
    ]
    assert read_overrides(path, LATVIAN) == dict(PAIRS + SIGNS)


@pytest.mark.parametrize("name", VARIANTS)
def test_tables_as_people_save_them(write, name):
    rows = [(lemma, form, "N;NOM;PL") for form, lemma in PAIRS]
    tables = read_tables([write(name, VARIANTS[name](["lemma", "form", "tags"], rows))], LATVIAN)
    assert tables.unambiguous() == {form.lower(): lemma.lower() for form, lemma in PAIRS}
    assert not tables.skipped


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
def test_a_line_break_in_a_cell_is_a_space(write, delimiter):
    rows = [("form", "lemma", "left", "right"), ("a", "b", "c,\n\nd", 'e\n"f"'), ("g", "h", "", "")]
    read = read_sheet(write("a", delimited(rows, delimiter)), rows[0])
    assert list(read) == [(2, ["a", "b", "c, d", 'e "f"']), (6, ["g", "h", "", ""])]


def test_junk_rows_are_skipped_and_counted(write):
    rows = (
        "laulma\tei olnud laulnudp\tV\n\nkala\t--\tN\nkala\t\u200ekalad\tN;PL\nal\tmı?\tV\nkala\n"
    )
    tables = read_tables([write("t.tsv", rows)], Spelling("et"))
    assert tables.lemmas == {"kalad": ("kala",)}
    assert tables.skipped == {"multi-word": 1, "junk": 2, "incomplete": 1}


def test_ambiguity_is_judged_after_spelling_and_across_files(write):
    files = write("1", "Țară\tţări\nceļš\tceļi\n"), write("2", "țară\tțări\ncelis\tceļi\n")
    assert read_tables(files, Spelling("ro")).unambiguous() == {"țări": "țară"}


@pytest.mark.parametrize("order", [(0, 2, 1), (2, 0, 1)])
def test_a_tables_tags_may_stand_anywhere(data, write, order):
    rows = [line.split("\t") for line in data["tables"].read_text().splitlines() if line]
    path = write("moved.tsv", tabs([row[i] for i in order] for row in rows))
    assert read_tables([path], LATVIAN) == read_tables([data["tables"]], LATVIAN)


@pytest.mark.parametrize(("order", "cause"), [((1, 0, 2), "swapped"), ((0, 2), "tags stand")])
def test_swapped_table_columns_are_refused(data, write, order, cause):
    rows = [line.split("\t") for line in data["tables"].read_text().splitlines() if line]
    path = write("swapped.tsv", tabs([row[i] for i in order] for row in rows))
    with pytest.raises(InputError, match=f"swapped.tsv: .*{cause}"):
        read_tables([path], LATVIAN)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tsv", "a\tb\na\tc\n", "line 2: 'a' already has"),
        ("a.tsv", "a\tb\nc\n", "line 2: an override needs"),
        ("a.csv", 'a,b\n"c,d\n', "line 2: a quoted cell is not closed"),
        ("a.xlsx", "a\tb\n", "not an .xlsx"),
    ],
)
def test_doubtful_overrides_are_named(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_overrides(write(name, content), LATVIAN)


CELL = st.text("ab'\",;=+-@#ā1", min_size=1, max_size=5)


@given(st.lists(st.tuples(CELL, CELL), max_size=5), st.sampled_from(["\t", ","]))
def test_what_is_written_is_read_back_and_is_no_formula(rows, delimiter):
    text = format_rows([("form", "lemma"), *rows], delimiter)
    read = read_sheet(io.StringIO(text), ("form", "lemma"))
    assert [tuple(row.cells) for row in read] == rows
    for row in csv.reader(text.splitlines(), delimiter=delimiter):
        assert not any(len(cell) > 1 and cell[0] in "=+-@" for cell in row)


def test_a_workbook_holds_only_text(tmp_path):
    write_sheet(tmp_path / "a.xlsx", [("form", "lemma"), ("=1+1", "007")])
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("007", "s")]


def labels(path):
    examples = read_labelled([path], LATVIAN, "utf-8").examples(str.split)
    return [(e.form, e.lemma, e.tags) if e.tags else (e.form, e.lemma) for e in examples]


KOKS = [("koki", "koks"), ("mājas", "māja")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("lemma,surface\nkoks,koki\nmāja,mājas\n", KOKS),
        ("Lemma;Vārds\nkoks;koki\nmāja;mājas\n", KOKS),
        ("pamatforma\tform\nkoks\tkoki\nmāja\tmājas\n", KOKS),
        ("lexeme,form\nkoks,koki\nmāja,mājas\n", KOKS),
        ("lema,forma\nkoks,koki\nmāja,mājas\n", KOKS),
        ("id,lemma,x,gloss\n1,koks,koki,tree\n2,māja,mājas,house\n", KOKS),
        ("token,form,lemma\n1,koki,koks\n2,mājas,māja\n", KOKS),
        ('"form"\t"lemma"\t"left"\n"1"\t"koki"\t"koks"\t""\n', KOKS[:1]),
        ("id,form,lemma\n1,koki,koks,\n2,mājas,māja,\n", KOKS),
        ("form\tlemma\nkoki\tkoks\tsure?\nmājas\tmāja\n", KOKS),
        ('form\tlemma\n"a\tb"\tc\n"d\te"\tf\n', [("a b", "c"), ("d e", "f")]),
        ("form|lemma\nkoki|koks\nmājas|māja\n", KOKS),
        ("form,lemma\nka;,ka\nni;,ni\n", [("ka;", "ka"), ("ni;", "ni")]),
        ("ka;,ka\nni;,ni\nkoki,koks\n", [("ka;", "ka"), ("ni;", "ni"), ("koki", "koks")]),
        ('form\tlemma\n"a\tb"\tc\n', [("a b", "c")]),
        ('"\t"\n"a\ta\nb"\tb\n', [('"', '"'), ('"a', "a"), ('b"', "b")]),
        ("forms\tform\nwords\tword\n", [("forms", "form"), ("words", "word")]),
        ("formed\tform\nnouns\tnoun\n", [("formed", "form"), ("nouns", "noun")]),
        ("ma3\tma1\nka42\tka4\nta3\tta2\n", [("ma3", "ma1"), ("ka42", "ka4"), ("ta3", "ta2")]),
        ("koki\tNOUN\tkoks\nir\tAUX\tbūt\n", [("koki", "koks", "NOUN"), ("ir", "būt", "AUX")]),
        ("koki\tkoks\tN;PL\n", [("koki", "koks", "N|PL")]),
        (
            "form,lemma,upos,feats\nkoki,koks,NOUN,Number=Plur\n",
            [("koki", "koks", "NOUN|Number=Plur")],
        ),
        ("form,lemma,left,right,confidence,alternatives\nkoki,koks,,,0.9,koka 0.1\n", KOKS[:1]),
    ],
)
def test_which_column_is_which(write, content, expected):
    assert labels(write("a.txt", content)) == expected


@pytest.mark.parametrize("header", ["lemma,surface", "lexeme,form", "Lemma,Vārds"])
def test_one_name_settles_the_columns_of_overrides(write, header):
    assert read_overrides(write("a.csv", f"{header}\nbūt,ir\n"), LATVIAN) == {"ir": "būt"}


def test_an_override_may_name_a_tag(write):
    path = write("a.csv", "form,lemma,tag\nsaw,see,VERB\nsaw,saw,\n")
    assert read_overrides(path, LATVIAN) == {("saw", "VERB"): "see", "saw": "saw"}


GLOSSES = [first + rest for first in "bfhlp" for rest in ("ig", "ot", "ut", "ed")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("koks,koki\nkoks,koka\nmāja,mājas\nmāja,mājā\n", "2 forms suggests swapped columns"),
        ("손+이,손이\n집+을,집을\n바로,바로\n", "divided by signs"),
        ("pamats,vārds\nkoks,koki\nkoks,koka\nkoks,kokam\n", "swapped columns"),
        ("ID,Form,Meaning,Parameter_ID\n6c4b,sero,this,\n", "no column of lemmas among ID, Form"),
        ("form,a,b\nkoki,koks,koka\n", "no column of lemmas"),
        ("1,koki\n2,mājas\n3,ir\n", "numbers stand where words should"),
        ("koki\tNOUN\nmājas\tNOUN\nir\tAUX\n", "tags stand where words should"),
        ("koki\ttrees\tkoks\nmājas\thouses\tmāja\n", "columns 1 and 2 do not look like"),
        (tabs((f"mājām{'ā' * i}", gloss) for i, gloss in enumerate(GLOSSES)), "do not look like"),
        ("token,lemma\n1,koks\n2,māja\n3,būt\n", "numbers stand where words should"),
        ("form,lemma,lemma\nkoki,koks,koka\n", "two columns are named 'lemma'"),
        ("form\tlemma\nkoki\tkoki\tkoks\n", "one cell more than the header"),
        ("form,lemma\nkoki,koks\n1,5,1,5\n", "line 3: .*more cells than the header"),
        ("form,lemma\nkoki,#N/A\n", r"line 2: a formula has failed \(#N/A\)"),
        ('koki,koks\n"a,a\nb",b\n', "line 2: a quoted cell is not closed"),
        ("koki koks\nmājas māja\n", "parted by tabs"),
    ],
)
def test_doubtful_labels_are_refused_with_the_cause(write, content, cause):
    with pytest.raises(InputError, match=f"a.txt.*{cause}"):
        labels(write("a.txt", content))


def test_a_header_is_trusted_over_the_rows(write):
    rows = [("saw", "see"), ("saw", "saw"), ("left", "leave"), ("left", "left")]
    assert labels(write("a.tsv", tabs([("form", "lemma"), *rows]))) == rows


def test_cleared_rows_are_remembered(write):
    path = write("a.csv", "form,lemma\nkoki,koks\nTur,\nte,_\n")
    assert read_labelled([path], LATVIAN, "utf-8").cleared == {"Tur", "te"}


def test_a_paradigm_a_row(write):
    def rows(content):
        return list(table_rows([write("a.csv", content)], LATVIAN, "utf-8", Counter()))

    assert rows(
        'lemma,nom.pl,gen.sg,gloss\nkoks,koki,"koka, kokaa",tree\nļaudis,ļaudis,-,folk\n'
    ) == [
        ("koks", "koki", "nom.pl"),
        ("koks", "koka", "gen.sg"),
        ("koks", "kokaa", "gen.sg"),
        ("ļaudis", "ļaudis", "nom.pl"),
    ]
    assert rows("koks,koki,koka\n") == [("koks", "koki", ""), ("koks", "koka", "")]
    glossed = "lemma,angliski,pl,gen\n" + "".join(f"māja,{g},mājas,māju\n" for g in GLOSSES)
    assert {form for _, form, _ in rows(glossed)} == {"mājas", "māju"}


def spreadsheet(path, fill):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("words")
        sheet.write_row("A1", ["form", "lemma"])
        sheet.write_row("A2", ["koki", "koks"])
        fill(book, sheet)
    return path


def test_a_workbooks_formulas_and_merged_cells_give_their_values(tmp_path):
    def fill(book, sheet):
        sheet.write_column("A3", ["un", "mājas", "mājā", True, 12])
        sheet.write_formula("B3", "=A3", None, "un")
        sheet.merge_range("B4:B5", "māja")
        sheet.write_column("B6", [True, 12])
        hidden = book.add_worksheet("lists")
        hidden.write("A1", "x")
        hidden.hide()

    assert labels(spreadsheet(tmp_path / "a.xlsx", fill))[1:] == [
        ("un", "un"),
        ("mājas", "māja"),
        ("mājā", "māja"),
        ("true", "true"),
        ("12", "12"),
    ]


@pytest.mark.parametrize(
    ("fill", "cause"),
    [
        (lambda _, sheet: sheet.write_formula("B3", "=NA()", None, "#N/A"), "line 3: a formula"),
        (lambda _, sheet: sheet.write_row("A3", [3.1, "x"]), "line 3: .* a date or a decimal"),
        (lambda book, _: book.add_worksheet("more").write("A1", "x"), "'#sheet=words'"),
        (lambda _, sheet: sheet.write("XFD999999", "x"), "[Cc]ell"),
    ],
)
def test_a_doubtful_workbook_is_refused(tmp_path, fill, cause):
    with pytest.raises(InputError, match=cause):
        labels(spreadsheet(tmp_path / "a.xlsx", fill))


def test_a_sheet_can_be_chosen(tmp_path):
    path = spreadsheet(
        tmp_path / "a.xlsx", lambda b, _: b.add_worksheet("b c").write_row("A1", "xy")
    )
    assert labels(f"{path}#sheet=b c") == [("x", "y")]


@pytest.mark.parametrize("save", [workbook, old_workbook, open_document])
@pytest.mark.parametrize("share", [0.1, 0.5])
def test_a_damaged_workbook_is_named(write, save, share):
    content = save(KOKS)
    with pytest.raises(InputError, match=r"a\.xlsx: .*damaged"):
        labels(write("a.xlsx", content[: int(share * len(content))]))


def test_each_file_may_have_its_own_encoding(write):
    path = write("words.csv", "étés,été\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 1: not utf-8 .*'words\.csv#encoding=cp1252'"):
        labels(path)
    assert labels(f"{path}#encoding=cp1252") == [("étés", "été")]
    assert read_overrides(f"{path}#encoding=cp1252", LATVIAN) == {"étés": "été"}
    for option, cause in (
        ("encoding=hex", "unknown encoding"),
        ("encoding=cp1252&sentences=1-2", "is for CoNLL-U"),
    ):
        with pytest.raises(InputError, match=cause):
            labels(f"{path}#{option}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "koks\n\nRīga\nword\nkoks\ntwo words\n-as\n"),
        ("counts.txt", "koks 12\nRīga 3\nword 1\n"),
        ("sheet.csv", "gloss,headword\ntree,koks\nRiga,Rīga\nword,word\n"),
        ("numbered.tsv", "1\tkoks\n2\tRīga\n3\tword\n"),
        ("lv.dic", "3\n# a remark\nkoks/AB\nRīga po:noun\nword/12,13\tst:x\n"),
        ("no ending", "3\nkoks/AB\nRīga/C\nword/D\n"),
        ("book.xlsx", workbook([["Word"], ["koks"], ["Rīga"], ["word"]])),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_dictionaries(write, name, content):
    assert read_dictionary([write(name, content)], LATVIAN, "utf-8").headwords == [
        "koks",
        "Rīga",
        "word",
    ]


PIECES = [
    "form",
    "lemma",
    "a",
    "ab",
    "N",
    "1",
    "\t",
    ",",
    ";",
    '"',
    "\n",
    "\r",
    " ",
    "# ",
    "\ufeff",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_sheet_is_read_or_refused(content):
    for read in (read_labelled, read_tables, read_dictionary):
        with contextlib.suppress(InputError):
            found = read([io.StringIO(content)], LATVIAN, "utf-8")
            assert any(vars(found).values())
