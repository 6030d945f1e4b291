"""Every system's settings and their defaults, which are the paper's where it has any."""

from dataclasses import Field, dataclass
from typing import Any, ClassVar, Protocol

from unilemma.core.errors import InputError

Value = bool | int | float | str | None


class Settings(Protocol):
    """A frozen dataclass of plain values. It may refuse some in `__post_init__`."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


def _require_positive(settings: Settings, *names: str) -> None:
    for name in names:
        if (value := getattr(settings, name)) <= 0:
            raise InputError(f"{name}: {value} is out of range; it must be above 0")


@dataclass(frozen=True)
class NoSettings:
    pass


@dataclass(frozen=True)
class LemmingSettings:
    epochs: int = 10
    learning_rate: float = 0.1

    def __post_init__(self) -> None:
        _require_positive(self, "epochs", "learning_rate")


@dataclass(frozen=True)
class NeuralSettings:
    embedding_size: int
    state_size: int
    batch_size: int
    max_epochs: int
    patience: int  # validations in a row without progress
    clip_norm: float
    beam_width: int
    learning_rate: float = 1.0  # Adadelta's
    epsilon: float = 1e-6  # Adadelta's; it sets the size of the first steps
    max_updates: int = 0  # stops training early if above 0

    def __post_init__(self) -> None:
        _require_positive(self, "embedding_size", "state_size", "batch_size", "beam_width")
        _require_positive(self, "max_epochs", "patience", "clip_norm", "epsilon")


@dataclass(frozen=True)
class LematusSettings(NeuralSettings):
    embedding_size: int = 300
    state_size: int = 100
    batch_size: int = 60
    max_epochs: int = 1000
    patience: int = 20
    clip_norm: float = 1.0
    beam_width: int = 12
    dropout: float = 0.2
    embedding_scale: float = 0.01  # the standard deviation of the first embeddings
    context_width: int = 20
    autoencode: bool = False  # augmented forms are taught to map to themselves
    filter_contexts: bool = False  # only table examples keep punctuation and numbers around them
    mark_source: bool = False  # the first symbol tells table examples from labelled ones

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_positive(self, "embedding_scale")
        if self.dropout >= 1:
            raise InputError(f"dropout: {self.dropout} is out of range; it must be below 1")


@dataclass(frozen=True)
class HmamSettings(NeuralSettings):
    embedding_size: int = 100
    state_size: int = 200
    batch_size: int = 10
    max_epochs: int = 50
    patience: int = 10
    clip_norm: float = 50.0  # the original's 5 for each word of a batch
    beam_width: int = 4
    epsilon: float = 1e-5  # larger than the original's, as a batch makes 10 times fewer updates
    alignment_sweeps: int = 150

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_positive(self, "alignment_sweeps")
