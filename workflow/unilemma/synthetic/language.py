"""The grammar and the seeded lexicon.

Nouns have two genders that share most endings, so an unknown noun's lemma shows only in the
article before it. Some stems exist in both genders, which makes their forms ambiguous. A final
k or t softens before i.
"""

import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

CASES = "Nom", "Acc", "Gen", "Loc"
NOUN_SLOTS = [f"Case={case}|Number={number}" for number in ("Sing", "Plur") for case in CASES]
VERB_SLOTS = ["VerbForm=Inf"] + [
    f"Number={number}|Tense={tense}" for tense in ("Pres", "Past") for number in ("Sing", "Plur")
]
# The first ending is the lemma's.
ENDINGS = {
    ("NOUN", "Fem"): ("a", "u", "en", "ā", "i", "ul", "im", "āl"),
    ("NOUN", "Masc"): ("os", "u", "en", "ō", "i", "ul", "om", "āl"),
    ("VERB", "first"): ("ar", "e", "em", "ud", "udi"),
    ("VERB", "second"): ("ir", "is", "ism", "ed", "edi"),
    ("ADJ", "Fem"): ("ela", "ele"),
}
ARTICLES = {"Fem": "sa", "Masc": "to"}
PREPOSITIONS = {"Gen": "de", "Loc": "un"}
SOFTENED = {"k": "č", "t": "š"}
SIZES = {"NOUN": 2600, "VERB": 500, "ADJ": 150}
SHARE_IN_TABLES = 0.75
SHARE_IN_BOTH_GENDERS = 0.04


class Word(NamedTuple):
    form: str
    lemma: str
    part_of_speech: str
    features: str = "_"


class Lexeme(NamedTuple):
    stem: str
    part_of_speech: str
    inflection: str
    in_tables: bool

    def paradigm(self) -> Iterator[Word]:
        slots = {"NOUN": NOUN_SLOTS, "VERB": VERB_SLOTS, "ADJ": ["Number=Sing", "Number=Plur"]}
        endings = ENDINGS[self.part_of_speech, self.inflection]
        for ending, slot in zip(endings, slots[self.part_of_speech]):
            yield Word(self._join(ending), self._join(endings[0]), self.part_of_speech, slot)

    def _join(self, ending: str) -> str:
        last = self.stem[-1]
        return self.stem[:-1] + (SOFTENED.get(last, last) if ending[0] == "i" else last) + ending


class Language:
    def __init__(self, seed: int) -> None:
        rng = random.Random(seed)
        onsets, vowels, codas = "bdgklmnprstv", "aeiou", "bdgkkmnprttv"
        short = sorted(set(map("".join, itertools.product(onsets, vowels, codas))))
        stems = [start + stem for start in ("", *vowels, "s", "la", "mi", "no") for stem in short]
        rng.shuffle(stems)
        self.lexemes: dict[str, list[Lexeme]] = {}
        for tag, size in SIZES.items():
            classes = [inflection for owner, inflection in ENDINGS if owner == tag]
            self.lexemes[tag] = []
            for rank in range(size):
                stem, listed = stems.pop(), rng.random() < SHARE_IN_TABLES
                both = tag == "NOUN" and rng.random() < SHARE_IN_BOTH_GENDERS * (
                    5 if rank < 100 else 1
                )
                chosen = classes if both else [rng.choice(classes)]
                self.lexemes[tag] += [
                    Lexeme(stem, tag, inflection, listed) for inflection in chosen
                ]
        self.names = [f"{stems.pop()}o".title() for _ in range(60)]
        self._zipf = {
            tag: list(itertools.accumulate(1 / (rank + 30) for rank in range(len(lexemes))))
            for tag, lexemes in self.lexemes.items()
        }

    def sentence(self, rng: random.Random) -> list[Word]:
        plural = rng.random() < 0.4
        verb = list(self._draw("VERB", rng).paradigm())[rng.choice((1, 3)) + plural]
        if not plural and rng.random() < 0.15:
            name = rng.choice(self.names)
            words = [Word(name, name, "PROPN"), verb]
        else:
            words = [*self._phrase("Nom", plural, rng), verb]
        for case in rng.sample(CASES[1:], rng.choice((1, 1, 2))):
            words += self._phrase(case, rng.random() < 0.4, rng)
        if rng.random() < 0.05:
            year = str(rng.randrange(1900, 2000))
            words += Word("un", "un", "ADP"), Word(year, year, "NUM")
        first = words[0]._replace(form=words[0].form.title())
        return [first, *words[1:], Word(".", ".", "PUNCT")]

    def _draw(self, tag: str, rng: random.Random) -> Lexeme:
        return rng.choices(self.lexemes[tag], cum_weights=self._zipf[tag])[0]

    def _phrase(self, case: str, plural: bool, rng: random.Random) -> Iterator[Word]:
        noun = self._draw("NOUN", rng)
        if case in PREPOSITIONS:
            yield Word(PREPOSITIONS[case], PREPOSITIONS[case], "ADP")
        article = ARTICLES[noun.inflection]
        yield Word(article, article, "DET", f"Gender={noun.inflection}")
        yield list(noun.paradigm())[CASES.index(case) + len(CASES) * plural]
        if rng.random() < 0.15:
            yield list(self._draw("ADJ", rng).paradigm())[plural]
