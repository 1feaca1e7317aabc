"""The IRIs that a user's query names: those of imported notes, and graphs that the dataset lacks."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, INFERRED, VOCABULARY
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.tokens import declared_prefixes, expand, graphs_in, iri_tokens, splice, tokenise


def _without_services(query: str) -> str:
    """With spaces in place of each SERVICE clause, whose IRIs are another store's."""
    tokens = tokenise(query)
    for index, word in enumerate(tokens):
        if word.text == "SERVICE":
            ends = (t.end for t in tokens[index:] if t.text == "}" and t.depth == word.depth)
            end = next(ends, len(query))
            query = query[: word.start] + " " * (end - word.start) + query[end:]
    return query


def with_imported_notes(query: str, dataset: Dataset, imported: Mapping[str, str]) -> str:
    """`query` with the note's IRI for each that a note was imported from, unless a triple has that one."""
    if not imported:
        return query
    local = _without_services(query)
    tokens, known = tokenise(local), {**dataset.prefixes, **declared_prefixes(local)}
    # These mean the IRI's text, or a datatype, and not the thing that it names.
    as_written = {b.start for a, b in pairwise(tokens) if a.text == "BASE"} | {
        c.start
        for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if (a.text, b.text) in (("STR", "("), ("^", "^"))
    }

    def is_used(iri: str) -> bool:
        term = ox.NamedNode(iri)
        patterns = ((term, None, None), (None, term, None), (None, None, term))
        return any(True for g in (ASSERTED, VOCABULARY) for one in patterns for _ in dataset.triples(g, *one))

    named = ((t, expand(t, known) or "") for t in iri_tokens(local) if t.start not in as_written)
    found = [(token, iri) for token, iri in named if iri in imported and not is_used(iri)]
    return splice(query, [(token.start, token.end, f"<{imported[iri]}>") for token, iri in found])


def graphs_named(query: str, prefixes: Mapping[str, str]) -> list[str]:
    """Those of its FROM, FROM NAMED and GRAPH."""
    return [iri for iris in graphs_in(_without_services(query), prefixes).values() for iri in iris]


def on_unknown_graphs(asked: Iterable[str], known: Iterable[str], has_vault: bool = True) -> list[str]:
    """A notice for each. No graph is ever fetched, so one that is not `known` is empty."""
    known = list(known)
    listed = ", ".join(f"<{iri}>" for iri in known)

    def remedy(iri: str) -> str:
        if iri.startswith(INFERRED) and INFERRED not in known:
            return " Ask again with inference on."
        return " To query an RDF file, give it with --data FILE and leave FROM and GRAPH out." * has_vault

    return [
        f"There is no graph <{iri}>, so it counts as empty. The graphs are {listed}.{remedy(iri)}"
        for iri in dict.fromkeys(asked)
        if iri not in known
    ]
