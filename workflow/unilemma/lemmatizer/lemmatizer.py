"""A trained system with its spelling, tokenizer and casing: what `unilemma.load` returns."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from unilemma.core.errors import InputError
from unilemma.core.example import Example, tokens_of
from unilemma.core.files import StrPath, read_json
from unilemma.formats.labels import read_overrides
from unilemma.lemmatizer.annotating import Sentence, annotate
from unilemma.lemmatizer.casing import Casing
from unilemma.systems.base import Guess, System
from unilemma.systems.model_folder import read_model, write_model
from unilemma.text.sentences import opens
from unilemma.text.spelling import Spelling, without_compound_marks
from unilemma.text.stored import load_tokenizer
from unilemma.text.tokens import ADDRESS, Tokenizer
from unilemma.text.variants import Variants

BATCH_TOKENS = 100_000
_REMEMBERED = 1 << 19
_DIGITS = re.compile(r"\d+")

Tags = Iterable[Sequence[str]]  # for each sentence, each word's tags


class Analysis(NamedTuple):
    lemma: str
    confidence: float
    source: str  # "override", "labelled", "table", "guessed" or "copied"
    alternatives: list[Guess]


@dataclass
class Lexicon:
    """The training data's pairs, kept only to tell where a lemma comes from."""

    labelled: dict[str, list[str]] = field(default_factory=dict)
    tables: str = ""  # lines of form, tab, lemma: millions load quickly, and most runs need none

    @functools.cached_property
    def _table_lines(self) -> frozenset[str]:
        return frozenset(self.tables.split("\n"))

    @functools.cached_property
    def _table_forms(self) -> frozenset[str]:
        return frozenset(line.partition("\t")[0] for line in self.tables.split("\n"))

    def knows(self, form: str) -> bool:
        return form in self.labelled or form in self._table_forms

    def source(self, form: str, lemma: str) -> str:
        if lemma in self.labelled.get(form, ()):
            return "labelled"
        spellings = lemma, without_compound_marks(lemma)
        return "table" if any(f"{form}\t{s}" in self._table_lines for s in spellings) else "guessed"


