# Wikimedia allows a client three connections.
workflow.register_resource("connections", 3)


rule download:
    """Fetch one address, or the files of one Wikipedia dump. Studies share downloads."""
    output:
        directory("resources/downloads/{name}"),
    log:
        f"{RESULTS}/logs/download/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/download/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("download", unfinished=True),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        connections=1,
    params:
        call=study.call("download"),
    shell:
        RUN_JOB


rule unpack:
    """Take one file out of an archive."""
    input:
        unpack(study.inputs("unpack")),
    output:
        directory(f"{WORK}/unpacked/{{name}}"),
    log:
        f"{RESULTS}/logs/unpack/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/unpack/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("unpack"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(500),
        runtime=growing(15),
    params:
        call=study.call("unpack"),
    shell:
        RUN_JOB


rule generate:
    """Write one file of the synthetic language."""
    output:
        directory(f"{WORK}/data/{{name}}"),
    log:
        f"{RESULTS}/logs/generate/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/generate/{{name}}.tsv"
    wildcard_constraints:
        name=study.names("generate"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        call=study.call("generate"),
    shell:
        RUN_JOB
