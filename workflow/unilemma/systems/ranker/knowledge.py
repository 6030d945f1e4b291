"""What every stage of the ranker can consult."""

from dataclasses import dataclass

from unilemma.systems.ranker.context.neighbours import TextContext
from unilemma.systems.ranker.edit_distance import EditDistance
from unilemma.systems.ranker.edits import Edits
from unilemma.systems.ranker.evidence import Evidence
from unilemma.systems.ranker.hashing import Counts
from unilemma.systems.ranker.letters import Letters
from unilemma.systems.ranker.storage import stored
from unilemma.systems.ranker.vocabulary import Vocabulary

LABELS, TABLES, TEXT = "labels", "tables", "text"


@dataclass
class Knowledge:
    """No stage before the last may look up a form's own labels. So a labelled form is proposed
    for and scored like any other, and shows how the ranker does on words that it has not seen."""

    letters: Letters = stored("letters")
    edits: Edits = stored("edits")
    vocabulary: Vocabulary = stored("vocabulary")
    evidence: dict[str, Evidence] = stored("evidence")  # by LABELS, TABLES and TEXT
    dictionary: Counts | None = stored("dictionary")
    morphemes: Counts | None = stored("morphemes")  # of the labels, where their lemmas are divided
    distance: EditDistance | None = stored("distance")
    text_context: TextContext | None = stored("text_context")
