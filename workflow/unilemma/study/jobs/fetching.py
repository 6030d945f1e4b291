"""The jobs that fill a source's folder: downloading, unpacking and generating."""

import shutil
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from unilemma.core.errors import InputError
from unilemma.core.files import file_hash, replacing, write_json
from unilemma.core.reading import open_bytes
from unilemma.download import wikimedia
from unilemma.download.client import Client, Remote
from unilemma.download.sources import MANIFEST, Source, files_of


def download(output: Path, source: str, settings: Mapping[str, Any]) -> None:
    parsed = Source.parse(source)
    client = Client(settings["contact"], settings["retries"])
    if parsed.kind == "wikipedia":
        language, _, date = parsed.address.removeprefix("wikipedia:").partition("/")
        version, remotes = wikimedia.resolve(
            client, settings["wikimedia"], language, date or "latest"
        )
    else:
        version, remotes = parsed.version, [Remote(parsed.address, parsed.checksum)]
    # Snakemake deletes the output of a killed job, so unfinished files wait beside it.
    waiting = output.with_name(f".partial-{output.name}")
    for remote in remotes:
        client.fetch(remote, waiting / remote.name)
    _describe(waiting, version, {remote.name: remote.url for remote in remotes})
    for path in waiting.iterdir():
        if path.is_file() and path.name not in (MANIFEST, *(remote.name for remote in remotes)):
            path.unlink()  # notes for resuming, or part of a dump that is no longer the latest
    waiting.replace(output)


def unpack(output: Path, archive: list[str], source: str) -> None:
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
        _describe(draft, parsed.version, {name: source})


def generate(output: Path, source: str) -> None:
    from unilemma.synthetic.formats import write_part

    seed, _, part = source.removeprefix("synthetic:").partition("/")
    with replacing(output) as draft:
        draft.mkdir()
        _describe(draft, f"seed {seed}", {write_part(draft, part, int(seed)).name: source})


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


def _describe(folder: Path, version: str, addresses: Mapping[str, str]) -> None:
    files = [
        {"name": name, "address": address, "sha256": file_hash(folder / name)}
        for name, address in addresses.items()
    ]
    write_json(folder / MANIFEST, {"version": version, "files": files}, indent=1)
