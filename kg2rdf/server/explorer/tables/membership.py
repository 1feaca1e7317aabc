"""Says in SPARQL which notes have a type."""

from collections.abc import Iterable, Iterator
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import ASSERTED, KG, type_iri
from kg2rdf.core.store.dataset import as_table
from kg2rdf.core.store.named import package_query
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.core.store.wording import in_query
from kg2rdf.server.explorer.tables.members import VaultType, VaultTypes

_HAS_KG_TYPE = '?note kg:type ?own FILTER (DATATYPE(?own) != rdf:JSON && STR(?own) != "")'


def _union(patterns: Iterable[str]) -> list[str]:
    first, *rest = patterns
    return [f"{{ {first} }}", *(f"UNION {{ {pattern} }}" for pattern in rest)]


def _stated(types: VaultTypes, kind: VaultType) -> Iterator[str]:
    """A pattern for each way in which the notes come by the type, with the spellings that they use."""
    snapshot = types.snapshot
    query = package_query("server/explorer", "stated-type-values")
    answer = snapshot.dataset(False).query(query, {"field": types.type_field}, graphs=[ASSERTED])
    is_in_schema = types.ontology.has_schema and kind.name in types.ontology.node_types
    classes = set(map(type_iri, types.with_subtypes(kind.name))) if is_in_schema else set()
    rows: list[Any] = as_table(answer).rows
    chosen = grouped(
        (way, in_query(value, snapshot.prefixes))
        for way, value in rows
        if value.value in kind.spellings or (way.value.startswith(KG) and type_iri(value.value) in classes)
    )
    unused = ox.NamedNode(f"{KG}{'matchedType' if is_in_schema else 'type'}"), [as_sparql(kind.name)]
    for way, values in sorted(chosen.items(), key=str) or [unused]:
        pattern = (
            f"VALUES ?type {{ {' '.join(sorted(values))} }} ?note {in_query(way, snapshot.prefixes)} ?type"
        )
        yield f"{pattern} MINUS {{ {_HAS_KG_TYPE} }}" if way == types.type_field else pattern


def membership(types: VaultTypes, kind: VaultType, inferred: bool) -> list[str]:
    """Lines that bind ?note, ?path and ?title."""
    snapshot = types.snapshot

    def written(pattern: str) -> str:
        """Notes that are the same share their titles and fields, and outside data can add more."""
        return f"GRAPH <{ASSERTED}> {{ {pattern} }}" if inferred or snapshot.settings.data else pattern

    named = written("?note kg:path ?path ; rdfs:label ?title .")
    if kind.name:
        ways = list(map(written, _stated(types, kind)))
        if inferred and kind.name in types.ontology.node_types:
            ways.append(f"?note a {in_query(ox.NamedNode(type_iri(kind.name)), snapshot.prefixes)}")
        lines = ["# The notes that have the type", *_union(ways), named]
    else:
        field = f"?note {in_query(types.type_field, snapshot.prefixes)} ?type"
        ways = [_HAS_KG_TYPE, "?note kg:matchedType ?type", f"{field} FILTER isLiteral(?type)"]
        ways.append(f'{field} . ?type rdfs:label ?label FILTER (LANG(?label) = "")')
        lines = ["# The notes that have no type", named, *(f"MINUS {{ {written(way)} }}" for way in ways)]
    return [*lines, "MINUS { { ?note a kg:Template } UNION { ?note a kg:ExcludedNote } }"]
