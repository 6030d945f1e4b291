rule score_subsets:
    """List the ambiguous and unseen forms of dev and test."""
    input:
        unpack(study.inputs("score_subsets")),
    output:
        f"{WORK}/{{language}}/subsets/{{name}}.json",
    log:
        f"{RESULTS}/logs/score_subsets/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/score_subsets/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("score_subsets"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        call=study.call("score_subsets"),
    shell:
        RUN_JOB


rule score:
    """Score a model and write the run's record."""
    input:
        unpack(study.inputs("score")),
    output:
        f"{RESULTS}/records/{{language}}/{{name}}.json",
    log:
        f"{RESULTS}/logs/score/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/score/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("score", unfinished=True),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        call=study.call("score"),
    shell:
        RUN_JOB


rule analyse_data:
    """Count the data, its lemma conflicts and its paradigm slots."""
    input:
        unpack(study.inputs("analyse_data")),
    output:
        f"{RESULTS}/records/{{language}}/{{name}}.json",
    log:
        f"{RESULTS}/logs/analyse_data/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/analyse_data/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("analyse_data", unfinished=True),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(3000),
        runtime=growing(15),
    params:
        call=study.call("analyse_data"),
    shell:
        RUN_JOB


rule analyse_errors:
    """Count the errors that only the augmented model makes, by part of speech."""
    input:
        unpack(study.inputs("analyse_errors")),
    output:
        f"{RESULTS}/records/{{language}}/{{name}}.json",
    log:
        f"{RESULTS}/logs/analyse_errors/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/analyse_errors/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("analyse_errors", unfinished=True),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        call=study.call("analyse_errors"),
    shell:
        RUN_JOB
