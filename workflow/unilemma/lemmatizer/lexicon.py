"""The training data's pairs, kept to tell which forms are known and where a lemma comes from."""

import bisect
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from unilemma.text.spelling import as_capitals, without_compound_marks

_BLOCK = 1000  # characters of the tables that are searched for one form
_FORM = re.compile("\n([^\t\n]*)")


@dataclass
class Lexicon:
    labelled: dict[str, list[str]] = field(default_factory=dict)
    # Lines of form, tab, lemma. Millions load at once as one string, which is searched in place.
    tables: str = ""
    is_sorted: bool = False  # whether `tables` is already what `_lines` makes of it

    def stored(self) -> dict[str, Any]:
        return {"labelled": self.labelled, "tables": self._lines, "sorted": True}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["labelled"], stored["tables"], stored.get("sorted", False))

    def knows(self, form: str) -> bool:
        return form in self.labelled or self._lists(form, "")

    def table_forms_like(self, capitals: str) -> list[str]:
        """The forms that `as_capitals` writes so."""
        forms = _FORM.findall(self._lines, *self._span(capitals))
        keys = as_capitals("\n".join(forms)).split("\n")
        return [form for form, key in zip(forms, keys) if key == capitals]

    def has_lemma(self, lemma: str) -> bool:
        return lemma in self._lemmas

    def source(self, form: str, lemma: str) -> str:
        if lemma in self.labelled.get(form, ()):
            return "labelled"
        listed = self._lists(form, f"{lemma}\n")
        if not listed and not lemma.isalpha():
            listed = self._lists(form, f"{without_compound_marks(lemma)}\n")
        return "table" if listed else "guessed"

    def _lists(self, form: str, rest: str) -> bool:
        return self._lines.find(f"\n{form}\t{rest}", *self._span(as_capitals(form))) >= 0

    def _span(self, capitals: str) -> tuple[int, int]:
        """Where the lines of the forms with these capitals are, with a line break at each end."""
        keys, bounds = self._blocks
        first, last = bisect.bisect_left(keys, capitals), bisect.bisect_right(keys, capitals)
        return bounds[first], bounds[last + 1] + 1

    @cached_property
    def _lines(self) -> str:
        """Each between line breaks, and sorted by its form's capitals."""
        if self.is_sorted:
            return self.tables
        text = f"\n{self.tables}"
        keys = as_capitals("\n".join(_FORM.findall(text))).split("\n")
        lines = self.tables.split("\n")
        return "\n".join(
            ["", *(lines[i] for i in sorted(range(len(keys)), key=keys.__getitem__)), ""]
        )

    @cached_property
    def _blocks(self) -> tuple[list[str], list[int]]:
        """The capitals with which each block but the first begins, and the blocks' bounds."""
        lines = self._lines
        places = range(_BLOCK, lines.rfind("\n", 0, -1), _BLOCK)
        firsts = [found for place in places if (found := _FORM.search(lines, place))]
        keys = [as_capitals(first[1]) for first in firsts]
        return keys, [0, *(first.start() for first in firsts), len(lines) - 1]

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        labelled = (lemma for lemmas in self.labelled.values() for lemma in lemmas)
        return frozenset([*labelled, *re.findall("\t(.*)", self.tables)])
