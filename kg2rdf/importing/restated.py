"""Recognises the statements of a vault's export that a context or a mapped field made from a note's own values."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.scalars import guess, read_as
from kg2rdf.base.terms import RDF, XSD
from kg2rdf.importing.drafts import ImportedNote, PendingLink, Unquoted
from kg2rdf.importing.reading import Resources, Term

_NESTED_NODE = re.compile(r";node-[0-9]+$|[:/#]blank/[^/]+$").search
_KINDS = {f"{XSD}{name}": name.lower() for name in ("boolean", "date", "dateTime", "duration")}


def _comparable(text: str) -> str:
    """The store respells numbers and dates."""
    found = guess(text := text.strip()) or read_as("number", text) or read_as("duration", text)
    return found.text if found else text


def _scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _scalars(inner)
    else:
        yield value


class Restated:
    """The export lacks the context, so a statement is taken to restate the note if the note has its value."""

    def __init__(self, draft: ImportedNote, resources: Resources):
        self.resources = resources
        values = list(_scalars([draft.title, draft.frontmatter, [value for _, value in draft.inline]]))
        self.links = {value.target for value in values if isinstance(value, PendingLink)}
        texts = (value.text if isinstance(value, Unquoted) else value for value in values)
        self.texts = {_comparable(text) for text in texts if isinstance(text, str)} | {""}
        self.endings = {text.rpartition(":")[2].removeprefix("./") for text in self.texts} - {""}
        """An IRI may be written after a prefix, or relative to a base."""

    def has(self, term: Term) -> bool:
        if isinstance(term, ox.Literal):
            kind = _KINDS.get(term.datatype.value, "")
            read = (read_as(kind, text) for text in self.texts) if kind else ()
            if kind == "boolean" and str(int(term.value == "true")) in self.texts:
                return True
            return _comparable(term.value) in self.texts or any(
                one and one.text == term.value for one in read
            )
        if not isinstance(term, ox.NamedNode):
            return False
        if term in self.links or term.value == f"{RDF}nil" or _NESTED_NODE(iri := term.value):
            return True
        return any(iri[found.end() :] in self.endings for found in re.finditer("[:/#]", iri))

    def nodes(self, terms: Iterable[Term]) -> set[Term]:
        """Those of these that the note's nested values describe, and those that are nested in them."""
        found: set[Term] = set()
        waiting = [*terms, *(ox.NamedNode(t.text) for text in self.texts if (t := read_as("url", text)))]
        for term in waiting:
            if term in found or term not in self.resources or term in self.links or not self.has(term):
                continue
            values = [value for values in self.resources[term].values() for value in values]
            if _NESTED_NODE(term.value) or all(map(self.has, values)):
                found.add(term)
                waiting += values
        return found
