"""Spelling, sentences and tokens."""
