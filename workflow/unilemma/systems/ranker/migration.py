"""Opens a ranker of format 1, which is one of today's without the optional sources.

Its JSON has parts as {"class", "fields"}, dictionaries as {"mapping"}, and arrays by number.
"""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import safetensors.numpy

from unilemma.core.files import read_json
from unilemma.systems.ranker.compounds import Compounds
from unilemma.systems.ranker.confidence import MIN_CALIBRATION_FORMS, Calibration
from unilemma.systems.ranker.context.chooser import TEXT_FEATURES, Chooser
from unilemma.systems.ranker.context.labelled import LabelledContext
from unilemma.systems.ranker.context.neighbours import NeighbourKinds, TextContext
from unilemma.systems.ranker.edits import Edits
from unilemma.systems.ranker.evidence import Evidence
from unilemma.systems.ranker.features import BEHIND, FEATURES, available
from unilemma.systems.ranker.hashing import DEPTH, Counts, Index, Lists, hashes
from unilemma.systems.ranker.knowledge import Knowledge
from unilemma.systems.ranker.letters import Letters
from unilemma.systems.ranker.model import Model, find_candidates
from unilemma.systems.ranker.rule_network import CutEncoder, RuleNetwork
from unilemma.systems.ranker.scorer import Scorer
from unilemma.systems.ranker.seams import Parts, find_seams
from unilemma.systems.ranker.shortlists import ShortlistTable, with_labels
from unilemma.systems.ranker.sources import AFFIXES
from unilemma.systems.ranker.sources.affixes import AffixRules
from unilemma.systems.ranker.sources.base import Source
from unilemma.systems.ranker.suffixes import SuffixModel
from unilemma.systems.ranker.trees import Trees
from unilemma.systems.ranker.vocabulary import CONTINUATIONS, CountedText, Vocabulary

# The trees' columns were these features, sorted by the names that they had then.
_SHARED = (
    "prior, prefix, unchanged, cut, kept, growth, length, form count, lemma count, count ratio, "
    "form capitals, lemma capitals, capitals gap, relatives, rule context, lemma context"
)
_EVIDENCE = "depth, listed, support, inflected, short ending, long ending, stable, head"
_OLD_NAMES = {
    **{name: name for name in _SHARED.split(", ")},
    **{name: f"{name} odds" for name in ("chain", "network", "general network")},
    "prefix changed": "changed",
    "letters only": "letters",
    **{f"{s} rule": f"{s} odds" for s in ("labels", "tables", "text")},
    **{f"{s} {n}": f"{s} {n}" for s in ("labels", "tables", "text") for n in _EVIDENCE.split(", ")},
}


def from_format_1(folder: Path) -> Model:
    old = _read(folder)
    proposer, labels = old.proposer, old.labels
    words = proposer.vocabulary
    text = CountedText(words.words, words.counts[:-1], words.capitals[:-1], np.zeros(0))
    vocabulary = Vocabulary.learn(text, words.endings)
    evidence = {name: _evidence(source) for name, source in proposer.sources.items()}
    context = old.context and _context(old.context, vocabulary.find(hashes(text.words)), vocabulary)
    edits = Edits(proposer.edits.prefixes, proposer.edits.endings)
    knowledge = Knowledge(
        Letters.as_written(), edits, vocabulary, evidence, None, None, None, context
    )
    networks = {name: _network(n) for name, n in proposer.cutters.items()}
    encoder = CutEncoder(_index(proposer.clues.index), DEPTH)
    sources: dict[str, Source] = {AFFIXES: AffixRules(encoder, networks)}
    names = _OLD_NAMES.keys() & available(find_candidates(["a"], sources, knowledge), without=())
    columns = sorted(names, key=_OLD_NAMES.__getitem__)
    columns += [name + BEHIND for name in columns if FEATURES[name].compared]
    weights = dict(zip(["prior", *TEXT_FEATURES], old.weights.tolist()))
    weights["labelled neighbours"] = 1.0
    labelled = old.labelled_contexts and LabelledContext(
        _counts(old.labelled_contexts.counts), Counts.of(hashes([])), None, None, [], [], None
    )
    known = (lemma for lemmas in labels.values() for lemma in lemmas)
    model = Model(
        knowledge,
        sources,
        Scorer(columns, None, Trees.from_lightgbm(old.scorer.trees.text)),
        ShortlistTable.of({}),
        context.kinds if context else None,
        Chooser(weights, weights, labelled, settled_from=1.0),
        Calibration({}, old.reach) if len(labels) >= MIN_CALIBRATION_FORMS else None,
        {lemma: old.marked.get(lemma, lemma) for lemma in known} if old.compounds else {},
        old.compounds and _compounds(old.compounds, knowledge),
        None,
    )
    lists = model.shortlists(list(labels))
    for form, counts in labels.items():
        plain = {model.spellings.get(lemma, lemma): lemma for lemma in counts}
        # Capitals were not recorded, so these shares make a label count once for any token.
        halves = {lemma: [counts[bare] / 1.15] * 2 for lemma, bare in plain.items()}
        lists[form] = with_labels(lists[form], halves, plain)
    model.table = ShortlistTable.of(lists)
    return model


