"""The error for a fault at one place in a query's text."""

from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.core.store.tokens import origin_of


class Fault(NamedTuple):
    offset: int
    reason: str
    is_scope: bool = False
    """Whether the grammar is kept, and a variable or a prefix is used where neither engine can give it a value."""


def error_at(query: str, fault: Fault, verdict: str = "does not parse") -> QueryError:
    """With the line shown, and a mark under the place."""
    line, start = query.count("\n", 0, fault.offset) + 1, query.rfind("\n", 0, fault.offset) + 1
    first = max(start, fault.offset - 59)
    shown = "".join(c if c.isprintable() else " " for c in query[first : first + 100].partition("\n")[0])
    return QueryError(
        f"The query {verdict} at line {line}, column {fault.offset - start + 1}: {fault.reason}"
        f"\n  {shown}\n  {' ' * (fault.offset - first)}^",
        origin_of(query),
        line,
    )


def on_line(error: Kg2rdfError, line: int) -> str:
    """Its message, for a query that stands inside a file, where the fault is on this line."""
    return error.message.replace(f" at line {error.line}, column ", f" at line {line}, column ", 1)
