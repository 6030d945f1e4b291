rule sample_contexts:
    """Find sentences for the unambiguous table forms, for all conditions in one pass."""
    input:
        unpack(study.inputs("sample_contexts")),
    output:
        f"{WORK}/{{language}}/contexts/{{name}}.json",
    log:
        f"{RESULTS}/logs/sample_contexts/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/sample_contexts/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("sample_contexts"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(3000),
        runtime=growing(240),
    params:
        call=study.call("sample_contexts"),
    shell:
        RUN_JOB


rule sample_text:
    """Tokenize running text for the ranker."""
    input:
        unpack(study.inputs("sample_text")),
    output:
        f"{WORK}/{{language}}/text/{{name}}.npz",
    log:
        f"{RESULTS}/logs/sample_text/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/sample_text/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("sample_text"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(3000),
        runtime=growing(120),
    params:
        call=study.call("sample_text"),
    shell:
        RUN_JOB
