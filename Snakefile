import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))  # a clone needs no installing

from unilemma.study.report.contents import TARGETS
from unilemma.study.workflow import Study, growing


configfile: Path(workflow.basedir, "config.yaml")


study = Study(config, workflow)
RESULTS, WORK = study.results, study.work
ENVIRONMENT = str(Path(workflow.basedir, "envs", "environment.yaml"))
RUN_JOB = f"{study.launch} {{params.call:q}} {{threads}} {{log:q}}"


include: "workflow/rules/download.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/sample.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/report.smk"


onsuccess:
    study.say_where()


onerror:
    study.say_why()


rule all:
    default_target: True
    input:
        study.report_stamp,


rule data:
    input:
        study.data(),


# The report's inputs are the records that the requested targets need, and any that exist.
for target in (*study.languages, *TARGETS, "report"):

    rule:
        name:
            target
        input:
            study.report_stamp,
