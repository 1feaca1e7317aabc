"""The answer to a query, and the formats that it can be written in."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.terms import XSD, prefixed
from kg2rdf.base.text import count
from kg2rdf.core.store.dataset import Answer, Solutions, as_ntriples, as_table, python_value

if TYPE_CHECKING:
    import pandas
    import rdflib

RESULT_FORMATS = ("json", "csv", "tsv", "turtle")


def _csv_cell(term: Any) -> str:
    return "" if term is None else str(term) if isinstance(term, ox.BlankNode) else term.value


def _binding(term: Any) -> dict[str, str] | None:
    if not isinstance(term, ox.Literal):
        return term and {"type": "uri" if isinstance(term, ox.NamedNode) else "bnode", "value": term.value}
    binding = {"type": "literal", "value": term.value}
    if term.language:
        binding["xml:lang"] = term.language
    elif term.datatype.value != f"{XSD}string":
        binding["datatype"] = term.datatype.value
    return binding


class QueryResult:
    """What `Vault.query` returns.

    Iterating gives a dict per row. Numbers and booleans are Python's, other literals and IRIs are
    strings, and an unbound variable is None. The triples of a CONSTRUCT or DESCRIBE are rows of
    `subject`, `predicate` and `object`. It is true if it has rows, or if an ASK holds.
    """

    def __init__(
        self,
        answer: Answer,
        prefixes: Mapping[str, str],
        titles: Mapping[str, str],
        hints: Sequence[str] = (),
    ):
        self.hints = list(hints)
        """If the query found nothing, why, as far as the graph can tell."""
        self._answer = answer
        self._prefixes = prefixes
        self._titles = titles
        self._table = as_table(answer)
        if isinstance(answer, list):
            self._table.rows.sort(key=lambda triple: tuple(map(str, triple)))
        if any(ox.Triple in map(type, row) for row in self._table.rows):
            raise Kg2rdfError(
                "The answer holds a triple term, which SPARQL 1.1 results cannot. Select its parts."
            )

    @property
    def kind(self) -> str:
        """`select`, `ask` or `graph`."""
        return {bool: "ask", list: "graph"}.get(type(self._answer), "select")

    @property
    def variables(self) -> list[str]:
        return list(self._table.variables)

    def __len__(self) -> int:
        return len(self._table.rows)

    def __bool__(self) -> bool:
        return self._answer is True or len(self) > 0

    def _rows(self, convert: Callable[[Any], Any]) -> Iterator[dict[str, Any]]:
        return (dict(zip(self._table.variables, map(convert, row), strict=True)) for row in self._table.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._rows(python_value)

    def _titled(self, term: Any) -> Any:
        if not isinstance(term, ox.NamedNode):
            return str(term) if isinstance(term, ox.BlankNode) else python_value(term)
        return self._titles.get(term.value) or prefixed(term.value, self._prefixes)

    def titled(self) -> list[dict[str, Any]]:
        """The rows for people: a note is its title, and any other IRI has its prefix."""
        return list(self._rows(self._titled))

    def __repr__(self) -> str:
        if self.kind == "ask":
            return f"<QueryResult: {json.dumps(self._answer)}>"
        return f"<QueryResult: {count(len(self), 'row')} of {', '.join(self.variables) or 'no variable'}>"

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from kg2rdf.core.export.html_table import as_html

        answer = self._answer if isinstance(self._answer, bool) else self._table
        return as_html(answer, "triple" if self.kind == "graph" else "row", self._titled, self.hints)

    def to_pandas(self, *, titles: bool = False) -> "pandas.DataFrame":
        """A typed column for each variable, or the one cell `ask`. With `titles`, IRIs are as in `titled`."""
        try:
            from kg2rdf.core.export.dataframe import as_dataframe
        except ImportError as error:
            raise Kg2rdfError(
                f"to_pandas() needs pandas ({error}). Install it with: pip install 'kg2rdf[pandas]'"
            ) from None
        table = self._table
        if isinstance(self._answer, bool):
            table = Solutions(["ask"], [(ox.Literal(self._answer),)])
        return as_dataframe(table, self._titled if titles else _csv_cell)

    def graph(self) -> "rdflib.Graph":
        """The triples of a CONSTRUCT or DESCRIBE."""
        from kg2rdf.core.store.reference import to_graph

        return to_graph(self._triples(), self._prefixes)

    def _triples(self) -> list[ox.Triple]:
        if not isinstance(self._answer, list):
            raise Kg2rdfError(
                "Only CONSTRUCT and DESCRIBE give a graph. Use table, json, csv or tsv for this query."
            )
        return self._answer

    def serialize(self, format: str = "json") -> str:
        """json, csv and tsv are the SPARQL 1.1 results formats; for a graph, json is JSON-LD."""
        choose("format", format, RESULT_FORMATS)
        variables, rows = self._table.variables, self._table.rows
        if format == "turtle" or (format == "json" and self.kind == "graph"):
            from kg2rdf.core.export.rdf import serialise

            syntax = "jsonld" if format == "json" else format
            return serialise({"": as_ntriples(self._triples())}, syntax, self._prefixes).decode()
        if format == "json":
            return json.dumps(self._document(), ensure_ascii=False) + "\n"
        if self.kind == "ask":
            return json.dumps(self._answer) + "\n"
        if format == "tsv":
            lines = [[f"?{name}" for name in variables], *([str(term or "") for term in row] for row in rows)]
            return "".join("\t".join(line) + "\n" for line in lines)
        from kg2rdf.core.export.spreadsheet import as_csv

        return as_csv(variables, (list(map(_csv_cell, row)) for row in rows)).decode()

    def _document(self) -> dict[str, Any]:
        if self.kind == "ask":
            return {"head": {}, "boolean": self._answer}
        bindings = [{name: term for name, term in row.items() if term} for row in self._rows(_binding)]
        return {"head": {"vars": self.variables}, "results": {"bindings": bindings}}
