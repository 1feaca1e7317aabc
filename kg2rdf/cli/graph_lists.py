"""The headings and shortened lists that the analyses' reports share."""

import shlex
from collections.abc import Iterable, Sequence
from typing import TypeVar

from kg2rdf.analysis.report import Note
from kg2rdf.cli.console import paint, say

T = TypeVar("T")


def heading(text: str) -> None:
    say()
    say(paint(text, "bold"))


def advise(text: str, indent: str = "") -> None:
    """The next thing to do."""
    say(indent + paint(text, "cyan"))


def command(*words: str) -> str:
    """For pasting into a shell."""
    return shlex.join(("kg2rdf", *words))


def some(names: Iterable[str], most: int = 5, between: str = "; ") -> str:
    every = list(names)
    return between.join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def titles(notes: Iterable[Note], most: int = 5) -> str:
    return some((note.title for note in notes), most)


def first(items: Sequence[T], most: int, indent: str = "  ") -> Iterable[T]:
    """The first few, and once they are shown, a line for the rest."""
    yield from items[:most]
    if len(items) > most:
        say(indent + paint(f"and {len(items) - most:,} more, which --json lists", "dim"))
