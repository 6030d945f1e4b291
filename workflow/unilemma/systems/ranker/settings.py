"""What a study may change in the ranker. Its other numbers stand beside the code that uses them."""

from dataclasses import dataclass

VERSION = 5


@dataclass(frozen=True)
class RankerSettings:
    context: bool = True  # whether the words around a token count, in the text and in the labels
    self_labelled_words: int = 60_000  # the text's most frequent; more gained nothing
    # Each of these is on unless an ablation turns it off.
    letters: bool = True  # splits syllables into letters, and drops marks that only forms have
    transducer: bool = True
    similar_words: bool = True
    labelled_context: bool = True
    tags: bool = True

    def allows(self, source: str) -> bool:
        if source.endswith("transducer"):
            return self.transducer
        return self.similar_words or source != "similar_words"
