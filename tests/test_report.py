import csv
import shutil
import subprocess

import lxml.html
import pytest

from unilemma.study.analysis.scores import Measure
from unilemma.study.jobs.reporting import write_report
from unilemma.study.records import write_record
from unilemma.study.report import contents
from unilemma.study.report.published import GROUPS, figures, published
from unilemma.study.report.table import Figure, Table

HOSTILE = '=<script>alert(1)</script> | \\input{x} & 100% _#^~"'
LANGUAGES = ["bg", "cs", "et", "fi", "lv"]


def test_the_appendix_averages_to_the_main_tables_except_for_known_errors():
    compared, off = 0, set()
    for (measure, group), printed in figures().items():
        parts = [figures().get((measure, code)) for code in GROUPS.get(group, ())]
        if parts and all(parts):
            compared += 1
            if abs(sum(part.value for part in parts) / len(parts) - printed.value) > 0.151:
                off.add((*measure[:3], measure.level))
                assert printed.errata
    assert compared == 81
    assert off == {
        ("lematus0", "types1k", "unseen", "type"),
        ("baseline", "types1k+um1k", "ambiguous", "type"),
        ("baseline", "types1k+um1k", "all", "type"),
        ("lematus20", "types1k+um1k", "ambiguous", "type"),
        ("lematus20", "types1k+um1k", "unseen", "type"),
        ("autoencode", "types1k+um10k", "unseen", "type"),
        ("autoencode", "types1k+um10k", "all", "type"),
        ("lematus20", "tokens10k", "ambiguous", "type"),
        ("lematus20", "tokens10k", "unseen", "token"),
    }


def test_the_papers_mean_is_over_the_same_languages_or_absent():
    assert published(Measure("hmam", "types1k"), ["lv", "pl"]).value == pytest.approx(
        (55.6 + 62.4) / 2
    )
    assert published(Measure("hmam", "types1k", split="test"), ["lv", "pl"]) is None
    assert published(Measure("hmam", "types1k"), ["lv", "qaa"]) is None


def run(language, system, condition, accuracy, seed=1):
    scores = [
        {"split": split, "level": "type", "subset": subset, "accuracy": accuracy, "n": 9}
        for split in ("dev", "test")
        for subset in ("all", "unseen")
    ]
    sizes = {
        "labelled": 1000,
        "augmented": 7,
        "augmented_types": 7,
        "table_forms": 0,
        "text_tokens": 0,
    }
    inputs = [{"role": "dev", "address": HOSTILE, "version": "", "sha256": "0"}]
    cell = {"language": language, "system": system, "condition": condition, "seed": seed}
    return {**cell, "scores": scores, "data": sizes, "seconds": 1, "inputs": inputs}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    runs = [run("lv", "hmam", "types1k", 50), run("lv", "hmam", "types1k", 54, seed=2)]
    for index, code in enumerate(LANGUAGES):
        runs += [
            run(code, "lematus20", "types1k+um10k", 70 + index),
            run(code, "lematus0", "types1k+um10k", 65),
        ]
        runs.append(run(code, "autoencode", "types1k+um10k", 66))
    for key, content in enumerate(runs):
        write_record(folder / f"records/{content['language']}/run.{key}.json", "run", content)
    (folder / "work/lv/errors").mkdir(parents=True)
    (folder / "work/lv/errors/run.0.json").write_text('[[["<b>"], "<script>", [], "<i>", "<u>"]]')
    names = {code: HOSTILE if code == "lv" else code for code in LANGUAGES}
    outline = {
        "study": "s",
        "description": HOSTILE,
        "languages": names,
        "development": ["lv"],
        "error_samples": True,
        "planned": 99,
    }
    write_report(folder / "stamp", str(folder), outline, " ".join(map(str, range(len(runs)))))
    return folder


def rows(report, name):
    with (report / f"tables/{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_an_unfinished_table_says_what_it_covers(report):
    table = {(row["Training data"], row["System"]): row for row in rows(report, "table3")}
    hmam = table["1k UDT types", "HMAM"]
    assert [hmam[k] for k in ("All", "All spread", "All paper", "Languages")] == [
        "52.0",
        "2.83",
        "55.6",
        "lv",
    ]
    assert table["1k UDT types", "Baseline"]["All"] == ""
    text = (report / "tables/table3.md").read_text("utf-8")
    assert "**72.0** † (66.2)" in text  # the paper's five are 72.5, 70.1, 57.5, 67.0 and 64.0
    assert "fewer than 10,000 UM types for bg (7)" in text
    assert "| Lemming | N/A |" in (report / "tables/table2.md").read_text("utf-8")


def test_claims_are_judged(report):
    claims = {row["Claim"]: row for row in rows(report, "claims")}
    context = claims["Context helps once augmented"]
    assert [context[k] for k in ("Dev", "Dev p", "Verdict")] == ["7.0", "0.0312", "supported"]
    assert claims["Augmentation beats auto-encoding: Lematus 0-ch"]["Verdict"] == "contradicted"
    assert claims["Context helps most on unseen words"]["Verdict"] == "undetermined"
    assert claims["Types beat tokens: HMAM"]["Verdict"] == "undetermined"


def test_words_stay_text(report):
    page = lxml.html.parse(report / "report.html").getroot()
    assert not page.xpath("//script | //i | //u | //link")
    assert HOSTILE in page.text_content() and page.xpath("//td/b[text()='<script>']")
    assert all(source.startswith("data:") for source in page.xpath("//@src"))
    assert f"'{HOSTILE}" in {row["Language"] for row in rows(report, "table5")}
    table = Table("T", "C", ["a", "b"], [[HOSTILE, Figure(-1.5)]])
    assert table.markdown().splitlines()[-1].replace("\\|", "").count("|") == 3
    assert "\\input" not in table.latex() and table.csv().endswith(",-1.5,,,\n")


def test_every_declared_file_is_written(report):
    for folder, names in {"tables": contents.TABLES, "figures": contents.FIGURES}.items():
        declared = {f"{name}.{kind}" for name in names for kind in contents.FORMATS[folder]}
        assert {path.name for path in (report / folder).iterdir()} == declared


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_compiles(report, tmp_path):
    body = "".join(
        path.read_text("utf-8") + "\\clearpage\n" for path in report.glob("tables/*.tex")
    )
    preamble = "\\documentclass{article}\\usepackage{booktabs,longtable}"
    (tmp_path / "all.tex").write_text(
        f"{preamble}\\begin{{document}}{body}\\end{{document}}", "utf-8"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-1500:]
