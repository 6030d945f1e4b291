rule train:
    """Train a system that has no use for a GPU."""
    input:
        unpack(study.inputs("train")),
    output:
        directory(f"{WORK}/{{language}}/models/{{name}}"),
    log:
        f"{RESULTS}/logs/train/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/train/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("train", unfinished=True),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(4000),
        runtime=growing(30),
    params:
        call=study.call("train"),
    shell:
        RUN_JOB


rule train_network:
    """Train Lematus or HMAM. A job that was killed resumes from its checkpoint."""
    input:
        unpack(study.inputs("train_network")),
    output:
        directory(f"{WORK}/{{language}}/networks/{{name}}"),
    log:
        f"{RESULTS}/logs/train_network/{{language}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/train_network/{{language}}/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("train_network", unfinished=True),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(3000),
        runtime=growing(180),
    params:
        call=study.call("train_network"),
    shell:
        RUN_JOB
