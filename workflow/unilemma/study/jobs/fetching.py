"""The jobs that fill a source's folder: downloading, unpacking and generating."""

from pathlib import Path

from unilemma.core.files import replacing
from unilemma.download import fetching
from unilemma.study.config import Downloads


def download(output: Path, source: str, hosts: Downloads) -> None:
    asked = fetching.Hosts(hosts.contact, hosts.retries, hosts.wikimedia, hosts.unimorph)
    fetching.download(output, source, asked)


def unpack(output: Path, archive: Path, source: str) -> None:
    fetching.unpack(output, [archive], source)


def generate(output: Path, source: str) -> None:
    from unilemma.synthetic.formats import write_part

    seed, _, part = source.removeprefix("synthetic:").partition("/")
    with replacing(output) as draft:
        draft.mkdir()
        fetching.describe(draft, f"seed {seed}", {write_part(draft, part, int(seed)).name: source})
