import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")
ROOT = Path(workflow.snakefile).parent
sys.path.insert(0, str(ROOT / "workflow"))  # a clone needs no installing

from unilemma.study.workflow import Study, growing


configfile: ROOT / "config.yaml"


# The study plans every job from the config. An output's name ends in a key, a hash of all that
# decides its content, by which `study.input` and `study.param` find what the plan has for it.
study = Study(config, workflow)
RESULTS, WORK = study.results, study.work
RUN = "{system}.{condition}.{seed}.{key}"
ENVIRONMENT = str(ROOT / "envs" / "environment.yaml")
JOB = study.launch  # runs a function of workflow/unilemma/study/jobs/


wildcard_constraints:
    language=r"[\w-]+",
    system=r"[\w-]+",
    condition=r"[\w+]+",
    seed=r"\d+",
    name="[^/]*",
    key="[0-9a-f]{10}",


include: "workflow/rules/download.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/sample.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/report.smk"


onstart:
    study.lift_default_rate_limit()


onsuccess:
    study.say_where()


onerror:
    study.say_why()


rule all:
    default_target: True
    input:
        study.targets.records("all"),
        study.report_stamp,


rule data:
    input:
        study.data(),


# A language, a table or a figure: the runs that it needs, and then the report.
for target in study.targets.names:

    rule:
        name:
            target
        input:
            study.targets.records(target),
            study.report_stamp,
