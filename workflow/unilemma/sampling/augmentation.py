"""The paper's augmentation: unambiguous table forms, each in sentences of the shuffled text.

A sentence's key depends on its place alone, and a crude scan shows which forms it may hold.
So pages, paragraphs and sentences that cannot win are never cleaned, split or tokenized.
"""

import itertools
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from unilemma.core.errors import InputError
from unilemma.core.example import Example
from unilemma.core.files import StrPath
from unilemma.core.parallel import parallel_map
from unilemma.formats.documents import Block, TextReader
from unilemma.sampling.conditions import Augmentation
from unilemma.sampling.keys import position_keys
from unilemma.sampling.pool import Occurrence, Pool

CONTEXT_TOKENS = 100  # kept on each side, which bounds memory where sentences never end
Find = tuple[str, Occurrence]  # a form, and where it is
_LETTER_RUNS = re.compile(r"[^\W\d_]+")


def augment(
    lemmas: Mapping[str, str],
    paths: Sequence[StrPath],
    reader: TextReader,
    requests: Collection[Augmentation],
    seed: int,
    workers: int = 1,
) -> dict[Augmentation, list[Example]]:
    """Serve every request in one pass. `lemmas` maps the unambiguous forms to their lemmas."""
    pool = Pool(requests, seed)
    scanner = _Scanner(lemmas, reader, Pool(requests, seed))
    # Blocks carry the latest winners' keys, so that each worker can skip what another has beaten.
    news: deque[list[Find]] = deque(maxlen=3 * (workers - 1))
    tasks = ((block, [*itertools.chain(*news)]) for block in reader.blocks(paths))
    for winners in parallel_map(scanner.scan, tasks, workers):
        news.append([(form, o._replace(sentence=())) for form, o in winners if pool.offer(form, o)])
    if not pool.found:
        raise InputError.at(
            ", ".join(map(str, paths)),
            f"none of the tables' {len(lemmas):,} unambiguous forms occurs in this text; "
            "are they in the same language and spelling?",
        )
    return {
        request: [Example(o.sentence, o.position, lemmas[form]) for form, o in pool.chosen(request)]
        for request in requests
    }


class _Scanner:
    def __init__(self, forms: Mapping[str, str], reader: TextReader, pool: Pool) -> None:
        self.forms, self.reader, self.pool = forms, reader, pool
        # A form with marks or hyphens is scanned for by its longest run of letters.
        self.by_run: dict[str, list[str]] = defaultdict(list)
        for form in forms:
            if not form.isalpha():
                self.by_run[max(_LETTER_RUNS.findall(form), key=len, default="")].append(form)

    def scan(self, task: tuple[Block, list[Find]]) -> list[Find]:
        """The block's occurrences that beat all that this scanner has seen."""
        block, news = task
        for form, occurrence in news:
            self.pool.offer(form, occurrence)
        most_sentences = self.reader.tokenizer.most_sentences
        slots = np.array([most_sentences(d) + d.count("\n") for d in block.documents])
        starts = slots.cumsum() - slots
        documents = np.repeat(block.start + np.arange(len(slots)), slots)
        keys = position_keys(
            self.pool.seed, documents, np.arange(slots.sum()) - starts.repeat(slots)
        )
        lowest = np.minimum.reduceat(keys, starts)
        winners = []
        for index in lowest.argsort().tolist():  # the likeliest winners first, so the rest can lose
            document = block.documents[index]
            # The letters after a link belong to its last word.
            if forms := self._hopeful(document.replace("]]", ""), float(lowest[index])):
                own_keys = keys[starts[index] : starts[index] + slots[index]].tolist()
                for key, sentence in self._sentences(document, block, own_keys, forms):
                    if hopeful := self._hopeful(sentence, key) & forms:
                        winners += self._offer(sentence, key, hopeful)
        return winners

    def _hopeful(self, text: str, key: float) -> set[str]:
        """The forms that the text may hold, and that a sentence with this key would improve."""
        runs = set(_LETTER_RUNS.findall(self.reader.spelling(text)))
        forms = list(self.forms.keys() & runs)
        for run in self.by_run.keys() & runs:
            forms += self.by_run[run]
        limit = self.pool.limit
        return {form for form in forms if key <= limit(form)}

    def _sentences(
        self, document: str, block: Block, keys: list[float], forms: set[str]
    ) -> Iterator[tuple[float, str]]:
        used = 0
        for paragraph in self.reader.paragraphs(document, block.namespaces):
            own_keys = keys[used : (used := used + self.reader.tokenizer.most_sentences(paragraph))]
            if len(own_keys) == 1 or (own_keys and self._hopeful(paragraph, min(own_keys)) & forms):
                yield from zip(own_keys, self.reader.tokenizer.sentences(paragraph))

    def _offer(self, sentence: str, key: float, forms: set[str]) -> list[Find]:
        tokens = tuple(map(self.reader.spelling.fold, self.reader.tokenizer(sentence)))
        winners = []
        for form in forms.intersection(tokens):
            order = tokens.index(form)
            start = max(0, order - CONTEXT_TOKENS)
            occurrence = Occurrence(
                key, order, tokens[start : order + CONTEXT_TOKENS], order - start
            )
            if self.pool.offer(form, occurrence):
                winners.append((form, occurrence))
        return winners
