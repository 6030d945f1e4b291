import csv
import itertools
import runpy
import shutil
import subprocess
from pathlib import Path

import lxml.html
import pytest

import made_up
from made_up import AUGMENTED, TEN, context_runs, results, run
from support import ROOT
from unilemma.study.analysis import udpipe2
from unilemma.study.analysis.curves import planned_curves
from unilemma.study.analysis.measure import Measure
from unilemma.study.analysis.published import GROUPS, figures, published
from unilemma.study.jobs.reporting import write_report
from unilemma.study.outline import SystemOutline
from unilemma.study.records import Input, Score, TrainingData, save_record
from unilemma.study.report import contents, context, measures, summary
from unilemma.study.report.parts import FIGURES, TABLES
from unilemma.study.report.table import Number, Table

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


def write(folder, records, unfinished=(), **fields):
    paths = [folder / f"records/{r.language}/run.{key}.json" for key, r in enumerate(records)]
    for path, record in zip(paths, records):
        save_record(path, record)
    outline = made_up.outline(records, unfinished, **fields)
    write_report(folder, outline, paths)
    return outline


def rows(table):
    """Of a table, or of its CSV file."""
    text = table.read_text("utf-8") if isinstance(table, Path) else table.csv()
    return list(csv.DictReader(text.splitlines()))


def page_text(folder):
    return " ".join(lxml.html.parse(folder / "report.html").getroot().text_content().split())


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    inputs = [Input("dev", "", HOSTILE, "", "0")]
    runs = [run("lv", "hmam", "types1k", a, seed, inputs=inputs) for seed, a in ((1, 50), (2, 54))]
    for index, code in enumerate(LANGUAGES):
        runs += [
            run(code, "lematus20", AUGMENTED, 70 + index, data=TrainingData(1000, 7, 7)),
            run(code, "lematus0", AUGMENTED, 65),
            run(code, "autoencode", AUGMENTED, 66),
        ]
    unfinished = [run(c, s, "types1k", 0) for c in LANGUAGES for s in ("baseline", "hmam")]
    unfinished += [run("lv", "hmam", AUGMENTED, 0)]
    (folder / "work/lv/errors").mkdir(parents=True)
    (folder / "work/lv/errors/run.0.json").write_text('[[["<b>"], "<script>", [], "<i>", "<u>"]]')
    (folder / "tables").mkdir()
    (folder / "tables/table9.md").write_text("From a config that planned it.")
    names = {code: HOSTILE if code == "lv" else code for code in LANGUAGES}
    systems = {"hmam": SystemOutline("hmam", {"dropout": HOSTILE})}
    fields = {"description": HOSTILE, "languages": names, "systems": systems}
    return folder, write(folder, runs, unfinished, error_samples=True, **fields)


@pytest.fixture
def report(study):
    return study[0]


def test_an_unfinished_table_says_what_it_covers(report):
    table = {(r["Training data"], r["System"]): r for r in rows(report / "tables/table3.csv")}
    hmam = table["1k UDT types", "HMAM"]
    shown = [hmam[k] for k in ("All", "All spread", "All paper", "Languages")]
    assert shown == ["52.0", "2.83", "55.6", "lv"]
    assert table["1k UDT types", "Baseline"]["All"] == ""
    assert ("1k UDT types", "Lematus 0-ch") not in table  # never planned
    text = (report / "tables/table3.md").read_text("utf-8")
    assert "**72.0** † (66.2)" in text  # the paper's five are 72.5, 70.1, 57.5, 67.0 and 64.0
    assert "fewer than 10,000 table forms for bg (7)" in text
    assert "UD 2.1" in text and "imply a larger set" in text


def test_a_claim_has_one_verdict_everywhere(report):
    claim = "Context helps once 10k table forms are added"
    heading, part = (r for r in rows(report / "tables/claims.csv") if r["Claim"] == claim)
    # The gains are 5 to 9, and the paper's in these five are 1.1, 5.5, 3.7, 0.8 and 4.3.
    shown = [part[f"Dev{k}"] for k in ("", " low", " high", " p", " paper")]
    assert shown == ["7.0", "5.04", "8.96", "0.0312", "3.08"]
    *_, tested = (r for r in rows(report / "tables/comparisons.csv") if r["Claim"] == claim)
    assert heading["Verdict"] == part["Verdict"] == tested["Verdict"] == "reproduced"
    sentence = "The difference on dev is +7.0 points (95% interval +5.0 to +9.0)"
    assert f"- **Reproduced:** *{claim}.* {sentence}" in (report / "verdicts.md").read_text("utf-8")
    assert f"Reproduced: {claim}. {sentence}" in page_text(report)


