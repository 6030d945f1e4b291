"""All that a report is made from."""

from collections.abc import Iterable, Sequence

from unilemma.study.analysis.findings import find
from unilemma.study.analysis.measure import Measure
from unilemma.study.analysis.scores import Scores
from unilemma.study.outline import Outline
from unilemma.study.records import AnyRecord, DataRecord, ErrorsRecord, RunRecord
from unilemma.study.report.wording import coverage


class Results:
    def __init__(self, outline: Outline, records: Iterable[AnyRecord]) -> None:
        self.outline = outline
        self.names = outline.languages
        self.languages = list(self.names)
        self.records = sorted(records, key=lambda record: self.languages.index(record.language))
        self.runs = [record for record in self.records if isinstance(record, RunRecord)]
        self.data = [record for record in self.records if isinstance(record, DataRecord)]
        self.errors = [record for record in self.records if isinstance(record, ErrorsRecord)]
        self.scores = Scores(self.runs, self.data)
        self.findings = find(outline, self.scores)
        # The planned languages, by condition and then by system, in the config's order.
        self.planned: dict[str, dict[str, list[str]]] = {}
        for language, system, condition in outline.planned:
            self.planned.setdefault(condition, {}).setdefault(system, []).append(language)
        has_dev = all(any(score.split == "dev" for score in run.scores) for run in self.runs)
        self.split = "dev" if has_dev else "test"  # where one split must serve every language

    def planned_languages(self, system: str, condition: str) -> list[str]:
        return self.planned.get(condition, {}).get(system, [])

    def languages_cell(self, covered: Sequence[str], wanted: Sequence[str]) -> str:
        """Empty in a study of one language, whose tables need no such column."""
        return coverage(covered, wanted) if len(self.languages) > 1 else ""

    def shared_languages(self, measures: Iterable[Measure], languages: Sequence[str]) -> list[str]:
        """Those that have each of the measures that any has. Means over others would mislead."""
        covered = [found for m in measures if (found := self.scores.by_language(m, languages))]
        return [code for code in languages if covered and all(code in found for found in covered)]
