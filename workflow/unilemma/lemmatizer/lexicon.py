"""The training data's pairs, kept to tell which forms are known and where a lemma comes from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from unilemma.text.spelling import without_compound_marks


@dataclass
class Lexicon:
    labelled: dict[str, list[str]] = field(default_factory=dict)
    tables: str = ""  # lines of form, tab, lemma: millions load quickly, and most runs need none

    def stored(self) -> dict[str, Any]:
        return {"labelled": self.labelled, "tables": self.tables}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["labelled"], stored["tables"])

    @cached_property
    def _table_lines(self) -> frozenset[str]:
        return frozenset(self.tables.split("\n"))

    @cached_property
    def _table_forms(self) -> frozenset[str]:
        return frozenset(self.table_forms())

    def table_forms(self) -> Iterable[str]:
        return self.tables.replace("\n", "\t").split("\t")[::2]

    def knows(self, form: str) -> bool:
        return form in self.labelled or form in self._table_forms

    def has_lemma(self, lemma: str) -> bool:
        return lemma in self._lemmas

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        labelled = (lemma for lemmas in self.labelled.values() for lemma in lemmas)
        return frozenset([*labelled, *self.tables.replace("\n", "\t").split("\t")[1::2]])

    def source(self, form: str, lemma: str) -> str:
        if lemma in self.labelled.get(form, ()):
            return "labelled"
        listed = f"{form}\t{lemma}" in self._table_lines
        if not listed and not lemma.isalpha():
            listed = f"{form}\t{without_compound_marks(lemma)}" in self._table_lines
        return "table" if listed else "guessed"
