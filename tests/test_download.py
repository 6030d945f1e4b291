import bz2
import hashlib
import io
import json
import logging
import random
import tarfile
import zipfile

import pytest

from support import cli, conllu, dump, page
from unilemma.core.errors import InputError
from unilemma.download import client, wikimedia
from unilemma.download.client import Client, Remote
from unilemma.download.fetching import Hosts, download, unpack

CONTENT = random.Random(0).randbytes(400_000)
CHECKSUM = "sha256", hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def fetch(server, tmp_path):
    server.files["/file"] = CONTENT

    def fetch(checksum=None, retries=2):
        Client("someone@example.org", retries, 0).fetch(
            Remote(f"{server.url}/file", checksum), tmp_path / "file"
        )
        return (tmp_path / "file").read_bytes()

    return fetch


def settings(server):
    return Hosts("", 0, server.url, server.url)


def test_names_itself_and_a_contact(server, fetch):
    assert fetch(CHECKSUM) == CONTENT
    assert "someone@example.org" in server.requests[0][1]["User-Agent"]


@pytest.mark.parametrize("status", [429, 503])
def test_waits_as_long_as_the_server_asks(server, fetch, status):
    server.faults = [status]
    assert fetch() == CONTENT
    assert server.requests[1][2] - server.requests[0][2] >= 1


def test_gives_up_with_the_status(server, fetch):
    server.faults = [503]
    with pytest.raises(InputError, match="/file: the server answered 503"):
        fetch(retries=0)


@pytest.mark.parametrize("faults", [["cut"], ["cut", "cut"], ["cut", "ignore range"]])
def test_resumes_a_broken_transfer(server, fetch, faults):
    server.faults = list(faults)
    assert fetch() == CONTENT
    assert server.requests[1][1]["Range"] != "bytes=0-"


def test_a_finished_file_is_not_sent_again_but_a_changed_one_is(server, fetch):
    assert fetch() == fetch() == CONTENT
    assert server.requests[1][1]["Range"] == f"bytes={len(CONTENT)}-"
    server.files["/file"] = b"new" + CONTENT
    assert fetch() == b"new" + CONTENT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n<!DOCTYPE html><html></html>", "a web page"),
        (b"<html></html>", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1", "LFS pointer"),
        (b"", "empty"),
        (CONTENT[1:], "wrong sha256 checksum"),
    ],
    ids=range(5),
)
def test_rejects_what_is_not_the_file(server, fetch, tmp_path, content, cause):
    server.files["/file"] = content
    with pytest.raises(InputError, match=cause):
        fetch(CHECKSUM)
    assert not (tmp_path / "file").exists()


def test_latest_is_the_newest_finished_dump_and_is_recorded(server, tmp_path):
    server.add_dump("lvwiki", "20260801", b"old")
    server.add_dump("lvwiki", "20260901", b"joined", job="articlesmultistreamdumprecombine")
    server.add_dump("lvwiki", "20261001", b"half", status="in-progress")
    download(tmp_path / "lv", "wikipedia:lv", settings(server))
    manifest = json.loads((tmp_path / "lv/source.json").read_text())
    (file,) = manifest["files"]
    assert manifest["version"] == "20260901"
    assert file["sha256"] == hashlib.sha256(b"joined").hexdigest()
    assert [path.name for path in tmp_path.iterdir()] == ["lv"]


def test_falls_back_to_the_content_exports_in_page_order(server):
    folder = "/other/mediawiki_content_current/lvwiki/2026-09-01/xml/bzip2"
    names = ["lvwiki-2026-09-01-p10p20.xml.bz2", "lvwiki-2026-09-01-p2p9.xml.bz2"]
    server.files[f"{folder}/SHA256SUMS"] = "".join(f"{'a' * 64}  {n}\n" for n in names).encode()
    date, remotes = wikimedia.resolve(Client(), server.url, "lv", "20260901")
    assert (date, [remote.name for remote in remotes]) == ("20260901", names[::-1])


def test_an_expired_date_is_named(server, tmp_path):
    with pytest.raises(InputError, match="no finished dump for '20180101'"):
        download(tmp_path / "lv", "wikipedia:lv/20180101", settings(server))


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    archive = tmp_path / "a/b/ud.tgz"
    with tarfile.open(archive, "w:gz") as tar:
        for name in ("../../escaped", "ud/train.conllu"):
            entry = tarfile.TarInfo(name)
            entry.size = 2
            tar.addfile(entry, io.BytesIO(b"hi"))
    for folder, member in {"one": "ud/train.conllu", "two": "../../escaped"}.items():
        unpack(archive.with_name(folder), [str(archive)], f"{archive}#member={member}")
    written = {
        str(path.relative_to(tmp_path))
        for path in tmp_path.rglob("*")
        if path.is_file() and path.read_bytes() == b"hi"
    }
    assert written == {"a/b/one/member-train.conllu", "a/b/two/member-escaped"}
    with pytest.raises(InputError, match="has no file 'nothing'"):
        unpack(tmp_path / "three", [str(archive)], f"{archive}#member=nothing")


