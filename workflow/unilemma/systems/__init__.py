"""The systems by name. Importing this is cheap: a system's module loads when it is used."""

import dataclasses
import pkgutil
import re
from collections.abc import Mapping
from typing import NamedTuple

from unilemma.core.allocator import keep_freed_memory
from unilemma.core.errors import InputError, require_extra
from unilemma.systems.base import System, Training
from unilemma.systems.ranker.settings import VERSION as RANKER_VERSION
from unilemma.systems.ranker.settings import RankerSettings
from unilemma.systems.settings import (
    HmamSettings,
    LematusSettings,
    LemmingSettings,
    NoSettings,
    Settings,
    Value,
)


class Entry(NamedTuple):
    """A system, and what it needs. Nothing else in the package knows a system by its name."""

    family: str  # the name under which a study's config changes the settings
    path: str  # of its class, within this package
    settings: Settings
    version: int  # raised whenever results change, which marks a study's records as outdated
    neural: bool = False  # needs torch and validation words, and can use a GPU
    whole_resources: bool = False  # can learn from all of the tables and the text
    needs_sentences: bool = False  # learns from labelled running text, and from nothing else
    needs_augmentation: bool = False  # without table examples it is just another system

    @property
    def implementation(self) -> type[System]:
        if self.neural:
            require_extra("neural", self.family, "torch")
        return pkgutil.resolve_name(f"{__name__}.{self.path}")

    @property
    def values(self) -> dict[str, Value]:
        return dataclasses.asdict(self.settings)

    def with_settings(self, **changes: Value) -> "Entry":
        return self._replace(settings=dataclasses.replace(self.settings, **changes))

    def tune_process(self) -> None:
        """For a command or a job, which has its process to itself. No library call may."""
        keep_freed_memory()
        if self.neural:
            require_extra("neural", self.family, "torch")
            from unilemma.systems.neural.hardware import tune_process

            tune_process()

    def train(self, training: Training) -> System:
        return self.implementation.train(training, self.settings)


_LEMATUS = Entry("lematus", "lematus.system:Lematus", LematusSettings(), version=1, neural=True)
_RANKER = Entry(
    "ranker", "ranker.system:Ranker", RankerSettings(), RANKER_VERSION, whole_resources=True
)
SYSTEMS: Mapping[str, Entry] = {
    "baseline": Entry("baseline", "baseline:Baseline", NoSettings(), version=1),
    "lemming": Entry(
        "lemming", "lemming.system:Lemming", LemmingSettings(), version=1, needs_sentences=True
    ),
    "autoencode": _LEMATUS.with_settings(context_width=0, autoencode=True)._replace(
        needs_augmentation=True
    ),
    "hmam": Entry("hmam", "hmam.system:Hmam", HmamSettings(), version=1, neural=True),
    "lematus0": _LEMATUS.with_settings(context_width=0),
    "lematus20": _LEMATUS,
    "lematus0_marked": _LEMATUS.with_settings(context_width=0, mark_source=True),
    "lematus20_filtered": _LEMATUS.with_settings(filter_contexts=True),
    "ranker": _RANKER,
    "ranker_nocontext": _RANKER.with_settings(context=False),
}


def find_system(name: str) -> Entry:
    if match := re.fullmatch(r"lematus(0|[1-9]\d{0,2})", name):
        return _LEMATUS.with_settings(context_width=int(match[1]))
    if name not in SYSTEMS:
        raise InputError(f"Unknown system {name!r}. Choose from {', '.join(SYSTEMS)} or lematusN.")
    return SYSTEMS[name]
