import bz2
import inspect
import io
import pickle
import re
import shutil
import subprocess
import sys

import pytest
from xopen import xopen

import unilemma
from support import LATVIAN, UNILEMMA, cli, conllu, lift
from unilemma.lemmatizer.privacy import Redactor
from unilemma.lemmatizer.resources import Resources
from unilemma.lemmatizer.sources import Sources
from unilemma.systems import SYSTEMS, find_system


@pytest.mark.parametrize("piece", ["a.", "(", "a'", "ir ", "Ir. ", "a@"])
def test_a_very_long_line_loses_nothing(model, piece):
    rows = cli("lemmatize", model, input=piece * 50_000).stdout.splitlines()
    assert "".join(row.partition("\t")[0] for row in rows) == piece.strip() * 50_000


def test_wrong_python_input_is_explained(model):
    for sentences, cause in (
        (["Bērni skrēja"], "list of tokens"),
        ([[""]], "not empty"),
        ([[None]], "a string"),
    ):
        with pytest.raises(unilemma.InputError, match=cause):
            unilemma.load(model).lemmatize(sentences)


def test_conllu_changes_in_the_lemma_column_only(model, write):
    def sample(first, second):
        return (
            f"\ufeff# text = x \r\n1-2\tab{chr(9) * 8}\r\n"
            f"1\tBe\u0304rni\t{first}\tN\t\t_\t0\tr\t_\tA=b \r\n"
            f"1.1\te\told\t_\t_\t_\t_\t_\t_\t_\n"
            f"2\t90 000\t{second}\t_\t_\t_\t_\t_\t_\t_\r\n\r\n\r\n# end"
        ).encode()

    path = write("in.txt", sample("_", "wrong"))
    assert cli("lemmatize", model, input=path.read_bytes()).stdout_bytes == sample(
        "bērns", "90 000"
    )
    cli("lemmatize", model, path, "--output", output := path.with_name("out"))
    assert output.read_bytes() == sample("bērns", "90 000")


def test_a_compressed_file_stays_compressed(model, write):
    path = write("in.conllu.bz2", bz2.compress(conllu("Bērni/_").encode()))
    cli("lemmatize", model, path, "--output", output := path.with_name("out.conllu.bz2"))
    assert bz2.decompress(output.read_bytes()).decode() == conllu("Bērni/bērns")


def test_text_becomes_rows(model, write):
    expected = "Bērni\tbērns\nskrēja\tskriet\n.\t.\n\nIr\tbūt\n!\t!\n\n"
    assert cli("lemmatize", model, input="Bērni skrēja. Ir!").stdout == expected
    assert (
        cli(
            "lemmatize",
            model,
            write("a.bz2", bz2.compress("Bērni skrēja.".encode())),
            write("b", "Ir!"),
        ).stdout
        == expected
    )
    assert cli("lemmatize", model, "--tokenized", input="1. 2.").stdout == "1.\t1.\n2.\t2.\n\n"
    assert cli("lemmatize", model, input="").stdout == ""


def test_details_and_overrides(model, write):
    overrides = write("fix.csv", "form;lemma\nskrēja;SKRIET\n")
    rows = cli(
        "lemmatize",
        model,
        "--details",
        "--overrides",
        overrides,
        input="Skrēja bērni ceļam sienās 5",
    ).stdout
    rows = [row.split("\t") for row in rows.splitlines() if row]
    assert [(row[1], row[3]) for row in rows] == [
        ("SKRIET", "override"),
        ("bērns", "labelled"),
        ("ceļš", "table"),
        ("siena", "guessed"),
        ("5", "copied"),
    ]
    assert all(0 < float(row[2]) <= 1 for row in rows)
    assert unilemma.load(model, {"Ir": "x"}).lemmatize([["Ir", "ir"]]) == [["x", "būt"]]


@pytest.mark.parametrize("command", ["lemmatize", "evaluate"])
def test_the_overrides_are_never_overwritten(model, write, command):
    gold, overrides = write("gold.conllu", conllu("ir/būt")), write("fix.tsv", "a\tb\n")
    options = "--overrides", overrides, "--output", overrides
    assert "would be lost" in cli(command, model, gold, *options, fails=True).stderr
    assert overrides.read_text() == "a\tb\n"


