rule sample_contexts:
    """Find sentences for the unambiguous table forms, for all conditions in one pass."""
    input:
        tables=study.input("tables"),
        text=study.input("text"),
    output:
        contexts=f"{WORK}/{{language}}/contexts/{{seed}}.{{key}}.json",
    log:
        f"{RESULTS}/logs/sample_contexts/{{language}}/{{seed}}.{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/sample_contexts/{{language}}/{{seed}}.{{key}}.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(3000),
        runtime=growing(240),
    params:
        language=study.param("language"),
        requests=study.param("requests"),
    shell:
        f"{JOB} preparing.sample_contexts"
        " --tables {input.tables:q} --text {input.text:q} --language {params.language:q}"
        " --requests {params.requests:q} --seed {wildcards.seed} --workers {threads}"
        " --output {output.contexts:q} --log {log:q}"


rule sample_text:
    """Learn a tokenizer, and tokenize the text for systems that learn from all of it."""
    input:
        examples=study.input("examples"),
        train=study.input("train"),  # how its labelled sentences are tokenized
        tables=study.input("tables"),
        text=study.input("text"),
    output:
        text=directory(f"{WORK}/{{language}}/text/{{seed}}.{{key}}"),
    log:
        f"{RESULTS}/logs/sample_text/{{language}}/{{seed}}.{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/sample_text/{{language}}/{{seed}}.{{key}}.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(3000),
        runtime=growing(120),
    params:
        language=study.param("language"),
    shell:
        f"{JOB} preparing.sample_text"
        " --examples {input.examples:q} --train {input.train:q} --tables {input.tables:q}"
        " --text {input.text:q} --language {params.language:q} --seed {wildcards.seed}"
        " --workers {threads}"
        " --output {output.text:q} --log {log:q}"
