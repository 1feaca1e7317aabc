"""Which of a store's graphs a query sees. Left to themselves, stores differ: none of them, or all."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.store.guards import has_dataset_clause
from kg2rdf.core.store.tokens import declared_prefixes, expand, tokenise
from kg2rdf.remote.addresses import LOCAL_GRAPHS, STAGING
from kg2rdf.remote.connection import Refused
from kg2rdf.remote.endpoint import Endpoint


@dataclass(frozen=True)
class Scope:
    default: Sequence[str] = ()
    """None leaves it to the store or the query."""
    named: Sequence[str] = ()


def _listed(vaults: Sequence[str]) -> str:
    more = f"\n  and {len(vaults) - 20:,} more" if len(vaults) > 20 else ""
    return "".join(f"\n  {name}" for name in vaults[:20]) + more


def _vault_graphs(endpoint: Endpoint) -> list[str]:
    found = (str(name) for (name,) in endpoint.select("vaults"))
    return sorted(name for name in found if not name.startswith((STAGING, LOCAL_GRAPHS)))


def _named_in(query: str, endpoint: Endpoint) -> list[str] | None:
    """The graphs that follow GRAPH, or None if it has no GRAPH."""
    names = [name for word, name in itertools.pairwise(tokenise(query)) if word.text == "GRAPH"]
    known = {**endpoint.prefixes, **declared_prefixes(query)}
    return [iri for name in names if (iri := expand(name, known))] if names else None


def scope_of(endpoint: Endpoint, query: str, asked: Sequence[str], own: str, needs_vault: bool) -> Scope:
    """The graphs `asked` for; else the vault's `own`; else the store's only vault; else the store's default."""
    if has_dataset_clause(query, endpoint.prefixes):
        if asked:
            raise Kg2rdfError("The query chooses its graphs with FROM, so it cannot go with --graph.")
        return Scope()
    for graph in asked:
        if not endpoint.answer("ASK { ?s ?p ?o }", [graph]):
            others = _vault_graphs(endpoint)
            hint = f"Its vaults are:{_listed(others)}" if others else "`kg2rdf push` makes one."
            raise Kg2rdfError(f"{endpoint.url} has no graph <{graph}>. {hint}")
    written = _named_in(query, endpoint)
    try:
        vaults = asked or _vault_graphs(endpoint)
    except Refused as refusal:
        if refusal.status != 400:  # a store without named graphs
            raise
        vaults = []
    if not vaults:
        if (
            needs_vault
            and not endpoint.answer("ASK { kg:Note ?p ?o }")
            and not endpoint.answer("ASK { ?s a kg:Note }")
        ):
            raise Kg2rdfError(f"{endpoint.url} holds no vault. Publish one with `kg2rdf push`.")
        return Scope()
    if local := [name for name in written or () if name.startswith(LOCAL_GRAPHS)]:
        raise Kg2rdfError(f"A pushed vault is one graph, so the store has no <{local[0]}>. Leave GRAPH out.")
    default = asked or ([own] if own in vaults else vaults)
    if not asked and own not in vaults and written is None:
        if len(vaults) > 1:
            raise Kg2rdfError(f"{endpoint.url} holds several vaults. Choose with --graph:{_listed(vaults)}")
        progress.notice(f"Querying <{vaults[0]}>, the only vault in the store.")
    return Scope(default, () if written is None else list(dict.fromkeys([*vaults, *written])))