def test_progress_and_retries_are_logged(server, fetch, caplog, monkeypatch):
    monkeypatch.setattr(client, "PROGRESS_SECONDS", 0)
    server.faults = [503]
    with caplog.at_level(logging.INFO, "unilemma"):
        fetch()
    assert "answered 503; trying again in 1 s" in caplog.text
    assert "file: 0.2 of 0.4 MB" in caplog.text


def test_wikimedia_is_not_asked_without_a_contact(server, tmp_path, monkeypatch):
    monkeypatch.setattr(wikimedia, "WANTS_CONTACT", "127.0.0.1")
    with pytest.raises(InputError, match=r"downloads\.contact"):
        download(tmp_path / "lv", "wikipedia:lv", settings(server))
    assert not server.requests


def test_a_refusal_names_the_contact(server, fetch):
    server.faults = [403]
    with pytest.raises(InputError, match=r"403.*downloads\.contact"):
        fetch()


@pytest.mark.parametrize(
    "status",
    [
        '{"jobs": {"articlesmultistreamdump": {"status": "done", "files": {"a.xml.bz2": {}}}}}',
        '{"jobs": {"articlesmultistreamdump": {"status": "done"}}}',
        '{"jobs": {"articlesmultistreamdump": {"sta',
        '{"version": "0.8"}',
    ],
)
@pytest.mark.parametrize("job", ["articlesdump", "articlesdumprecombine"])
def test_a_running_dump_gives_way_to_the_one_before(server, status, job):
    server.add_dump("lvwiki", "20260801", b"old", job=job)
    server.add_dump("lvwiki", "20260901", b"new")
    server.files["/lvwiki/20260901/dumpstatus.json"] = status.encode()
    assert wikimedia.resolve(Client(), server.url, "lv", "latest")[0] == "20260801"


def test_a_mirrors_exports_may_lie_beside_its_dumps(server):
    folder = "/other/mediawiki_content_current/lvwiki/2026-09-01/xml/bzip2"
    server.files[f"{folder}/SHA256SUMS"] = f"{'a' * 64}  a.xml.bz2".encode()
    _, remotes = wikimedia.resolve(Client(), f"{server.url}/dumps", "lv", "20260901")
    assert [remote.url for remote in remotes] == [f"{server.url}{folder}/a.xml.bz2"]


@pytest.fixture
def hosts(server, tmp_path, monkeypatch):
    monkeypatch.setenv("UNILEMMA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("UNILEMMA_WIKIMEDIA", server.url)
    monkeypatch.setenv("UNILEMMA_UNIMORPH", server.url)
    return server


def test_commands_take_addresses_and_fetch_them_once(hosts, tmp_path):
    hosts.add_dump("lvwiki", "20260901", bz2.compress(dump(page("Tur ir koki un upes.")).encode()))
    hosts.files["/lav/master/lav.1"] = b"koks\tkoki\tN\n"
    hosts.files["/lav/master/lav.2"] = b"upe\tupes\tN\n"
    hosts.files["/a.conllu"] = conllu("ir/būt", "un/x").encode()
    labels, model = f"{hosts.url}/a.conllu", tmp_path / "m"
    data = "--language", "lv", "--text", "wikipedia:lv", "--tables", "unimorph:lav"
    options = "--labelled", f"{labels}#sentences=1-1", "--system", "baseline", "--output", model
    assert "Downloading" in cli("train", *data, *options, "--contact", "ā@example.org").stderr
    assert all("%C4%81@example.org" in headers["User-Agent"] for _, headers, _ in hosts.requests)
    hosts.requests.clear()
    assert cli("lemmatize", model, "wikipedia:lv").stdout.split()[3:10:2] == [
        "būt",
        "koks",
        "un",
        "upe",
    ]
    assert "token\tall\t50.00" in cli("evaluate", model, labels).stdout
    assert len(cli("augment", *data, "--types", 2).stdout.splitlines()) == 2
    assert cli("sentences", "--language", "lv", "wikipedia:lv").stdout == "Tur ir koki un upes .\n"
    assert not hosts.requests


@pytest.mark.parametrize(
    ("source", "cause"),
    [("unimorph:lv", "three letters"), ("unimorph:../x", "such as"), ("wikipedia:", "such as")],
)
def test_a_wrong_name_is_explained(hosts, source, cause):
    assert cause in cli("sentences", "--language", "lv", source, fails=True).stderr


def test_a_command_reads_a_member_and_checks_a_checksum(hosts, tmp_path):
    command = "sentences", "--language", "lv"
    for text in ("viens", "divi un"):
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
            archive.writestr("in/a.txt", text)
        assert cli(*command, f"{tmp_path}/a.zip#member=in/a.txt").stdout == f"{text}\n"
    assert "checksum" in cli(*command, f"{tmp_path}/a.zip#md5=0&member=in/a.txt", fails=True).stderr
