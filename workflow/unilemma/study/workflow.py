"""The plan as the Snakefile sees it: targets, and each job's inputs and parameters."""

import atexit
import fnmatch
import functools
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from snakemake.exceptions import WorkflowError
from snakemake.io import ancient

from unilemma.core.errors import InputError
from unilemma.core.files import fingerprint
from unilemma.study import messages
from unilemma.study.checking import checked_config
from unilemma.study.config import ROLES
from unilemma.study.plan import Plan
from unilemma.study.shelf import stem_of
from unilemma.study.targets import Targets

if TYPE_CHECKING:
    from snakemake.io import Wildcards
    from snakemake.workflow import Workflow

# A job that asks for this file is left out of the DAG, and its existing output is a plain file.
_GONE = "(the files that this output was made from)"
WIKIMEDIA_CONNECTIONS = 3  # as many as it allows a client
_DEFAULT_RATE_LIMIT = 100, 1  # jobs, in so many seconds


class Study:
    def __init__(self, config: Mapping[str, Any], workflow: "Workflow") -> None:
        self._started, self._workflow = time.time(), workflow
        # Snakemake has merged the user's sources into the built-in ones, key by key.
        own = {} if workflow.modifier.skip_configfile else workflow.config_settings.overwrite_config
        if isinstance(own.get("sources"), Mapping):
            config = {**config, "sources": own["sources"]}
        try:
            self.plan = Plan(checked_config(config))
        except InputError as error:
            sys.exit(f"Error: {error}")
        self.results, self.work = self.plan.results, self.plan.work
        self.targets = Targets(self.plan)
        self.report_stamp = f"{self.work}/report.done"
        self._jobs = self.plan.graph.jobs
        self._by_key = {_key_in(path): path for path in self._jobs}
        # A forced record keeps its old key, which the plan on another host no longer finds.
        self._by_stem = {stem_of(r.output.path): r.output.path for r in self.plan.records}
        self._is_forced = functools.cache(self._find_if_forced)
        self._stands = functools.cache(self._find_if_standing)
        if "connections" not in workflow.global_resources:
            workflow.register_resource("connections", WIKIMEDIA_CONNECTIONS)
        uses_conda = any(m.name == "CONDA" for m in workflow.deployment_settings.deployment_method)
        launcher = Path(__file__).with_name("launch.py")
        command = shlex.join(["python" if uses_conda else sys.executable, "-P", str(launcher)])
        self.launch = command.replace("{", "{{").replace("}", "}}")
        if workflow.is_main_process:
            atexit.register(self._preview)

    def input(self, name: str) -> Callable[["Wildcards"], list[str]]:
        """The files that the plan gives a job under this name."""

        def files(wildcards: "Wildcards") -> list[str]:
            output = self._output(wildcards)
            if output is None or self._stands(output):
                return [_GONE]
            # Names change with content, so a file's date says nothing. Only force is passed on.
            paths = self._jobs[output].inputs.get(name, [])
            return [path if self._is_forced(path) else ancient(path) for path in paths]

        return files

    def param(self, name: str) -> Callable[["Wildcards", object], str]:
        """A job's parameter: a text as it is, and anything else as JSON."""

        # Snakemake does not rerun for a parameter that takes `output`. The plan decides that.
        def value(wildcards: "Wildcards", output: object) -> str:
            if (planned := self._output(wildcards)) is None:
                raise WorkflowError(f"The study plans no {output}.")
            found = self._jobs[planned].params[name]
            return found if isinstance(found, str) else msgspec.json.encode(found).decode()

        return value

    def _output(self, wildcards: "Wildcards") -> str | None:
        if wildcards.key in self._by_key:
            return self._by_key[wildcards.key]
        stem = ".".join(
            value for name, value in wildcards.items() if name not in ("language", "key")
        )
        return self._by_stem.get(f"{self.plan.shelf.folder}/{wildcards.get('language')}/{stem}")

    def _find_if_forced(self, path: str) -> bool:
        """Whether the command line forces the job that makes this file, or one that it needs."""
        dag = self._workflow.dag
        if path not in self._jobs or not (dag.forcefiles or dag.forcerules):
            return False
        return (
            path in dag.forcefiles
            or any(rule.is_producer(path) for rule in dag.forcerules)
            or any(map(self._is_forced, self._jobs[path].needed))
        )

    def _find_if_standing(self, output: str) -> bool:
        """An output stands in for its job if some of the job's inputs are gone.

        Otherwise a new job that brought one of them back would have this one run again.
        """
        return (
            self._workflow.is_main_process
            and Path(output).exists()
            and not all(Path(path).exists() for path in self._jobs[output].needed)
            and not self._is_forced(output)
            and output not in self._workflow.dag.targetfiles
        )

    def data(self) -> list[str]:
        roles = (self.plan.files.of(code, *ROLES) for code in self.plan.config.languages)
        return [item.path for found in roles for items in found.values() for item in items]

    def report_files(self, pattern: str) -> list[str]:
        """Which tables and figures there are depends on the runs that the config plans."""
        return [f"{self.results}/{name}" for name in fnmatch.filter(self.targets.files, pattern)]

    def report_records(self, wildcards: "Wildcards") -> list[str]:
        """Those that the requested targets need, and any others that exist."""
        return self.targets.with_existing(self._requested)

    def report_contents(self, wildcards: "Wildcards") -> str:
        return fingerprint(self.report_records(wildcards))

    def outline(self, wildcards: "Wildcards") -> str:
        return msgspec.json.encode(self.targets.outline).decode()

    @property
    def _requested(self) -> Iterable[str]:
        """Snakemake knows its targets only after it has read the Snakefile."""
        dag = self._workflow.dag
        named = [rule for rule in dag.targetrules if self.report_stamp in rule.input]
        files = [Path(path) for path in dag.targetfiles if Path(path).is_relative_to(self.results)]
        if not (named or files):  # a rule of another workflow needs the report
            return self.targets.records("all")
        shown = [f for f in files if str(f.relative_to(self.results)) in self.targets.files]
        return [
            *(str(path) for rule in named for path in rule.input),
            *map(str, files),
            *(record for path in shown for record in self.targets.records_for_file(path)),
        ]

    def _preview(self) -> None:
        """A dry run ends with what the real one would download."""
        if self._workflow.dryrun:
            jobs = self._workflow.dag.needrun_jobs(exclude_finished=False)
            outputs = [str(path) for job in jobs for path in job.output]
            messages.say(messages.preview(self.plan, outputs), messages.outdated(self.plan))

    def lift_default_rate_limit(self) -> None:
        """Under a limit, each finished job wakes Snakemake's scheduler once a second for good, and
        a long study soon spends a core on that. Only a cluster needs the limit."""
        scheduler = self._workflow.scheduler
        if self._workflow.local_exec and (limit := scheduler.job_rate_limiter):
            is_default = (limit.max_jobs, limit.timespan) == _DEFAULT_RATE_LIMIT
            scheduler.job_rate_limiter = None if is_default else limit

    def say_where(self) -> None:
        # On a cluster, the jobs' warnings did not reach this terminal.
        warnings = self._logged("Warning: ") if self._workflow.non_local_exec else []
        messages.say(*warnings, messages.outdated(self.plan), messages.where(self.plan))

    def say_why(self) -> None:
        """Show what the failed jobs logged, once, after Snakemake's own account."""
        messages.say(*self._logged("Error: "))

    def _logged(self, start: str) -> list[str]:
        logs = Path(self.results).glob("logs/**/*.log")
        recent = (log for log in logs if log.stat().st_mtime >= self._started)
        lines = (line for log in recent for line in log.read_text("utf-8", "replace").splitlines())
        return list(dict.fromkeys(line for line in lines if line.startswith(start)))


def _key_in(path: str) -> str:
    return Path(path).name.removesuffix(".json").rpartition(".")[2]


def growing(amount: int) -> Callable[["Wildcards", int], int]:
    """A resource that doubles on each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)
