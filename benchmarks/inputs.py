"""The benchmarks' inputs, from real data or from the demo's language."""

import bz2
import itertools
from pathlib import Path

from measuring import WORK
from unilemma.core.reading import read_lines
from unilemma.formats.treebanks import read_targets
from unilemma.synthetic.formats import write_part
from unilemma.text.spelling import Spelling

ROLES = {"train": "conllu", "dev": "conllu", "test": "conllu", "tables": "tsv", "text": "txt"}
LANGUAGES = "bg", "cs", "et", "fi", "lv", "pl", "ro", "ru", "sv", "tr"


class Inputs:
    """Real data is laid out as docs/data.md describes."""

    def __init__(self, data):
        self.data = data and Path(data).resolve()
        self.languages = LANGUAGES if data else ("qaa",)
        if self.data:
            self.dump = self.data / "dumps/csbwiki-latest-pages-articles.xml.bz2"
            self.dump_tables = self.data / "dumps/csb-tables.tsv"
        else:
            self.demo = {role: write_part(WORK, role, 1) for role in ROLES}
            self.dump, self.dump_tables = self.demo["text"], self.demo["tables"]

    def files(self, language):
        if not self.data:
            return self.demo
        folder = self.data / language if language in LANGUAGES else self.data / "wide" / language
        return {role: folder / f"{role}.{kind}.xz" for role, kind in ROLES.items()}

    def words(self, language, split, keep_case=False):
        path = self.files(language)[split]
        if split == "train" and not path.exists():  # the wide study trains on at least these
            path = f"{path.with_name('whole.conllu.xz')}#sentences=1-500"
        return list(read_targets([path], Spelling(language, keep_case), language in LANGUAGES))

    def training_and_held_out(self, language):
        """With their capitals. Without a dev set, the training split's last fifth is held out."""
        words = self.words(language, "train", keep_case=True)
        if self.files(language)["dev"].exists():
            return words, self.words(language, "dev", keep_case=True)
        return words[: len(words) * 4 // 5], words[len(words) * 4 // 5 :]

    def repeated_dump(self, times):
        """The dump's pages again and again, as bzip2 streams, and the XML's megabytes."""
        xml = bz2.decompress(self.dump.read_bytes())
        start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
        head, pages, foot = map(bz2.compress, (xml[:start], xml[start:end], xml[end:]))
        path = WORK / "repeated.xml.bz2"
        with path.open("wb") as file:
            file.writelines([head, *[pages] * times, foot])
        return path, (end - start) * times / 1e6


def first_words(source, count, name):
    """Lines from all over a file of sentences, repeated if need be, up to so many words."""
    lines = list(read_lines(source))
    step = max(1, sum(line.count(" ") + 1 for line in lines) // count)
    path, total = WORK / name, 0
    with path.open("w") as file:
        for line in itertools.cycle(lines[::step]):
            file.write(line)
            total += line.count(" ") + 1
            if total >= count:
                break
    return path
