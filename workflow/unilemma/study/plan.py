"""Every job of a study.

An output's name ends in a hash of all that decides its content. So a change makes new names for
exactly the jobs that it affects, and a record that exists is a record that matches.
"""

import dataclasses
import functools
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import file_hash, fingerprint
from unilemma.download.sources import Hashes, Source
from unilemma.sampling.conditions import parse_condition
from unilemma.study.config import Cell, Config, cells_of, configured_system
from unilemma.study.records import read_record
from unilemma.systems import find_system

# Raised when a stage's results change, as a system's version is.
VERSIONS = {"generate": 1, "sample": 1, "score": 1, "analyse": 1}
ROLES = "train", "dev", "test", "tables", "text"
DOWNLOADS = "resources/downloads"
UNSEEN_SEED = 1
# §4 compares these two conditions' errors, and these two's paradigm slots.
ERROR_CONDITIONS = "types1k+um10k", "tokens10k"
SLOT_CONDITIONS = {"labelled": "types1k", "augmented": "um1k"}


class Artefact(NamedTuple):
    path: str
    key: str  # equal keys mean equal content


class Job(NamedTuple):
    rule: str
    inputs: dict[str, list[str]]
    arguments: dict[str, Any]


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.results = f"results/{config['study']}"
        self.work = f"{self.results}/work"
        self.jobs: dict[str, Job] = {}  # by output
        self.cells = cells_of(config)
        self._hashes = Hashes(Path(self.work, "hashes.json"))
        self.source = functools.cache(self._source)
        self.examples = functools.cache(self._examples)
        self.subsets = functools.cache(self._subsets)
        self.records = {cell: self._record(cell) for cell in self.cells}
        self.analyses = {code: self._analyses(code) for code in config["languages"]}

    def _add(
        self,
        rule: str,
        name: str,
        inputs: Mapping[str, Iterable[Artefact]],
        arguments: Mapping[str, Any],
        key: Any = None,
    ) -> Artefact:
        """Register a job. `key` replaces the default: the inputs' keys and the arguments."""
        inputs = {role: list(artefacts) for role, artefacts in inputs.items()}
        if key is None:
            key = (
                {role: [a.key for a in artefacts] for role, artefacts in inputs.items()},
                arguments,
            )
        digest = fingerprint(rule, VERSIONS.get(rule.partition("_")[0]), key)
        path = name.replace("*", digest)
        paths = {role: [a.path for a in artefacts] for role, artefacts in inputs.items()}
        self.jobs[path] = Job(rule, paths, dict(arguments))
        return Artefact(path, digest)

    def _sources_of(self, language: str, role: str) -> list[str]:
        sources = self.config["sources"][language].get(role, [])
        return [sources] if isinstance(sources, str) else sources

    def data(self, language: str, *roles: str) -> dict[str, list[Artefact]]:
        return {role: list(map(self.source, self._sources_of(language, role))) for role in roles}

    def _source(self, text: str) -> Artefact:
        source = Source.parse(text)
        label = re.sub(r"[^\w.-]+", "-", source.options.get("member", source.address))[-40:].strip(
            ".-"
        )
        if source.kind == "synthetic":
            return self._add("generate", f"{self.work}/data/{label}.*", {}, {"source": text})
        if "member" in source.options:
            rest = "&".join(f"{k}={v}" for k, v in source.options.items() if k != "member")
            archive = {"archive": [self.source(f"{source.address}#{rest}".rstrip("#"))]}
            return self._add("unpack", f"{self.work}/unpacked/{label}.*", archive, {"source": text})
        if source.kind != "file":
            arguments = {"source": text, "settings": self.config["downloads"]}
            return self._add("download", f"{DOWNLOADS}/{label}.*", {}, arguments, key=text)
        path = Path(source.address.replace("{data}", self.config["data"])).expanduser()
        if not path.is_file():
            # Without the data, records still stand for it. A job that needs it names the file.
            return Artefact(str(path), self._recorded_hashes.get(text, "missing"))
        if source.checksum and file_hash(path, source.checksum[0]) != source.checksum[1].lower():
            raise InputError.at(
                path, f"its {source.checksum[0]} checksum is not the one in the config"
            )
        return Artefact(str(path), self._hashes(path))

    @functools.cached_property
    def _recorded_hashes(self) -> dict[str, str]:
        records = map(read_record, Path(self.results).glob("records/*/data.*.json"))
        latest = sorted(records, key=lambda record: record["date"])
        return {row["source"]: row["sha256"] for record in latest for row in record["inputs"]}

    def _reading(self, language: str) -> dict[str, Any]:
        encoding = self.config["sources"][language].get("encoding", "utf-8")
        return {"language": language, "encoding": encoding}

    def _protocol(self, language: str) -> dict[str, Any]:
        return {**self._reading(language), "skip_hyphens": self.config["skip_hyphenated_lemmas"]}

    def _needs(self, language: str, condition: str, *roles: str) -> dict[str, list[Artefact]]:
        data = self.data(language, *roles)
        if missing := [role for role in roles if not data[role]]:
            raise InputError(
                f"config, sources.{language}: {condition} needs {' and '.join(missing)}"
            )
        return data

    def _examples(self, language: str, condition: str, seed: int) -> Artefact:
        labels, augmentation, _ = parse_condition(condition)
        inputs = self._needs(language, condition, "train") if labels else {}
        key: list[Any] = [
            self._protocol(language),
            labels,
            [a.key for a in inputs.get("train", ())],
        ]
        if augmentation:
            data = self._needs(language, condition, "tables", "text")
            # One pass serves all conditions, but no condition's sample depends on the others.
            key += [augmentation, seed, [[a.key for a in artefacts] for artefacts in data.values()]]
            names = {c.condition for c in self.cells if (c.language, c.seed) == (language, seed)}
            if seed == UNSEEN_SEED:
                names |= {*self.config["unseen_from"], *SLOT_CONDITIONS.values()}
            requests = sorted(
                {parse_condition(name).augmentation or augmentation for name in names}
            )
            arguments = {**self._reading(language), "requests": requests, "seed": seed}
            name = f"{self.work}/{language}/contexts/{seed}.*.json"
            inputs["contexts"] = [self._add("sample_contexts", name, data, arguments)]
        stem = re.sub(r"\+?(all|tables|text)\+?", "", condition) or "none"
        arguments = {**self._protocol(language), "labels": labels, "augmentation": augmentation}
        name = f"{self.work}/{language}/examples/{stem}.*.json"
        return self._add("sample_examples", name, inputs, arguments, key)

    def _subsets(self, language: str) -> Artefact:
        inputs = self.data(language, "train", "dev", "test", "tables")
        inputs["examples"] = self._possible_examples(language, self.config["unseen_from"])
        name = f"{self.work}/{language}/subsets/*.json"
        return self._add("score_subsets", name, inputs, self._protocol(language))

    def _possible_examples(self, language: str, conditions: Iterable[str]) -> list[Artefact]:
        can_augment = all(self.data(language, "tables", "text").values())
        possible = [c for c in conditions if can_augment or not parse_condition(c).augmentation]
        return [self.examples(language, condition, UNSEEN_SEED) for condition in possible]

    def _model(self, cell: Cell) -> Artefact:
        language, system, condition, seed = cell
        entry = configured_system(self.config, system)
        defaults = dataclasses.asdict(find_system(system).settings)
        changes = {k: v for k, v in dataclasses.asdict(entry.settings).items() if v != defaults[k]}
        inputs = {"examples": [self.examples(language, condition, seed)]}
        inputs |= self._needs(language, condition, *parse_condition(condition).whole)
        if "text" in inputs:
            data = {"text": inputs["text"], "tables": inputs.get("tables", [])}
            name = f"{self.work}/{language}/text/{seed}.*.npz"
            arguments = {**self._reading(language), "seed": seed}
            inputs["text"] = [self._add("sample_text", name, data, arguments)]
        arguments = {**self._protocol(language), "system": system, "changes": changes, "seed": seed}
        keys = {role: [a.key for a in artefacts] for role, artefacts in inputs.items()}
        splits = self.data(language, "dev", "test")
        if entry.neural:
            arguments["validation_words"] = self.config["validation_words"]
            keys["dev"] = [artefact.key for artefact in splits["dev"]]
        return self._add(
            "train_network" if entry.neural else "train",
            f"{self.work}/{language}/{'networks' if entry.neural else 'models'}/{cell.name}.*",
            inputs | splits,
            arguments,
            key=(keys, arguments, entry.version),
        )

    def _record(self, cell: Cell) -> Artefact:
        inputs = {"model": [self._model(cell)], "subsets": [self.subsets(cell.language)]}
        inputs |= self.data(cell.language, "dev", "test")
        arguments = {**self._protocol(cell.language), "condition": cell.condition}
        name = f"{self.results}/records/{cell.language}/{cell.name}.*.json"
        return self._with_provenance(self._add("score", name, inputs, arguments), cell.language)

    def _analyses(self, language: str) -> list[Artefact]:
        folder, protocol = f"{self.results}/records/{language}", self._protocol(language)
        inputs = {
            **self.data(language, "train", "dev", "tables"),
            "subsets": [self.subsets(language)],
        }
        inputs["examples"] = self._possible_examples(language, SLOT_CONDITIONS.values())
        data = self._add("analyse_data", f"{folder}/data.*.json", inputs, protocol)
        analyses = [self._with_provenance(data, language)]
        cells = [Cell(language, "lematus20", c, self.config["seeds"][0]) for c in ERROR_CONDITIONS]
        if all(cell in self.records for cell in cells):
            inputs = {**self.data(language, "dev"), "runs": [self.records[cell] for cell in cells]}
            analyses.append(
                self._add("analyse_errors", f"{folder}/errors.*.json", inputs, protocol)
            )
        return analyses

    def _with_provenance(self, record: Artefact, language: str) -> Artefact:
        job = self.jobs[record.path]
        job.arguments["sources"], job.inputs["fetched"] = [], []
        for role in ROLES:
            for text in self._sources_of(language, role):
                path, key = self.source(text)
                place = {"path": path} if path in self.jobs else {"sha256": key}
                job.arguments["sources"].append({"role": role, "source": text, **place})
                job.inputs["fetched"] += [path] if path in self.jobs else []
        return record
