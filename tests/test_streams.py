"""What goes into a command and what comes out: formats, pipes, and files that must not be lost."""

import gzip
import io
import json
import select
import signal
import subprocess
import time
import zipfile

import pytest

import unilemma
from support import UNILEMMA, cli, conllu, dump, flextext, lift, page, run_capped, workbook
from unilemma.core import reading
from unilemma.core.files import replacing
from unilemma.lemmatizer import lemmatizer
from unilemma.systems.ranker import model as ranker_model


@pytest.fixture(scope="module")
def lookup(tmp_path_factory):
    """A model that loads at once, and whose labels split `zum`."""
    folder = tmp_path_factory.mktemp("lookup") / "model"
    labels = ("1-2\tzum" + "\t_" * 8 + "\n" + conllu("zu/zu dem/der bērni/bērns ir/būt")) * 3
    unilemma.train("lv", labelled=io.StringIO(labels), system="baseline", output=folder)
    return folder


def zipped(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, "ir")
    return content.getvalue()


FOREIGN = {
    "an ELAN file.*export": '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT AUTHOR=""><TIER/>',
    "a Toolbox file.*import": "\\ref a.1\n\\tx Bērni ir\n\\mb bērn -i\n",
    "XML": '<TEI xmlns="x"><p>Bērni ir.</p></TEI>',
    "a web page": "<!DOCTYPE html>\n<html><p>Bērni ir.",
    "JSON": '{"form": "ir", "lemma": "būt"}\n',
    "an archive": zipped("a.txt"),
    "a word processor's document": zipped("word/document.xml"),
    "a PDF": "%PDF-1.7\n",
    "a LIFT lexicon.*--dictionary": lift(("koks", "")),
}


@pytest.mark.parametrize("name", FOREIGN)
@pytest.mark.parametrize("role", ["text", "labelled"])
def test_other_formats_are_refused_by_name(write, name, role):
    with pytest.raises(unilemma.InputError, match=f"file: this is {name}"):
        unilemma.train("lv", **{role: write("file", FOREIGN[name])})


@pytest.mark.parametrize(
    "content",
    [
        dump(page("'''Bērni''' [[būt|ir]].")),
        gzip.compress(dump(page("Bērni ir.")).encode("utf-16")),
        conllu("Bērni/x ir/_ ./_"),
        flextext("Bērni/x ir ."),
    ],
    ids=["dump", "packed dump", "conllu", "flex"],
)
def test_markup_is_not_taken_for_words(lookup, write, content):
    path = write("file", content)
    assert cli("sentences", "--language", "lv", path).stdout == "Bērni ir .\n"
    assert cli("lemmatize", lookup, path, "--format", "tsv").stdout.split()[::2] == [
        "Bērni",
        "ir",
        ".",
    ]


@pytest.mark.parametrize("text", ["<3 ir", "<s> ir </s>", "{ir}", "# ir", "1\nun/vai", "[1] ir"])
def test_text_may_open_with_anything(lookup, text):
    rows = cli("lemmatize", lookup, "--tokenized", input=text).stdout
    assert rows.split()[::2] == text.split()


def test_what_is_not_text_is_not_lemmatized(lookup, write):
    for content, cause in (
        (workbook([["ir"]]), "a workbook"),
        (conllu("ir/_").replace("\t", " "), "a word number and a tab"),
    ):
        assert cause in cli("lemmatize", lookup, write("file", content), fails=True).stderr


@pytest.mark.parametrize("cut", ["", "\n", "\n\n"])
def test_joined_conllu_is_one_valid_file(lookup, write, cut):
    first, second = write("a", conllu("ir/_").rstrip() + cut), write("b", "\ufeff" + conllu("a/_"))
    assert cli("lemmatize", lookup, first, second).stdout == conllu("ir/būt", "a/a")


def test_conllu_plus_is_joined_only_with_its_like(lookup, write):
    plus = write("plus", "# global.columns = ID FORM UPOS LEMMA\n1\tir\tX\t_\n\n")
    joined = cli("lemmatize", lookup, plus, plus).stdout
    assert joined == "# global.columns = ID FORM UPOS LEMMA\n" + "1\tir\tX\tbūt\n\n" * 2
    other = write("a", conllu("ir/_"))
    assert "its columns are not" in cli("lemmatize", lookup, other, plus, fails=True).stderr


