"""The numbers by which dictionaries tell homonyms apart, as in `bank-1` or `bank²`."""

import regex

_NUMBERED = regex.compile(r"(.*[\p{L}\p{M}])[-_.:#^]?\p{N}{1,2}", regex.S)
_NUMERAL = regex.compile(r"\p{N}")


def without_homonym_number(lemma: str, form: str) -> str:
    """A number that the form has too, as in `mp3s`, is part of the word."""
    if lemma[-1:].isdigit() and not _NUMERAL.search(form) and (found := _NUMBERED.fullmatch(lemma)):
        return found[1]
    return lemma
