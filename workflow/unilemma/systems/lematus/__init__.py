"""Lematus (Bergmanis & Goldwater 2018): an attentional encoder-decoder over characters."""