def test_the_opening_puts_what_failed_first():
    runs = [run(code, "lematus0", "types1k", 50) for code in TEN]
    found = results(runs + context_runs([0] * 10, "lematus0") + context_runs([0] * 10))
    assert [verdict for verdict, *_ in summary.verdicts(found)] == [
        "not reproduced",
        "not reproduced",
        "reproduced",
    ]
    assert summary.tally(found).endswith("claims: 2 not reproduced and 1 reproduced.")


def test_a_verdict_from_some_of_the_languages_says_so():
    found = results(PLAIN[:13], unfinished=PLAIN)
    assert summary.verdicts(found)[0].evidence.endswith("Only 3 of 10 languages are finished.")


def test_the_manual_quotes_the_computed_verdicts():
    tool = runpy.run_path(str(ROOT / "docs/update_quotations.py"))
    pages = {page.name: page.read_text("utf-8") for page in tool["PAGES"]}
    for name, text in pages.items():
        assert text == tool["updated"](text), f"{name}: run python docs/update_quotations.py"
    altered = pages["results.md"].replace("**Not reproduced:**", "**Reproduced:**")
    assert altered != tool["updated"](altered)


def test_words_stay_text(report):
    page = lxml.html.parse(report / "report.html").getroot()
    assert not page.xpath("//script | //i | //u | //link")
    assert HOSTILE in page.text_content() and page.xpath("//td/b[text()='<script>']")
    assert all(source.startswith("data:") for source in page.xpath("//@src"))
    assert f"'{HOSTILE}" in {row["Language"] for row in rows(report / "tables/table5.csv")}
    table = Table("T", "C", ["a", "b"], [[HOSTILE, Number(-1.5)]])
    assert table.markdown().splitlines()[-1].replace("\\|", "").count("|") == 3
    assert "\\input" not in table.latex() and table.csv().endswith(",-1.5,,,\n")


def test_the_files_are_those_declared_and_the_links_lead_somewhere(study):
    folder, outline = study
    written = [*folder.glob("*.*"), *folder.glob("tables/*"), *folder.glob("figures/*")]
    assert {str(p.relative_to(folder)) for p in written} == set(contents.report_files(outline))
    page = lxml.html.parse(folder / "report.html").getroot()
    assert all(page.xpath(f"//*[@id='{link[1:]}']") for link in page.xpath("//@href"))
    assert len(page.xpath("//img")) == len(contents.figures(outline))


def test_every_part_can_be_made_before_anything_has_run():
    cells = set().union(*map(contents.cells_shown, contents.TARGETS), [contents.WHOLE_TREEBANK])
    found = results([], [run(code, *cell, 0) for code in ("lv", "ru") for cell in sorted(cells)])
    assert contents.tables(found.outline) == list(TABLES)
    assert contents.figures(found.outline) == list(FIGURES)
    for make in TABLES.values():
        table = make(found)
        assert table.csv() and table.markdown() and table.latex()
    assert all(draw(found).figure.axes for draw in FIGURES.values())
    assert {finding.verdict for finding in found.findings} == {"not run yet"}


PLAIN = context_runs([0] * 10, "lematus0") + context_runs([0.2] * 10)
FILTERED = context_runs([0.2] * 9 + [9.2], "lematus20_filtered")
MARKED = context_runs([1] * 10, "lematus0_marked")