def _read(folder: Path) -> Any:
    arrays = safetensors.numpy.load_file(folder / "ranker.safetensors")

    def build(value: Any) -> Any:
        if not isinstance(value, dict):
            return list(map(build, value)) if isinstance(value, list) else value
        if "array" in value:
            return arrays[value["array"]]
        if "sparse" in value:
            return build(value["sparse"])  # its values, their columns, and where the rows start
        if "class" in value:
            return SimpleNamespace(**{key: build(item) for key, item in value["fields"].items()})
        return {key: build(item) for key, item in value["mapping"].items()}

    return build(read_json(folder / "ranker.json"))


def _index(old: Any) -> Index:
    return Index.listing(old.keys)


def _counts(old: Any) -> Counts:
    return Counts(_index(old.index), old.values)


def _network(old: Any) -> RuleNetwork:
    table, middle, output, bias, attested = old.weights
    embeddings, relatives = np.pad(table[CONTINUATIONS:], ((0, 1), (0, 0))), table[:CONTINUATIONS]
    return RuleNetwork(embeddings, relatives, middle, output, bias, attested, old.initials)


def _suffixes(old: Any) -> SuffixModel:
    shares, columns, starts = old.shares
    seen = Lists(np.diff(starts), columns)
    return SuffixModel(_index(old.suffixes), old.trust, old.unchanged, seen, shares, old.rules)


def _evidence(old: Any) -> Evidence:
    rules, _, starts = old.listed
    forms, lemmas, pairs = map(_counts, (old.forms, old.lemmas, old.pairs))
    models = _suffixes(old.suffixes), _suffixes(old.prefixes), _counts(old.lemma_endings)
    return Evidence(forms, lemmas, pairs, Lists(np.diff(starts), rules - 1), *models)


def _context(old: Any, rows: np.ndarray, vocabulary: Vocabulary) -> TextContext:
    kinds = NeighbourKinds(_index(old.neighbours.whole), _index(old.neighbours.endings))
    places = np.full(len(vocabulary.counts), -1)
    places[rows] = np.arange(len(rows))
    lifts, classes = (
        TextContext.stepped(old.lifts.astype(np.float32)),
        list(map(_index, old.classes)),
    )
    return TextContext(kinds, classes, lifts, old.neighbours.seen[places])


def _compounds(old: Any, knowledge: Knowledge) -> Compounds:
    found = old.parts
    parts = Parts(*map(_counts, (found.beginning, found.modifying, found.ending, found.heading)))
    features = sorted(find_seams(["word"], parts, knowledge).features)
    # Without trees no mark was ever put in.
    trees = [Trees.from_lightgbm(t.text).plus(0 if t.text else -20) for t in old.trees]
    return Compounds(old.marks, old.hyphen, parts, list(map(_counts, old.seen)), features, trees, 0)
