"""Finds a language's tables in UniMorph's repositories."""

from unilemma.core.errors import InputError
from unilemma.download.client import Client, Remote

_BRANCHES = "master", "main"
_MAX_PARTS = 9


def resolve(client: Client, base: str, code: str, commit: str | None) -> tuple[str, list[Remote]]:
    """A table is named as its language. A large one is in numbered parts, or compressed."""
    for version in [commit] if commit else _BRANCHES:
        table = f"{base.rstrip('/')}/{code}/{version}/{code}"
        if client.has(table):
            return version, [Remote(table)]
        parts: list[Remote] = []
        while len(parts) < _MAX_PARTS and client.has(part := f"{table}.{len(parts) + 1}"):
            parts.append(Remote(part))
        if parts or client.has(f"{table}.xz"):
            return version, parts or [Remote(f"{table}.xz")]
    cause = "UniMorph has no such table; its codes have three letters, such as lav"
    raise InputError.at(f"unimorph:{code}", cause)
