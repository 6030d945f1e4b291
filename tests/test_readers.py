import csv
import io
import lzma
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import conllu
from unilemma.core.errors import InputError
from unilemma.formats import conllu as conllu_format
from unilemma.formats.labels import read_labelled, read_overrides
from unilemma.formats.sheets import format_rows, read_sheet, write_sheet
from unilemma.formats.tables import read_tables
from unilemma.formats.treebanks import read_targets
from unilemma.text.spelling import Spelling

LATVIAN = Spelling("lv")
PAIRS = [("ceļi", "ceļš"), ("null", "null"), ("NA", "NA"), ("rīgā", "rīga"), ("true", "nan")]
SIGNS = [('"', '"'), (",", ","), ("#", "#"), ("1,5", "1,5"), ("=a", "=a")]


def delimited(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def tabs(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
        for cell in book.active[book.active.max_row]:
            cell.data_type = "s" if cell.value else cell.data_type
    book.save(content)
    return content.getvalue()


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


@pytest.mark.parametrize(("order", "cause"), [((1, 0, 2), "swapped"), ((0, 2, 1), "tags stand")])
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
    read = read_sheet("sheet", ("form", "lemma"), lines=text.splitlines())
    assert [tuple(row.cells) for row in read] == rows
    for row in csv.reader(text.splitlines(), delimiter=delimiter):
        assert not any(len(cell) > 1 and cell[0] in "=+-@" for cell in row)


def test_a_workbook_holds_only_text(tmp_path):
    write_sheet(tmp_path / "a.xlsx", [("form", "lemma"), ("=1+1", "007")])
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("007", "s")]


def test_which_treebank_words_are_targets(write):
    text = conllu("_/_ ler/_ По-добър/по-добър Kirjakaupassa/kirja#kauppa #/# 90\u00a0000/x")
    text = (
        "# text\n1-2\tab"
        + "\t_" * 8
        + "\n"
        + text.replace("\n3\t", "\n2.1\te" + "\t_" * 8 + "\n3\t")
    )
    path = write("a.conllu", text.replace("6\t90\t_\t_\t_\t_\t_\t_\t_\n7\t000", "6\t90 000"))
    targets = list(read_targets([path], LATVIAN, skip_hyphens=True))
    assert [(t.form, t.lemma) for t in targets] == [
        ("_", "_"),
        ("kirjakaupassa", "kirja#kauppa"),
        ("#", "#"),
        ("90 000", "x"),
    ]
    assert targets[1].left == ("_", "ler", "по-добър")
    assert len(list(read_targets([path], LATVIAN, skip_hyphens=False))) == 5


@pytest.mark.parametrize(
    ("line", "cause"), [("2\ta\tb\n", "columns, not 3"), ("2 a b\n", "expected a word number")]
)
def test_a_malformed_treebank_names_the_line(write, line, cause):
    with pytest.raises(InputError, match=f"a.conllu, line 3: .*{cause}"):
        list(read_targets([write("a.conllu", conllu("a/a") + line)], LATVIAN, True))


@given(
    st.lists(st.lists(CELL, min_size=1, max_size=4), max_size=4), st.sampled_from(["\n", "\r\n"])
)
def test_conllu_is_written_back_as_it_came(sentences, ending):
    text = "\ufeff# a\n" + conllu(*(" ".join(f"{form}/_" for form in s) for s in sentences)) + "\n#"
    lines = text.replace("\n", ending).splitlines(keepends=True)
    parsed = list(conllu_format.parse(lines, "a"))
    assert "".join(s.with_lemmas("_" * len(s.words)) for s in parsed) == "".join(lines)
    assert [[row[1] for row in s.words.values()] for s in parsed if s.words] == sentences
