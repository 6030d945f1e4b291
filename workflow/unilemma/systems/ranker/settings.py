"""What a study may change in the ranker."""

from dataclasses import dataclass

VERSION = 1


@dataclass(frozen=True)
class RankerSettings:
    context: bool = True
    self_labelled_words: int = 60_000  # the text's most frequent
