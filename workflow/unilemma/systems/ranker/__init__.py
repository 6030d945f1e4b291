"""The ranker: proposes lemmas, and ranks them by evidence from labels, tables and text."""
