"""Finds the known form behind another way of typing it, and spells lemmas as the labels do."""

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from unilemma.text.spelling import CharacterTable, Spelling, normalized, plain_marks
from unilemma.text.tokens import Stored

# A marked letter is taken for optional, as Russian ё is, if it is rare beside the bare letter and
# tells next to no words apart.
RARE_SHARE = 0.1
FEW_FORMS = 10
DISTINCTIVE_SHARE = 0.01
_MAX_FORMS = 300_000  # of each source, to judge the letters by
_SHAPING = "\u200c\u200d\u0640"  # joiners and the Arabic tatweel change only how letters look
_VIRAMA = 9  # the combining class of a mark that is never optional
# Letters that keyboards for neighbouring languages give for one another.
_SAME_LETTERS = str.maketrans("يىكşţ", "ییکșț")
_CYRILLIC, _LATIN = "аеорсухіјѕһӕәӑӗҫӧӱ", "aeopcyxijshæəăĕçöÿ"
_TO_CYRILLIC, _TO_LATIN = str.maketrans(_LATIN, _CYRILLIC), str.maketrans(_CYRILLIC, _LATIN)
_CYRILLIC_LETTER = re.compile("[\u0400-\u052f]")

LemmasByForm = Mapping[str, Collection[str]]


@dataclass
class Variants:
    """Forms are given as `Spelling` writes them. With no fields set, nothing is changed."""

    usual: dict[str, str] = field(default_factory=dict)  # plain character -> the labels' own
    essential: str | None = None  # the known forms' characters, but for those that are optional
    forms: dict[str, str] = field(default_factory=dict)  # by key, where that is not the form
    lemmas: dict[str, str] = field(default_factory=dict)  # as labelled, where cleaning changed it
    decomposed: bool = False  # whether the labels are in NFD

    @classmethod
    def learn(
        cls, spelling: Spelling, sources: Sequence[LemmasByForm], written_lemmas: Iterable[str]
    ) -> Self:
        """`sources` are the labels and the tables, the more trusted first."""
        samples = [list(source)[:: 1 + len(source) // _MAX_FORMS] for source in sources]
        counts = [Counter(c for form in sample for c in dict.fromkeys(form)) for sample in samples]
        usual: dict[str, str] = {}
        for count in counts:
            for character, _ in count.most_common():
                usual.setdefault(_plain(character), character)
        total = sum(counts, Counter())
        forms = list(dict.fromkeys(form for sample in samples for form in sample))
        essential = "".join(sorted(c for c in total if not _is_optional(c, total, forms, sources)))
        variants = cls(usual, essential)
        for source in sources:
            for form in source:
                if (key := variants.key(form)) != form:
                    variants.forms.setdefault(key, form)
        written = Counter(written_lemmas)
        composed, decomposed = (
            sum(not unicodedata.is_normalized(other, lemma) for lemma in written)
            for other in ("NFD", "NFC")
        )
        variants.decomposed = decomposed > composed
        spellings = {spelling.clean(lemma): lemma for lemma, _ in reversed(written.most_common())}
        variants.lemmas = {
            c: lemma for c, lemma in spellings.items() if variants.written(c) != lemma
        }
        return variants

    def stored(self) -> Stored:
        return {
            "usual": self.usual,
            "essential": self.essential,
            "forms": self.forms,
            "lemmas": self.lemmas,
            "decomposed": self.decomposed,
        }

    @classmethod
    def load(cls, stored: Stored) -> Self:
        return cls(
            stored["usual"],
            stored["essential"],
            stored["forms"],
            stored["lemmas"],
            stored["decomposed"],
        )

    def __reduce__(self) -> tuple[Callable[[Stored], Self], tuple[Stored]]:
        return self.load, (self.stored(),)

    def form(self, form: str, is_known: Callable[[str], bool]) -> str:
        """The known form that this is a variant of, or else itself in the labels' characters.

        `is_known` is asked about few forms, so it may be slow to answer at first.
        """
        if self.essential is None or (form.isascii() and form.isalpha() and form not in self.forms):
            return form
        key = self.key(form)
        if (key == form and key not in self.forms and form.isalpha()) or not any(
            map(str.isalpha, form)
        ):
            return form
        if is_known(form):
            return form
        if key != form and is_known(key):
            return key
        return self.forms.get(key) or form.translate(self._as_usual)

    def written(self, lemma: str) -> str:
        """A finished lemma in the labels' spelling."""
        if lemma in self.lemmas:
            return self.lemmas[lemma]
        return normalized("NFD", lemma) if self.decomposed else lemma

    def key(self, form: str) -> str:
        """The same for all variants, and in most cases the form itself."""
        if not form.isascii() and _CYRILLIC_LETTER.search(form):
            cyrillic = form.translate(_TO_CYRILLIC)
            if cyrillic != form:  # a mix of scripts, of which the labels' counts
                form = cyrillic if "а" in self.usual else form.translate(_TO_LATIN)
        return form.translate(self._as_key)

    @functools.cached_property
    def _as_usual(self) -> CharacterTable:
        essential = frozenset(self.essential or "")

        def replace(character: str) -> str:
            usual = self.usual.get(_plain(character), character)
            # Few labels with ي say nothing against ى, but any with ی show a Persian keyboard.
            is_other_letter = usual != usual.translate(_SAME_LETTERS)
            is_kept = is_other_letter or (character in essential and character.isalpha())
            return character if is_kept else usual

        return CharacterTable(replace)

    @functools.cached_property
    def _as_key(self) -> CharacterTable:
        essential = frozenset(self.essential or "")

        def replace(character: str) -> str:
            plain = _plain(character)
            if character not in essential or not plain.isalpha():
                character = self.usual.get(plain, character)
            return character if character in essential else _bare(character)

        return CharacterTable(replace)


def _plain(character: str) -> str:
    return plain_marks(character).translate(_SAME_LETTERS)


def _bare(character: str) -> str:
    """Without marks, and with ligatures and wide or positional forms as ordinary letters."""
    parts = unicodedata.normalize("NFKD", character)
    kept = (c for c in parts if c not in _SHAPING and unicodedata.combining(c) in (0, _VIRAMA))
    return unicodedata.normalize("NFC", "".join(kept))


def _is_optional(
    character: str, counts: Counter[str], forms: Sequence[str], sources: Sequence[LemmasByForm]
) -> bool:
    bare = _bare(character)
    if bare == character or character in _SHAPING:
        return bare != character
    if counts[character] > max(FEW_FORMS, RARE_SHARE * (counts[bare] if bare else len(forms))):
        return False

    def lemmas(form: str) -> set[str]:
        return {lemma for source in sources for lemma in source.get(form, ())}

    pairs: dict[bool, int] = defaultdict(int)  # by whether their lemmas differ
    for form in forms:
        if character in form and (others := lemmas(form.replace(character, bare))):
            pairs[others.isdisjoint(lemmas(form))] += 1
    return pairs[True] <= pairs[False] + DISTINCTIVE_SHARE * counts[character]
