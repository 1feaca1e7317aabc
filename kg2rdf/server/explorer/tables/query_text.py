"""Writes the SPARQL of a table, for the store to run and for people to read and change."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence

import pyoxigraph as ox

from kg2rdf.base.text import without_accents
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.core.store.tokens import iri_tokens, substitute
from kg2rdf.core.store.wording import in_query
from kg2rdf.server.explorer.tables.accents import plain_in_sparql
from kg2rdf.server.explorer.tables.columns import (
    DATE,
    DECLARED_TEXT,
    DURATION,
    IN_MAPPING_IRI,
    INSTANT,
    LINK,
    MAPPING,
    NUMBER,
    TITLE,
    Column,
)
from kg2rdf.server.explorer.tables.filters import Condition, as_number

_NO_MAPPING = f"FILTER (isLiteral(?value) || !CONTAINS(STR(?value), {as_sparql(IN_MAPPING_IRI)}))"
"""The keys of a mapping have columns of their own."""
_BY_TITLE = "FILTER NOT EXISTS { ?value rdfs:label [] }  # a note goes by its title or file name"
_FILE_NAME = 'REPLACE(STR(?value), "^([^:]*/)?([^/]+)[.]md$", "$2")'
_OWN_VARIABLES = ("note", "path", "title", "type", "own", "value", "label", "text", "number", "kind", "key")


def _block(opening: str, lines: Iterable[str]) -> list[str]:
    return [f"{opening} {{".lstrip(), *(f"  {line}" for line in lines), "}"]


def _variables(columns: Sequence[Column]) -> list[str]:
    taken = list(_OWN_VARIABLES)
    for column in columns:
        name = re.sub(r"[^A-Za-z0-9]+", "_", without_accents(column.name)).strip("_") or "column"
        while name in taken or re.fullmatch(r"value[0-9]+", name):
            name += "_"
        taken.append(name)
    return [f"?{name}" for name in taken[len(_OWN_VARIABLES) :]]


def _in_order(text: str) -> str:
    """Pads numbers with zeros, so that "Part 2" sorts before "Part 10"."""
    return f'REPLACE(REPLACE({text}, "([0-9]+)", "00000$1"), "0*([0-9]{{6,}})", "$1")'


class TableQuery:
    """Gives each note of a type once. Users' text enters it only as literals."""

    def __init__(self, prefixes: Mapping[str, str], membership: Sequence[str], title: Column):
        self._prefixes, self._lines = prefixes, list(membership)
        self._sorting: list[str] = []
        self._numbers = itertools.count(1)
        self._title = _in_order(plain_in_sparql("?title", title.accented))
        self._order = f"{self._title} ?path"

    def _path(self, columns: Sequence[Column]) -> str:
        paths = (map(ox.NamedNode, path) for column in columns for path in column.paths)
        return "|".join("/".join(in_query(step, self._prefixes) for step in path) for path in paths)

    def _values(self, column: Column) -> list[str]:
        """Binds ?value, and ?text to what a cell shows of it."""
        lines = [f"?note {self._path([column])} ?value .", *[_NO_MAPPING] * (MAPPING in column.kinds)]
        if LINK not in column.kinds:
            return [*lines, "BIND (STR(?value) AS ?text)"]
        return [
            *lines,
            "OPTIONAL { ?value rdfs:label ?label }",
            "BIND (STR(COALESCE(?label, ?value)) AS ?text)",
        ]

    def keep(self, columns: Sequence[Column], condition: Condition) -> None:
        """Only the notes for which the condition holds in one of these columns."""
        # With OPTIONAL or BIND in it, Oxigraph would run the EXISTS as a scan for each note.
        kinds, path = {kind for column in columns for kind in column.kinds}, self._path(columns)
        lines = [
            f"?note ({path})/(rdfs:label|kg:path)? ?value ." if LINK in kinds else f"?note {path} ?value ."
        ]
        text = _FILE_NAME if LINK in kinds else "STR(?value)"
        plain = plain_in_sparql(text, {letter for column in columns for letter in column.accented})
        if test := substitute(condition.test, {"?text": text, "?plain": plain}):
            lines.append(f"FILTER ({test})")
        lines += [_NO_MAPPING] * (MAPPING in kinds) + [_BY_TITLE] * (LINK in kinds)
        # A variable of its own, or the editor's hints would take the test for one of every column.
        own = {"?value": f"?value{next(self._numbers)}"}
        lines = [substitute(line, own) for line in lines]
        self._lines += _block("FILTER NOT EXISTS" if condition.is_negated else "FILTER EXISTS", lines)

    def sort(self, column: Column, descending: bool) -> None:
        """Numbers and dates, durations and then text, whatever the direction, and last the notes with no value."""
        direction = "DESC" if descending else "ASC"
        if column.name == TITLE:
            self._order = f"{direction}({self._title}) ?path"
            return
        lines, present = self._values(column), []
        if INSTANT in column.kinds and column.kinds.isdisjoint((NUMBER, DATE)):
            present.append(("isLiteral(?value) && DATATYPE(?value) = xsd:dateTime", "?value"))
        elif column.kinds != {DURATION} and DECLARED_TEXT not in column.kinds:
            lines.append(f"BIND ({as_number(column.kinds)} AS ?number)")
            present.append(("BOUND(?number)", "?number"))
        if DURATION in column.kinds:
            present.append(("isLiteral(?value) && DATATYPE(?value) = xsd:duration", "?value"))
        rank, key = str(len(present)), _in_order(plain_in_sparql("?text", column.accented))
        for number, (test, value) in reversed(list(enumerate(present))):
            rank, key = f"IF({test}, {number}, {rank})", f"IF({test}, {value}, {key})"
        lines += [f"BIND ({key} AS ?key)", f"BIND ({rank} AS ?kind)"]
        order = f"?kind {direction}(?key) {direction}(?text)"  # the text orders the dates of one year
        self._sorting = [
            "# Of several values, the one that sorts first counts",
            *_block("OPTIONAL", lines),
        ]
        self._order = f"(!BOUND(?key)) {order} {self._title} ?path"

    def text(self, columns: Sequence[Column] = ()) -> str:
        """The columns add no row and take none away, so the table runs it without them."""
        variables = _variables(columns)
        # A subquery, so that the filters run once for each note and not for each of its values.
        chosen = _block("SELECT DISTINCT ?note ?path ?title", self._lines)
        lines = [*_block("", chosen), *self._sorting]
        lines += ["# The columns"] * bool(columns)
        for column, variable in zip(columns, variables, strict=True):
            head = f'SELECT ?note (GROUP_CONCAT(DISTINCT ?text; separator=", ") AS {variable})'
            lines += _block("OPTIONAL", [head, f"{{ {' '.join(self._values(column))} }} GROUP BY ?note"])
        select = " ".join(["SELECT DISTINCT ?note", *variables, "WHERE"])
        body = "\n".join([*_block(select, lines), f"ORDER BY {self._order}\n"])
        used = {token.text.partition(":")[0] for token in iri_tokens(body)}
        return (
            "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in self._prefixes.items() if name in used)
            + body
        )