class Lemmatizer:
    def __init__(
        self,
        name: str,
        system: System,
        spelling: Spelling,
        tokenizer: Tokenizer,
        casing: Casing,
        lexicon: Lexicon,
        overrides: Mapping[str, str] | None = None,
        variants: Variants | None = None,
    ) -> None:
        self.variants = variants or Variants()
        self.name, self.system, self.spelling, self.tokenizer = name, system, spelling, tokenizer
        self.casing, self.lexicon, self._overrides = casing, lexicon, dict(overrides or {})
        self._normal = functools.lru_cache(_REMEMBERED)(self._normalise)
        self._finished = functools.lru_cache(_REMEMBERED)(self._finish)

    @classmethod
    def load(cls, folder: StrPath, overrides: StrPath | Mapping[str, str] | None = None) -> Self:
        system, manifest = read_model(folder)
        spelling = Spelling(manifest["language"], manifest.get("keep_case", False))
        if isinstance(overrides, Mapping):
            if not all(isinstance(item, str) for pair in overrides.items() for item in pair):
                raise InputError("Overrides must give strings as forms and as lemmas.")
            overrides = {spelling.clean(form): lemma for form, lemma in overrides.items()}
        elif overrides is not None:
            overrides = read_overrides(overrides, spelling)
        # A study's models have only the system, and do without the rest.
        parts: dict[str, Any] = {
            name: read_json(Path(folder, f"{name}.json"))
            if f"{name}.json" in manifest["files"]
            else {}
            for name in ("casing", "lexicon", "tokenizer", "variants")
        }
        tokenizer = load_tokenizer(
            parts["tokenizer"] or manifest.get("tokenizer", {"language": spelling.language})
        )
        variants = Variants.load(parts["variants"]) if parts["variants"] else None
        casing, lexicon = Casing(**parts["casing"]), Lexicon(**parts["lexicon"])
        return cls(
            manifest["system"], system, spelling, tokenizer, casing, lexicon, overrides, variants
        )

    def save(self, folder: StrPath) -> None:
        description = {
            **asdict(self.spelling),
            "training": dict(self.system.summary),
        }
        write_model(
            folder,
            self.name,
            self.system,
            description,
            casing=asdict(self.casing),
            lexicon=asdict(self.lexicon),
            tokenizer=self.tokenizer.stored(),
            variants=self.variants.stored(),
        )

    def tokenize(self, text: str) -> list[list[str]]:
        """Sentences of words. A line break always ends a sentence."""
        lines = _checked(text).splitlines()
        return [sentence for line in lines for sentence in self.tokenizer.split(line)]

    def annotate(self, text: str) -> list[Sentence]:
        """Sentences of words, each with its lemma and its place in the text as it was given."""
        return annotate(_checked(text), self.tokenizer, self.analyse)

    def lemmatize(
        self, sentences: Iterable[Sequence[str]], tags: Tags | None = None
    ) -> list[list[str]]:
        """A list of lemmas for each list of tokens."""
        result = []
        for batch in batches(sentences):
            lemmas = iter(self.system.predict(self._tokens(batch)))
            for sentence in batch:
                finished = map(self._finished, sentence, lemmas, map(opens, (None, *sentence)))
                result.append([lemma for lemma, _ in finished])
        return result

    def analyse(
        self, sentences: Iterable[Sequence[str]], tags: Tags | None = None
    ) -> list[list[Analysis]]:
        """Like `lemmatize`, with each lemma's confidence, source and alternatives."""
        result = []
        for batch in batches(sentences):
            guesses = iter(self.system.rank(self._tokens(batch)))
            result += [list(map(self._analyse, s, guesses, map(opens, (None, *s)))) for s in batch]
        return result

    def _tokens(self, sentences: Iterable[Sequence[str]]) -> list[Example]:
        return tokens_of(tuple(map(self._normal, sentence)) for sentence in sentences)

    def _normalise(self, token: str) -> str:
        if not isinstance(token, str) or not token:
            raise InputError(f"A token must be a string that is not empty, not {token!r}.")
        form = self.spelling(token).strip().replace("\0", "") or "_"
        return self.variants.form(form, self.lexicon.knows)

    def _finish(self, token: str, lemma: str, opening: bool) -> tuple[str, str | None]:
        """The lemma as users see it, and its source if that is not the system."""
        written, form = self.spelling.clean(token).strip(), self._normal(token)
        for spelled in written, self.spelling.fold(written), form:
            if override := self._overrides.get(spelled):
                return override, "override"
        if form not in self.lexicon.labelled and (
            not any(map(str.isalpha, form))
            or not self.system.can_spell(form)
            or self.casing.is_acronym(written, form)
            or (
                not form.isalpha()
                and (ADDRESS.fullmatch(form) or _DIGITS.findall(form) != _DIGITS.findall(lemma))
            )
        ):
            return written or token, "copied"
        if not self.spelling.keep_case:
            lemma = self.casing.restore(written, lemma, opening, self.spelling)
        return self.variants.written(lemma), None

    def _analyse(self, token: str, guesses: list[Guess], opening: bool) -> Analysis:
        best, *others = guesses
        lemma, source = self._finished(token, best.lemma, opening)
        if source:
            certain = (
                source == "override"
                or self.system.can_spell(self._normal(token))
                or not token.isalpha()
            )
            return Analysis(lemma, float(certain), source, [])
        alternatives = [
            Guess(self._finished(token, g.lemma, opening)[0], g.probability) for g in others
        ]
        return Analysis(
            lemma,
            best.probability,
            self.lexicon.source(self._normal(token), best.lemma),
            alternatives,
        )


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"The text must be a string, not {text!r:.60}.")
    return text


def batches(sentences: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    if not isinstance(sentences, Iterable):
        raise InputError(f"Expected a list of sentences, not {sentences!r:.60}.")
    batch, size = [], 0
    for sentence in sentences:
        if isinstance(sentence, str | bytes) or not isinstance(sentence, Sized):
            raise InputError(
                "Each sentence must be a list of tokens; `tokenize` makes them from text."
            )
        batch.append(sentence)
        size += len(sentence) + 1
        if size >= BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
