"""Records: all that a study keeps of a finished job, and all that its report is made from.

The fields below are the stored format. Renaming one takes a new format and a migration.
"""

import base64
import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, Self

import msgspec
from msgspec import Struct

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath, read_json, write_text
from unilemma.systems.settings import Value

FORMAT = 2


def pack_numbers(numbers: Iterable[int]) -> str:
    return base64.b64encode(zlib.compress(" ".join(map(str, numbers)).encode(), 9)).decode()


def unpack_numbers(packed: str) -> list[int]:
    return list(map(int, zlib.decompress(base64.b64decode(packed)).split()))


class Bits(Struct):
    """A yes or no for each of many items, in a few kilobytes."""

    count: int
    packed: str

    @classmethod
    def of(cls, flags: Sequence[bool]) -> Self:
        number = int("".join("01"[flag] for flag in reversed(flags)) or "0", 2)
        content = zlib.compress(number.to_bytes(len(flags) // 8 + 1), 9)
        return cls(len(flags), base64.b64encode(content).decode())

    def flags(self) -> list[bool]:
        number = int.from_bytes(zlib.decompress(base64.b64decode(self.packed)))
        return [bit == "1" for bit in f"{number:0{self.count}b}"[::-1][: self.count]]


class Input(Struct, frozen=True):
    role: str  # train, dev, test, tables or text
    source: str  # as the config has it
    address: str
    version: str
    sha256: str


class Score(Struct):
    split: str  # dev or test
    level: str  # type or token
    subset: str
    accuracy: float  # in percent
    n: int


class TrainingData(Struct):
    labelled: int = 0
    augmented: int = 0
    augmented_types: int = 0
    table_forms: int = 0
    text_tokens: int = 0
    examples_hash: str = ""


class TokenGroups(Struct):
    """How a split's scored tokens fall into types, sentences and subsets. It holds no word."""

    types: str  # packed: each token's type, numbered in the order of first occurrence
    sentences: str  # packed: how many scored tokens each sentence has
    subsets: dict[str, Bits]  # for each type, whether it belongs

    def type_numbers(self) -> list[int]:
        return unpack_numbers(self.types)

    def sentence_sizes(self) -> list[int]:
        return unpack_numbers(self.sentences)


class Record(Struct, kw_only=True, tag_field="kind"):
    language: str
    key: str = ""  # of the data and settings, whatever the code's versions; format 1 has none
    versions: dict[str, int] = {}  # of the parts of the code that decided the result
    unilemma: str = ""
    date: str = ""
    inputs: list[Input] = []


class RunRecord(Record, kw_only=True, tag="run"):
    system: str
    condition: str
    seed: int
    settings: dict[str, Value] = {}
    data: TrainingData = msgspec.field(default_factory=TrainingData)
    training: dict[str, object] = {}  # what the system tells of how it went
    seconds: float = 0
    hardware: dict[str, Value] = {}
    scores: list[Score]
    wrong: dict[str, Bits] = {}  # by split: for each scored token, whether its lemma was wrong


class DataRecord(Record, kw_only=True, tag="data"):
    counts: dict[str, int]
    slots: dict[str, int] | None
    skipped_rows: dict[str, int]
    conflicts: dict[str, int]
    tokens: dict[str, TokenGroups] = {}  # by split; format 1 has none


class ErrorsRecord(Record, kw_only=True, tag="errors"):
    parts_of_speech: dict[str, int]


AnyRecord = RunRecord | DataRecord | ErrorsRecord


def save_record(path: StrPath, record: Record) -> None:
    """One field or list item a line, which suits reading and version control."""

    def show(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n  " + ",\n  ".join(json.dumps(v, ensure_ascii=False) for v in value) + "\n ]"
        return json.dumps(value, ensure_ascii=False)

    fields = {"format": FORMAT, **msgspec.to_builtins(record)}
    write_text(path, "{\n" + ",\n".join(f' "{k}": {show(v)}' for k, v in fields.items()) + "\n}\n")


def load_record(path: StrPath) -> AnyRecord:
    stored = read_json(path)
    try:
        if stored["format"] > FORMAT:
            raise InputError.at(path, f"format {stored['format']} needs a newer unilemma")
        return msgspec.convert(
            _from_format_1(stored) if stored["format"] == 1 else stored, AnyRecord
        )
    except (KeyError, TypeError, msgspec.ValidationError) as error:
        cause = f"not a record, or a damaged one ({error}); delete it to run its job again"
        raise InputError.at(path, cause) from None


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """It named only the system's version, as every other part was at its first."""
    if stored["kind"] != "run":
        return {**stored, "versions": {"sampling": 1, "analysis": 1}}
    wrong = {
        score["split"]: {"count": score["n"], "packed": stored[f"{score['split']}_errors"]}
        for score in stored["scores"]
        if (score["level"], score["subset"]) == ("token", "all")
        and f"{score['split']}_errors" in stored
    }
    versions = {"system": stored["version"], "sampling": 1, "scoring": 1}
    return {**stored, "versions": versions, "wrong": wrong}
