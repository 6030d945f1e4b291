"""How an input is named: its address, and any options after `#`."""

import os
import re
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, quote, urlencode

from unilemma.core.errors import InputError

CHECKSUMS = "sha256", "sha1", "md5"
_READING = "encoding", "sentences", "sheet", "lang"  # these change nothing that is fetched
_NAMES = *CHECKSUMS, "member", *_READING
_OPTIONS = re.compile(rf"#(?=(?:{'|'.join(_NAMES)})=)")
_VERSION = re.compile(r"\b[0-9a-f]{40}\b|(?<=[/-])[rv]\d+\.\d+")
_SCHEMES = "wikipedia", "unimorph", "synthetic"


class Source(NamedTuple):
    """`ADDRESS`, optionally followed by options such as `#encoding=cp1252&sentences=1-500`."""

    address: str
    options: dict[str, str]

    @classmethod
    def parse(cls, name: str | os.PathLike[str]) -> Self:
        address, *options = _OPTIONS.split(os.fspath(name))
        source = cls(address, dict(parse_qsl("&".join(options), keep_blank_values=True)))
        for option, value in source.options.items():
            if option not in _NAMES:
                raise InputError.at(name, f"{option!r} is not one of {', '.join(_NAMES)}")
            if not value:
                raise InputError.at(name, f"{option} has no value")
        return source

    def __str__(self) -> str:
        options = urlencode(self.options, safe="/", quote_via=quote)
        return f"{self.address}#{options}" if options else self.address

    @property
    def kind(self) -> str:
        """One of file, url, wikipedia, unimorph and synthetic."""
        scheme, colon, _ = self.address.partition(":")
        if colon and scheme in ("http", "https"):
            return "url"
        return scheme if colon and scheme in _SCHEMES else "file"

    @property
    def version(self) -> str:
        """The commit or release that the address names, if any."""
        return match[0] if (match := _VERSION.search(self.address)) else ""

    @property
    def checksum(self) -> tuple[str, str] | None:
        return next(
            ((name, self.options[name]) for name in CHECKSUMS if name in self.options), None
        )

    @property
    def sentences(self) -> slice | None:
        """`1-500` and `501-` count from 1, and include both ends."""
        if "sentences" not in self.options:
            return None
        match = re.fullmatch(r"([1-9][0-9]{0,11})-([1-9][0-9]{0,11})?", self.options["sentences"])
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError.at(str(self), "a range of sentences looks like 1-500 or 501-")
        return slice(int(match[1]) - 1, int(match[2]) if match[2] else None)

    def without(self, *names: str) -> Self:
        return self._replace(options={k: v for k, v in self.options.items() if k not in names})

    @property
    def content(self) -> Self:
        """What has to be fetched, however it is then read."""
        return self.without(*_READING)

    def read_from(self, path: str | os.PathLike[str]) -> str:
        """The name of a local copy, with this source's options for reading."""
        reading = {k: v for k, v in self.options.items() if k in _READING}
        return str(Source(os.fspath(path), reading))
