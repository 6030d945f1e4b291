"""Sets of examples as JSON, with each sentence stored once."""

from collections.abc import Mapping, Sequence

from unilemma.core.example import Example
from unilemma.core.files import StrPath, read_json, write_json


def save_examples(path: StrPath, sets: Mapping[str, Sequence[Example]]) -> None:
    sentences: dict[tuple[str, ...], int] = {}
    rows = {
        name: [(sentences.setdefault(e.sentence, len(sentences)), *e[1:]) for e in examples]
        for name, examples in sets.items()
    }
    write_json(path, {"sentences": list(sentences), "examples": rows})


def load_examples(path: StrPath) -> dict[str, list[Example]]:
    stored = read_json(path)
    sentences = [tuple(sentence) for sentence in stored["sentences"]]
    return {
        name: [Example(sentences[index], *rest) for index, *rest in rows]
        for name, rows in stored["examples"].items()
    }
