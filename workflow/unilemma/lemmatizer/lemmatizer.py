"""A trained system with its spelling, tokenizer and casing: what `unilemma.load` returns."""

import functools
import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

import numpy as np

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath
from unilemma.core.running_text import RunningText
from unilemma.core.token_batch import Choices, TokenBatch, for_types
from unilemma.lemmatizer.annotating import Sentence, annotate
from unilemma.lemmatizer.batching import Tags, batches, by_sentence, numbered
from unilemma.lemmatizer.casing import Casing
from unilemma.lemmatizer.headings import Headings
from unilemma.lemmatizer.lexicon import Lexicon
from unilemma.lemmatizer.overrides import GivenOverrides, Overrides
from unilemma.systems.base import Guess, System
from unilemma.systems.model_folder import read_model, read_part, write_model
from unilemma.text.homonyms import without_homonym_number
from unilemma.text.sentences import opens
from unilemma.text.spelling import Spelling
from unilemma.text.stored import load_tokenizer
from unilemma.text.tokens import ADDRESS, Tokenizer
from unilemma.text.variants import Variants

# More than most pieces of a file have, so that those stay whole. The second is for a system that
# works by type, where no object is made for each token.
BATCH_TOKENS, LARGE_BATCH_TOKENS = 150_000, 600_000
_REMEMBERED = 1 << 17
_DIGITS = re.compile(r"\d+")


class Analysis(NamedTuple):
    """A word's lemma, and what speaks for it."""

    lemma: str
    confidence: float | None  # how often such a lemma is right; None if nothing has measured that
    source: str  # "override", "labelled", "table", "guessed" or "copied"
    alternatives: list[Guess]


