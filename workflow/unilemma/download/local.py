"""From the sources that a user names to files on this machine, by way of a cache."""

import logging
import os
import re
from pathlib import Path

from unilemma.core.errors import InputError
from unilemma.core.files import StrPath, file_hash, fingerprint
from unilemma.core.source import Source
from unilemma.download.sources import MANIFEST, files_of

log = logging.getLogger(__name__)


def local_files(name: StrPath, contact: str = "") -> list[str]:
    """The files of a path, a folder or an address, each with the name's options for reading."""
    source = Source.parse(name)
    if source.address == "-":
        return [str(source)]
    if source.kind == "synthetic":
        raise InputError.at(name, "write these files first, with: python -m unilemma.synthetic DIR")
    if source.kind != "file" or "member" in source.options:
        return list(map(os.fspath, files_of([source.read_from(_cached(source.content, contact))])))
    path = Path(source.address)
    if not source.address or not os.path.exists(path):  # noqa: PTH110 (a long name is no error)
        raise InputError.at(source.address[:200] or "''", "there is no such file")
    if (path / MANIFEST).exists():
        return list(map(os.fspath, files_of([name])))
    if path.is_dir():
        return list(map(source.read_from, _files_in(path)))
    if source.checksum and file_hash(path, source.checksum[0]) != source.checksum[1].lower():
        raise InputError.at(path, f"its {source.checksum[0]} checksum is not the one given")
    return [source.read_from(source.address)]


def local_file(name: StrPath, contact: str = "") -> str:
    files = local_files(name, contact)
    if len(files) > 1:
        raise InputError.at(name, f"one file is expected here, and it has {len(files)}")
    return files[0]


def _files_in(folder: Path) -> list[Path]:
    """In the order of their names, without hidden files and those that Windows and Word leave."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and path.name.lower() not in ("thumbs.db", "desktop.ini")
    )
    if not files:
        raise InputError.at(folder, "there is no file in this folder")
    return files


def _cached(source: Source, contact: str) -> Path:
    from filelock import FileLock
    from platformdirs import user_cache_path

    cache = Path(os.environ.get("UNILEMMA_CACHE") or user_cache_path("unilemma"))
    member = source.options.get("member")
    archive = local_files(str(source.without("member")), contact) if member else []
    # A local archive may change under its name.
    stamp = [(s.st_size, s.st_mtime_ns) for s in (Path(path).stat() for path in archive)]
    label = re.sub(r"[^\w.-]+", "-", member or source.address)[-40:].strip("-.")
    folder = cache / f"{label}.{fingerprint(str(source), stamp)}"
    if (folder / MANIFEST).exists():
        log.info("Using the copy of %s in %s.", member or source.address, folder)
        return folder
    from unilemma.download.fetching import Hosts, download, unpack

    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f".{folder.name}.lock"):
        if (folder / MANIFEST).exists():  # another command was fetching it
            return folder
        if member:
            unpack(folder, archive, str(source))
        else:
            usual = Hosts()
            hosts = Hosts(
                contact or os.environ.get("UNILEMMA_CONTACT", ""),
                wikimedia=os.environ.get("UNILEMMA_WIKIMEDIA", usual.wikimedia),
                unimorph=os.environ.get("UNILEMMA_UNIMORPH", usual.unimorph),
            )
            download(folder, str(source), hosts)
    log.info("Saved it in %s.", folder)
    return folder
