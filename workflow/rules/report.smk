rule write_report:
    """Make scores.csv, the tables, the figures and the report, from records alone."""
    input:
        records=study.report_records,
    output:
        stamp=touch(study.report_stamp),  # a published report comes without it, so it is remade
        scores=report(f"{RESULTS}/scores.csv", category="Scores"),
        page=report(f"{RESULTS}/report.html", category="Report"),
        verdicts=study.report_files("verdicts.md"),
        tables=[report(path, category="Tables") for path in study.report_files("tables/*")],
        figures=[report(path, category="Figures") for path in study.report_files("figures/*")],
    log:
        f"{RESULTS}/logs/write_report.log",
    benchmark:
        f"{RESULTS}/benchmarks/write_report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        outline=study.outline,
        contents=study.report_contents,  # another set of records makes another report
    shell:
        f"{JOB} reporting.write_report --results {RESULTS}"
        " --records {input.records:q} --outline {params.outline:q} --log {log:q}"
