"""Where each of a study's input files comes from, and what identifies its content."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import fingerprint
from unilemma.core.source import Source
from unilemma.study import versions
from unilemma.study.config import Config
from unilemma.study.format1 import download_key
from unilemma.study.graph import Artefact, Graph
from unilemma.study.local_files import LocalFiles
from unilemma.study.provenance import Origin

DOWNLOADS = "resources/downloads"


class _Content(NamedTuple):
    artefact: Artefact
    sha256: str = ""  # known unless a job has to make it


class InputFiles:
    def __init__(
        self, config: Config, graph: Graph, work: str, recorded: Mapping[str, str]
    ) -> None:
        """`recorded` has the hash that records give for each source, which may now be absent."""
        self._config, self._graph, self._work, self._recorded = config, graph, work, recorded
        self.local = LocalFiles(Path(work, "local_files.json"), config.downloads.copies)
        self._content = functools.cache(self._find)

    def of(self, language: str, *roles: str) -> dict[str, list[Artefact]]:
        files = self._config.sources[language].files
        return {role: list(map(self._artefact, files[role])) for role in roles}

    def origins(self, language: str) -> list[Origin]:
        files = self._config.sources[language].files
        return [self._origin(role, text) for role, texts in files.items() for text in texts]

    def sha256(self, text: str) -> str:
        return self._content(text).sha256

    def _artefact(self, text: str) -> Artefact:
        source, content = Source.parse(text), self._content(text).artefact
        reading = {k: v for k, v in source.options.items() if k not in source.content.options}
        return content._replace(key=fingerprint(content.key, reading)) if reading else content

    def _origin(self, role: str, text: str) -> Origin:
        source, (content, sha256) = Source.parse(text), self._content(text)
        if not sha256:
            return Origin(role, text, folder=content.path)
        if source.kind == "file":
            return Origin(role, text, address=text, sha256=sha256)
        return Origin(role, text, address=source.address, version=source.version, sha256=sha256)

    def _find(self, text: str) -> _Content:
        source = Source.parse(text)
        _ = source.sentences  # refuses a faulty range before any job has run
        source, name = source.content, str(source.content)
        member = source.options.get("member")
        label = re.sub(r"[^\w.-]+", "-", member or source.address)[-40:].strip(".-")
        if source.kind == "synthetic":
            key = fingerprint({"synthetic": source.address, "version": versions.SYNTHETIC})
            output = Artefact(f"{self._work}/data/{label}.{key}", key)
            return _Content(self._graph.add(output, {}, source=name))
        if member:
            archive = self._content(str(source.without("member"))).artefact
            key = fingerprint({"archive": archive.key, "member": member})
            output = Artefact(f"{self._work}/unpacked/{label}.{fingerprint(key, name)}", key)
            return _Content(self._graph.add(output, {"archive": [archive]}, source=name))
        if source.kind == "file":
            return self._file(source, text)
        # A source with a checksum is known by it, wherever it is from.
        key = source.checksum[1].lower() if source.checksum else download_key(name)
        if source.checksum and (copy := self.local.find_copy(source.checksum)):
            return _Content(Artefact(_argument(copy[0]), key), copy[1])
        output = Artefact(f"{DOWNLOADS}/{label}.{download_key(name)}", key)
        return _Content(self._graph.add(output, {}, source=name, hosts=self._config.downloads))

    def _file(self, source: Source, text: str) -> _Content:
        path = Path(source.address.replace("{data}", self._config.data)).expanduser()
        if path.is_dir():
            raise InputError.at(path, "it is a folder; a study's config lists each file")
        if not path.is_file():
            # Without the data, records still stand for it. A job that needs it names the file.
            sha256 = source.options.get("sha256") or self._recorded.get(text, "missing")
        elif not source.checksum:
            sha256 = self.local.hash(path)
        elif not (sha256 := self.local.sha256_if_matching(path, source.checksum) or ""):
            algorithm = source.checksum[0]
            raise InputError.at(path, f"its {algorithm} checksum is not the one in the config")
        key = source.checksum[1] if source.checksum else sha256
        return _Content(Artefact(_argument(path), key.lower()), sha256.lower())


def _argument(path: Path) -> str:
    """A name that no command takes for an option."""
    return str(path.absolute() if str(path).startswith("-") else path)
