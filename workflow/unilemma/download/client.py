"""Polite, resumable and verified downloads."""

import logging
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import requests
from urllib3 import BaseHTTPResponse
from urllib3.util import Retry

from unilemma import __version__
from unilemma.core.errors import InputError
from unilemma.core.files import file_hash

log = logging.getLogger(__name__)
TIMEOUT_SECONDS = 60
PROGRESS_SECONDS = 5
CONTACT_ADVICE = (
    "give your mail address or home page as --contact, or as downloads.contact in a study's config"
)
_CHUNK = 1 << 14


@dataclass(frozen=True)
class Remote:
    url: str
    checksum: tuple[str, str] | None = None  # algorithm and digest

    @property
    def name(self) -> str:
        return Path(unquote(urlsplit(self.url).path)).name.lstrip(".") or "download"


class _LoggedRetry(Retry):
    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        asked = response and self.get_retry_after(response)
        cause = f"answered {response.status}" if response else "cannot be reached"
        seconds = asked or self.get_backoff_time()
        log.info("The server %s; trying again in %.0f s (%s more).", cause, seconds, self.total)
        super().sleep(response)


class _Progress:
    """Lines rather than a bar, as they must make sense in a job's log too."""

    def __init__(self, name: str, done: int, left: str | None) -> None:
        self.name, self.done, self.shown = name, done, time.monotonic()
        self.total = f" of {(done + int(left)) / 1e6:,.1f}" if left and left.isdecimal() else ""

    def add(self, size: int) -> None:
        self.done += size
        if time.monotonic() - self.shown >= PROGRESS_SECONDS:
            self.shown = time.monotonic()
            log.info("%s: %s%s MB", self.name, f"{self.done / 1e6:,.1f}", self.total)


class Client:
    """Holds one connection at a time."""

    def __init__(self, contact: str = "", retries: int = 6, backoff_seconds: float = 2) -> None:
        self.retries, self.backoff_seconds = retries, backoff_seconds
        self.contact = " ".join(contact.split())
        self.session = requests.Session()
        about = "; ".join(filter(None, ["lemmatization research", quote(self.contact, " @:/+")]))
        self.session.headers["User-Agent"] = f"unilemma/{__version__} ({about})"
        self.session.headers["Accept-Encoding"] = "identity"  # ranges count the stored bytes
        policy = _LoggedRetry(
            retries,
            status_forcelist=(429, 500, 502, 503, 504),
            backoff_factor=backoff_seconds,
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=policy))

    def text(self, url: str) -> str | None:
        """A small document, or None if the server has none there."""
        with self._get(url, {}, tolerated=404) as response:
            return None if response.status_code == 404 else response.text

    def has(self, url: str) -> bool:
        with self._get(url, {}, tolerated=404) as response:  # the body is never read
            return response.status_code != 404

    def fetch(self, remote: Remote, partial: Path) -> None:
        """Complete the file `partial`, which an earlier attempt may have begun."""
        partial.parent.mkdir(parents=True, exist_ok=True)
        log.info("Downloading %s", remote.url)
        failures = 0
        while True:
            before = _size(partial)
            try:
                self._continue(remote, partial)
                break
            except requests.RequestException as error:
                failures = 0 if _size(partial) > before else failures + 1
                if failures > self.retries:
                    raise InputError.at(remote.url, f"the download breaks off ({error})") from None
                log.info("The download of %s broke off; resuming.", remote.url)
                time.sleep(self.backoff_seconds * failures)
        if fault := _fault(remote, partial):
            partial.unlink()
            raise InputError.at(remote.url, fault)

    def _continue(self, remote: Remote, partial: Path) -> None:
        stamp = partial.with_name(f"{partial.name}.version")
        headers = {}
        # Without a checksum, only the server's word shows that two halves are of the same file.
        if _size(partial) and (remote.checksum or _size(stamp)):
            headers["Range"] = f"bytes={_size(partial)}-"
            if _size(stamp):
                headers["If-Range"] = stamp.read_text()
        with self._get(remote.url, headers, tolerated=416) as response:
            if response.status_code == 416:  # nothing is left to send
                if response.headers.get("Content-Range") != f"bytes */{_size(partial)}":
                    partial.unlink(missing_ok=True)
                    raise requests.ConnectionError("the file changed on the server")
                return
            with partial.open("ab" if response.status_code == 206 else "wb") as file:
                stamp.write_text(
                    response.headers.get("ETag", response.headers.get("Last-Modified", ""))
                )
                left = response.headers.get("Content-Length")
                progress = _Progress(remote.name, file.tell(), left)
                for chunk in response.iter_content(_CHUNK):
                    progress.add(file.write(chunk))

    def _get(self, url: str, headers: dict[str, str], tolerated: int) -> requests.Response:
        try:
            response = self.session.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS)
        except requests.RequestException as error:
            cause = f"the server cannot be reached ({type(error).__name__})"
            raise InputError.at(url, cause) from None
        if response.status_code not in (200, 206, tolerated):
            response.close()
            cause = f"the server answered {response.status_code} {response.reason}"
            if response.status_code == 403:
                cause += f"; it may want to know who is asking, so {CONTACT_ADVICE}"
            raise InputError.at(url, cause)
        return response


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _fault(remote: Remote, path: Path) -> str | None:
    with path.open("rb") as file:
        start = file.read(512).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not start:
        return "the server sent an empty file"
    if start.startswith((b"<!doctype html", b"<html", b"<head")):
        return "the server sent a web page instead of the file; the address may have moved"
    if start.startswith(b"version https://git-lfs"):
        return "the server sent a Git LFS pointer instead of the file"
    if remote.checksum:
        algorithm, expected = remote.checksum
        if (found := file_hash(path, algorithm)) != expected.lower():
            return f"wrong {algorithm} checksum: expected {expected}, got {found}"
    return None
