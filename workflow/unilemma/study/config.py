"""A study's config once it has been checked, and the cells that it asks for."""

import itertools
from typing import Literal, NamedTuple

from msgspec import Struct

from unilemma.sampling.conditions import parse_condition
from unilemma.study.definitions import Definition

ROLES = "train", "dev", "test", "tables", "text"


class Cell(NamedTuple):
    language: str
    system: str
    condition: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.system}.{self.condition}.{self.seed}"


class Runs(Struct):
    systems: list[str]
    conditions: list[str]
    languages: Literal["development"] | list[str] | None = None


class Downloads(Struct):
    contact: str
    retries: int
    wikimedia: str
    unimorph: str
    copies: str


class LanguageSources(Struct):
    name: str
    files: dict[str, list[str]]  # by role
    encoding: str = "utf-8"
    megabytes: float | None = None  # of its downloads, roughly


class Config(Struct):
    study: str
    description: str
    languages: list[str]
    development_languages: list[str]
    seeds: list[int]
    runs: list[Runs]
    systems: dict[str, Definition]  # every system that `runs` names, with `settings` applied
    unseen_from: list[str]
    skip_hyphenated_lemmas: bool
    train_as_text: bool
    validation_words: int
    redo_outdated: bool | list[str]
    error_samples: bool
    downloads: Downloads
    data: str
    sources: dict[str, LanguageSources]

    def cells(self) -> list[Cell]:
        """Combinations that make no sense, such as Lemming on types, are left out."""
        cells = (
            Cell(language, system, condition, seed)
            for language, run in itertools.product(self.languages, self.runs)
            if language in self._languages_of(run)
            for system, condition in itertools.product(run.systems, run.conditions)
            if self.systems[system].learns_from(parse_condition(condition))
            for seed in self.seeds
        )
        return list(dict.fromkeys(cells))

    def _languages_of(self, run: Runs) -> list[str]:
        if run.languages == "development":
            return self.development_languages
        return self.languages if run.languages is None else run.languages

    def redoes(self, system: str) -> bool:
        """Whether records that older code made are to be made again."""
        chosen = self.redo_outdated
        return chosen if isinstance(chosen, bool) else system in chosen
