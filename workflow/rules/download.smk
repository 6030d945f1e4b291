rule download:
    """Fetch one address, or the files of one Wikipedia dump. Studies share downloads."""
    output:
        folder=directory("resources/downloads/{name}.{key}"),
    log:
        f"{RESULTS}/logs/download/{{name}}.{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/download/{{name}}.{{key}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        connections=1,
    params:
        source=study.param("source"),
        hosts=study.param("hosts"),
    shell:
        f"{JOB} fetching.download"
        " --source {params.source:q} --hosts {params.hosts:q}"
        " --output {output.folder:q} --log {log:q}"


rule unpack:
    """Take one file out of an archive."""
    input:
        archive=study.input("archive"),
    output:
        folder=directory(f"{WORK}/unpacked/{{name}}.{{key}}"),
    log:
        f"{RESULTS}/logs/unpack/{{name}}.{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/unpack/{{name}}.{{key}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(500),
        runtime=growing(15),
    params:
        source=study.param("source"),
    shell:
        f"{JOB} fetching.unpack"
        " --archive {input.archive:q} --source {params.source:q}"
        " --output {output.folder:q} --log {log:q}"


rule generate:
    """Write one file of the synthetic language."""
    output:
        folder=directory(f"{WORK}/data/{{name}}.{{key}}"),
    log:
        f"{RESULTS}/logs/generate/{{name}}.{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/generate/{{name}}.{{key}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        source=study.param("source"),
    shell:
        f"{JOB} fetching.generate"
        " --source {params.source:q}"
        " --output {output.folder:q} --log {log:q}"
