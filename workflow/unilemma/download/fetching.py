"""Fills a folder with a source's files, and a manifest of where they came from."""

import re
import shutil
import tarfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath, file_hash, replacing, write_json
from unilemma.core.reading import open_bytes
from unilemma.core.source import Source
from unilemma.download import unimorph, wikimedia
from unilemma.download.client import Client, Remote
from unilemma.download.sources import MANIFEST, files_of

_NAMED = re.compile(r"\w+:([\w-]+)(?:/(\w[\w.-]*))?", re.ASCII)


class Hosts(NamedTuple):
    """Where downloads come from, and how they are asked for."""

    contact: str = ""
    retries: int = 6
    wikimedia: str = "https://dumps.wikimedia.org"
    unimorph: str = "https://raw.githubusercontent.com/unimorph"


def download(output: Path, source: str, hosts: Hosts) -> None:
    client = Client(hosts.contact, hosts.retries)
    version, remotes = _resolve(client, Source.parse(source), hosts)
    # Snakemake deletes the output of a killed job, so unfinished files wait beside it.
    waiting = output.with_name(f".partial-{output.name}")
    for remote in remotes:
        client.fetch(remote, waiting / remote.name)
    describe(waiting, version, {remote.name: remote.url for remote in remotes})
    for path in waiting.iterdir():
        if path.is_file() and path.name not in (MANIFEST, *(remote.name for remote in remotes)):
            path.unlink()  # notes for resuming, or part of a dump that is no longer the latest
    waiting.replace(output)


def _resolve(client: Client, source: Source, hosts: Hosts) -> tuple[str, list[Remote]]:
    if source.kind == "url":
        return source.version, [Remote(source.address, source.checksum)]
    if not (match := _NAMED.fullmatch(source.address)):
        examples = "wikipedia:lv, wikipedia:lv/20260901, unimorph:lav or unimorph:lav/COMMIT"
        raise InputError.at(source.address, f"expected a name such as {examples}")
    if source.kind == "wikipedia":
        version, remotes = wikimedia.resolve(
            client, hosts.wikimedia, match[1], match[2] or "latest"
        )
    else:
        version, remotes = unimorph.resolve(client, hosts.unimorph, match[1], match[2])
    if source.checksum and len(remotes) > 1:
        raise InputError.at(source.address, "it has several files, which one checksum cannot fit")
    return version, [Remote(r.url, source.checksum or r.checksum) for r in remotes]


def unpack(output: Path, archive: Sequence[StrPath], source: str) -> None:
    """Only the member's bytes are read. No name from the archive is ever used as a path."""
    parsed = Source.parse(source)
    member = parsed.options["member"]
    name = f"member-{Path(member).name}"
    with replacing(output) as draft:
        draft.mkdir()
        with (
            _open_member(files_of(archive)[0], member) as content,
            (draft / name).open("wb") as file,
        ):
            shutil.copyfileobj(content, file)
        describe(draft, parsed.version, {name: source})


@contextmanager
def _open_member(archive: Path, member: str) -> Iterator[IO[bytes]]:
    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                if member in zipped.namelist():
                    yield zipped.open(member)
                    return
        else:
            with open_bytes(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
                for entry in tar:
                    if entry.isfile() and entry.name.removeprefix("./") == member:
                        yield tar.extractfile(entry)  # type: ignore[misc]
                        return
    except (tarfile.TarError, zipfile.BadZipFile) as error:
        raise InputError.at(archive, f"not an archive, or a damaged one ({error})") from None
    raise InputError.at(archive, f"the archive has no file {member!r}")


def describe(folder: Path, version: str, addresses: Mapping[str, str]) -> None:
    """Write the manifest, from the address of each file in the folder."""
    files = [
        {"name": name, "address": address, "sha256": file_hash(folder / name)}
        for name, address in addresses.items()
    ]
    write_json(folder / MANIFEST, {"version": version, "files": files}, indent=1)
