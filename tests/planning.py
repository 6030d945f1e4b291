"""Plans of studies, made without Snakemake."""

from pathlib import Path

import yaml

from support import ROOT
from unilemma.study.checking import checked_config
from unilemma.study.plan import Plan


def plan_of(config):
    return Plan(checked_config(config))


def packaged(study):
    return yaml.safe_load((ROOT / f"workflow/studies/{study}.yaml").read_text("utf-8"))


def outputs(plan, *folders):
    """The planned files in folders with these names, such as models and networks."""
    return {path for path in plan.graph.jobs if set(folders) & set(Path(path).parent.parts)}
