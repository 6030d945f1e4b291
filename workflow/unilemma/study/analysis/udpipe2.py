"""The lemma accuracies that UDPipe 2's authors publish for its UD 2.15 models."""

import csv
from collections.abc import Iterable
from pathlib import Path

from unilemma.study.records import RunRecord

SOURCE = "docs/models_ud215.md on the udpipe-2 branch of github.com/ufal/udpipe"


def udpipe2_scores(runs: Iterable[RunRecord], subset: str) -> dict[str, float]:
    """By language, for the runs that were scored on the very file that UDPipe 2 was."""
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        published = {row["test_sha256"]: row for row in csv.DictReader(file)}
    found = {}
    for run in runs:
        files = [source.sha256 for source in run.inputs if source.role == "test"]
        if len(files) == 1 and subset in published.get(files[0], ()):
            found[run.language] = float(published[files[0]][subset])
    return found
