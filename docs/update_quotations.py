"""Copy computed results into the manual: `python docs/update_quotations.py`.

A page quotes a file between `<!-- quoted from PATH -->` and `<!-- end of quotation -->`.
"""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
QUOTATION = re.compile(r"(<!-- quoted from (\S+) -->\n).*?(<!-- end of quotation -->)", re.DOTALL)


def updated(text: str) -> str:
    return QUOTATION.sub(lambda m: m[1] + (ROOT / m[2]).read_text("utf-8") + m[3], text)


if __name__ == "__main__":
    for page in PAGES:
        if (text := page.read_text("utf-8")) != updated(text):
            page.write_text(updated(text), "utf-8")
            print(f"Updated {page.relative_to(ROOT)}")
