rule sample_examples:
    """One condition's training set, which every system gets."""
    input:
        unpack(study.inputs("sample_examples")),
    output:
        f"{WORK}/{{language}}/examples/{{name}}.json",
    log:
        f"{RESULTS}/logs/sample_examples/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/sample_examples/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("sample_examples"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        call=study.call("sample_examples"),
    shell:
        RUN_JOB
