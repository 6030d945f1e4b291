rule train:
    """Train a system that has no use for a GPU."""
    input:
        examples=study.input("examples"),
        tables=study.input("tables"),  # this and the text, in conditions with whole resources
        text=study.input("text"),
        train=study.input("train"),  # for its sentences, or to validate on if there is no dev
        dev=study.input("dev"),  # for validation words; it and test are then lemmatized
        test=study.input("test"),
    output:
        model=directory(f"{WORK}/{{language}}/models/{RUN}"),
    log:
        f"{RESULTS}/logs/train/{{language}}/{RUN}.log",
    benchmark:
        f"{RESULTS}/benchmarks/train/{{language}}/{RUN}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(4000),
        runtime=growing(30),
    params:
        language=study.param("language"),
        system=study.param("system"),
        train_as_text=study.param("train_as_text"),
        validation_words=study.param("validation_words"),
    shell:
        f"{JOB} training.train"
        " --examples {input.examples:q} --tables {input.tables:q} --text {input.text:q}"
        " --train {input.train:q} --dev {input.dev:q} --test {input.test:q}"
        " --language {params.language:q} --system {params.system:q}"
        " --train-as-text {params.train_as_text:q} --validation-words {params.validation_words:q}"
        " --seed {wildcards.seed}"
        " --output {output.model:q} --log {log:q}"


# Lematus and HMAM. A job that was killed resumes from its checkpoint.
use rule train as train_network with:
    output:
        model=directory(f"{WORK}/{{language}}/networks/{RUN}"),
    log:
        f"{RESULTS}/logs/train_network/{{language}}/{RUN}.log",
    benchmark:
        f"{RESULTS}/benchmarks/train_network/{{language}}/{RUN}.tsv"
    resources:
        mem_mb=growing(3000),
        runtime=growing(180),
