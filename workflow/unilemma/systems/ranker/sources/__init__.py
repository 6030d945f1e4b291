"""The sources of candidates. Their names are stored in models, and begin their features' names."""

from collections.abc import Mapping

from unilemma.systems.ranker.sources.affixes import AffixRules
from unilemma.systems.ranker.sources.base import OptionalSource, Source
from unilemma.systems.ranker.sources.letter_edits import BackwardLetterEdits, LetterEdits
from unilemma.systems.ranker.sources.similar_words import SimilarWords

AFFIXES = "affixes"
OPTIONAL_SOURCES: Mapping[str, type[OptionalSource]] = {
    "transducer": LetterEdits,
    "backward_transducer": BackwardLetterEdits,
    "similar_words": SimilarWords,
}
# They are tried in these steps. The first gains in most languages, and costs a third of them all.
TIERS = ("transducer",), ("backward_transducer", "similar_words")
SOURCES: Mapping[str, type[Source]] = {AFFIXES: AffixRules, **OPTIONAL_SOURCES}
