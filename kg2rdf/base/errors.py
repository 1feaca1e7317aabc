"""The error that bad input raises, and the nearest-name hints that go with it."""

from collections.abc import Collection
from os import PathLike


class Kg2rdfError(Exception):
    """Bad input or usage. The command line prints it and exits 2."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None):
        super().__init__(message, path, line)
        self.message = message
        self.path = None if path is None else str(path)
        self.line = line

    def __str__(self) -> str:
        if self.path is None:
            return self.message
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"


class ClosureTooLarge(Kg2rdfError):
    """Reasoning would pass a limit. The message fits any command, and a front end can add how to do without."""

    def with_advice(self, advice: str) -> "ClosureTooLarge":
        return ClosureTooLarge(f"{self.message} {advice}".rstrip(), self.path, self.line)


def nearest(word: str, choices: Collection[str], limit: int = 1, cutoff: int = 65) -> list[str]:
    """The choices most like `word`, best first. Ties go to the earlier choice."""
    from rapidfuzz import fuzz, process

    found = process.extract(word[:200], list(choices), scorer=fuzz.ratio, limit=limit, score_cutoff=cutoff)
    return [choice for choice, _, _ in found]


def did_you_mean(word: str, choices: Collection[str], limit: int = 1) -> str:
    """A sentence to append to a message, with its leading space, or nothing."""
    found = nearest(word, sorted(choices), limit)
    return " Did you mean " + " or ".join(f'"{name}"' for name in found) + "?" if found else ""


def choose(what: str, value: str, choices: Collection[str]) -> str:
    """`value`, if it is one of the choices."""
    if value not in choices:
        raise Kg2rdfError(f'Unknown {what} "{value}". Choose from: {", ".join(choices)}.')
    return value
