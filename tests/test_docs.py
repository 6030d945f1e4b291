"""The manual's commands work as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import ROOT, dump, flextext, lift, page


def run_blocks(name, folder, **variables):
    """What each of the page's examples prints."""
    manual = (ROOT / "docs" / name).read_text("utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, **variables}
    outputs = []
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", manual, re.DOTALL):
        command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        outputs.append(done.stdout)
    return outputs


def test_the_walk_through(tmp_path, write, server):
    server.add_dump("lvwiki", "20260901", dump(page("Tur ir koki.")).encode())
    server.files["/lav/master/lav"] = b"koks\tkoki\tN\n"
    write("texts.flextext", flextext(*["Mame/mame arimi wose/wo+-se ."] * 50))
    write("lexicon.lift", lift(("wo", "")))
    hosts = dict.fromkeys(("UNILEMMA_WIKIMEDIA", "UNILEMMA_UNIMORPH"), server.url)
    outputs = run_blocks("your-language.md", tmp_path, **hosts, UNILEMMA_CACHE=str(tmp_path / "c"))
    assert len(outputs) >= 5 and "wose\two\n" in "".join(outputs)
    assert float(re.search(r"type\tall\t([\d.]+)", "".join(outputs))[1]) > 95


def test_the_api_page(tmp_path):
    assert "viņš 1.0 override []" in run_blocks("api.md", tmp_path)[1]


def test_links_lead_somewhere():
    for file in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", file.read_text("utf-8")):
            assert (file.parent / target).exists(), f"{file.name}: {target}"