def test_evaluate(model, write):
    gold = write("gold.conllu", conllu("Bērni/Bērns ir/būt ir/x ceļam/ceļš skrēja/_"))
    rows = [row.split("\t") for row in cli("evaluate", model, gold).stdout.splitlines()]
    assert rows[:3] == [
        ["level", "subset", "accuracy", "n"],
        ["type", "all", "83.33", "3"],
        ["token", "all", "75.00", "4"],
    ]
    assert ["type", "outside_labels", "100.00", "1"] in rows
    assert ["token", "all_with_case", "50.00", "4"] in rows
    assert ["token", "all_by_copying", "0.00", "4"] in rows


def test_the_mistakes_are_a_sheet_of_labels(model, write, tmp_path):
    gold = write("gold.conllu", conllu("Bērni/x skrēja/skriet un/un", "Bērni/bērns ir/y ir/y"))
    sheet = tmp_path / "errors.csv"
    assert "token\tall_by_copying\t16.67" in cli("evaluate", model, gold, "--errors", sheet).stdout
    assert [row.split(",")[:6] for row in sheet.read_text("utf-8-sig").splitlines()] == [
        ["form", "lemma", "left", "right", "predicted", "count"],
        ["ir", "y", "Bērni", "ir", "būt", "2"],
        ["Bērni", "x", "", "skrēja un", "bērns", "1"],
    ]
    assert unilemma.train("lv", labelled=sheet, system="baseline").lemmatize([["ir"]]) == [["y"]]
    assert "exists already" in cli("evaluate", model, gold, "--errors", sheet, fails=True).stderr


def test_evaluate_from_raw_text(model, write):
    gold = write("gold.conllu", "# text = Bērni skrēja.\n" + conllu("Bērni/bērns skrēja/x ./."))
    rows = cli("evaluate", model, gold, "--raw").stdout.splitlines()
    assert {"words\traw_text_f1\t100.00\t3", "lemmas\traw_text_f1\t66.67\t3"} <= set(rows)


@pytest.mark.parametrize(
    ("command", "shown"), [("lemmatize", True), ("evaluate", False), ("evaluate --with-tags", True)]
)
def test_tags_reach_the_model_only_where_they_should(model, write, monkeypatch, command, shown):
    given = []
    for name in ("lemmatize", "analyse"):

        def spy(self, sentences, tags=None, method=getattr(unilemma.Lemmatizer, name)):  # noqa: B008
            given.append(tags)
            return method(self, sentences, tags)

        monkeypatch.setattr(unilemma.Lemmatizer, name, spy)
    rows = conllu("ir/būt un/un").replace("būt\t_\t_\t_", "būt\tAUX\tv\tTense=Pres")
    cli(*command.split(), model, write("gold.conllu", rows))
    assert given[0] == ([["AUX|Tense=Pres", ""]] if shown else None)


@pytest.mark.parametrize(
    "system", [*(name for name in SYSTEMS if "ranker" not in name), "lematus5"]
)
def test_every_system_trains_and_lemmatizes(write, tmp_path, system):
    tables, text = write("tables", "koks\tkoki\tN\n"), write("text", "Tur ir koki.")
    options = (
        "--labelled",
        write("labels", LATVIAN),
        "--tables",
        tables,
        "--text",
        text,
        "--max-epochs",
        2,
    )
    messages = cli(
        "train", "--language", "lv", "--system", system, *options, "--output", tmp_path / "m"
    ).stderr
    kind = (
        "Accuracy on the validation types" if find_system(system).neural else "outside the labels"
    )
    assert 0 <= float(re.search(rf"{kind}: ([\d.]+)%", messages)[1]) <= 100
    rows = [
        row.split("\t")
        for row in cli("lemmatize", tmp_path / "m", input="Ir Ñandut 12").stdout.split("\n")
        if row
    ]
    assert rows[0][1] and rows[1:] == [["Ñandut", "Ñandut"], ["12", "12"]]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["labels", "m", "tables", "text"]


