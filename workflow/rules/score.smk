rule score_subsets:
    """List the ambiguous and unseen forms of dev and test."""
    input:
        train=study.input("train"),
        dev=study.input("dev"),
        test=study.input("test"),
        tables=study.input("tables"),
        examples=study.input("examples"),  # the training sets that make a form seen
    output:
        subsets=f"{WORK}/{{language}}/subsets/{{key}}.json",
    log:
        f"{RESULTS}/logs/score_subsets/{{language}}/{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/score_subsets/{{language}}/{{key}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        language=study.param("language"),
    shell:
        f"{JOB} preparing.score_subsets"
        " --train {input.train:q} --dev {input.dev:q} --test {input.test:q}"
        " --tables {input.tables:q} --examples {input.examples:q} --language {params.language:q}"
        " --output {output.subsets:q} --log {log:q}"


rule score:
    """Score a model and write the run's record."""
    input:
        model=study.input("model"),
        subsets=study.input("subsets"),
        dev=study.input("dev"),
        test=study.input("test"),
        fetched=study.input("fetched"),  # their manifests say where the data is from
    output:
        record=f"{RESULTS}/records/{{language}}/{RUN}.json",
    log:
        f"{RESULTS}/logs/score/{{language}}/{RUN}.log",
    benchmark:
        f"{RESULTS}/benchmarks/score/{{language}}/{RUN}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        language=study.param("language"),
        system=study.param("system"),
        provenance=study.param("provenance"),
    shell:
        f"{JOB} scoring.score"
        " --model {input.model:q} --subsets {input.subsets:q} --dev {input.dev:q}"
        " --test {input.test:q} --language {params.language:q} --system {params.system:q}"
        " --provenance {params.provenance:q} --name {wildcards.system:q}"
        " --condition {wildcards.condition} --seed {wildcards.seed}"
        " --output {output.record:q} --log {log:q}"


rule analyse_data:
    """Count the data, its lemma conflicts and its paradigm slots."""
    input:
        train=study.input("train"),
        dev=study.input("dev"),
        test=study.input("test"),
        tables=study.input("tables"),
        subsets=study.input("subsets"),
        examples=study.input("examples"),
        fetched=study.input("fetched"),  # their manifests say where the data is from
    output:
        record=f"{RESULTS}/records/{{language}}/{{name}}.{{key}}.json",
    log:
        f"{RESULTS}/logs/analyse_data/{{language}}/{{name}}.{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/analyse_data/{{language}}/{{name}}.{{key}}.tsv"
    wildcard_constraints:
        name="data",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(3000),
        runtime=growing(15),
    params:
        language=study.param("language"),
        provenance=study.param("provenance"),
    shell:
        f"{JOB} analysing.analyse_data"
        " --train {input.train:q} --dev {input.dev:q} --test {input.test:q}"
        " --tables {input.tables:q} --subsets {input.subsets:q} --examples {input.examples:q}"
        " --language {params.language:q} --provenance {params.provenance:q}"
        " --output {output.record:q} --log {log:q}"


rule analyse_errors:
    """Count the errors that only the augmented model makes, by part of speech."""
    input:
        dev=study.input("dev"),
        runs=study.input("runs"),
        fetched=study.input("fetched"),  # their manifests say where the data is from
    output:
        record=f"{RESULTS}/records/{{language}}/{{name}}.{{key}}.json",
    log:
        f"{RESULTS}/logs/analyse_errors/{{language}}/{{name}}.{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/analyse_errors/{{language}}/{{name}}.{{key}}.tsv"
    wildcard_constraints:
        name="errors",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        language=study.param("language"),
        provenance=study.param("provenance"),
    shell:
        f"{JOB} analysing.analyse_errors"
        " --dev {input.dev:q} --runs {input.runs:q} --language {params.language:q}"
        " --provenance {params.provenance:q}"
        " --output {output.record:q} --log {log:q}"
