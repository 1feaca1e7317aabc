"""A SELECT as the subquery of another, so that the engine sums up rows that would be slow to read."""

from collections.abc import Mapping, Sequence

from kg2rdf.core.store.guards import check_syntax, has_dataset_clause
from kg2rdf.core.store.tokens import prologue_of, splice


def can_nest(query: str, columns: Sequence[str], prefixes: Mapping[str, str]) -> bool:
    """Whether it has just these columns, and no FROM. Raises QueryError unless it is a query."""
    return check_syntax(query, prefixes) == list(columns) and not has_dataset_clause(query, prefixes)


def nested(query: str, projection: str, modifiers: str = "") -> str:
    """`SELECT projection { query } modifiers`. The query's lines keep their numbers."""
    start, end = len(prologue_of(query)), len(query)
    return splice(query, [(start, start, f"SELECT {projection} WHERE {{ "), (end, end, f"\n}} {modifiers}")])
