"""A graph arranged for people to read: what comes first, and which blank nodes are written in place.

Terms stay in N-Triples syntax throughout. rdflib's writers rewrite literals, and Oxigraph's nest nothing.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from kg2rdf.base.terms import FIRST, NIL, RDF, RDFS, REST, SH, SKOS, A

Properties = dict[str, list[str]]

_SUBJECT = f"<{RDF}subject>"
_LEADING = (
    *(A, _SUBJECT, f"<{RDF}predicate>", f"<{RDF}object>"),
    *("<https://schema.org/name>", "<http://schema.org/name>", f"<{SKOS}prefLabel>", f"<{RDFS}label>"),
    *(f"<{SH}{name}>" for name in ("targetClass", "targetSubjectsOf", "targetObjectsOf", "path", "name")),
)
_DEEPEST = 12
"""Below this a blank node gets a label, since parsers recurse."""
_LETTERS = "A-Za-z0-9_\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0388-\u1fff\u3041-\ud7ff"
_LOCAL_NAME = re.compile(rf"[{_LETTERS}][{_LETTERS}-]*+(?:\.[{_LETTERS}-]++)*+").fullmatch


def split_lines(ntriples: str) -> Iterator[list[str]]:
    """The subject, predicate and object of each line."""
    return (line[:-2].split(" ", 2) for line in ntriples.split("\n") if line)


class Prefixes:
    """Shortens IRIs, and remembers which prefixes that took."""

    def __init__(self, namespaces: Mapping[str, str]):
        """Of two names for one namespace the later counts, as that is the user's."""
        self._longest_first = sorted(namespaces.items(), key=lambda item: len(item[1]))[::-1]
        self._starts = tuple(f"<{iri}" for iri in namespaces.values())
        self.used: dict[str, str] = {}

    def split(self, term: str) -> tuple[str, str, str] | None:
        """A prefix, its namespace and a local name that needs no escape."""
        for name, iri in self._longest_first if term.startswith(self._starts) else ():
            if term.startswith(iri, 1) and _LOCAL_NAME(local := term[len(iri) + 1 : -1]):
                return name, iri, local
        return None

    def shortened(self, term: str) -> str | None:
        if not (found := self.split(term)):
            return None
        self.used[found[0]] = found[1]
        return f"{found[0]}:{found[2]}"


class Outline:
    def __init__(self, parts: Iterable[str], own: str = "", apart: Iterable[str] = ()):
        """`parts` are N-Triples, and their subjects keep that order. Blank nodes in `apart` keep their labels.

        Terms in the namespace `own` follow those that a reader may know.
        """
        self._own = f"<{own}" if own else " "
        self.about: dict[str, Properties] = {}
        part_of: dict[str, int] = {}
        uses: list[tuple[str, str]] = []
        seen: set[str] = set()
        for number, text in enumerate(parts):
            lines = set(text.split("\n")) - seen - {""}
            seen |= lines
            for line in sorted(lines):
                subject, predicate, value = line[:-2].split(" ", 2)
                if (properties := self.about.get(subject)) is None:
                    properties = self.about[subject] = {}
                    part_of[subject] = number
                properties.setdefault(predicate, []).append(value)
                if value[0] == "_":
                    uses.append((value, subject))
        for properties in self.about.values():
            if len(properties.get(A, ())) > 1:
                properties[A] = self.known_first(properties[A])
        self.referred = Counter([*(node for node, _ in uses), *apart, *apart])
        self.nested = {node: holder for node, holder in uses if self.referred[node] == 1}
        """The blank nodes that are written in place, each with the subject that has it."""
        self._break_cycles()
        self.cells = self._list_cells()
        self._limit_depth()
        tops = (subject for subject in self.about if subject not in self.nested)
        self.tops = sorted(tops, key=lambda subject: (part_of[subject], *self._place(subject)))
        self._orders: dict[tuple[str, ...], list[str]] = {}

    def _place(self, subject: str) -> tuple[bool, str, str]:
        """What is said of a statement follows the statement's subject."""
        near = self.about[subject].get(_SUBJECT, [subject])[0] if subject[0] == "_" else subject
        return near[0] == "_", near.removesuffix(">"), subject

    def _break_cycles(self) -> None:
        reached_from: dict[str, str] = {}
        for start in sorted(self.nested):
            node = start
            while node in self.nested and node not in reached_from:
                reached_from[node] = start
                node = self.nested[node]
            if node in self.nested and reached_from[node] == start:
                del self.nested[node]

    def _list_cells(self) -> set[str]:
        def rest(node: str) -> str | None:
            properties = self.about.get(node, {})
            is_cell = properties.keys() == {FIRST, REST} and len(properties[FIRST] + properties[REST]) == 2
            return properties[REST][0] if is_cell and node in self.nested else None

        cells = [node for node in self.nested if rest(node) == NIL]
        for cell in cells:
            if rest(self.nested[cell]) == cell:
                cells.append(self.nested[cell])
        return set(cells)

    def _limit_depth(self) -> None:
        below: dict[str, list[str]] = {}
        for node, holder in self.nested.items():
            below.setdefault(holder, []).append(node)
        pending = [(holder, 0) for holder in below if holder not in self.nested]
        for holder, depth in pending:
            for node in below.get(holder, ()):
                goes_on = holder in self.cells and self.about[holder][REST] == [node]
                if depth >= _DEEPEST and not goes_on:
                    del self.nested[node]
                    self.cells.discard(node)
                pending.append((node, depth + (not goes_on) if node in self.nested else 0))

    def items(self, cell: str) -> list[str]:
        found = []
        while cell != NIL:
            found += self.about[cell][FIRST]
            (cell,) = self.about[cell][REST]
        return found

    def known_first(self, terms: Iterable[str]) -> list[str]:
        return sorted(terms, key=lambda term: (term.startswith(self._own), term[:-1]))

    def predicates(self, subject: str) -> list[str]:
        """What a thing is and what it is called come first."""
        key = tuple(self.about.get(subject, ()))
        if (order := self._orders.get(key)) is None:
            others = self.known_first(p for p in key if p not in _LEADING)
            order = self._orders[key] = [*(p for p in _LEADING if p in key), *others]
        return order
