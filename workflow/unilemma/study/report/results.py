"""All that a report is made from."""

from collections.abc import Iterable, Mapping
from typing import Any

from unilemma.study.analysis.scores import Scores

Record = Mapping[str, Any]


class Results:
    def __init__(self, outline: Mapping[str, Any], records: Iterable[Record]) -> None:
        self.outline = outline
        self.names: dict[str, str] = outline["languages"]
        self.languages, self.development = list(self.names), list(outline["development"])
        self.records = list(records)
        self.runs = self.of_kind("run")
        self.scores = Scores(self.runs)

    def of_kind(self, kind: str) -> list[Record]:
        return [record for record in self.records if record["kind"] == kind]
