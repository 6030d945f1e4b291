"""What a record says of how it came about."""

import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from unilemma import __version__
from unilemma.core.files import read_json
from unilemma.download.sources import MANIFEST
from unilemma.study.records import Input, Record


class Origin(Struct, omit_defaults=True):
    """One source of a language."""

    role: str
    source: str
    folder: str = ""  # where a job puts it, with a manifest that tells the rest
    address: str = ""
    version: str = ""
    sha256: str = ""

    def files(self) -> list[Input]:
        if not self.folder:
            return [Input(self.role, self.source, self.address, self.version, self.sha256)]
        manifest = read_json(Path(self.folder, MANIFEST))
        return [
            Input(self.role, self.source, file["address"], manifest["version"], file["sha256"])
            for file in manifest["files"]
        ]


class Provenance(Struct):
    """What the plan tells a job that writes a record."""

    key: str
    versions: dict[str, int]
    origins: list[Origin]

    def stamped(self, record: Record) -> Record:
        return msgspec.structs.replace(
            record,
            key=self.key,
            versions=self.versions,
            unilemma=__version__,
            date=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            inputs=[file for origin in self.origins for file in origin.files()],
        )
