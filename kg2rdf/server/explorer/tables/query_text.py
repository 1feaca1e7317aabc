"""Writes the SPARQL of a table, for the store to run and for people to read and change."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import ASSERTED, KG, prefixed, type_iri
from kg2rdf.base.text import without_accents
from kg2rdf.core.store.dataset import as_table
from kg2rdf.core.store.named import package_query
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.core.store.tokens import iri_tokens
from kg2rdf.server.explorer.tables.columns import (
    DATE,
    DURATION,
    IN_MAPPING_IRI,
    LINK,
    MAPPING,
    NUMBER,
    TITLE,
    Column,
)
from kg2rdf.server.explorer.tables.filters import AFTER_DURATION, STARTS_AS_DATE, Condition
from kg2rdf.server.explorer.tables.members import VaultType, VaultTypes

_IS_PLAIN_NAME = re.compile(r"\w+:[A-Za-z_][A-Za-z0-9_-]*").fullmatch
_HAS_KG_TYPE = '?note kg:type ?own FILTER (DATATYPE(?own) != rdf:JSON && STR(?own) != "")'
_OWN_VARIABLES = ("note", "path", "title", "type", "own", "value", "label", "text", "kind", "key")


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _block(opening: str, lines: Iterable[str]) -> list[str]:
    return [f"{opening} {{", *_indented(lines), "}"]


def _union(patterns: Iterable[str]) -> list[str]:
    first, *rest = patterns
    return [f"{{ {first} }}", *(f"UNION {{ {pattern} }}" for pattern in rest)]


def _variables(columns: Sequence[Column]) -> list[str]:
    taken = list(_OWN_VARIABLES)
    for column in columns:
        name = re.sub(r"[^A-Za-z0-9]+", "_", without_accents(column.name)).strip("_") or "column"
        while name in taken:
            name += "_"
        taken.append(name)
    return [f"?{name}" for name in taken[len(_OWN_VARIABLES) :]]


class TableQuery:
    """Gives each note of a type once. Users' text enters it only as literals."""

    def __init__(self, types: VaultTypes, kind: VaultType, inferred: bool):
        self._types, self._prefixes = types, types.snapshot.prefixes
        self._lines = self._members(kind, inferred)
        self._order = "LCASE(?title) ?path"

    def _term(self, term: Any) -> str:
        short = "" if isinstance(term, ox.Literal) else prefixed(term.value, self._prefixes)
        return short if _IS_PLAIN_NAME(short) else as_sparql(term)

    def _stated(self, kind: VaultType) -> Iterator[str]:
        """A pattern for each way in which the notes come by the type, with the spellings that they use."""
        types, snapshot = self._types, self._types.snapshot
        query = package_query("server/explorer", "stated-type-values")
        answer = snapshot.dataset(False).query(query, {"field": types.type_field}, graphs=[ASSERTED])
        is_in_schema = types.ontology.has_schema and kind.name in types.ontology.node_types
        classes = set(map(type_iri, types.with_subtypes(kind.name))) if is_in_schema else set()
        rows: list[Any] = as_table(answer).rows
        chosen = grouped(
            (way, self._term(value))
            for way, value in rows
            if value.value in kind.spellings
            or (way.value.startswith(KG) and type_iri(value.value) in classes)
        )
        unused = ox.NamedNode(f"{KG}{'matchedType' if is_in_schema else 'type'}"), [as_sparql(kind.name)]
        for way, values in sorted(chosen.items(), key=str) or [unused]:
            pattern = f"VALUES ?type {{ {' '.join(sorted(values))} }} ?note {self._term(way)} ?type"
            yield f"{pattern} MINUS {{ {_HAS_KG_TYPE} }}" if way == types.type_field else pattern

    def _members(self, kind: VaultType, inferred: bool) -> list[str]:
        snapshot = self._types.snapshot

        def written(pattern: str) -> str:
            """Notes that are the same share their titles and fields, and outside data can add more."""
            return f"GRAPH <{ASSERTED}> {{ {pattern} }}" if inferred or snapshot.settings.data else pattern

        named = written("?note kg:path ?path ; rdfs:label ?title .")
        if kind.name:
            ways = list(map(written, self._stated(kind)))
            if inferred and kind.name in self._types.ontology.node_types:
                ways.append(f"?note a {self._term(ox.NamedNode(type_iri(kind.name)))}")
            lines = ["# The notes that have the type", *_union(ways), named]
        else:
            field = f"?note {self._term(self._types.type_field)} ?type"
            ways = [_HAS_KG_TYPE, "?note kg:matchedType ?type", f"{field} FILTER isLiteral(?type)"]
            ways.append(f'{field} . ?type rdfs:label ?label FILTER (LANG(?label) = "")')
            lines = ["# The notes that have no type", named, *(f"MINUS {{ {written(way)} }}" for way in ways)]
        return [*lines, "MINUS { { ?note a kg:Template } UNION { ?note a kg:ExcludedNote } }"]

    def _values(self, columns: Sequence[Column]) -> list[str]:
        """Binds ?value, and ?text to what a cell shows of it."""
        paths = ("/".join(self._term(ox.NamedNode(step)) for step in p) for one in columns for p in one.paths)
        kinds = {kind for column in columns for kind in column.kinds}
        lines = [f"?note {'|'.join(paths)} ?value ."]
        if MAPPING in kinds:  # its keys have columns of their own
            lines.append(f"FILTER (isLiteral(?value) || !CONTAINS(STR(?value), {as_sparql(IN_MAPPING_IRI)}))")
        if LINK not in kinds:
            return [*lines, "BIND (STR(?value) AS ?text)"]
        return [
            *lines,
            "OPTIONAL { ?value rdfs:label ?label }",
            "BIND (STR(COALESCE(?label, ?value)) AS ?text)",
        ]

    def keep(self, columns: Sequence[Column], condition: Condition) -> None:
        """Only the notes for which the condition holds in one of these columns."""
        lines = self._values(columns) + [f"FILTER ({condition.test})"] * bool(condition.test)
        if condition.is_negated:
            self._lines += ["# Less those with such a value", *_block("MINUS", lines)]
        else:
            self._lines += ["# Only those with such a value", *_block("FILTER EXISTS", lines)]

    def sort(self, column: Column, descending: bool) -> None:
        """Dates, numbers, durations and then text, whatever the direction, and last the notes with no value."""
        direction = "DESC" if descending else "ASC"
        if column.name == TITLE:
            self._order = f"{direction}(LCASE(?title)) ?path"
            return
        duration = AFTER_DURATION.format("?value")
        tests = {
            DATE: (STARTS_AS_DATE, "?text"),
            NUMBER: ("isNumeric(?value)", "?value"),
            DURATION: (f"COALESCE(isLiteral({duration}), false)", duration),
        }
        present = [tests[kind] for kind in tests if kind in column.kinds]
        rank, key = str(len(present)), "LCASE(?text)"
        for number, (test, value) in reversed(list(enumerate(present))):
            rank, key = f"IF({test}, {number}, {rank})", f"IF({test}, {value}, {key})"
        lines = [*self._values([column]), f"BIND ({rank} AS ?kind)", f"BIND ({key} AS ?key)"]
        self._lines += [
            "# Of several values, the one that sorts first counts",
            *_block("OPTIONAL", lines),
        ]
        self._order = f"(!BOUND(?kind)) ?kind {direction}(?key) LCASE(?title) ?path"

    def text(self, columns: Sequence[Column] = ()) -> str:
        """The columns add no row and take none away, so the table runs it without them."""
        lines, variables = list(self._lines), _variables(columns)
        lines += ["# The columns"] * bool(columns)
        for column, variable in zip(columns, variables, strict=True):
            head = f'SELECT ?note (GROUP_CONCAT(DISTINCT ?text; separator=", ") AS {variable})'
            lines += _block("OPTIONAL", [head, f"{{ {' '.join(self._values([column]))} }} GROUP BY ?note"])
        select = " ".join(["SELECT DISTINCT ?note", *variables, "WHERE"])
        body = "\n".join([*_block(select, lines), f"ORDER BY {self._order}\n"])
        used = {token.text.partition(":")[0] for token in iri_tokens(body)}
        return (
            "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in self._prefixes.items() if name in used)
            + body
        )
