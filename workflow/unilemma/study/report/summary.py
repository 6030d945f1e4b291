"""The sentences with which a report opens."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from unilemma.study.analysis.claims import Expected, planned_languages
from unilemma.study.analysis.differences import difference
from unilemma.study.analysis.findings import Finding
from unilemma.study.analysis.measure import Measure, gain
from unilemma.study.analysis.names import label
from unilemma.study.analysis.verdicts import Verdict
from unilemma.study.report.results import Results
from unilemma.study.report.study_tables import ranking
from unilemma.study.report.table import markdown_text
from unilemma.study.report.wording import counted, listed, signed, with_interval


class Statement(NamedTuple):
    verdict: Verdict
    claim: str
    evidence: str


def verdicts(results: Results) -> list[Statement]:
    """The claims of the paper's abstract and conclusion, with what did not hold first."""
    main = [finding for finding in results.findings if finding.claim.main] or results.findings
    return [
        Statement(verdict, finding.claim.statement, _evidence(results, finding))
        for verdict in Verdict
        for finding in main
        if finding.verdict == verdict
    ]


def tally(results: Results) -> str:
    counts = Counter(finding.verdict for finding in results.findings)
    names = {verdict: str(verdict) for verdict in Verdict} | {Verdict.SMALLER: "found but smaller"}
    parts = listed(
        f"{counts[verdict]} {name}" for verdict, name in names.items() if counts[verdict]
    )
    return f"In all, the study tests {len(results.findings)} of the paper's claims: {parts}."


def verdicts_markdown(results: Results) -> str:
    """For a README to quote."""
    lines = [
        f"- **{verdict.capitalize()}:** *{claim}.* {markdown_text(evidence)}".strip()
        for verdict, claim, evidence in verdicts(results)
    ]
    seeds = counted(len(results.outline.seeds), "seed")
    return "\n".join([*lines, "", f"{tally(results)} It has {seeds}.", ""])


def progress(results: Results) -> str:
    outline = results.outline
    planned, finished = len(outline.planned) * len(outline.seeds), len(results.runs)
    seconds = sum(run.seconds for run in results.runs)
    time = f"{seconds / 3600:.1f} hours" if seconds >= 3600 else f"{seconds / 60:.1f} minutes"
    names = list(results.names.values())
    where = listed(names) if len(names) < 4 else counted(len(names), "language")
    unfinished = " A dash is a figure that is missing, and means cover what is finished."
    return (
        f"{finished:,} of {planned:,} runs are finished, in {time} of training, for {where} with "
        f"{counted(len(outline.seeds), 'seed')}.{unfinished * (finished < planned)}"
    )


def leaders(results: Results) -> list[str]:
    """The best system on each training set where the study has a question of its own."""
    own = {name for name, system in results.outline.systems.items() if system.base != name}
    sentences = []
    for condition, systems in results.planned.items():
        if results.findings and own.isdisjoint(systems):
            continue
        measures = [Measure(s, condition, split=results.split) for s in ranking(results, condition)]
        languages = results.shared_languages(measures, results.languages)
        means = {m: mean.value for m in measures if (mean := results.scores.mean(m, languages))}
        if len(means) > 1:
            first, second = sorted(means, key=means.__getitem__, reverse=True)[:2]
            lead = difference(results.scores, gain(first, second), languages)
            assert lead
            clear = lead.interval and lead.interval.low > 0
            some = len(languages) < len(results.languages)
            where = f" in {counted(len(languages), 'language')}" * some
            sentences.append(
                f"On {condition}{where}, {label(first.system)} has the highest type accuracy on "
                f"{results.split}, {means[first]:.1f}. Its lead over {label(second.system)} is "
                f"{with_interval(lead)}{'' if clear else ', which may be chance'}."
            )
    return sentences


def cautions(results: Results) -> list[str]:
    """What a reader must know before taking the figures for those of today's usual systems."""
    outline, sentences = results.outline, []
    if changed := [label(n) for n, s in outline.systems.items() if s.base == n and s.changes]:
        sentences.append(f"The study changes the settings of {listed(changed)}; see Systems.")
    if len(outline.languages) == len(outline.seeds) == 1 and len(outline.systems) > 1:
        sentences.append(
            "With one language and one seed, an interval shows only the luck of which words were "
            "scored. Training again could move a result by more."
        )
    outdated: dict[Sequence[str], Counter[str]] = defaultdict(Counter)
    for run in results.runs:
        if parts := outline.moved_on(run):
            outdated[tuple(parts)][label(run.system)] += 1
    sentences += [
        f"The code has moved on since {counted(runs.total(), 'run')} of {listed(runs)}: it has a "
        f"newer version of the {listed(parts)}. The figures stand as they were recorded."
        for parts, runs in outdated.items()
    ]
    if outdated:
        sentences[-1] += " To make them again, add --config redo_outdated=true."
    return sentences


def _evidence(results: Results, finding: Finding) -> str:
    item = finding.deciding
    if finding.inherited:
        return "This cannot hold unless the gain itself does."
    if not (found := item.first):
        return ""
    opening = "The" if len(finding.evidence) == 1 else f"For {item.comparison.label}, the"
    if finding.claim.expected is Expected.GAIN_IN_EVERY_LANGUAGE:
        opening = f"In {results.names[found.languages[0]]}, for {item.comparison.label}, the"
    split, paper = next(iter(item.ours)), ""
    if split in item.paper:
        over = " over its own languages" * item.borrowed
        paper = f", and the paper's{over} is {signed(item.paper[split])}"
    planned = len(planned_languages(results.outline, item.comparison))
    unfinished = f" Only {len(item.languages)} of {planned} languages are finished."
    sentence = f"{opening} difference on {split} is {with_interval(found)}{paper}."
    return sentence + unfinished * (len(item.languages) < planned)