def test_the_model_remembers_its_orthography(write, tmp_path):
    labels = write("labels", "qaH\tqaH\nqah\tqa\nka:n\tka:\ntz'i'\ttz'i'\nja'\tja'\n")
    cli(
        "train",
        "--language",
        "tlh",
        "--system",
        "baseline",
        "--labelled",
        labels,
        "--keep-case",
        "--output",
        tmp_path / "m",
    )
    rows = cli("lemmatize", tmp_path / "m", input="qaH qah ka:n ja', ọ̀rẹ́.").stdout.split()
    assert " ".join(rows[::2]) == "qaH qah ka:n ja' , ọ̀rẹ́ ."
    assert " ".join(rows[1::2]) == "qaH qa ka: ja' , ọ̀rẹ́ ."


def test_train_tells_what_it_read_and_what_does_not_fit(write, tmp_path):
    tables = write(
        "tables", "".join(f"{s}a\t{s}á\tN\n" for s in "bcdfg") + "ir\tir\tV\nx\tx y\tN\n"
    )
    options = (
        "--labelled",
        write("labels", "ir\tbūt\nun\t\n"),
        "--tables",
        tables,
        "--text",
        write("text", "ba ca ir"),
    )
    messages = cli(
        "train", "--language", "lv", "--system", "baseline", *options, "--output", tmp_path / "m"
    ).stderr
    for part in (
        "skipped 1 without a lemma",
        "skipped 1 multi-word",
        "disagree on 1",
        "1 of the tables' forms",
        "á (U+00E1)",
        "form -> lemma: ir -> būt",
        "form -> lemma: bá -> ba",
    ):
        assert part in messages


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "at least one of"),
        ({"labelled": "just words\n"}, "no word has a lemma"),
        ({"text": "\n"}, "no text in it"),
        ({"tables": "a\tb\n", "text": "c"}, "none of its forms occurs"),
        (
            {
                "tables": "".join(f"{s}\t{s}s\n" for s in "abcde"),
                "labelled": "".join(f"{s}\t{s}s\n" for s in "abcde"),
            },
            "swapped",
        ),
    ],
)
def test_a_failed_training_keeps_the_old_model(model, write, tmp_path, files, cause):
    shutil.copytree(model, tmp_path / "m")
    options = [
        part for role, content in files.items() for part in (f"--{role}", write(role, content))
    ]
    assert (
        cause
        in cli("train", "--language", "lv", *options, "--output", tmp_path / "m", fails=True).stderr
    )
    assert unilemma.load(tmp_path / "m").lemmatize([["ir"]]) == [["būt"]]


def test_training_from_memory(write):
    sentence = [("Bērni", "bērns", "NOUN"), ("skrēja", ""), ("mājās", "māja")]
    model = unilemma.train(
        "lv",
        labelled=(item for item in [("ir", "būt"), sentence, write("a", "viņi\tviņš\n")]),
        tables=[("koks", "koki")],
        text=[["Tur", "koki"], io.StringIO("Te ir koki.")],
        validation={"ir": "būt"},
        dictionary=None,
        system="baseline",
    )
    assert isinstance(model, unilemma.Lemmatizer)
    lemmas = model.lemmatize([["ir", "bērni", "skrēja", "viņi", "koki"]])
    assert lemmas == [["būt", "bērns", "skrēja", "viņš", "koks"]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"labelled": float("nan")}, "a path or a list, not float"),
        ({"labelled": [("a", float("nan"))]}, r"\(form, lemma\)"),
        ({"labelled": [None]}, "not None"),
        ({"labelled": "missing.xlsx"}, "missing.xlsx: there is no such file"),
        ({"tables": [("a",)]}, r"\(lemma, form\)"),
        ({"text": [[1]]}, "a list of strings"),
        ({"seed": "1"}, "seed must be a whole number"),
        ({"encoding": "nothing", "text": __file__}, "unknown encoding"),
        ({"output": ""}, "name is empty"),
    ],
)
def test_wrong_arguments_to_train_are_explained(options, cause):
    with pytest.raises(unilemma.InputError, match=cause):
        unilemma.train("lv", **{"labelled": [("ir", "būt")], "system": "baseline", **options})


def test_every_exported_name_exists_and_every_option_is_documented():
    assert [getattr(unilemma, name).__name__ for name in unilemma.__all__] == unilemma.__all__
    for function in (unilemma.load, unilemma.train):
        for name in inspect.signature(function).parameters:
            assert f"{name}: " in function.__doc__


