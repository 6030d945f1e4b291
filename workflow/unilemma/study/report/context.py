"""Where the paper's gain from context comes from: a table, a figure and what they show."""

import statistics
from collections.abc import Sequence

from unilemma.study.analysis.differences import Difference, difference
from unilemma.study.analysis.measure import SPLITS, Contrast, Measure, gain
from unilemma.study.analysis.names import AUGMENTED
from unilemma.study.analysis.published import published, published_difference
from unilemma.study.report import plotting
from unilemma.study.report.accuracy_table import paper_notes
from unilemma.study.report.plotting import BLUE, GREEN, GREY, ORANGE, Picture, Series
from unilemma.study.report.results import Results
from unilemma.study.report.table import Content, Number, Table
from unilemma.study.report.wording import counted, coverage, listed, signed, with_interval

PLAIN, FILTERED, MARKED = "lematus20", "lematus20_filtered", "lematus0_marked"
HEADINGS = {PLAIN: "Here", FILTERED: "Filtered contexts", MARKED: "Mark alone"}
SUBJECTS = {FILTERED: "with filtered contexts", MARKED: "with the mark alone"}
SUSPICION = (
    "The paper's contexts may have helped by giving away whether an example is from the treebank "
    "or the tables. We infer that from a filter on contexts in its first author's earlier code. A "
    "mark that names the source, in place of any context, shows what that knowledge is worth."
)
METHOD = (
    "Tables and treebanks can write the same lemma differently, so a model gains if it can tell "
    "which source an example is from. With filtered contexts, treebank contexts lose their "
    "punctuation and numbers while table examples keep theirs, which gives the source away. With "
    "the mark alone there is no context, only a symbol that names the source. The first author's "
    "2018 code has such a filter; that the 2019 study used it is our inference."
)
RUSSIAN_NOTE = (
    "The paper's gain in Russian is unknown: Table 8's Russian Lematus 0-ch row repeats Table 6's. "
    "Its printed dev mean over all ten languages includes that row."
)


def table(results: Results) -> Table:
    everyone = results.planned_languages(PLAIN, AUGMENTED)
    found = Table(
        "The gain from context",
        "Points of type accuracy gained over Lematus 0-ch, with 1k types and 10k table forms: by "
        "Lematus 20-ch in the paper and here, by 20-ch with filtered treebank contexts, and by "
        "0-ch with a mark for the example's source. Every figure in a row is over the same "
        "languages. In square brackets is the 95% interval, over "
        + ("languages." if len(everyone) > 1 else "the scored words and any seeds."),
        ["Split", "Language", "Paper", *(HEADINGS[system] for system in _planned(results))],
        layout="grouped",
    )
    for split in SPLITS:
        # Test gets only its means, as the paper has no more.
        alone = split == "dev" or len(everyone) == 1
        rows = {results.names[code]: [code] for code in everyone if alone}
        found.ruled.add(len(found.rows) + len(rows))
        rows |= {f"Mean, {coverage(part, everyone)}": part for part in _means(results, split)}
        for name, languages in rows.items():
            cells: list[Content] = [Number(_papers(languages, split), is_difference=True)]
            for system in _planned(results):
                ours = _gain(results, system, languages, split)
                number = Number.of(ours if ours and ours.languages == languages else None)
                one_of_many = len(languages) == 1 < len(everyone)
                cells.append(number._replace(interval=None) if one_of_many else number)
            found.rows.append([split.title(), name, *cells])
    found.notes = [RUSSIAN_NOTE] * ("ru" in everyone) + paper_notes([], everyone)
    return found


def figure(results: Results) -> Picture:
    everyone = results.planned_languages(PLAIN, AUGMENTED)
    names = {code: results.names[code] for code in everyone}
    values = {"Paper": {c: value for c in everyone if (value := _papers([c])) is not None}}
    for system in _planned(results):
        found = _gain(results, system, everyone)
        values[HEADINGS[system]] = dict(found.by_language) if found else {}
    drawn = [by_language for by_language in values.values() if by_language]
    if len(shared := [code for code in everyone if all(code in v for v in drawn)]) > 1:
        names[""] = f"Mean, {coverage(shared, everyone)}"
        for by_language in drawn:
            by_language[""] = statistics.fmean(by_language[code] for code in shared)
    styles = dict(zip(["Paper", *HEADINGS.values()], zip((GREY, BLUE, ORANGE, GREEN), "xosD")))
    picture, [axes] = plotting.panels(1, 1, (7, 0.5 + 0.34 * len(names)))
    plotting.plot_by_language(axes, names, [Series(k, v, *styles[k]) for k, v in values.items()])
    axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
    axes.set_xlabel("Gain over Lematus 0-ch in type accuracy on dev (points)")
    plotting.add_legend(picture)
    return Picture(picture, "The gain from context, and from knowing an example's source.")


def headlines(results: Results) -> list[str]:
    """How much of the paper's gain each probe explains, in brief."""
    return [_explain(results, system, brief=True) for system in _probes(results)]


def paragraphs(results: Results) -> list[str]:
    """How the gain differs from the paper's, and how much of that each probe explains."""
    probes = [_explain(results, system, brief=False) for system in _probes(results)]
    return [*_two_sides(results), *probes]


