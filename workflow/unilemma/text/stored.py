"""A tokenizer of any kind, from its plain data."""

from unilemma.text.tokens import SpaceTokenizer, Stored, Tokenizer


def load_tokenizer(stored: Stored) -> Tokenizer:
    # Format 1 names no kind.
    kind = stored.get("kind", "spaces" if stored.get("pretokenized") else "moses")
    if kind == "learned":
        from unilemma.text.learned import LearnedTokenizer

        return LearnedTokenizer.load(stored)
    if kind == "moses":
        from unilemma.text.moses import MosesTokenizer

        marks = (stored.get(place, "") for place in ("inner", "initial", "final"))
        return MosesTokenizer(stored["language"], *marks)
    return SpaceTokenizer(stored["language"])
