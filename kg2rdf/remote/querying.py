"""`query --endpoint`: the queries that run on a vault, run on its graph in a store."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import compact
from kg2rdf.base.terms import prefixes as prefixes_of
from kg2rdf.core.contents.terms import OF_THIS_COPY, graphs_for
from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.model import compile_model
from kg2rdf.core.store.dataset import Answer, Solutions, iris_of
from kg2rdf.core.store.guards import check_syntax
from kg2rdf.core.store.named import find_name
from kg2rdf.core.store.sparql import iris_in
from kg2rdf.remote.addresses import checked_graph, checked_url, default_graph
from kg2rdf.remote.answering import RemoteGraph
from kg2rdf.remote.connection import TIMEOUT_SECONDS, Connection
from kg2rdf.remote.endpoint import Endpoint
from kg2rdf.remote.parameters import resolved
from kg2rdf.remote.scope import Scope, scope_of
from kg2rdf.session.querying import final_text, find_query, hints_for
from kg2rdf.session.vault import Vault

_TITLES_A_REQUEST = 1000


def _in_order(answer: Answer, variables: list[str]) -> Answer:
    """Stores differ in how they order the columns of `SELECT *`."""
    if not isinstance(answer, Solutions) or sorted(variables) != sorted(answer.variables):
        return answer
    places = [answer.variables.index(name) for name in variables]
    return Solutions(variables, [tuple(row[place] for place in places) for row in answer.rows])


def _titles(endpoint: Endpoint, answer: Answer, scope: Scope) -> dict[str, str]:
    vocabularies = tuple(start for name, start in prefixes_of().items() if name != "note")
    notes = [ox.NamedNode(i) for i in iris_of(answer) if ";" not in i and not i.startswith(vocabularies)]
    titles: dict[str, str] = {}
    for start in range(0, len(notes), _TITLES_A_REQUEST):
        batch = notes[start : start + _TITLES_A_REQUEST]
        titles |= dict(endpoint.select("titles", {"note": batch}, scope.default))
    return titles


def _prefixes(settings: Settings) -> dict[str, str]:
    """A store can be asked whatever state the ontology here is in."""
    try:
        if settings.ontology or settings.contexts:
            return compile_model(settings).prefixes(settings.base)
    except Kg2rdfError as error:
        progress.notice(f"Only the standard prefixes are known: {error}")
    return prefixes_of(settings.base)


def _on_contents(endpoint: Endpoint, scope: Scope, named: set[str]) -> Iterator[str]:
    if unpushed := [compact(iri) for iri in OF_THIS_COPY if iri in named]:
        yield f"No push has {' or '.join(unpushed)}. Ask the notes themselves, without --endpoint."
    elif graphs_for(named) and not endpoint.select("some-contents", graphs=scope.default):
        yield "The store has no tasks, sections, canvases or other contents. `push --with-contents` sends them."


def query(
    vault: Vault,
    url: str,
    query: str | os.PathLike[str],
    parameters: Mapping[str, Any] | None = None,
    *,
    graph: str | Sequence[str] = (),
    allow_service: bool = False,
    timeout: float = TIMEOUT_SECONDS,
) -> QueryResult:
    """Like `Vault.query`, on the SPARQL endpoint at `url`. No note is read: the vault gives only defaults."""
    found, settings = find_query(query, vault.session.settings), vault.session.settings()
    prefixes = _prefixes(settings)
    if settings.data:
        progress.notice("Outside data is never pushed, so the store answers without the files under `data`.")
    graphs = list(dict.fromkeys(map(checked_graph, [graph] if isinstance(graph, str) else graph)))
    shipped = find_name(found.name) == found.name
    # Only a SPARQL 1.1 query is sent: some stores run an update that comes as one.
    variables = check_syntax(found.text, prefixes, allow_service, patterns=False)
    with Connection(timeout) as connection:
        endpoint = Endpoint(connection, checked_url(url), prefixes)
        scope = scope_of(endpoint, found.text, graphs, default_graph(vault.root), shipped)
        remote_graph = RemoteGraph(endpoint, scope)
        given = resolved(endpoint, scope.default, found, parameters or {})
        for notice in _on_contents(endpoint, scope, iris_in(found.text, prefixes)):
            progress.notice(notice)
        text = final_text(found, given, remote_graph.select, settings)
        ask = remote_graph.answer_shipped_query if shipped else remote_graph.answer_users_query
        answer = _in_order(ask(text), variables)
        hints = []
        if scope.default and not scope.named:  # the rest of a store may be far too large to look through
            probe = partial(endpoint.answer, graphs=scope.default)
            hints = hints_for(found, text, answer, probe, prefixes, settings)
        return QueryResult(answer, prefixes, _titles(endpoint, answer, scope), hints)
