"""The manual's commands work as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import ROOT


def test_the_walk_through(tmp_path):
    page = (ROOT / "docs/your-language.md").read_text("utf-8")
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    blocks = re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL)
    outputs = []
    for language, code in blocks:
        command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        outputs.append(done.stdout)
    assert len(blocks) >= 5
    assert float(re.search(r"type\tall\t([\d.]+)", "".join(outputs))[1]) > 95


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
