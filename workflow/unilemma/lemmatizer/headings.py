"""Reads words in full capitals as they are usually written."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

import numpy as np

from unilemma.core.running_text import BOUNDARY
from unilemma.lemmatizer.casing import INSIDE, Casing
from unilemma.lemmatizer.lexicon import Lexicon
from unilemma.lemmatizer.overrides import Overrides
from unilemma.text.spelling import Spelling, as_capitals

MIN_RUN = 3  # fewer unknown words in capitals, among others, are taken for acronyms
LONGEST_ACRONYM = 3  # of those that could be mistaken for a word with accents
_LETTER = re.compile(r"[^\W\d_]")


@dataclass
class Headings:
    spelling: Spelling
    casing: Casing
    lexicon: Lexicon
    overrides: Overrides

    def rewrite(self, types: list[str], text: np.ndarray) -> None:
        """Points tokens in capitals at new types, which it appends."""
        upper = np.fromiter(map(str.isupper, types), bool, len(types))
        if self.spelling.keep_case or not any(
            len(types[i]) > 1 for i in upper.nonzero()[0].tolist()
        ):
            return
        # A word of a script without capitals ends a heading too.
        has_lower = np.fromiter(map(str.isalpha, types), bool, len(types))
        mixed = (~has_lower).nonzero()[0]
        has_lower[mixed] = [bool(_LETTER.search(types[i])) for i in mixed.tolist()]
        has_lower &= ~upper
        places, sentences = upper[text].nonzero()[0], (text == BOUNDARY).cumsum()
        runs = (has_lower[text] | (text == BOUNDARY)).cumsum()[places]
        lengths = np.bincount(runs)[runs]
        no_lower = np.bincount(sentences, has_lower[text])[sentences[places]] == 0
        in_heading = (lengths >= MIN_RUN) | (no_lower & (lengths > 1))
        distinct, numbers = np.unique(2 * text[places] + in_heading, return_inverse=True)
        text[places] = len(types) + numbers
        types += [self._usual(types[key // 2], bool(key % 2)) for key in distinct.tolist()]

    def _usual(self, token: str, in_heading: bool) -> str:
        written = self.spelling.clean(token)
        word = self.spelling.fold(written)
        if written in self.overrides.plain or written in self.overrides.tagged:
            return token
        lemmas = self.lexicon.labelled.get(word, ())
        is_label = any(self.casing.labelled.get(f"{INSIDE} {x}", "").isupper() for x in lemmas)
        if not in_heading and (len(word) == 1 or not word.isalpha() or is_label):
            return token
        if self._spelled(word) is None and (in_heading or len(word) > LONGEST_ACRONYM):
            word = self._with_accents(written) or word
        usual = self._spelled(word) or (word if in_heading and word.isalpha() else token)
        return token if usual == written else usual

    def _spelled(self, word: str) -> str | None:
        if word in self.lexicon.labelled:
            return self.casing.labelled_spelling(
                word, self.lexicon.labelled[word][0], self.spelling
            )
        return self.casing.usual_spelling(word) or (word if self.lexicon.knows(word) else None)

    def _with_accents(self, capitals: str) -> str | None:
        listed = filterfalse(str.isascii, reversed(self.lexicon.table_forms_like(capitals)))
        return self._accented.get(capitals) or next(listed, None)

    @cached_property
    def _accented(self) -> dict[str, str]:
        """The words of the text and the labels by their capitals, the more trusted last."""
        words = (*self.casing.words(), *self.lexicon.labelled)
        accented = list(filterfalse(str.isascii, words))
        return dict(zip(as_capitals("\0".join(accented)).split("\0"), accented))
