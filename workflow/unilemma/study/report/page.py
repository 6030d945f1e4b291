"""The report as one page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from unilemma.study.analysis.verdicts import Verdict
from unilemma.study.report import context, measures, summary
from unilemma.study.report.plotting import Picture
from unilemma.study.report.results import Results
from unilemma.study.report.table import Number, Table

_PIXELS_PER_INCH = 105  # at which a figure's text is about as large as a table's notes


class Mistake(NamedTuple):
    left: list[str]
    form: str
    right: list[str]
    lemma: str
    predicted: str


class Image(NamedTuple):
    png: str  # in base64
    width: int
    caption: str

    @classmethod
    def of(cls, picture: Picture, path: Path) -> "Image":
        width = round(picture.figure.get_figwidth() * _PIXELS_PER_INCH)
        return cls(base64.b64encode(path.read_bytes()).decode(), width, picture.caption)


Mistakes = Mapping[str, Mapping[str, Sequence[Mistake]]]  # by language, then by run


def render_page(
    results: Results, tables: Mapping[str, Table], images: Mapping[str, Image], mistakes: Mistakes
) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.tests["figure"] = lambda cell: isinstance(cell, Number)
    environment.tests["verdict"] = lambda cell: isinstance(cell, Verdict)
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.render(
        results=results,
        outline=results.outline,
        tables=tables,
        images=images,
        mistakes=mistakes,
        summary=summary,
        context=context,
        measures=measures,
    )
