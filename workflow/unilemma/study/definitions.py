"""What a system's name means in a study: a built-in system, a class, or a pair of commands."""

from msgspec import Struct

from unilemma.sampling.conditions import Condition
from unilemma.systems import Entry, find_system
from unilemma.systems.settings import Value


class BuiltIn(Struct, tag="built-in"):
    base: str
    changes: dict[str, Value] = {}  # only those that differ from the base's

    @property
    def entry(self) -> Entry:
        return find_system(self.base).with_settings(**self.changes)

    @property
    def identity(self) -> dict[str, object]:
        return {"base": self.base, "changes": self.changes}

    @property
    def description(self) -> dict[str, Value]:
        return self.changes

    @property
    def validation(self) -> bool:
        return self.entry.neural

    @property
    def gpu(self) -> bool:
        return self.entry.neural

    def learns_from(self, condition: Condition) -> bool:
        entry, (labels, augmentation, whole) = self.entry, condition
        if whole:
            return entry.whole_resources
        if entry.needs_sentences:
            return labels is not None and labels.unit == "tokens" and not augmentation
        return augmentation is not None or not entry.needs_augmentation


class Imported(Struct, tag="class"):
    """A subclass of `System` from outside the package."""

    path: str
    settings: dict[str, Value] = {}
    version: int | str = 1
    validation: bool = False
    whole_resources: bool = False
    gpu: bool = False

    @property
    def identity(self) -> dict[str, object]:
        return {"class": self.path, "settings": self.settings, "version": self.version}

    @property
    def description(self) -> dict[str, Value]:
        return {"class": self.path, **self.settings}

    def learns_from(self, condition: Condition) -> bool:
        return self.whole_resources or not condition.whole


class Commands(Struct, tag="commands"):
    """Two shell commands. What they need shows in their placeholders."""

    train: str
    predict: str
    version: int | str = 1
    gpu: bool = False

    @property
    def identity(self) -> dict[str, object]:
        return {"train": self.train, "predict": self.predict, "version": self.version}

    @property
    def description(self) -> dict[str, Value]:
        return {"train": self.train, "predict": self.predict}

    @property
    def validation(self) -> bool:
        return "{validation}" in self.train

    def learns_from(self, condition: Condition) -> bool:
        return not condition.whole or any(f"{{{name}}}" in self.train for name in condition.whole)


Definition = BuiltIn | Imported | Commands


def runs_as_lemmatizer(definition: Definition) -> bool:
    """Whether it is trained and scored as `unilemma train` and `lemmatize` would.

    The others get the paper's lower-case examples and nothing around them.
    """
    return isinstance(definition, BuiltIn) and definition.entry.whole_resources
