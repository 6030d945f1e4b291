"""What a study says on the terminal, after Snakemake's own account."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from unilemma.core.source import Source
from unilemma.study.inputs import DOWNLOADS
from unilemma.study.plan import Plan

MOST_ADDRESSES = 12  # more are shown by what they start with, to fit a screen
MEGABYTES_A_SECOND = 5  # Wikimedia's limit for a connection
# Means over the reference study's runs, on one core.
MINUTES_A_NETWORK = 6
MINUTES_ANOTHER_RUN = 0.5


def say(*paragraphs: str) -> None:
    for paragraph in filter(None, paragraphs):
        print(f"\n{paragraph}", file=sys.stderr)


def where(plan: Plan) -> str:
    if not Path(plan.results, "report.html").exists():
        return ""
    return (
        f"The results are in {plan.results}/. Start with report.html; the figures behind it are "
        "in scores.csv, tables/ and figures/."
    )


def outdated(plan: Plan) -> str:
    kept = Counter(cell.system for cell, run in plan.runs.items() if run.outdated and run.is_made)
    if not kept:
        return ""
    return (
        f"Older code made {kept.total()} of the runs ({', '.join(kept)}). Their records stay "
        "valid. To make them again, add: --config redo_outdated=true"
    )


def preview(plan: Plan, outputs: Collection[str]) -> str:
    """The downloads among the outputs that are to be made, and the time that it all takes."""
    downloads = {path for path in outputs if path.startswith(DOWNLOADS)}
    if not downloads:
        return ""
    sources = [Source.parse(str(plan.graph.jobs[p].params["source"])) for p in sorted(downloads)]
    addresses = sorted(_address(source, plan) for source in sources)
    networks, others = (
        sum(Path(path).parent.name == folder for path in outputs)
        for folder in ("networks", "models")
    )
    minutes = networks * MINUTES_A_NETWORK + others * MINUTES_ANOTHER_RUN
    return "\n".join(
        [
            f"This would make {len(addresses)} download(s), into {DOWNLOADS}/:",
            *(f"  {line}" for line in _abridged(addresses)),
            _size(plan, downloads),
            f"Training {networks + others} model(s) then takes up to about {_duration(minutes)} "
            "on one core.",
        ]
    )


def _address(source: Source, plan: Plan) -> str:
    hosts, name = plan.config.downloads, source.address.partition(":")[2]
    if source.kind == "wikipedia":
        language, slash, date = name.partition("/")
        return f"{hosts.wikimedia.rstrip('/')}/{language.replace('-', '_')}wiki/{date}{slash}"
    return f"{hosts.unimorph.rstrip('/')}/{name}" if source.kind == "unimorph" else source.address


def _abridged(addresses: list[str]) -> Iterable[str]:
    """By host and first folder, or by host alone, until the lines are few enough."""
    lines = addresses
    for parts in (4, 3):
        if len(lines) > MOST_ADDRESSES * (1 if parts == 4 else 2):
            groups = defaultdict(list)
            for address in addresses:
                groups["/".join(address.split("/")[:parts])].append(address)
            lines = [
                f"{os.path.commonprefix(group)}... ({len(group)} files)" if group[1:] else group[0]
                for group in groups.values()
            ]
    return lines


def _size(plan: Plan, downloads: Collection[str]) -> str:
    sizes = {
        code: plan.config.sources[code].megabytes
        for code in plan.config.languages
        if any(path in downloads for path in _fetched_for(plan, code))
    }
    total = sum(size or 0 for size in sizes.values())
    unknown = ", ".join(code for code, size in sizes.items() if size is None)
    if not total:
        return "Their size is not known: the config gives these languages no `megabytes`."
    amount = f"{total / 1000:.1f} GB" if total >= 1000 else f"{total:.0f} MB"
    return (
        f"Together with any that you have, they take about {amount} on disk, and "
        f"{_duration(total / MEGABYTES_A_SECOND / 60)} at {MEGABYTES_A_SECOND} MB/s."
        + f" That is without {unknown}, whose size is not known."
        * bool(unknown)
    )


def _fetched_for(plan: Plan, language: str) -> Iterable[str]:
    for origin in plan.files.origins(language):
        if origin.folder:
            yield from (origin.folder, *plan.graph.jobs[origin.folder].needed)


def _duration(minutes: float) -> str:
    return f"{minutes / 60:.0f} hours" if minutes >= 120 else f"{max(1, minutes):.0f} min"
