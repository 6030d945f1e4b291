"""Recognises the records of release 0.1.0.

They do not say under which protocol they were made; only the hash in their names does. So this
works out the names that 0.1.0 would have given to a config's records. Nothing here may change.
"""

from collections.abc import Callable, Iterable

from unilemma.core.files import fingerprint
from unilemma.core.source import Source
from unilemma.sampling.conditions import parse_condition
from unilemma.study.config import Cell, Config
from unilemma.study.definitions import BuiltIn


def download_key(source: str) -> str:
    """Downloads still have these names, so that none has to be fetched again."""
    return fingerprint("download", None, source)


class Format1Keys:
    def __init__(self, config: Config, language: str, local_hash: Callable[[str], str]) -> None:
        self._config, self._local_hash = config, local_hash
        sources = config.sources[language]
        self._files = {
            role: list(map(self._source, texts)) for role, texts in sources.files.items()
        }
        self._reading = {"language": language, "encoding": sources.encoding}
        self._protocol = {**self._reading, "skip_hyphens": config.skip_hyphenated_lemmas}
        inputs = self._data("train", "dev", "test", "tables")
        inputs["examples"] = self._possible_examples(config.unseen_from)
        self._subsets = fingerprint("score_subsets", 1, (inputs, self._protocol))

    def run(self, cell: Cell) -> str | None:
        system = self._config.systems[cell.system]
        if not isinstance(system, BuiltIn) or system.base != cell.system:
            return None
        whole = parse_condition(cell.condition).whole
        if self._config.train_as_text and "text" in whole:
            return None
        inputs = {"examples": [self._examples(cell.condition, cell.seed)], **self._data(*whole)}
        if "text" in inputs:
            data = {"text": inputs["text"], "tables": inputs.get("tables", [])}
            arguments = {**self._reading, "seed": cell.seed}
            inputs["text"] = [fingerprint("sample_text", 1, (data, arguments))]
        arguments = self._protocol | {
            "system": cell.system,
            "changes": system.changes,
            "seed": cell.seed,
        }
        if system.validation:
            arguments["validation_words"] = self._config.validation_words
            inputs |= self._data("dev")
        rule = "train_network" if system.validation else "train"
        model = fingerprint(rule, None, (inputs, arguments, 1))
        inputs = {"model": [model], "subsets": [self._subsets], **self._data("dev", "test")}
        return fingerprint("score", 1, (inputs, {**self._protocol, "condition": cell.condition}))

    def data(self) -> str:
        inputs = self._data("train", "dev", "tables") | {"subsets": [self._subsets]}
        inputs["examples"] = self._possible_examples(["types1k", "um1k"])
        return fingerprint("analyse_data", 1, (inputs, self._protocol))

    def errors(self, cells: Iterable[Cell]) -> str:
        inputs = {**self._data("dev"), "runs": list(map(self.run, cells))}
        return fingerprint("analyse_errors", 1, (inputs, self._protocol))

    def _source(self, text: str) -> str:
        source = Source.parse(text)
        if source.content != source:  # 0.1.0 had no options for reading
            return text
        if source.kind == "synthetic":
            return fingerprint("generate", 1, ({}, {"source": text}))
        if "member" in source.options:
            archive = self._source(str(source.without("member")))
            return fingerprint("unpack", None, ({"archive": [archive]}, {"source": text}))
        return self._local_hash(text) if source.kind == "file" else download_key(text)

    def _data(self, *roles: str) -> dict[str, list[str]]:
        return {role: self._files[role] for role in roles}

    def _examples(self, condition: str, seed: int) -> str:
        labels, augmentation, _ = parse_condition(condition)
        key: list[object] = [self._protocol, None, []]
        if labels:
            unit = f"random {labels.unit}" if labels.shuffled else labels.unit
            key[1:] = (unit, labels.size), self._files["train"]
        if augmentation:
            sizes = augmentation.types, augmentation.contexts
            key += sizes, seed, [self._files["tables"], self._files["text"]]
        return fingerprint("sample_examples", 1, key)

    def _possible_examples(self, conditions: Iterable[str]) -> list[str]:
        can_augment = self._files["tables"] and self._files["text"]
        return [
            self._examples(condition, 1)
            for condition in conditions
            if can_augment or not parse_condition(condition).augmentation
        ]
