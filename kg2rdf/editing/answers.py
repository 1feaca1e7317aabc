"""Runs a block's query for one note, and writes the answer as Markdown."""

import itertools
import re
from collections.abc import Collection
from typing import Any

import pyoxigraph as ox

from kg2rdf.core.notes.spelling import UNLINKABLE, link_name, wikilink
from kg2rdf.core.store.dataset import REASONED, Solutions
from kg2rdf.core.store.sparql import bind, outline, refuse_update
from kg2rdf.session.snapshot import Snapshot

_MARKUP = re.compile(r"[\\`*\[\]<>|$#~&]|(?<![^\W_])_|_(?![^\W_])|(?<=([%=:]))\1|^[-+]|(?<=\d)[.)](?= )")
_ACTIVE_IN_LINK = re.compile(r"[`<>$]")
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_WHERE = re.compile(r"(?<![\w?$:])SELECT\b(?:[^{]*?EXISTS\s*\{[^{}]*\})*[^{]*\{", re.IGNORECASE)
_ORDER = re.compile(r"\bORDER\s+BY\b([^{}]*)$", re.IGNORECASE)
_LABEL = "SELECT ?label { VALUES ?x {} ?x a kg:MissingNote ; rdfs:label ?label } ORDER BY ?label"


def _escaped(text: str) -> str:
    """Text that stays text, on one line."""
    return _MARKUP.sub(lambda sign: "\\" + sign[0], _CONTROL.sub(" ", text).strip())


def _for_note(query: str, iri: str) -> str:
    """`query` with ?this bound, in subqueries too, which see no outer variable."""
    shape = outline(query)
    if not re.search(r"[?$]this\b", shape):
        return query
    if not re.search(r"(?i:VALUES)\s*[?$]this\b", shape):
        for select in reversed(list(_WHERE.finditer(shape))):
            if not re.match(r"\s*SELECT\b", shape[select.end() :], re.IGNORECASE):
                query = f"{query[: select.end()]} VALUES ?this {{}} {query[select.end() :]}"
    return bind(query, {"this": ox.NamedNode(iri)})


def _settled(query: str, variables: list[str], rows: list[list[str]]) -> list[list[str]]:
    """The rows in an order that is the same on every run: the query's own, and then by their text."""
    order = _ORDER.search(outline(query))
    keys = re.findall(r"[?$](\w+)", order[1]) if order else []
    if not set(keys) <= set(variables):
        return rows
    columns = [variables.index(key) for key in keys]
    ties = itertools.groupby(rows, lambda row: [row[column] for column in columns])
    return [row for _, tied in ties for row in sorted(tied, key=lambda row: (str(row).casefold(), row))]


class Answers:
    def __init__(self, snapshot: Snapshot):
        self._snapshot = snapshot
        self._dataset = snapshot.dataset()

    def _note(self, path: str, source: str, bar: str) -> str:
        names = self._snapshot.names
        name, title = link_name(names, path, source), names.title(path)
        if not name or _ACTIVE_IN_LINK.search(name):
            return _escaped(title)
        plain = UNLINKABLE.search(title) or _ACTIVE_IN_LINK.search(title)
        return wikilink(name, None if plain else title, bar)

    def _cell(self, term: Any, source: str, bar: str) -> str:
        if not isinstance(term, ox.NamedNode):
            return _escaped(term.value) if isinstance(term, ox.Literal) else ""
        iri, iris = term.value, self._snapshot.iris
        if path := iris.path(iri):
            return self._note(path, source, bar)
        if iri.startswith(iris.missing("")):
            for (label,) in self._dataset.select(_LABEL, {"x": term}, graphs=REASONED)[:1]:
                odd = UNLINKABLE.search(label) or _ACTIVE_IN_LINK.search(label)
                return _escaped(label) if odd else wikilink(label)
        prefixes = self._dataset.prefixes.items()
        return _escaped(
            next((f"{name}:{iri[len(ns) :]}" for name, ns in prefixes if iri.startswith(ns)), iri)
        )

    def lines(self, query: str, source: str, words: Collection[str]) -> list[str]:
        """The answer for the note at `source`: a list for one column, else a table. Raises QueryError."""
        refuse_update(query)
        answer = self._dataset.query(_for_note(query, self._snapshot.iris.of(source)), graphs=REASONED)
        if isinstance(answer, bool):
            return ["Yes." if answer else "No."]
        if isinstance(answer, list):
            triples: list[Any] = [(triple.subject, triple.predicate, triple.object) for triple in answer]
            answer, query = Solutions(["subject", "predicate", "object"], triples), ""
        variables = list(answer.variables)
        if not answer.rows or not variables:
            return ["No results."]
        as_list = "list" in words or (len(variables) == 1 and "table" not in words)
        rows = [[self._cell(term, source, "|" if as_list else "\\|") for term in row] for row in answer.rows]
        if re.search(r"SELECT\s+(?:DISTINCT\s+|REDUCED\s+)?\*", outline(query), re.IGNORECASE):
            shown = sorted(set(variables) - {"this"} or variables, key=lambda name: _first_use(query, name))
            rows, variables = [[row[variables.index(name)] for name in shown] for row in rows], shown
        rows = _settled(query, variables, rows)
        if as_list:
            return ["- " + ", ".join(filter(None, row)) for row in rows]
        header = [list(map(_escaped, variables)), ["---"] * len(variables)]
        return ["| " + " | ".join(row) + " |" for row in (*header, *rows)]


def _first_use(query: str, name: str) -> int:
    found = re.search(rf"[?$]{re.escape(name)}\b", outline(query))
    return found.start() if found else len(query)
