"""A note before it has a file, and the values that its frontmatter holds."""

import json
from dataclasses import dataclass, field
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.scalars import guess
from kg2rdf.base.terms import RDF, XSD
from kg2rdf.base.yamltree import datatype_of
from kg2rdf.importing.reading import Term

_FRACTIONAL = {f"{XSD}{name}" for name in ("decimal", "double", "float")}
_PLAIN = _FRACTIONAL | {f"{XSD}{name}" for name in ("integer", "int", "long", "short")}
_PLAIN |= {f"{XSD}{name}" for name in ("nonNegativeInteger", "positiveInteger", "gYear")}
_PLAIN |= {f"{XSD}{name}" for name in ("boolean", "date", "dateTime")}


@dataclass(frozen=True)
class Unquoted:
    """A number, boolean or date, which is written without quotes."""

    text: str


@dataclass(frozen=True)
class PendingLink:
    """A link, to be spelt once every note has its file."""

    target: Term
    name: str = ""
    """What to link to if the target does not become a note."""
    prefix: str = ""
    """Text ahead of the link."""
    within: str = ""
    """The text that it was the first wikilink of, if that had more."""


@dataclass
class ImportedNote:
    subject: Term
    title: str
    id: str = ""
    path: str = ""
    """Where it was, for a note that a vault exported."""
    iri: str = ""
    """What it was called, for a foreign resource."""
    types: tuple[str, ...] = ()
    """The node types that an exported note had by a match."""
    frontmatter: dict[str, Any] = field(default_factory=dict)
    """Strings, Unquoted and PendingLink, in lists and dicts. The title is added if the file's name is not it."""
    inline: list[tuple[str, Any]] = field(default_factory=list)
    links: list[PendingLink] = field(default_factory=list)
    """For the body."""
    sources: dict[str, list[str]] = field(default_factory=dict)
    """For a foreign resource: the properties that its title, its aliases and each field were taken from."""
    edge_sources: dict[tuple[str, Term], list[str]] = field(default_factory=dict)
    """The same for each edge, by its type and target."""
    counted: set[tuple[str, Term]] = field(default_factory=set)
    """The statements that the report lists under one of those."""


def _as_text(data: Any, depth: int = 0) -> Any:
    if depth > 100:
        raise ValueError
    if isinstance(data, dict):
        return {key: _as_text(value, depth + 1) for key, value in data.items() if value is not None}
    if isinstance(data, list):
        return [_as_text(item, depth + 1) for item in data if item is not None]
    return Unquoted(json.dumps(data)) if isinstance(data, bool) else data.encode(errors="replace").decode()


def value_of(literal: ox.Literal) -> Any:
    """The value that a note must hold to give this literal, or its text where no YAML value would."""
    text, datatype = literal.value, literal.datatype.value
    if datatype == f"{RDF}JSON":
        try:
            data = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
            return _as_text(data) if isinstance(data, dict | list) else text
        except (ValueError, RecursionError):
            return text
    if datatype == f"{XSD}boolean":
        text = {"1": "true", "0": "false"}.get(text, text)
    elif datatype in _FRACTIONAL and text.lstrip("+-").isdigit():
        text += ".0"  # the store writes 4.0 as 4, which a note would make an integer
    return Unquoted(text) if datatype in _PLAIN and (datatype_of(text) or guess(text)) else literal.value


def one_or_list(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 and not isinstance(values[0], list) else values