@dataclass(eq=False, repr=False)
class Lemmatizer:
    """Lemmatizes one language. Get one from `unilemma.train` or `unilemma.load`.

    Threads may share it, and it can be sent to other processes.
    """

    name: str  # of its system
    system: System
    spelling: Spelling
    tokenizer: Tokenizer
    casing: Casing
    lexicon: Lexicon
    variants: Variants = field(default_factory=Variants)
    overrides: Overrides = field(default_factory=Overrides)

    def __post_init__(self) -> None:
        self._headings = Headings(self.spelling, self.casing, self.lexicon, self.overrides)
        self._type = functools.lru_cache(_REMEMBERED)(self._normalise)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), tuple(getattr(self, part.name) for part in fields(self))

    @classmethod
    def load(cls, folder: StrPath, overrides: GivenOverrides | None = None) -> Self:
        system, manifest = read_model(folder)
        spelling = Spelling(manifest["language"], manifest.get("keep_case", False))
        # A study's models may have only the system, and do without the rest.
        tokenizer = read_part(folder, manifest, "tokenizer", load_tokenizer)
        return cls(
            manifest["system"],
            system,
            spelling,
            tokenizer or load_tokenizer(manifest.get("tokenizer", {"language": spelling.language})),
            read_part(folder, manifest, "casing", Casing.load) or Casing(),
            read_part(folder, manifest, "lexicon", Lexicon.load) or Lexicon(),
            read_part(folder, manifest, "variants", Variants.load) or Variants(),
            Overrides.of(overrides, spelling),
        )

    def save(self, folder: StrPath) -> None:
        """Write the model's folder, without the overrides."""
        write_model(
            folder,
            self.name,
            self.system,
            {
                "language": self.spelling.language,
                "keep_case": self.spelling.keep_case,
                "training": dict(self.system.summary),
            },
            casing=self.casing.stored(),
            lexicon=self.lexicon.stored(),
            tokenizer=self.tokenizer.stored(),
            variants=self.variants.stored(),
        )

    def tokenize(self, text: str) -> list[list[str]]:
        """Sentences of words. A line break always ends a sentence."""
        return list(self.tokenizer.split_lines(_checked(text)))

    def annotate(self, text: str) -> list[Sentence]:
        """Sentences of words, each with its lemma and its place in the text as it was given."""
        return annotate(_checked(text), self.tokenizer, self.analyse)

    def lemmatize(
        self, sentences: Iterable[Sequence[str]], tags: Tags | None = None
    ) -> list[list[str]]:
        """A list of lemmas for each list of tokens.

        `tags` gives each token its part of speech and any features, as in "NOUN|Case=Gen", or "".
        """
        result: list[list[str]] = []
        for batch, batch_tags in batches(sentences, tags, self.batch_tokens):
            lemmas, numbers = self.lemmas_of(numbered(batch), batch_tags)
            result += by_sentence(np.array(lemmas, dtype=object)[numbers].tolist(), batch)
        return result

    @property
    def batch_tokens(self) -> int:
        """How many `lemmas_of` should be given at a time."""
        return LARGE_BATCH_TOKENS if self.system.works_by_type else BATCH_TOKENS

    def lemmas_of(
        self, text: RunningText, tags: list[str] | None = None
    ) -> tuple[list[str], np.ndarray]:
        """For one batch: some lemmas, and which each token has. Two types never share one."""
        types, tokens, choices = self._choose(text, tags, best_only=True)
        best = choices.numbers[choices.starts[:-1]]
        finished, numbers = self._finish_all(types, tokens, choices.lemmas, best, slice(None))
        lemmas = [lemma for lemma, _ in finished]
        for token, lemma in self.overrides.by_tag(tokens):
            numbers[token] = len(lemmas)
            lemmas.append(lemma)
        return lemmas, numbers

    def analyse(
        self, sentences: Iterable[Sequence[str]], tags: Tags | None = None
    ) -> list[list[Analysis]]:
        """Like `lemmatize`, with each lemma's confidence, source and alternatives."""
        result: list[list[Analysis]] = []
        for batch, batch_tags in batches(sentences, tags, BATCH_TOKENS):
            types, tokens, choices = self._choose(numbered(batch), batch_tags, best_only=False)
            analyses = list(self._analyses(types, tokens, choices))
            for token, lemma in self.overrides.by_tag(tokens):
                analyses[token] = Analysis(lemma, 1.0, "override", [])
            result += by_sentence(analyses, batch)
        return result

    def _choose(
        self, text: RunningText, tags: list[str] | None, best_only: bool
    ) -> tuple[list[str], TokenBatch, Choices]:
        types, tokens = text.words.copy(), text.tokens.astype(np.int64)
        self._headings.rewrite(types, tokens)
        written, forms = zip(*map(self._type, types))
        batch = TokenBatch(written, forms, tokens, tokens.nonzero()[0], tags)
        return types, batch, self.system.choose(batch, best_only)

    def _finish_all(
        self,
        types: list[str],
        batch: TokenBatch,
        lemmas: Sequence[str],
        numbers: np.ndarray,
        tokens: np.ndarray | slice,
    ) -> tuple[list[tuple[str, str | None]], np.ndarray]:
        """For guesses of some tokens: the distinct results, and which of them each guess has."""
        capital = np.fromiter(map(operator.is_not, batch.written, batch.forms), bool, len(types))
        own = batch.types[tokens]
        opens_here = capital[own]
        before = batch.text[batch.places[tokens][opens_here] - 1]
        opens_here[opens_here.nonzero()] = for_types(opens, types, before)
        keys, found = np.unique((own * len(lemmas) + numbers) * 2 + opens_here, return_inverse=True)
        owners, which = (part.tolist() for part in np.divmod(keys // 2, len(lemmas)))
        words = (
            map(spellings.__getitem__, owners) for spellings in (types, batch.written, batch.forms)
        )
        chosen = map(lemmas.__getitem__, which)
        return list(map(self._finish, *words, chosen, (keys % 2 > 0).tolist())), found

    def _analyses(
        self, types: list[str], batch: TokenBatch, choices: Choices
    ) -> Iterator[Analysis]:
        lemmas, numbers, probabilities, starts = choices
        owners = np.arange(len(batch.places)).repeat(np.diff(starts))
        finished, found = self._finish_all(types, batch, lemmas, numbers, owners)
        results = list(map(finished.__getitem__, found.tolist()))
        likely, source_of = probabilities.tolist(), functools.cache(self.lexicon.source)
        spans = itertools.pairwise(starts.tolist())
        for (start, end), own, best in zip(
            spans, batch.types.tolist(), numbers[starts[:-1]].tolist()
        ):
            (lemma, source), form = results[start], batch.forms[own]
            if source:
                certain = source == "override" or self.system.can_spell(form) or not form.isalpha()
                yield Analysis(lemma, float(certain), source, [])
            else:
                others = [Guess(results[i][0], likely[i]) for i in range(start + 1, end)]
                confidence = likely[start] if self.system.calibrated else None
                yield Analysis(lemma, confidence, source_of(form, lemmas[best]), others)

    def _normalise(self, token: str) -> tuple[str, str]:
        """The token with its capitals, and its form. If they are equal, they are one object."""
        if not token:  # the boundary between sentences
            return "", ""
        written = self.spelling.clean(token).strip().replace("\0", "")
        form = self.variants.form(self.spelling.fold(written) or "_", self.lexicon.knows)
        return written, written if form == written else form

    def _finish(
        self, token: str, written: str, form: str, lemma: str, opening: bool
    ) -> tuple[str, str | None]:
        """The lemma as users see it, and its source if that is not the system."""
        if override := self.overrides.plain and self.overrides.of_form(written, form):
            return override, "override"
        if form not in self.lexicon.labelled and self._is_copied(written, form, lemma):
            return written or token, "copied"
        bare = without_homonym_number(lemma, form)
        if bare != lemma and not self.lexicon.has_lemma(lemma):  # a number is never invented
            lemma = bare
        if not self.spelling.keep_case:
            lemma = self.casing.restore(written, lemma, opening, self.spelling)
        return self.variants.written(lemma), None

    def _is_copied(self, written: str, form: str, lemma: str) -> bool:
        if not self.system.can_spell(form) or self.casing.is_acronym(written, form):
            return True
        if form.isalpha():
            return False
        digits = _DIGITS.findall(without_homonym_number(lemma, form))
        has_letters = any(map(str.isalpha, form))
        return not has_letters or bool(ADDRESS.fullmatch(form)) or _DIGITS.findall(form) != digits


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"The text must be a string, not {text!r:.60}.")
    return text
