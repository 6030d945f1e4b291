"""Lemmatizes files of any length, a batch of sentences at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee

from unilemma.core.files import StrPath
from unilemma.formats import conllu
from unilemma.lemmatizer.lemmatizer import Lemmatizer, batches

DETAIL_COLUMNS = "form", "lemma", "confidence", "source", "alternatives"


def conllu_forms(sentence: conllu.Sentence) -> list[str]:
    return [columns[conllu.FORM] for columns in sentence.words.values()]


def fill_conllu(model: Lemmatizer, lines: Iterable[str], path: StrPath) -> Iterator[str]:
    """The same file, with nothing changed but the LEMMA column."""
    ahead, behind = tee(conllu.parse(lines, path))
    for batch in batches(map(conllu_forms, ahead)):
        pairs = zip(islice(behind, len(batch)), model.lemmatize(batch))
        yield "".join(sentence.with_lemmas(lemmas) for sentence, lemmas in pairs)


def sentences_of(
    model: Lemmatizer, lines: Iterable[str], path: StrPath, is_conllu: bool
) -> Iterator[list[str]]:
    if is_conllu:
        return filter(None, map(conllu_forms, conllu.parse(lines, path)))
    return (sentence for line in lines for sentence in model.tokenize(line))


def rows_of(
    model: Lemmatizer, sentences: Iterable[Sequence[str]], details: bool
) -> Iterator[list[Sequence[str]]]:
    """Batches of rows: one for each token, and an empty one after each sentence."""
    for batch in batches(sentences):
        rows: list[Sequence[str]] = []
        if details:
            for tokens, analyses in zip(batch, model.analyse(batch)):
                for token, (lemma, confidence, source, others) in zip(tokens, analyses):
                    alternatives = "; ".join(f"{g.lemma} {g.probability:.3f}" for g in others)
                    rows.append((token, lemma, f"{confidence:.3f}", source, alternatives))
                rows.append(())
        else:
            for tokens, lemmas in zip(batch, model.lemmatize(batch)):
                rows += *zip(tokens, lemmas), ()
        yield rows