def _explain(results: Results, system: str, brief: bool) -> str:
    subject = SUBJECTS[system]
    planned = results.planned_languages(system, AUGMENTED)
    plain = _gain(results, PLAIN, planned)
    if not (found := _gain(results, system, plain.languages if plain else [])):
        return f"The runs {subject}, which test this, have no result yet."
    sentences = []
    if len(found.languages) < len(planned):
        sentences.append(
            f"The runs {subject} are finished in only {len(found.languages)} of {len(planned)} "
            "languages, so these figures will change."
        )
    known = [code for code in found.languages if _papers([code]) is not None]
    sentences += _account(results, system, known or found.languages)
    if brief:
        return " ".join(sentences)
    sentences += _evenness(results, system, known or found.languages)
    if known != found.languages and (paper := _papers(found.languages)) is not None:
        sentences.append(
            f"With Russian, for which the paper's figure is misprinted, the gain is "
            f"{signed(found.value)} against its printed {signed(paper)}."
        )
    elif known and "ru" in found.languages:
        sentences.append("Russian is left out, as the paper's gain there is unknown.")
    return " ".join(sentences)


def _account(results: Results, system: str, languages: Sequence[str]) -> list[str]:
    found, plain = (_gain(results, s, languages) for s in (system, PLAIN))
    assert found and plain
    paper = _papers(languages)
    sentences = [
        f"In {_where(results, languages)}, the gain on dev {SUBJECTS[system]} is "
        f"{with_interval(found)}, against {signed(plain.value)} with plain contexts"
        + ("." if paper is None else f" and {signed(paper)} in the paper.")
    ]
    # From the rounded figures, so that the sentence's own numbers add up.
    added = round(found.value, 1) - round(plain.value, 1)
    if paper is not None and (missing := round(paper, 1) - round(plain.value, 1)) > 0:
        closed = min(max(added, 0), missing)
        sentences.append(
            f"That accounts for {closed:.1f} of the {missing:.1f} missing points, and leaves "
            f"{missing - closed:.1f} unexplained."
        )
    return sentences


def _evenness(results: Results, system: str, languages: Sequence[str]) -> list[str]:
    """Whether the change from plain contexts rests on one language, or may be chance."""
    measures = (Measure(name, AUGMENTED) for name in (system, PLAIN))
    change = difference(results.scores, gain(*measures), languages)
    assert change
    changes, sentences = change.by_language, []
    most = max(changes, key=changes.__getitem__)
    if len(changes) > 2 and changes[most] > 0:
        rest = statistics.fmean(change for code, change in changes.items() if code != most)
        sentences.append(
            f"The change from plain contexts is {signed(changes[most])} in {results.names[most]}, "
            f"and {signed(rest)} on average in the other {len(changes) - 1}."
        )
    if change.value > 0 and change.interval and change.interval.low <= 0:
        sentences.append("The interval of the change from plain contexts includes zero.")
    return sentences


def _two_sides(results: Results) -> list[str]:
    found = _gain(results, PLAIN, [c for c in results.languages if _papers([c]) is not None])
    if not found:
        return []
    gaps = []
    for measure in _contrast(PLAIN):
        ours, theirs = (f(measure, found.languages) for f in (results.scores.mean, published))
        assert ours and theirs
        gap = ours.value - theirs.value
        gaps.append(f"{abs(gap):.1f} points {'below' if gap < 0 else 'above'}")
    return [
        f"In {_where(results, found.languages)}, context gains {with_interval(found)} on dev, "
        f"against {signed(_papers(found.languages) or 0)} in the paper. Our Lematus 20-ch is "
        f"{gaps[0]} the paper's, and our Lematus 0-ch {gaps[1]} it."
    ]


def _where(results: Results, languages: Sequence[str]) -> str:
    others = [code for code in results.languages if code not in languages]
    if len(languages) < 3 or len(others) > 2:
        return listed(results.names[code] for code in languages)
    but = f" other than {listed(results.names[code] for code in others)}" if others else ""
    return f"the {counted(len(languages), 'language')}{but}"


def _means(results: Results, split: str) -> list[list[str]]:
    """For each system, the languages that it has, and those of them that the paper has too."""
    parts = []
    for system in _planned(results):
        if found := _gain(results, system, results.languages, split):
            known = [code for code in found.languages if _papers([code], split) is not None]
            parts += [found.languages, known]
    return [list(part) for part in dict.fromkeys(map(tuple, parts)) if len(part) > 1]


def _planned(results: Results) -> list[str]:
    return [system for system in HEADINGS if results.planned_languages(system, AUGMENTED)]


def _probes(results: Results) -> list[str]:
    return [system for system in _planned(results) if system != PLAIN]


def _contrast(system: str, split: str = "dev") -> Contrast:
    return gain(*(Measure(s, AUGMENTED, split=split) for s in (system, "lematus0")))


def _gain(
    results: Results, system: str, languages: Sequence[str], split: str = "dev"
) -> Difference | None:
    return difference(results.scores, _contrast(system, split), languages)


def _papers(languages: Sequence[str], split: str = "dev") -> float | None:
    return published_difference(_contrast(PLAIN, split), languages)
