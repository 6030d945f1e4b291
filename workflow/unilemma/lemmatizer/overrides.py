"""Lemmas that the user has fixed for some forms, perhaps only where they have certain tags."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath
from unilemma.core.token_batch import TokenBatch
from unilemma.text.spelling import Spelling

GivenOverrides = (
    StrPath
    | Mapping[str, str]
    | Mapping[tuple[str, str], str]
    | Mapping[str | tuple[str, str], str]
)


@dataclass
class Overrides:
    plain: dict[str, str] = field(default_factory=dict)
    # For each form, the tags that a token must have and its lemma then, the most exact first
    tagged: dict[str, list[tuple[frozenset[str], str]]] = field(default_factory=dict)

    @classmethod
    def of(cls, given: GivenOverrides | None, spelling: Spelling) -> Self:
        overrides = cls()
        if given is None:
            return overrides
        if not isinstance(given, Mapping):
            from unilemma.formats.labels import read_overrides

            given = read_overrides(given, spelling)
        for key, lemma in given.items():
            form, tags = key if isinstance(key, tuple) and len(key) == 2 else (key, "")
            if not (isinstance(form, str) and isinstance(tags, str) and isinstance(lemma, str)):
                raise InputError("Overrides must give strings as forms, as tags and as lemmas.")
            if tags:
                rules = overrides.tagged.setdefault(spelling.clean(form), [])
                rules.append((frozenset(tags.split("|")), lemma))
                rules.sort(key=lambda rule: -len(rule[0]))
            else:
                overrides.plain[spelling.clean(form)] = lemma
        return overrides

    def of_form(self, written: str, form: str) -> str | None:
        return self.plain.get(written) or self.plain.get(written.lower()) or self.plain.get(form)

    def by_tag(self, batch: TokenBatch) -> Iterator[tuple[int, str]]:
        """The tokens whose tags an override names, with their lemmas."""
        if not (self.tagged and batch.tags):
            return
        rules = [
            self.tagged.get(w) or self.tagged.get(f) for w, f in zip(batch.written, batch.forms)
        ]
        types = batch.types
        for token in np.flatnonzero(np.array(list(map(bool, rules)))[types]).tolist():
            tags = set(batch.tags[token].split("|"))
            for wanted, lemma in rules[types[token]] or ():
                if wanted <= tags:
                    yield token, lemma
                    break
