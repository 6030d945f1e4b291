"""The invented language as CoNLL-U, as UniMorph tables and as a MediaWiki dump."""

import bz2
import random
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from unilemma.core.errors import InputError
from unilemma.synthetic.language import Language, Word

TREEBANK_SENTENCES = {"train": 1300, "dev": 130, "test": 130}
PARTS = *TREEBANK_SENTENCES, "tables", "text"
PAGES = 1500
_UNIMORPH = {
    "NOUN": "N",
    "VERB": "V",
    "Sing": "SG",
    "Plur": "PL",
    "Pres": "PRS",
    "Past": "PST",
    "Inf": "NFIN",
    "Loc": "ESS",
}


def write_part(folder: Path, part: str, seed: int) -> Path:
    language, rng = Language(seed), random.Random(f"{seed} {part}")
    if part in TREEBANK_SENTENCES:
        name, text = f"{part}.conllu", treebank(language, TREEBANK_SENTENCES[part], rng)
    elif part == "tables":
        name, text = "tables.tsv", tables(language)
    elif part == "text":
        name, text = "pages-articles.xml.bz2", dump(language, PAGES, rng)
    else:
        raise InputError(f"The synthetic language has {', '.join(PARTS)}, not {part!r}.")
    content = "".join(text).encode()
    (folder / name).write_bytes(bz2.compress(content) if name.endswith(".bz2") else content)
    return folder / name


def running_text(words: list[Word]) -> str:
    return " ".join(word.form for word in words).replace(" .", ".")


def treebank(language: Language, sentences: int, rng: random.Random) -> Iterator[str]:
    for number in range(1, sentences + 1):
        words = language.sentence(rng)
        yield f"# sent_id = {number}\n# text = {running_text(words)}\n"
        for index, (form, lemma, tag, features) in enumerate(words, 1):
            yield f"{index}\t{form}\t{lemma}\t{tag}\t_\t{features}\t_\t_\t_\t_\n"
        yield "\n"


def tables(language: Language) -> Iterator[str]:
    for lexeme in (lexeme for group in language.lexemes.values() for lexeme in group):
        if lexeme.in_tables:
            for form, lemma, tag, features in lexeme.paradigm():
                values = tag, *(feature.partition("=")[2] for feature in features.split("|"))
                yield f"{lemma}\t{form}\t{';'.join(_UNIMORPH.get(v, v.upper()) for v in values)}\n"
            yield "\n"


def dump(language: Language, pages: int, rng: random.Random) -> Iterator[str]:
    yield '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
    yield "  <siteinfo>\n    <base>https://example.org/wiki/Main</base>\n    <namespaces>\n"
    for key, name in {6: "Bild", 10: "Form", 14: "Grup"}.items():
        yield f'      <namespace key="{key}">{name}</namespace>\n'
    yield "    </namespaces>\n  </siteinfo>\n"
    yield _page(0, "Form:Info", "{{{name}}}", namespace=10)
    for number in range(1, pages + 1):
        title = f"{rng.choice(language.names)} {number}"
        if number % 20 == 0:
            yield _page(
                number, title, "#REDIRECT [[Main]]", extra='    <redirect title="Main" />\n'
            )
            continue
        first, *others = (_paragraph(language, rng) for _ in range(rng.randint(2, 5)))
        markup = [
            f"{{{{Info|name={title}|year={{{{formatnum:{number}}}}}}}}}",
            f"[[Bild:{number}.jpg|thumb|[[{title}]]]]",
            first,
            f"== {rng.choice(language.names)} ==",
            *others,
            f'{{| class="wikitable"\n|-\n| {title} || {number}\n|}}',
            f"* [https://example.org/{number} {title}]",
            f"[[Grup:{rng.choice(language.names)}]]",
        ]
        yield _page(number, title, "\n\n".join(markup))
    yield "</mediawiki>\n"


def _paragraph(language: Language, rng: random.Random) -> str:
    def marked_up(word: Word) -> Word:
        styles = f"[[{word.lemma}|{word.form}]]", f"'''{word.form}'''", f"{word.form}<!-- ? -->"
        return (
            word._replace(form=rng.choice(styles))
            if word.form != "." and rng.random() < 0.05
            else word
        )

    sentences = (list(map(marked_up, language.sentence(rng))) for _ in range(rng.randint(2, 7)))
    note = f"<ref>{{{{Info|{rng.randrange(999)}}}}}</ref>" if rng.random() < 0.3 else ""
    return " ".join(map(running_text, sentences)) + note


def _page(number: int, title: str, markup: str, namespace: int = 0, extra: str = "") -> str:
    return (
        f"  <page>\n    <title>{title}</title>\n    <ns>{namespace}</ns>\n    <id>{number}</id>\n"
        f"{extra}    <revision>\n      <id>{number}</id>\n"
        f'      <text xml:space="preserve">{escape(markup)}</text>\n    </revision>\n  </page>\n'
    )