TEXT = "\ufeffBe\u0304rni  ir\tzum, “ir”.\u00a0Ir!\r\n\r\n  \u200e 🙂 a\u2028b 90\u00a0000\x0c\nir"


def test_text_becomes_valid_conllu(lookup, write, tmp_path):
    from udtools import Validator

    output = tmp_path / "out.conllu"
    cli("lemmatize", lookup, write("a", TEXT), write("b", flextext("ir .")), "--output", output)
    assert Validator(lang="ud", level=1).validate_files([str(output)]).passed()
    rows = output.read_text("utf-8").splitlines()
    assert rows[:2] == ["# sent_id = 1", "# text = Bērni ir zum, “ir”."]
    assert rows[4] == "3-4\tzum" + "\t_" * 7 + "\tSpaceAfter=No"
    assert rows[6] == "4\tdem\tder" + "\t_" * 7


def test_json_offsets_index_the_file_as_given(lookup, write, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_BYTES", 7)
    paths, output = [write("a", TEXT), write("b", conllu("ir/_"))], tmp_path / "out.jsonl"
    cli("lemmatize", lookup, *paths, "--details", "--output", output)
    *sentences, last = map(json.loads, output.read_text("utf-8").splitlines())
    assert [s["sentence"] for s in sentences] == list(range(1, len(sentences) + 1))
    for sentence in sentences:
        assert TEXT[sentence["start"] : sentence["end"]] == sentence["text"]
        for word in sentence["words"]:
            assert TEXT[word["start"] : word["end"]] in (word["form"], "zum")
    first = sentences[0]["words"][0]
    assert (first["lemma"], first["source"], first["alternatives"]) == ("bērns", "labelled", [])
    assert (last["file"], last["sentence"], last["start"]) == (str(paths[1]), 1, None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--output a.ods", "cannot be .ods"),
        ("--output a.xlsx --format conllu", "cannot hold conllu"),
        ("--output a.conllu --details", "no place for --details"),
    ],
)
def test_an_output_does_not_claim_another_format(lookup, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in cli("lemmatize", lookup, *options.split(), input="ir", fails=True).stderr


@pytest.mark.parametrize("format", ["tsv", "conllu", "jsonl"])
def test_workers_change_nothing(model, write, monkeypatch, format):
    text = "".join(f"Bērni skrēja {n}. Skolās ir koki.\n" for n in range(20))
    inputs = (
        write("a", text),
        write("b", conllu(*text.replace(" ", "/_ ").replace("\n", "/_\n").splitlines())),
    )
    expected = cli("lemmatize", model, *inputs, "--format", format).stdout
    monkeypatch.setattr(reading, "CHUNK_BYTES", 100)
    assert cli("lemmatize", model, *inputs, "--format", format, "--workers", 2).stdout == expected


def test_many_files_and_folders(lookup, tmp_path):
    (tmp_path / "deep").mkdir()
    paths = [tmp_path / f"deep/{number:03}.txt" for number in range(200)]
    for number, path in enumerate([*paths, tmp_path / ".hidden"]):
        path.write_text(str(number))
    for inputs in (paths, [tmp_path]):
        done = run_capped({"RLIMIT_NOFILE": 64}, "lemmatize", lookup, *inputs)
        assert done.stdout.split()[::2] == list(map(str, range(200))), done.stderr


@pytest.mark.parametrize(
    ("questions", "workers"),
    [(["#ir\n", "ir\n"], "1"), (["ir\n", "ir\r\n"], "2"), ([f"# a\n{conllu('ir/_')}"] * 2, "1")],
)
def test_each_line_is_answered_while_the_input_stays_open(lookup, questions, workers):
    command = [*UNILEMMA, "lemmatize", lookup, "--tokenized", "--workers", workers]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as run:
        for question in questions:
            run.stdin.write(question.encode())
            assert select.select([run.stdout], [], [], 60)[0]
            answer = run.stdout.read(1000).decode()
        assert "ir\tbūt" in answer


def shell(script, *arguments, cwd):
    """`"$@"` in the script is the command with these arguments."""
    command = ["sh", "-c", script, "sh", *UNILEMMA, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    "script",
    [
        '"$@" gold --output gold',
        '"$@" --output gold < gold',
        '"$@" gold >> gold',
        'ln gold link; "$@" "link#encoding=utf-8" --output gold',
        '"$@" . --output gold',
        '"$@" . >> gold',
    ],
)
def test_an_input_is_never_the_output(lookup, write, tmp_path, script):
    gold = write("gold", conllu("ir/mine"))
    assert "would be lost" in shell(script, "lemmatize", lookup, cwd=tmp_path).stderr
    assert gold.read_text() == conllu("ir/mine")


@pytest.mark.parametrize("name", ["model.json", "new.tsv"])
def test_nothing_is_written_into_the_model(lookup, name):
    message = cli("lemmatize", lookup, "--output", lookup / name, input="ir", fails=True).stderr
    assert "choose another" in message


@pytest.mark.parametrize("target", ["/dev/stdout >> log", "/dev/fd/3 3>> log"])
def test_a_device_is_written_and_not_replaced(lookup, write, tmp_path, target):
    log = write("log", "before\n")
    shell(f'echo ir | "$@" --output {target}', "lemmatize", lookup, cwd=tmp_path)
    assert log.read_text("utf-8") == "before\nir\tbūt\n\n"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("", "name is empty"),
        (".", "current folder"),
        ("../labels/m", "cannot be written"),
        ("m" * 300, "cannot be written"),
    ],
    ids=range(4),
)
def test_a_hopeless_output_is_refused_before_training(write, tmp_path, monkeypatch, output, cause):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    options = "--labelled", write("labels", "ir\tbūt\n"), "--output", output
    message = cli("train", "--language", "lv", *options, fails=True).stderr
    assert cause in message and "Labels:" not in message


