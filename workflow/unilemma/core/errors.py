"""The error that users can act on."""

from os import PathLike


class InputError(ValueError):
    """Bad data or settings. It is shown as one line, without a traceback."""

    @classmethod
    def at(cls, path: str | PathLike[str], cause: str, line: int | None = None) -> "InputError":
        place = "standard input" if str(path) == "-" else str(path)
        return cls(f"{place}, line {line}: {cause}" if line else f"{place}: {cause}")


def describe(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
