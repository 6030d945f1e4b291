"""Builders of test input, a stand-in for the download hosts, and ways to run the product."""

import csv
import hashlib
import io
import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.sax.saxutils import escape

import yaml
from click.testing import CliRunner

from unilemma.cli import main

ROOT = Path(__file__).parents[1]
UNILEMMA = [sys.executable, "-c", "from unilemma.cli import main; main()"]
TINY_LEMATUS = {
    "embedding_size": 24,
    "state_size": 24,
    "batch_size": 32,
    "embedding_scale": 1,
    "epsilon": 1e-4,
    "beam_width": 3,
}
TINY_HMAM = {"embedding_size": 16, "state_size": 32, "alignment_sweeps": 5}


def conllu(*sentences):
    """Each sentence is a string of form/lemma items."""
    return "".join(
        "".join(
            f"{i}\t{item.replace('/', chr(9), 1)}\t_\t_\t_\t_\t_\t_\t_\n"
            for i, item in enumerate(sentence.split(), 1)
        )
        + "\n"
        for sentence in sentences
    )


LATVIAN = conllu(
    "Bērni/bērns skrēja/skriet ./.",
    "Viņi/viņš dzīvo/dzīvot Rīgā/Rīga un/un Tukumā/Tukums ./.",
    "Mājās/māja ir/būt grāmatas/grāmata ,/, ielās/iela un/un skolās/skola ir/būt lapas/lapa ./.",
    "Ogrē/Ogre un/un Jelgavā/Jelgava ir/būt upes/upe skolā/skola e-pasti/e-pasts ./.",
)


def delimited(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def tabs(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def workbook(rows):
    import openpyxl

    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
        for cell in book.active[book.active.max_row]:
            cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
    book.save(content)
    return content.getvalue()


def flextext(*phrases):
    """Each phrase is a string of punctuation, bare words, and items such as form/pre-+stem+-suf."""

    def item(kind, text):
        return f'<item type="{kind}" lang="lv">{text}</item>'

    def morph(form):
        kind = {"-": "suffix", "=": "enclitic"}.get(form[0], "prefix" if "-" in form else "stem")
        return f'<morph type="{kind}">{item("cf", form)}</morph>'

    def word(written):
        form, _, analysis = written.partition("/")
        morphs = "".join(map(morph, filter(None, analysis.split("+"))))
        kind = "txt" if form.isalpha() else "punct"
        return f"<word>{item(kind, form)}<morphemes>{morphs}</morphemes></word>"

    body = "".join(
        f"<phrase><words>{''.join(map(word, p.split()))}</words></phrase>" for p in phrases
    )
    text = f"<paragraphs><paragraph><phrases>{body}</phrases></paragraph></paragraphs>"
    return f'<?xml version="1.0"?><document><interlinear-text>{text}</interlinear-text></document>'


def lift(*entries):
    """Each entry is its lexeme form, which is also its id, and the rest of its XML."""
    unit = '<lexical-unit><form lang="lv"><text>{}</text></form></lexical-unit>'
    body = "".join(
        f'<entry id="{form}">{unit.format(form)}{rest}</entry>' for form, rest in entries
    )
    return f'<?xml version="1.0"?>\n<!-- <a> -->\n<lift version="0.13">{body}</lift>'


def page(text, title="Sida", namespace=0):
    revision = f"<revision><text>{escape(text)}</text></revision>"
    return f"<page><title>{title}</title><ns>{namespace}</ns>{revision}</page>\n"


def dump(*pages):
    names = "".join(f"<namespace>{name}</namespace>" for name in ("Mall", "Fil", "Kategori"))
    head = f'<mediawiki xmlns="urn:export"><siteinfo><namespaces>{names}</namespaces></siteinfo>\n'
    return head + "".join(pages) + "</mediawiki>\n"


def cli(*arguments, input=None, fails=False):
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result


def run_capped(limits, *arguments):
    """Run the command line under resource limits, such as {"RLIMIT_CPU": 30}."""
    caps = "".join(f"r.setrlimit(r.{name}, ({cap}, {cap})); " for name, cap in limits.items())
    command = [sys.executable, "-B", "-c", f"import resource as r; {caps}{UNILEMMA[2]}", *arguments]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}  # each thread would reserve memory
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def study_command(folder, config, *arguments):
    path = Path(folder, "study.yaml")
    path.write_text(yaml.safe_dump(config))
    return [*UNILEMMA, "study", str(path), *arguments]


def run_study(folder, config, *arguments, cores=2, fails=False):
    command = study_command(folder, config, *arguments, "--cores", str(cores))
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=3600)
    assert (done.returncode != 0) == fails, done.stderr[-3000:]
    return done.stdout + done.stderr


def small_study(sources, **changes):
    return {
        "study": "small",
        "languages": ["qaa"],
        "runs": [{"systems": ["baseline"], "conditions": ["types1k", "types1k+um1k"]}],
        "unseen_from": ["types1k", "um1k"],
        "validation_words": 100,
        "sources": {"qaa": {role: str(path) for role, path in sources.items()}},
        **changes,
    }


class Server(ThreadingHTTPServer):
    """Serves `files` on loopback as Wikimedia is documented to, and counts connections."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.requests = {}, [], []
        self.delay = self.active = self.most_active = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients are killed on purpose."""

    def add_dump(self, wiki, date, content, status="done", job="articlesmultistreamdump"):
        name = f"{wiki}-{date}-pages-articles-multistream.xml.bz2"
        files = {name: {"sha1": hashlib.sha1(content).hexdigest()}, "index.txt.bz2": {"sha1": "0"}}
        self.files[f"/{wiki}/{date}/{name}"] = content
        jobs = {job: {"status": status, "files": files}}
        self.files[f"/{wiki}/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()
        self.files[f"/{wiki}/"] = self.files.get(f"/{wiki}/", b"") + f'<a href="{date}/">'.encode()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        server = self.server
        with server.lock:
            server.requests.append((self.path, dict(self.headers), time.monotonic()))
            server.active += 1
            server.most_active = max(server.most_active, server.active)
            fault = server.faults.pop(0) if server.faults else None
        time.sleep(server.delay)
        with server.lock:
            server.active -= 1
        if not self.headers.get("User-Agent", "").startswith("unilemma/"):
            self._answer(403)
        elif isinstance(fault, int):
            self._answer(fault, headers={"Retry-After": "1"})
        elif self.path not in server.files:
            self._answer(404)
        else:
            self._send(server.files[self.path], fault)

    def _send(self, content, fault):
        headers = {"ETag": f'"{hashlib.md5(content).hexdigest()}"'}
        ranged = "Range" in self.headers and fault != "ignore range"
        if ranged and self.headers.get("If-Range", headers["ETag"]) == headers["ETag"]:
            start = int(self.headers["Range"][len("bytes=") : -1])
            if start >= len(content):
                self._answer(416, headers={"Content-Range": f"bytes */{len(content)}"})
            else:
                self._answer(206, content[start:], headers, fault)
        else:
            self._answer(200, content, headers, fault)

    def _answer(self, status, content=b"", headers=(), fault=None):
        self.send_response(status)
        for name, value in {**dict(headers), "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if fault == "cut" else content)
