"""Choosing among a form's best lemmas by the words around it."""
