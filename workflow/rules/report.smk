rule write_report:
    """Make scores.csv, the tables, the figures and the report, from records alone."""
    input:
        records=study.records,
    output:
        stamp=study.report_stamp,
        scores=report(f"{RESULTS}/scores.csv", category="Scores"),
        page=report(f"{RESULTS}/report.html", category="Report"),
        tables=[report(path, category="Tables") for path in study.report_files("tables")],
        figures=[report(path, category="Figures") for path in study.report_files("figures")],
    log:
        f"{RESULTS}/logs/write_report.log",
    benchmark:
        f"{RESULTS}/benchmarks/write_report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call=study.report_call,
    shell:
        RUN_JOB