def test_what_the_filter_explains():
    found = results(PLAIN + FILTERED + MARKED)
    # Without Russian the paper's gains sum to 33.8, and the filtered ones to 10.8.
    assert context.paragraphs(found)[1] == (
        "In the 9 languages other than ru, the gain on dev with filtered contexts is +1.2 points "
        "(95% interval -1.1 to +3.5), against +0.2 with plain contexts and +3.8 in the paper. "
        "That accounts for 1.0 of the 3.6 missing points, and leaves 2.6 unexplained. The change "
        "from plain contexts is +9.0 in tr, and +0.0 on average in the other 8. The interval "
        "of the change from plain contexts includes zero. With Russian, for "
        "which the paper's figure is misprinted, the gain is +1.1 against its printed +4.2."
    )
    table = {(row["Split"], row["Language"]): row for row in rows(context.table(found))}
    columns = "Paper", "Here", "Filtered contexts", "Mark alone"
    assert [table["Dev", "ru"][name] for name in columns] == ["", "0.2", "0.2", "1.0"]
    assert [table["Dev", "Mean, all but ru"][c] for c in columns] == ["3.76", "0.2", "1.2", "1.0"]
    assert [table["Test", "Mean, all 10"][c] for c in columns] == ["4.5", "0.2", "1.1", "1.0"]


def test_the_opening_accounts_for_both_the_filter_and_the_mark():
    by_filter, by_mark = context.headlines(results(PLAIN + FILTERED + MARKED))
    assert by_filter.endswith("1.0 of the 3.6 missing points, and leaves 2.6 unexplained.")
    assert "with the mark alone is +1.0 points" in by_mark
    assert by_mark.endswith("0.8 of the 3.6 missing points, and leaves 2.8 unexplained.")


@pytest.mark.parametrize(
    ("gain", "account"), [(-1, "for 0.0 of the 4.1 missing"), (9, "leaves 0.0 unexplained")]
)
def test_the_filter_explains_between_nothing_and_everything(gain, account):
    runs = context_runs([gain], "lematus20_filtered", ["lv"])
    assert account in context.headlines(results(PLAIN + runs))[0]


def test_any_subset_of_the_filtered_runs_is_reported_as_such():
    some = [run for run in FILTERED if run.language in ("lv", "ru", "tr")]
    for size in range(4):
        for finished in itertools.combinations(some, size):
            found = results([*PLAIN, *finished], FILTERED + MARKED)
            text = context.paragraphs(found)[1]
            assert text.startswith(context.headlines(found)[0])
            assert (f"only {size} of 10" if size else "no result yet") in text
            assert "+4.2" not in text
            assert ("Russian is left out" in text) == (size > 1 and some[1] in finished)
            assert "no result yet" in context.paragraphs(found)[-1]
    means = {row["Language"]: row for row in rows(context.table(found)) if row["Split"] == "Dev"}
    assert means["Mean, all 10"]["Filtered contexts"] == ""
    assert [means["Mean, lv tr"][c] for c in ("Paper", "Filtered contexts")] == ["9.3", "4.7"]
    assert means["Mean, lv ru tr"]["Paper"] == ""


SWEEP = [
    run(
        "qaa", system, f"types{size}", base + index * 10 + seed * step, seed, versions={"system": 1}
    )
    for system, base, step in (("lematus0", 40, 0), ("drop3", 43, 1), ("mine", 30, 0))
    for index, size in enumerate((100, 300, "1k"))
    for seed in (1, 2, 3)
]
SWEPT = {
    "lematus0": SystemOutline("lematus0", {"patience": 5}, {"system": 1}),
    "drop3": SystemOutline("lematus0", {"dropout": 0.3}, {"system": 1}),
    "mine": SystemOutline(None, {"class": "my_package:Mine"}, {"system": 1}),
}


def test_a_sweep_gets_its_own_report_and_nothing_of_the_papers(tmp_path):
    outline = write(tmp_path, SWEEP, systems=SWEPT)
    assert contents.figures(outline) == ["curves"]
    assert "paper" not in page_text(tmp_path) and "moved on" not in page_text(tmp_path)
    assert "changes the settings of Lematus 0-ch" in page_text(tmp_path)
    assert "On types300, drop3 has the highest type accuracy on dev, 55.0" in page_text(tmp_path)
    runs, pairs, systems = (
        rows(tmp_path / f"tables/{n}.csv") for n in ("runs", "pairs", "systems")
    )
    assert len(runs) == len(pairs) == 9
    assert [runs[1][k] for k in ("System", "Dev", "Dev spread")] == ["drop3", "45.0", "1.0"]
    columns = "System", "Against", "Dev", "Dev over seeds low"
    # The seeds give 4, 5 and 6, and 4.3027 × √(1/3) is 2.48.
    assert [pairs[0][k] for k in columns] == ["drop3", "Lematus 0-ch", "5.0", "2.52"]
    assert [list(row.values()) for row in systems[1:]] == [
        ["drop3", "A variant of Lematus 0-ch", "dropout: 0.3", "9"],
        ["mine", "An outside system", "class: my_package:Mine", "9"],
    ]


