"""Every job of a study.

An output's name ends in a hash of all that decides its content. So a change makes new names for
exactly the jobs that it affects, and an output that exists is an output that matches.
"""

import functools
from collections.abc import Iterable

from unilemma.core.errors import InputError
from unilemma.core.source import Source
from unilemma.sampling.conditions import Augmentation, parse_condition
from unilemma.study import versions
from unilemma.study.config import ROLES, Cell, Config
from unilemma.study.definitions import BuiltIn, Definition, runs_as_lemmatizer
from unilemma.study.format1 import Format1Keys
from unilemma.study.graph import Artefact, Graph, Inputs, artefact, keys_of
from unilemma.study.inputs import InputFiles
from unilemma.study.language import Language
from unilemma.study.provenance import Provenance
from unilemma.study.shelf import PlannedRecord, Shelf

UNSEEN_SEED = 1
# §4 compares the errors of these two runs, and the paradigm slots of these two conditions.
ERROR_RUNS = ("lematus20", "types1k+um10k"), ("lematus20", "tokens10k")
SLOT_CONDITIONS = "types1k", "um1k"
_SAMPLING = {"sampling": versions.SAMPLING}


def versions_of(system: Definition) -> dict[str, int]:
    """Of all the code that decides a run's record."""
    return {**_model_versions(system), "scoring": versions.SCORING}


def _model_versions(system: Definition) -> dict[str, int]:
    own = {"system": system.entry.version} if isinstance(system, BuiltIn) else {}
    around = {"lemmatizer": versions.LEMMATIZER} if runs_as_lemmatizer(system) else {}
    return own | around | _SAMPLING


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.results = f"results/{config.study}"
        self.work = f"{self.results}/work"
        self.graph = Graph()
        self.shelf = Shelf(f"{self.results}/records")
        self.files = InputFiles(config, self.graph, self.work, self.shelf.input_hashes())
        self.cells = config.cells()
        languages = [_LanguagePlan(self, code) for code in config.languages]
        self.runs = {cell: run for part in languages for cell, run in part.runs.items()}
        self.data_records = {part.code: part.data_record() for part in languages}
        self.error_records = {p.code: found for p in languages if (found := p.error_record())}
        self.files.local.remember()

    @property
    def records(self) -> list[PlannedRecord]:
        return [*self.runs.values(), *self.data_records.values(), *self.error_records.values()]


