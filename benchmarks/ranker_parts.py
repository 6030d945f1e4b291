"""What each of the ranker's parts is worth, how often it proposes the right lemma, and how honest
its confidence is. All is on dev sets, or on the end of a training split that has none beside it."""

import itertools
import statistics
from dataclasses import replace
from pathlib import Path

import numpy as np

import unilemma
from measuring import heading, row
from unilemma.core.accuracy import score
from unilemma.core.grouping import chunks
from unilemma.formats.dictionaries import read_dictionary
from unilemma.formats.labels import folded
from unilemma.formats.tables import read_tables
from unilemma.lemmatizer.assembling import LanguageData, train_on_everything
from unilemma.sampling.conditions import Labels
from unilemma.sampling.labels import sample_labels
from unilemma.study.analysis.subsets import ambiguous_forms
from unilemma.systems import SYSTEMS
from unilemma.systems.ranker.model import CHUNK, find_candidates, is_word
from unilemma.text.spelling import Spelling, without_compound_marks
from unilemma.text.tokens import SpaceTokenizer

WITHOUT = {
    "The whole ranker": {},
    "Without letters below syllables and points": {"letters": False},
    "Without the transducers": {"transducer": False},
    "Without similar words": {"similar_words": False},
    "Without self-labelling the text": {"self_labelled_words": 0},
}
WITHOUT_CONTEXT = {
    "The whole ranker": {},
    "Without the labels' tags": {"tags": False},
    "Without the labels' contexts": {"labelled_context": False},
}
BANDS = 0.5, 0.7, 0.85, 0.95
MIN_BAND_TOKENS = 200


def ablations(inputs):
    """The training split's sentences are the only text, which keeps this quick."""
    if not inputs.data:
        return
    for level, labels, languages, variants in (
        ("type", Labels("types", 1000), ("got", "hbo", "ko", "qpm", "quc"), WITHOUT),
        ("token", Labels("tokens", 10_000), ("cop", "hbo", "wo"), WITHOUT_CONTEXT),
    ):
        heading(f"{level.title()} accuracy from {labels.size:,} {labels.unit}", *languages, "Mean")
        for name, settings in variants.items():
            found = [_accuracy(inputs, code, labels, level, settings) for code in languages]
            row(name, *found, statistics.mean(found))
    heading("Type accuracy from 1,000 types", "cy")
    headwords = read_dictionary([inputs.data / "formats/cy.dic.xz"], Spelling("cy"), "utf-8")
    for name, given in {"Without a dictionary": (), "With one": headwords.headwords}.items():
        row(name, _accuracy(inputs, "cy", Labels("types", 1000), "type", {}, given))


def _accuracy(inputs, language, labels, level, settings, dictionary=()):
    (words, held), spelling = inputs.training_and_held_out(language), Spelling(language)
    path = inputs.files(language)["tables"]
    data = LanguageData(
        spelling,
        SpaceTokenizer(language),
        sample_labels(words, labels, fold=spelling.fold),
        sentences=list(dict.fromkeys(word.sentence for word in words)),
        tables=read_tables([path] * path.exists(), spelling),
        dictionary=dictionary,
    )
    model = train_on_everything("ranker", SYSTEMS["ranker"].with_settings(**settings), data)
    lemmas = [spelling.fold(analysis.lemma) for analysis in _analyses(model, held)]
    return next(s for s in score(folded(held, spelling), lemmas, {}) if s.level == level).accuracy


def text_tagger(inputs):
    """The reference study's models from 10,000 tokens, with it and with it taken out."""
    rows = []
    heading("Dev type accuracy", "All", "Ambiguous", "All, without", "Ambiguous, without")
    for folder in _models("reference", "tokens10k"):
        language, model, found = folder.parts[-3], unilemma.load(folder), []
        dev, fold = inputs.words(language, "dev", keep_case=True), model.spelling.fold
        subsets = {"ambiguous": ambiguous_forms(inputs.words(language, "train"))}
        for _ in range(2):
            lemmas = [fold(analysis.lemma) for analysis in _analyses(model, dev)]
            scores = score(folded(dev, model.spelling), lemmas, subsets)
            found += [s.accuracy for s in scores if s.level == "type"]
            model.system.model.chooser.labelled.text_tagger = None
        rows.append(found)
        row(language, *found)
    row("Mean", *map(statistics.mean, zip(*rows)))


