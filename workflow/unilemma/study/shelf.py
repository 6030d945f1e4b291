"""The records that a study already has, and which of them stands for a planned job."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from unilemma.study.graph import Artefact
from unilemma.study.records import Record, load_record


class PlannedRecord(NamedTuple):
    output: Artefact  # what the study asks for
    existing: str | None  # the best record that there is, which may be about to be replaced
    outdated: bool  # whether older code made that one

    @property
    def is_made(self) -> bool:
        return self.existing == self.output.path


class Shelf:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        paths = sorted(Path(folder).glob("*/[!.]*.json"))
        self.records = {str(path): load_record(path) for path in paths}
        self._by_stem: dict[str, dict[str, Record]] = defaultdict(dict)
        for path, record in self.records.items():
            self._by_stem[stem_of(path)][path] = record

    def input_hashes(self) -> dict[str, str]:
        """For each source, the hash that it last had."""
        by_date = sorted(self.records.values(), key=lambda record: record.date)
        return {item.source: item.sha256 for record in by_date for item in record.inputs}

    def find(self, fresh: Artefact, format1_key: str | None, redo: bool) -> PlannedRecord:
        """A record of the same data and settings stands, unless it is outdated and to be redone."""
        found = [
            (fresh.versions.items() <= record.versions.items(), record.date, path)
            for path, record in self._by_stem[stem_of(fresh.path)].items()
            if record.key == fresh.key or (not record.key and path.endswith(f".{format1_key}.json"))
        ]
        if not found:
            return PlannedRecord(fresh, None, False)
        current, _, path = max(found)
        stands = current or not redo
        return PlannedRecord(fresh._replace(path=path) if stands else fresh, path, not current)


def stem_of(record: str) -> str:
    """A record's path without its hash."""
    return record.rsplit(".", 2)[0]
