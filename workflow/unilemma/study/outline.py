"""What a study's report needs to know of its config and plan."""

from typing import NamedTuple

from msgspec import Struct

from unilemma.study.records import Record, RunRecord
from unilemma.systems.settings import Value


class Planned(NamedTuple):
    """A run that the config asks for, once for each seed."""

    language: str
    system: str
    condition: str


class SystemOutline(Struct):
    base: str | None  # the built-in system that it is or varies; None for an outside system
    changes: dict[str, Value] = {}  # settings that differ from the base's, or an outside definition
    versions: dict[str, int] = {}  # of the code that would run it now


class Outline(Struct, kw_only=True):
    study: str
    description: str = ""
    languages: dict[str, str]  # names by code, in the config's order
    development: list[str] = []
    seeds: list[int] = []
    planned: list[Planned] = []
    systems: dict[str, SystemOutline] = {}
    error_samples: bool = False
    unilemma: str = ""  # the release that writes the report

    def moved_on(self, record: Record) -> list[str]:
        """The parts of the code that have changed since a run's record was made."""
        if not isinstance(record, RunRecord) or record.system not in self.systems:
            return []
        now = self.systems[record.system].versions
        return [part for part, version in now.items() if record.versions.get(part) != version]
