import bz2
import shutil
import subprocess
import sys

import pytest

import unilemma
from support import LATVIAN, cli, conllu, run_capped
from unilemma.systems import SYSTEMS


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
    cli("lemmatize", model, path, "--output", path)
    assert path.read_bytes() == sample("bērns", "90 000")


def test_a_compressed_file_stays_compressed(model, write):
    path = write("in.conllu.bz2", bz2.compress(conllu("Bērni/_").encode()))
    cli("lemmatize", model, path, "--output", path)
    assert bz2.decompress(path.read_bytes()).decode() == conllu("Bērni/bērns")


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
    assert "ccuracy" in messages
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


def test_a_full_disk_gives_one_message_and_no_half_written_file(data, write):
    output = write("out.txt", "mine")
    command = "sentences", "--language", "qaa", data["text"], "--output", output
    done = run_capped({"RLIMIT_FSIZE": 9999}, *command)
    assert (done.returncode, done.stderr) == (
        1,
        f"Error: {output}: cannot be written: File too large\n",
    )
    assert [path.read_text() for path in output.parent.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("cli", "numpy torch pandas snakemake"),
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