def test_a_dictionary_reaches_the_training(write):
    files = write("lv.dic", "2\nkoks/A\nRīga\n"), write("a.lift", lift(("būt", "")))
    resources = Resources(
        Sources("lv", labelled=[write("a", conllu("ir/_ a/b"))], dictionary=files)
    )
    data = resources.data(None)
    assert (data.dictionary, data.sentences) == (["koks", "Rīga", "būt"], [("ir", "a")])


PRIVATE = "janis.ozols@pasts.lv", "https://x.lv/?key=sesame", "ftp://y.lv/privats", "29876543"


@pytest.mark.parametrize("tokenized", [False, True])
def test_a_model_keeps_no_address_or_number(write, tmp_path, tokenized):
    line = "Tur ir {}, un ({}) un {} un +371-{} un LV80BANK0000435195001 grāmatas .".format(
        *PRIVATE
    )
    labels = write("labels", LATVIAN + conllu(f"ir/būt {PRIVATE[0]}/_ {PRIVATE[3]}/_"))
    sheet = write("sheet", f"form\tlemma\tleft\nun\tun\t{line}\n")
    text = [write("text", f"{line}\n" * 20), list(PRIVATE)]
    options = {"labelled": [labels, sheet], "text": text}
    unilemma.train("lv", **options, tokenized=tokenized, output=tmp_path / "m")
    stored = b""
    for path in (tmp_path / "m").iterdir():
        with xopen(path, "rb") as file:  # the ranker's arrays are compressed
            stored += file.read()
    resources = Resources(Sources("lv", tokenized=tokenized).given(**options))
    data = resources.data(resources.read_text())
    given = pickle.dumps((data.text.words, data.sentences, data.labelled, data.tokenizer))
    assert "grāmatas" in data.text.words
    for secret in ("ozols", "sesame", "privats", "29876543", "435195001"):
        assert secret.encode() not in (stored + given).lower()
    assert unilemma.load(tmp_path / "m").lemmatize([PRIVATE[:2]]) == [list(PRIVATE[:2])]


def test_tone_digits_are_no_numbers():
    redactor = Redactor(set(), ["ka3ta42", "ni1"])
    assert redactor.sentence(("nda3ʔa42", "tel29876543", "12")) == ("nda3ʔa42", "0", "0")


def test_any_system_reads_its_text_from_a_pipe(write, tmp_path):
    options = "--tables", write("t", "koks\tkoki\n"), "--text", "-", "--output", tmp_path / "m"
    done = cli("train", "--language", "lv", "--system", "baseline", *options, input="Tur ir koki.")
    assert "Found sentences for 1 table forms" in done.stderr


@pytest.mark.parametrize(
    ("command", "module", "extra"),
    [
        ("study demo", "snakemake", "study"),
        ("train --language lv --system hmam --labelled a --output m", "torch", "neural"),
    ],
)
def test_a_missing_extra_is_named(tmp_path, command, module, extra):
    code = f"import sys; sys.modules[{module!r}] = None; {UNILEMMA[2]}"
    arguments = [sys.executable, "-c", code, *command.split()]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert f"pip install '.[{extra}]'" in done.stderr and done.stderr.count("\n") == 1


def test_lemmatizing_loads_only_what_it_needs(model):
    code = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {UNILEMMA[2]}"
    command = [sys.executable, "-c", code, "lemmatize", model]
    loaded = subprocess.run(command, input="ir", capture_output=True, text=True, check=True).stdout
    unwanted = "lxml wikiextractor requests python_calamine xlsxwriter sacremoses scipy lightgbm"
    assert "būt" in loaded and set(unwanted.split()).isdisjoint(loaded.split())


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("cli", "numpy torch pandas snakemake"),
        ("lemmatizer.training", "wikiextractor lxml requests"),
        ("study.workflow", "numpy torch pandas matplotlib"),
        ("systems.lematus.system", "snakemake pandas sacremoses wikiextractor lxml xopen"),
        ("systems.ranker.system", "snakemake sacremoses wikiextractor lxml xopen"),
    ],
)
def test_heavy_imports_are_paid_only_where_needed(module, unwanted):
    code = f"import sys, unilemma.{module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert set(unwanted.split()).isdisjoint(loaded.split())
