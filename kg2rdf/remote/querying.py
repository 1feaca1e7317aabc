"""`query --endpoint`: the queries that run on a vault, run on its graph in a store."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import prefixes as prefixes_of
from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.store.dataset import Answer, Solutions
from kg2rdf.core.store.named import find_name
from kg2rdf.core.store.sparql import QueryError, outline, refuse_service, syntax_error
from kg2rdf.remote.addresses import checked_graph, checked_url, default_graph
from kg2rdf.remote.answering import RemoteGraph
from kg2rdf.remote.connection import TIMEOUT_SECONDS, Connection
from kg2rdf.remote.endpoint import Endpoint
from kg2rdf.remote.parameters import resolved
from kg2rdf.remote.scope import Scope, scope_of
from kg2rdf.session.querying import final_text, find_query
from kg2rdf.session.vault import Vault

_TITLES_A_REQUEST = 1000


def _check(text: str, prefixes: Mapping[str, str], allow_service: bool) -> list[str]:
    """Its variables. Only a SPARQL 1.1 query is sent: some stores run an update that comes as one."""
    if allow_service:  # parsing also starts the query, which must not call the service from here
        for word in re.finditer(r"(?i)(?<![\w?$:])SERVICE(\s+SILENT)?(?![\w:-])", outline(text)):
            text = text[: word.start()] + "GRAPH".ljust(len(word[0])) + text[word.end() :]
    refuse_service(text, prefixes)
    try:
        empty = ox.Store().query(text, prefixes=dict(prefixes))
    except SyntaxError as error:
        raise syntax_error(text, str(error)) from None
    except UnicodeError:
        raise QueryError("The query is not valid Unicode. Save it as UTF-8.") from None
    except RuntimeError:  # a function that only the store knows
        return []
    return [variable.value for variable in empty.variables] if isinstance(empty, ox.QuerySolutions) else []


def _in_order(answer: Answer, variables: list[str]) -> Answer:
    """Stores differ in how they order the columns of `SELECT *`."""
    if not isinstance(answer, Solutions) or sorted(variables) != sorted(answer.variables):
        return answer
    places = [answer.variables.index(name) for name in variables]
    return Solutions(variables, [tuple(row[place] for place in places) for row in answer.rows])


def _titles(endpoint: Endpoint, answer: Answer, scope: Scope) -> dict[str, str]:
    rows: Any = answer.rows if isinstance(answer, Solutions) else answer if isinstance(answer, list) else ()
    vocabularies = tuple(start for name, start in endpoint.prefixes.items() if name != "note")
    iris = {term for row in rows for term in row if type(term) is ox.NamedNode}
    notes = [iri for iri in iris if ";" not in iri.value and not iri.value.startswith(vocabularies)]
    titles: dict[str, str] = {}
    for start in range(0, len(notes), _TITLES_A_REQUEST):
        titles |= dict(
            endpoint.select("titles", {"note": notes[start : start + _TITLES_A_REQUEST]}, scope.default)
        )
    return titles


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
    found, prefixes = find_query(query), prefixes_of(vault.session.settings().base)
    graphs = list(dict.fromkeys(map(checked_graph, [graph] if isinstance(graph, str) else graph)))
    shipped = find_name(found.name) == found.name
    try:
        variables = _check(found.text, prefixes, allow_service)
    except QueryError as error:
        raise QueryError(error.message, found.name or None, error.line) from None
    with Connection(timeout) as connection:
        endpoint = Endpoint(connection, checked_url(url), prefixes)
        scope = scope_of(endpoint, found.text, graphs, default_graph(vault.root), shipped)
        graph_there = RemoteGraph(endpoint, scope)
        text = final_text(
            found, resolved(endpoint, scope.default, found, parameters or {}), graph_there.select
        )
        answer = _in_order(graph_there.shipped(text) if shipped else graph_there.users(text), variables)
        return QueryResult(answer, prefixes, _titles(endpoint, answer, scope))
