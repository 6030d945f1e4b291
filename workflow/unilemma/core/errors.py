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


def require_extra(extra: str, user: str, *modules: str) -> None:
    """Name the optional install that `user` needs, if one of its modules is missing."""
    from importlib.util import find_spec

    if not all(map(find_spec, modules)):
        raise InputError(
            f"{user} needs the [{extra}] extra. In unilemma's folder: pip install '.[{extra}]'"
        )