@pytest.mark.parametrize("name", ["out.txt", "out.xlsx"])
def test_a_full_disk_gives_one_message_and_no_half_written_file(lookup, write, name):
    output, text = write(name, "mine"), write("text", " ".join(map(str, range(5000))))
    done = run_capped({"RLIMIT_FSIZE": 9999}, "lemmatize", lookup, text, "--output", output)
    assert (done.returncode, done.stderr) == (
        1,
        f"Error: {output}: cannot be written: File too large\n",
    )
    assert output.read_text() == "mine" and len([*output.parent.iterdir()]) == 2


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_no_draft_outlives_the_next_run(lookup, tmp_path, stop):
    command = [*UNILEMMA, "lemmatize", lookup, "--output", tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as run:
        run.stdin.write(b"ir\n")
        while run.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*/new/out")):
            time.sleep(0.05)
        cli("lemmatize", lookup, "--output", tmp_path / "other", input="ir")
        assert len([*tmp_path.iterdir()]) == 2  # a live draft is left alone
        run.send_signal(stop)
        run.wait()
    if stop == signal.SIGKILL:
        cli("lemmatize", lookup, "--output", tmp_path / "other", input="ir")
    assert [path.name for path in tmp_path.iterdir()] == ["other"]


def test_a_folder_comes_back_if_its_replacement_fails(tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/old").touch()
    monkeypatch.setattr(type(tmp_path), "replace", lambda *_: signal.default_int_handler(2, None))
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "model") as draft:
        draft.mkdir()
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "old"]


def test_the_size_of_a_batch_changes_no_lemma(model, write, monkeypatch):
    path = write("text", "Tur ir SIENAS un siena. Siena ir Liepājā, un sienas ir koki.\n" * 20)
    loaded = unilemma.load(model)
    sentences = loaded.tokenize(path.read_text("utf-8"))
    analyses = loaded.analyse(sentences)
    rows = ([f"{w}\t{a.lemma}\n" for w, a in zip(*pair)] for pair in zip(sentences, analyses))
    expected = "".join(row for sentence in rows for row in (*sentence, "\n"))
    assert cli("lemmatize", model, path).stdout == expected
    monkeypatch.setattr(lemmatizer, "LARGE_BATCH_TOKENS", 25)
    monkeypatch.setattr(ranker_model, "_CONTESTED_TOKENS", 3)
    assert cli("lemmatize", model, path).stdout == expected
    again = unilemma.load(model).analyse(sentences)
    confidences = ([a.confidence for s in found for a in s] for found in (again, analyses))
    assert next(confidences) == pytest.approx(next(confidences))
