"""What every result shares: its JSON form, and the way that it names a note."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kg2rdf.analysis.notegraph import NoteGraph


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value.to_json() if hasattr(value, "to_json") else value


@dataclass(frozen=True)
class Report:
    def to_json(self) -> dict[str, Any]:
        """As `--json` prints it. A field named after a Python keyword loses its closing underscore."""
        return {item.name.rstrip("_"): _plain(getattr(self, item.name)) for item in dataclasses.fields(self)}


@dataclass(frozen=True)
class Note(Report):
    path: str
    title: str


def named(graph: NoteGraph, note: int) -> tuple[str, str]:
    """The fields of a `Note`, for the results that add their own."""
    return graph.paths[note], graph.titles[note]


def note_of(graph: NoteGraph, note: int) -> Note:
    return Note(*named(graph, note))


def notes_of(graph: NoteGraph, notes: Iterable[int]) -> tuple[Note, ...]:
    """In the order of their paths."""
    return tuple(note_of(graph, note) for note in sorted(notes))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
