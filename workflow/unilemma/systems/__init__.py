"""The systems by name. Importing this is cheap: a system's module loads when it is used."""

import dataclasses
import pkgutil
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from unilemma.core.errors import InputError
from unilemma.systems import settings
from unilemma.systems.base import System, Training
from unilemma.systems.ranker import settings as ranker


class Entry(NamedTuple):
    path: str
    settings: Any
    version: int  # raised whenever results change, which makes the study run the system again
    neural: bool = False  # needs validation data, and can use a GPU
    whole_resources: bool = False  # can learn from all of the tables and the text

    @property
    def family(self) -> str:
        """The name under which a study's config changes the settings."""
        return self.path.partition(":")[2].lower()

    @property
    def implementation(self) -> type[System]:
        return pkgutil.resolve_name(f"{__name__}.{self.path}")

    def with_settings(self, **changes: Any) -> "Entry":
        return self._replace(settings=dataclasses.replace(self.settings, **changes))

    def train(self, training: Training) -> System:
        return self.implementation.train(training, self.settings)


_LEMATUS = Entry("lematus.system:Lematus", settings.LematusSettings(), version=1, neural=True)
_RANKER = Entry(
    "ranker.system:Ranker", ranker.RankerSettings(), version=ranker.VERSION, whole_resources=True
)
SYSTEMS: Mapping[str, Entry] = {
    "baseline": Entry("baseline:Baseline", settings.NoSettings(), version=1),
    "lemming": Entry("lemming.system:Lemming", settings.LemmingSettings(), version=1),
    "autoencode": _LEMATUS.with_settings(context_width=0, autoencode=True),
    "hmam": Entry("hmam.system:Hmam", settings.HmamSettings(), version=1, neural=True),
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