def test_curves_join_conditions_that_differ_in_one_size():
    names = "types100", "types1k", "tokens1k", "treebank", "types1k+all", "types1k+um5k"
    runs = [run("lv", "ranker", name, 50, data=TrainingData(9000)) for name in names]
    found = results([*runs, run("lv", "hmam", "types1k", 50)])
    assert [tuple(curves) for curves in planned_curves(found.outline)] == [
        ("Labelled types", {"types100": 100, "types1k": 1000}, ["ranker"]),
        ("Labelled tokens", {"tokens1k": 1000, "treebank": None}, ["ranker"]),
    ]
    axes = FIGURES["curves"](found).figure.axes[1]
    assert axes.lines[0].get_xydata().tolist() == [[1000, 50], [9000, 50]]


def test_a_lead_is_over_the_languages_that_both_systems_have():
    runs = [run("lv", "a", "types1k", 50), run("pl", "a", "types1k", 90)]
    found = results([*runs, run("lv", "b", "types1k", 60)])
    [pair] = rows(TABLES["pairs"](found))
    assert [pair[k] for k in ("System", "Against", "Dev", "Languages")] == ["b", "a", "10.0", "lv"]
    assert summary.leaders(found)[0].startswith("On types1k in one language, b has the highest")


def test_newer_code_is_noticed_and_changes_no_table():
    newer = SWEPT | {"drop3": SystemOutline("lematus0", {"dropout": 0.3}, {"system": 2})}
    then, now = results(SWEEP, systems=SWEPT), results(SWEEP, systems=newer)
    assert "The code has moved on since 9 runs of drop3" in summary.cautions(now)[-1]
    assert all(TABLES[name](then) == TABLES[name](now) for name in contents.tables(now.outline))


def wide_runs(code, whole, raw, few, checksum):
    figures = {"cased": whole, "raw_text": raw, "with_tags": whole + 1}
    scores = [Score("test", "token", subset, value, 99) for subset, value in figures.items()]
    scores.append(Score("test", "type", "all", whole - 5, 99))
    inputs = [Input("test", "", "", "", checksum)]
    return [
        run(code, "ranker", "treebank+all", 0, scores=scores, inputs=inputs),
        run(code, "ranker", "types1k+all", few, splits=["test"], inputs=inputs),
    ]


def test_the_three_measures_stand_beside_udpipes_where_the_test_file_is_the_same():
    files = {
        r["language"]: r["test_sha256"] for r in rows(Path(udpipe2.__file__).with_suffix(".csv"))
    }
    runs = wide_runs("af", 98, 97, 80, files["af"]) + wide_runs("orv", 70, 60, 30, files["orv"])
    found = results(runs + wide_runs("cy", 99, 98, 70, "another file"))
    table = {row["Language"]: row for row in rows(measures.table(found))}
    columns = "Whole treebank", "Whole treebank, UDPipe 2", "Raw text", "1k types", "With gold tags"
    shown = {name: [row[column] for column in columns] for name, row in table.items()}
    assert shown["af"] == ["98.0", "98.42", "97.0", "80.0", "99.0"]
    assert shown["cy"][1] == ""
    assert shown["Mean, all 3"] == ["89.0", "", "85.0", "60.0", "90.0"]
    assert shown["Mean, af orv"][:2] == ["84.0", "81.85"]  # UDPipe 2 has 65.28 in orv
    assert shown["Ahead of UDPipe 2 in"] == ["1 of 2", "", "0 of 2", "", ""]
    whole, _, few = measures.sentences(found)
    assert (
        "84.0 over 2 languages, and UDPipe 2's published mean is 81.8. The ranker is ahead in 1"
        in whole
    )
    assert (
        few == "From 1,000 labelled types, tables and text, the ranker has 60.0 over 3 languages."
    )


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
