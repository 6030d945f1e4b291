"""Lemmatizers from a few labelled words, inflection tables and raw text."""

__version__ = "0.1.0"
