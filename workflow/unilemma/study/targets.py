"""What can be asked of a study, and the records that each request needs."""

from collections.abc import Container, Iterable
from pathlib import Path

from unilemma import __version__
from unilemma.study.config import Cell
from unilemma.study.definitions import BuiltIn
from unilemma.study.outline import Outline, Planned, SystemOutline
from unilemma.study.plan import Plan, versions_of
from unilemma.study.report import contents


class Targets:
    def __init__(self, plan: Plan) -> None:
        self._plan, self.outline = plan, outline_of(plan)
        self.files = contents.report_files(self.outline)  # within the study's folder
        self.names = [*plan.config.languages, *contents.TARGETS, "report"]

    def records(self, target: str) -> list[str]:
        """`report` needs none: it shows what there is."""
        plan = self._plan
        if target == "report":
            return []
        if target == "all" or target in plan.config.languages:
            return self._whole(plan.config.languages if target == "all" else [target])
        return self._shown_in(target)

    def records_for_file(self, path: Path) -> list[str]:
        return self._shown_in(path.stem)

    def with_existing(self, wanted: Iterable[str]) -> list[str]:
        asked = set(wanted)
        chosen = (
            r.output.path if r.output.path in asked else r.existing for r in self._plan.records
        )
        return [path for path in chosen if path]

    def _whole(self, languages: Container[str]) -> list[str]:
        paths = (record.output.path for record in self._plan.records)
        return [path for path in paths if Path(path).parent.name in languages]

    def _shown_in(self, name: str) -> list[str]:
        plan, shown = self._plan, contents.cells_shown(name)
        if not shown:
            return self.records("all")
        runs = {
            cell: run for cell, run in plan.runs.items() if (cell.system, cell.condition) in shown
        }
        with_data = dict.fromkeys(cell.language for cell, run in runs.items() if not run.is_made)
        return [
            r.output.path for r in (*runs.values(), *map(plan.data_records.__getitem__, with_data))
        ]


def outline_of(plan: Plan) -> Outline:
    config = plan.config
    systems = {
        name: SystemOutline(
            system.base if isinstance(system, BuiltIn) else None,
            system.description,
            versions_of(system),
        )
        for name, system in config.systems.items()
    }
    return Outline(
        study=config.study,
        description=config.description,
        languages={code: config.sources[code].name for code in config.languages},
        development=[code for code in config.languages if code in config.development_languages],
        seeds=config.seeds,
        planned=list(dict.fromkeys(map(_planned, plan.cells))),
        systems=systems,
        error_samples=config.error_samples,
        unilemma=__version__,
    )


def _planned(cell: Cell) -> Planned:
    return Planned(cell.language, cell.system, cell.condition)
