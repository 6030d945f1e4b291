"""Records: all that a study keeps of a finished job, and all that its report is made from."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath, read_json, write_text

FORMAT = 1


def write_record(path: StrPath, kind: str, content: Mapping[str, Any]) -> None:
    """One field or list item a line, which suits reading and version control."""

    def show(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n  " + ",\n  ".join(json.dumps(v, ensure_ascii=False) for v in value) + "\n ]"
        return json.dumps(value, ensure_ascii=False)

    fields = {"format": FORMAT, "kind": kind, **content}
    write_text(path, "{\n" + ",\n".join(f' "{k}": {show(v)}' for k, v in fields.items()) + "\n}\n")


def read_record(path: StrPath) -> dict[str, Any]:
    record = read_json(path)
    if not isinstance(record, dict) or "format" not in record:
        raise InputError.at(path, "not a record; delete it to run its job again")
    if record["format"] != FORMAT:
        raise InputError.at(path, f"format {record['format']} needs a newer unilemma")
    return record


def pack_errors(wrong: Sequence[bool]) -> str:
    """Which tokens were wrong, in a few kilobytes that hold no word of the data."""
    bits = sum(1 << index for index, is_wrong in enumerate(wrong) if is_wrong)
    return base64.b64encode(zlib.compress(bits.to_bytes(len(wrong) // 8 + 1), 9)).decode()


def unpack_errors(packed: str) -> list[int]:
    bits = int.from_bytes(zlib.decompress(base64.b64decode(packed)))
    return [index for index, bit in enumerate(reversed(f"{bits:b}")) if bit == "1"]
