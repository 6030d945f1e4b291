"""The plan as the Snakefile sees it: targets, and each rule's inputs and command."""

import json
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from unilemma import __version__
from unilemma.core.errors import InputError
from unilemma.study.config import Config, checked_config
from unilemma.study.plan import ROLES, Plan
from unilemma.study.report.contents import FIGURES, FORMATS, TABLES, cells_shown


class Study:
    def __init__(self, config: Config, workflow: Any) -> None:
        self.started = time.time()
        schema = Path(workflow.basedir, "workflow/schemas/config.schema.yaml")
        self._workflow = workflow
        try:
            self.plan = Plan(
                checked_config(config, workflow.config_settings.overwrite_config, schema)
            )
        except InputError as error:
            sys.exit(f"Error: {error}")
        self.results, self.work = self.plan.results, self.plan.work
        self.languages = self.plan.config["languages"]
        self.report_stamp = f"{self.work}/report-{__version__}.json"
        self._by_name = {(job.rule, _name(path)): path for path, job in self.plan.jobs.items()}
        uses_conda = any(m.name == "CONDA" for m in workflow.deployment_settings.deployment_method)
        launcher = Path(__file__).with_name("launch.py")
        self.launch = shlex.join(["python" if uses_conda else sys.executable, "-P", str(launcher)])

    def names(self, rule: str, unfinished: bool = False) -> str:
        """A pattern for the rule's `name` wildcard.

        With `unfinished`, existing outputs do not match. To Snakemake they are then plain files,
        so it looks no further for what they were made from.
        """
        paths = [path for (owner, _), path in self._by_name.items() if owner == rule]
        names = [_name(path) for path in paths if not (unfinished and Path(path).exists())]
        return "|".join(map(re.escape, names)) or "(?!)"

    def inputs(self, rule: str) -> Callable[[Any], dict[str, list[str]]]:
        return lambda wildcards: self.plan.jobs[self._by_name[rule, wildcards.name]].inputs

    def call(self, rule: str) -> Callable[[Any], str]:
        def describe(wildcards: Any) -> str:
            output = self._by_name[rule, wildcards.name]
            _, inputs, arguments = self.plan.jobs[output]
            files = {role: paths for role, paths in inputs.items() if role != "fetched"}
            return json.dumps([rule, output, {**files, **arguments}], ensure_ascii=False)

        return describe

    def data(self) -> list[str]:
        sources = (self.plan.data(language, *ROLES).values() for language in self.languages)
        return [artefact.path for roles in sources for role in roles for artefact in role]

    def _wanted(self, target: str) -> Iterable[str]:
        """The records that a target needs. `report` needs none: it shows what there is."""
        shown = cells_shown(target)
        for language in self.languages:
            whole = target in ("all", "scores", language)
            for cell, record in self.plan.records.items():
                if cell.language == language and (whole or (cell.system, cell.condition) in shown):
                    yield record.path
            if whole:
                yield from (analysis.path for analysis in self.plan.analyses[language])

    def records(self, wildcards: Any) -> list[str]:
        """Those that the requested targets need, and any others that exist."""
        # Snakemake knows the targets only after it has read the Snakefile.
        targets = [Path(target).stem for target in self._workflow.dag_settings.targets] or ["all"]
        wanted = {path for target in targets for path in self._wanted(target)}
        return [path for path in self._wanted("all") if path in wanted or Path(path).exists()]

    def report_call(self, wildcards: Any) -> str:
        config = self.plan.config
        outline = {
            "study": config["study"],
            "description": config["description"],
            "languages": {c: config["sources"][c].get("name", c) for c in self.languages},
            "development": [c for c in self.languages if c in config["development_languages"]],
            "error_samples": config["error_samples"],
            "planned": len(self.plan.cells),
        }
        # Whole paths would outgrow a command line in a study with many seeds.
        keys = " ".join(path.split(".")[-2] for path in self.records(wildcards))
        arguments = {"results": self.results, "outline": outline, "keys": keys}
        return json.dumps(["write_report", self.report_stamp, arguments], ensure_ascii=False)

    def report_files(self, folder: str) -> list[str]:
        names = {"tables": TABLES, "figures": FIGURES}[folder]
        return [f"{self.results}/{folder}/{n}.{kind}" for n in names for kind in FORMATS[folder]]

    def say_where(self) -> None:
        if Path(self.results, "report.html").exists():
            print(
                f"\nThe results are in {self.results}/. Start with report.html; the figures behind "
                "it are in scores.csv, tables/ and figures/.",
                file=sys.stderr,
            )

    def say_why(self) -> None:
        """Show what the failed jobs logged, once, after Snakemake's own account."""
        logs = [
            p for p in Path(self.results).glob("logs/**/*.log") if p.stat().st_mtime >= self.started
        ]
        lines = (line for log in logs for line in log.read_text("utf-8", "replace").splitlines())
        for message in dict.fromkeys(line for line in lines if line.startswith("Error: ")):
            print(f"\n{message}", file=sys.stderr)


def _name(path: str) -> str:
    return re.sub(r"\.(json|npz)$", "", Path(path).name)


def growing(amount: int) -> Callable[[Any, int], int]:
    """A resource that doubles on each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)