def shortcuts(inputs):
    """What the reference study's models lose by the shortcut and by screening compounds' seams.

    Dev sets are too small to show it, so the second half of the training split is added.
    """
    for condition in ("types1k", "tokens10k"):
        heading(f"{condition}+all", "New forms settled, %", "Token accuracy, points")
        for folder in _models("reference", condition):
            language, model = folder.parts[-3], unilemma.load(folder)
            train, dev = inputs.training_and_held_out(language)
            words, ranker = train[len(train) // 2 :] + dev, model.system.model
            gold, fold = folded(words, model.spelling), model.spelling.fold
            forms = list({word.form for word in gold if is_word(word.form)})
            new = sorted(set(forms) - ranker.table.find(forms).keys())
            settled = ranker.shortcut.shortlists(new, ranker.knowledge) if ranker.shortcut else ()
            compounds = ranker.compounds and replace(ranker.compounds, hopeless=0)
            found = []
            for variant in (ranker, replace(ranker, shortcut=None, compounds=compounds)):
                model.system.model = variant
                scores = score(gold, [fold(a.lemma) for a in _analyses(model, words)], {})
                found.append(next(s.accuracy for s in scores if s.level == "token"))
            row(language, 100 * len(settled) / len(new), f"{found[0] - found[1]:+.2f}")


def confidence(inputs):
    """From the models that the studies left in their work folders."""
    for study, condition in itertools.product(("wide", "reference"), ("types1k", "treebank")):
        folders = _models(study, condition)
        if inputs.data and folders:
            columns = "Proposed", "Shortlisted", "Right", "Estimated", "Worst band"
            heading(f"{study}, {condition}+all: types outside the labels", *columns)
            tokens = [_examine(inputs, folder.parts[-3], folder) for folder in folders]
            heading("Confidence from", "Tokens", "Confidence less accuracy")
            for band, (count, gap) in zip((0, *BANDS), _bands(*map(np.concatenate, zip(*tokens)))):
                row(str(band), count, f"{gap:+.1f}")


def _models(study, condition):
    return sorted(Path("results", study).glob(f"work/*/models/ranker.{condition}+all.1.*"))


def _examine(inputs, language, folder):
    """Prints a row, and returns each token's confidence and whether it is right."""
    model, held = unilemma.load(folder), inputs.training_and_held_out(language)[1]
    fold, analyses = model.spelling.fold, _analyses(model, held)
    gold = folded(held, model.spelling)
    outside = {"outside": {word.form for word in gold} - model.lexicon.labelled.keys()}
    if not outside["outside"]:  # the labels reach to the end of the training split
        return np.zeros(0), np.zeros(0)

    def share_among(lemmas):
        best = [word.lemma * (word.lemma in found) for word, found in zip(gold, lemmas)]
        return next(s.accuracy for s in score(gold, best, outside) if s.subset == "outside")

    best = [{fold(a.lemma)} for a in analyses]
    listed = [{fold(a.lemma), *(fold(g.lemma) for g in a.alternatives)} for a in analyses]
    found = _proposed(model.system.model, outside["outside"])
    # Compound marks are put in later, so they do not count against a proposal.
    proposed = [
        {word.lemma} if without_compound_marks(word.lemma) in found.get(word.form, ()) else own
        for word, own in zip(gold, listed)
    ]
    sure = np.array([analysis.confidence for analysis in analyses])
    right = np.array([word.lemma in own for word, own in zip(gold, best)])
    worst = max((gap for n, gap in _bands(sure, right) if n >= MIN_BAND_TOKENS), key=abs, default=0)
    estimate = model.system.summary.get("cross_validated_accuracy", "")
    row(language, *map(share_among, (proposed, listed, best)), estimate, f"{worst:+.1f}")
    return sure, right


def _proposed(ranker, forms):
    letters, found = ranker.knowledge.letters, {}
    for chunk in chunks(sorted(filter(is_word, forms)), CHUNK):
        candidates = find_candidates(list(map(letters.of, chunk)), ranker.sources, ranker.knowledge)
        for owner, lemma in zip(candidates.owners, candidates.lemmas.strings):
            found.setdefault(chunk[owner], set()).add(
                without_compound_marks(letters.spelled(lemma))
            )
    return found


def _analyses(model, words):
    sentences = list(dict.fromkeys(word.sentence for word in words))
    found = dict(zip(sentences, model.analyse(sentences)))
    return [found[word.sentence][word.position] for word in words]


def _bands(sure, right):
    bands = np.digitize(sure, BANDS)
    counts = np.bincount(bands, minlength=len(BANDS) + 1)
    return zip(counts, 100 * np.bincount(bands, sure - right, len(counts)) / counts.clip(1))
