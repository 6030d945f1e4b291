rule sample_examples:
    """One condition's training set, which every system gets."""
    input:
        train=study.input("train"),
        contexts=study.input("contexts"),
    output:
        examples=f"{WORK}/{{language}}/examples/{{name}}.{{key}}.json",
    log:
        f"{RESULTS}/logs/sample_examples/{{language}}/{{name}}.{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/sample_examples/{{language}}/{{name}}.{{key}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        language=study.param("language"),
        labels=study.param("labels"),
        augmentation=study.param("augmentation"),
        seed=study.param("seed"),
    shell:
        f"{JOB} preparing.sample_examples"
        " --train {input.train:q} --contexts {input.contexts:q} --language {params.language:q}"
        " --labels {params.labels:q} --augmentation {params.augmentation:q}"
        " --seed {params.seed:q}"
        " --output {output.examples:q} --log {log:q}"