class _LanguagePlan:
    def __init__(self, plan: Plan, code: str) -> None:
        self.plan, self.config, self.code = plan, plan.config, code
        self.work = f"{plan.work}/{code}"
        self.cells = [cell for cell in plan.cells if cell.language == code]
        self.data = plan.files.of(code, *ROLES)
        sources = self.config.sources[code]
        options = {
            role: [Source.parse(text).read_from("") for text in texts]
            for role, texts in sources.files.items()
        }
        self.language = Language(
            code,
            sources.encoding,
            self.config.skip_hyphenated_lemmas,
            {role: listed for role, listed in options.items() if any(listed)},
        )
        self.format1 = Format1Keys(self.config, code, plan.files.sha256)
        self.contexts = functools.cache(self._contexts)
        self.examples = functools.cache(self._examples)
        self.subsets = self._subsets()
        self.runs = {cell: self._run(cell) for cell in self.cells}

    def _identity(self, product: str, inputs: Inputs, **settings: object) -> dict[str, object]:
        return {
            "product": product,
            "language": self.code,
            "encoding": self.language.encoding,
            "from": {name: keys_of(items) for name, items in inputs.items() if items},
            "settings": settings,
        }

    def _add(self, output: Artefact, inputs: Inputs, **params: object) -> Artefact:
        return self.plan.graph.add(output, inputs, language=self.language, **params)

    def _files(self, *roles: str) -> dict[str, list[Artefact]]:
        return {role: self.data[role] for role in roles}

    def _required(self, condition: str, *roles: str) -> dict[str, list[Artefact]]:
        if missing := [role for role in roles if not self.data[role]]:
            raise InputError(
                f"config, sources.{self.code}: {condition} needs {' and '.join(missing)}"
            )
        return self._files(*roles)

    def _contexts(self, seed: int) -> Artefact:
        """One pass over the text serves every condition."""
        conditions = {cell.condition for cell in self.cells if cell.seed == seed}
        if seed == UNSEEN_SEED:
            conditions |= {*self.config.unseen_from, *SLOT_CONDITIONS}
        requests = sorted({a for name in conditions if (a := parse_condition(name).augmentation)})
        inputs = self._files("tables", "text")
        sizes = [_sizes(request) for request in requests]
        identity = self._identity("contexts", inputs, requests=sizes, seed=seed)
        output = artefact(f"{self.work}/contexts/{seed}.*.json", identity, _SAMPLING)
        return self._add(output, inputs, requests=requests, seed=seed)

    def _examples(self, condition: str, seed: int) -> Artefact:
        labels, augmentation, _ = parse_condition(condition)
        inputs = self._files("train") if labels else {}
        decisive = inputs | (self._required(condition, "tables", "text") if augmentation else {})
        if augmentation:  # its sample does not depend on what else the pass looked for
            inputs["contexts"] = [self.contexts(seed)]
        identity = self._identity(
            "examples",
            decisive,
            skip_hyphens=self.language.skip_hyphens,
            labels=labels and {"unit": labels.unit, "size": labels.size, "random": labels.shuffled},
            augmentation=augmentation and _sizes(augmentation),
            seed=seed if augmentation or (labels and labels.shuffled) else None,
        )
        parts = (part for part in condition.split("+") if not parse_condition(part).whole)
        name = "+".join(parts) or "none"
        output = artefact(f"{self.work}/examples/{name}.*.json", identity, _SAMPLING)
        return self._add(output, inputs, labels=labels, augmentation=augmentation, seed=seed)

    def _possible_examples(self, conditions: Iterable[str]) -> list[Artefact]:
        can_augment = self.data["tables"] and self.data["text"]
        possible = [c for c in conditions if can_augment or not parse_condition(c).augmentation]
        return [self.examples(condition, UNSEEN_SEED) for condition in possible]

    def _subsets(self) -> Artefact:
        inputs = self._files("train", "dev", "test", "tables")
        inputs["examples"] = self._possible_examples(self.config.unseen_from)
        identity = self._identity("subsets", inputs, skip_hyphens=self.language.skip_hyphens)
        code = {**_SAMPLING, "scoring": versions.SCORING}
        return self._add(artefact(f"{self.work}/subsets/*.json", identity, code), inputs)

    def _resources(self, cell: Cell) -> dict[str, list[Artefact]]:
        """The whole tables and text of a condition. `all` takes whichever the language has."""
        labels, augmentation, whole = parse_condition(cell.condition)
        offered = [role for role in whole if self.data[role]]
        has_some = offered or ("text" in whole and self.config.train_as_text)
        if not has_some and (len(whole) == 1 or not (labels or augmentation)):
            self._required(cell.condition, *whole)
        return self._files(*offered)

    def _text(self, cell: Cell, inputs: Inputs) -> Artefact:
        """The tokenizer learns from the labels, so each set of labels has its own."""
        identity = self._identity("text", inputs, seed=cell.seed)
        code = {**_SAMPLING, "lemmatizer": versions.LEMMATIZER}
        output = artefact(f"{self.work}/text/{cell.seed}.*", identity, code)
        return self._add(output, inputs, seed=cell.seed)

    def _model(self, cell: Cell) -> Artefact:
        system = self.config.systems[cell.system]
        labels, _, whole = parse_condition(cell.condition)
        train_as_text = self.config.train_as_text and "text" in whole
        inputs = {"examples": [self.examples(cell.condition, cell.seed)], **self._resources(cell)}
        if "text" in inputs:
            treebank = self._files("train") if labels else {}
            inputs["text"] = [self._text(cell, inputs | treebank)]
        if train_as_text or (labels and runs_as_lemmatizer(system)):
            inputs |= self._files("train")
        if system.validation:
            inputs |= self._files("dev" if self.data["dev"] else "train")
        validation_words = self.config.validation_words if system.validation else 0
        identity = self._identity(
            "model",
            inputs,
            system=system.identity,
            seed=cell.seed,
            train_as_text=train_as_text,
            validation_words=validation_words,
        )
        folder = "networks" if system.gpu else "models"
        output = artefact(f"{self.work}/{folder}/{cell.name}.*", identity, _model_versions(system))
        return self._add(
            output,
            inputs | self._files("dev", "test"),
            system=system,
            train_as_text=train_as_text,
            validation_words=validation_words,
        )

    def _run(self, cell: Cell) -> PlannedRecord:
        system = self.config.systems[cell.system]
        inputs = {"model": [self._model(cell)], "subsets": [self.subsets]}
        inputs |= self._files("dev", "test")
        identity = self._identity("run", inputs, system=cell.system, condition=cell.condition)
        return self._record(
            artefact(self._record_name(cell.name), identity, versions_of(system)),
            inputs,
            self.format1.run(cell),
            self.config.redoes(cell.system),
            system=system,
        )

    def data_record(self) -> PlannedRecord:
        inputs = self._files("train", "dev", "test", "tables") | {"subsets": [self.subsets]}
        conditions = *self.config.unseen_from, *(cell.condition for cell in self.cells)
        augments = any(parse_condition(condition).augmentation for condition in conditions)
        inputs["examples"] = self._possible_examples(SLOT_CONDITIONS) if augments else []
        code = {**_SAMPLING, "analysis": versions.ANALYSIS}
        output = artefact(self._record_name("data"), self._identity("data", inputs), code)
        # A run that is yet to be made brings the data along, and then this costs seconds.
        redo = self.config.redo_outdated is True or not all(r.is_made for r in self.runs.values())
        return self._record(output, inputs, self.format1.data(), redo)

    def error_record(self) -> PlannedRecord | None:
        cells = [Cell(self.code, *run, self.config.seeds[0]) for run in ERROR_RUNS]
        if not (self.data["dev"] and all(cell in self.runs for cell in cells)):
            return None
        runs = [self.runs[cell].output for cell in cells]
        inputs = {**self._files("dev"), "runs": runs}
        identity = self._identity("errors", inputs)
        output = artefact(self._record_name("errors"), identity, runs[0].versions)
        return self._record(
            output, inputs, self.format1.errors(cells), self.config.redoes(cells[0].system)
        )

    def _record_name(self, stem: str) -> str:
        return f"{self.plan.shelf.folder}/{self.code}/{stem}.*.json"

    def _record(
        self, fresh: Artefact, inputs: Inputs, format1_key: str | None, redo: bool, **params: object
    ) -> PlannedRecord:
        record = self.plan.shelf.find(fresh, format1_key, redo)
        origins = self.plan.files.origins(self.code)
        fetched = [Artefact(origin.folder, "") for origin in origins if origin.folder]
        provenance = Provenance(fresh.key, dict(fresh.versions), origins)
        self._add(record.output, {**inputs, "fetched": fetched}, provenance=provenance, **params)
        return record


def _sizes(augmentation: Augmentation) -> dict[str, int]:
    return {"types": augmentation.types, "contexts": augmentation.contexts}
