"""The report as one page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from unilemma import __version__
from unilemma.study.report.figures import CAPTIONS
from unilemma.study.report.results import Results
from unilemma.study.report.table import Figure, Table

Errors = Mapping[tuple[str, str], Sequence[Any]]  # by language and run


def render_page(
    results: Results, tables: Mapping[str, Table], figures: Path, errors: Errors
) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.tests["figure"] = lambda cell: isinstance(cell, Figure)
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    images = {n: base64.b64encode((figures / f"{n}.png").read_bytes()).decode() for n in CAPTIONS}
    return template.render(
        results=results,
        tables=tables,
        images=images,
        captions=CAPTIONS,
        errors=errors,
        version=__version__,
        hours=sum(run["seconds"] for run in results.runs) / 3600,
    )
