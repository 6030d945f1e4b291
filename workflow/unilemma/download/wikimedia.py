"""Finds the files of a Wikipedia dump."""

import datetime
import json
import re
from urllib.parse import urlsplit

from unilemma.core.errors import InputError
from unilemma.download.client import CONTACT_ADVICE, Client, Remote

# Big wikis are dumped in parts, which a later job joins.
_JOBS = (
    "articlesmultistreamdumprecombine",
    "articlesmultistreamdump",
    "articlesdumprecombine",
    "articlesdump",
)
WANTS_CONTACT = "wikimedia.org"  # its mirrors do not
_MONTHS_OF_EXPORTS = 4


def resolve(client: Client, base: str, language: str, date: str) -> tuple[str, list[Remote]]:
    """A finished dump's date and files. Links named `latest` may mix runs, so they are not used."""
    base, wiki = base.rstrip("/"), f"{language.replace('-', '_')}wiki"
    if not client.contact and f".{urlsplit(base).hostname}".endswith(f".{WANTS_CONTACT}"):
        raise InputError(f"Wikimedia asks who is downloading; {CONTACT_ADVICE}.")
    dates, export_dates = [date], [date]
    if date == "latest":
        listing = client.text(f"{base}/{wiki}/") or ""
        dates = sorted(set(re.findall(r'href="(?:[^"]*/)?(\d{8})/?"', listing)), reverse=True)
        export_dates = _recent_months()
    for candidate in dates:
        if remotes := _dump(client, f"{base}/{wiki}/{candidate}"):
            return candidate, remotes
    for candidate in export_dates:
        day = f"{candidate[:4]}-{candidate[4:6]}-{candidate[6:]}"
        # Some mirrors keep `other` beside the dumps' folder, and not in it.
        for root in dict.fromkeys((base, base.removesuffix("/dumps"))):
            folder = f"{root}/other/mediawiki_content_current/{wiki}/{day}/xml/bzip2"
            if remotes := _content_export(client, folder):
                return candidate, remotes
    cause = f"no finished dump for {date!r}; only the last few months are kept"
    raise InputError.at(f"{base}/{wiki}/", cause)


def _dump(client: Client, folder: str) -> list[Remote]:
    """None while it runs: its status may then lack jobs, files or hashes, or be half written."""
    address = f"{folder}/dumpstatus.json"
    status = (client.text(address) or "{}").strip()
    if status[:1] not in ("{", ""):
        raise InputError.at(address, "the server sent something other than a status")
    try:
        jobs = json.loads(status).get("jobs") or {}
    except json.JSONDecodeError:
        return []
    for job in (jobs.get(name) or {} for name in _JOBS):
        files = job.get("files") or {}
        names = sorted((name for name in files if ".xml" in name), key=_numbers)
        hashes = [(files[name] or {}).get("sha1", "") for name in names]
        if job.get("status") == "done" and names and all(hashes):
            return [Remote(f"{folder}/{n}", ("sha1", digest)) for n, digest in zip(names, hashes)]
    return []


def _content_export(client: Client, folder: str) -> list[Remote]:
    """The format that is to replace the dumps. Its checksums appear when it is complete."""
    sums = re.findall(r"([0-9a-f]{64})\s+\*?(\S+\.bz2)", client.text(f"{folder}/SHA256SUMS") or "")
    sums.sort(key=lambda entry: _numbers(entry[1]))
    return [Remote(f"{folder}/{name}", ("sha256", digest)) for digest, name in sums]


def _recent_months() -> list[str]:
    today = datetime.date.today()
    months = (12 * today.year + today.month - 1 - back for back in range(_MONTHS_OF_EXPORTS))
    return [f"{month // 12}{month % 12 + 1:02}01" for month in months]


def _numbers(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]
