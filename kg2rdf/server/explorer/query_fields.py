"""The query editor's fields: which ones a query has, and what an address gives them."""

from functools import partial
from typing import NamedTuple

from starlette.requests import Request

from kg2rdf.analysis.computed import QueryRun
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.core.store.dataset import UNREASONED
from kg2rdf.core.store.named import NamedQuery, Parameter, unread_parameters
from kg2rdf.core.store.tokens import variables_in
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.remedies import for_the_page
from kg2rdf.server.explorer.routing import switch
from kg2rdf.session.querying import bindings_of, configured, on_unread_settings, to_day
from kg2rdf.session.snapshot import Snapshot

_OF_THE_ADDRESS = ("name", "query", "as-of", "no-infer", "too-long")
_NO_NOTE = "kg:none"
"""The default of a parameter without which a query finds nothing."""
_COMPUTED_FROM = {"hops": ("note",), "route": ("a", "b"), "ties": ("a",), "factors": ("a",)}
"""The notes without which these rows cannot be computed."""


class Choices(NamedTuple):
    parameters: dict[str, str]
    infer: bool
    as_of: str | None


def choices_of(request: Request) -> Choices:
    """Refuses what it does not understand, since rows that ignored a choice would look right."""
    given = request.query_params
    for key in given:
        if not key.startswith("p.") and key not in _OF_THE_ADDRESS:
            hint = (
                did_you_mean(key.lower(), _OF_THE_ADDRESS)
                or f' For the query\'s own ?{key}, write "p.{key}".'
            )
            raise Kg2rdfError(
                f'The address has "{key}", and this page takes name, query, p.NAME, as-of and no-infer.{hint}'
            )
        if len(given.getlist(key)) > 1:
            raise Kg2rdfError(f'The address has "{key}" more than once. Keep one.')
    # An empty one is a field that was left blank.
    parameters = {key[2:]: value for key, value in given.items() if key.startswith("p.") and value}
    return Choices(parameters, not switch(request, "no-infer"), given.get("as-of") or None)


def checked_parameters(snapshot: Snapshot, query: NamedQuery, choices: Choices) -> dict[str, str]:
    """With each note as its path. An error names the field that it is about."""
    kinds, found = {parameter.name: parameter.kind for parameter in query.parameters}, {}
    field = "As of"
    try:
        if choices.as_of:
            to_day(choices.as_of)
        for field, value in choices.parameters.items():
            found[field] = snapshot.names.find(value) if kinds.get(field) == "note" else value
            bindings_of(snapshot, query, {field: found[field]})
    except Kg2rdfError as error:
        if field in kinds or field == "As of":
            raise Kg2rdfError(f"{field}: {error}") from None
        hint = did_you_mean(field, kinds or variables_in(query.text))
        raise Kg2rdfError(f"{error}{hint}") from None
    return found


def _from_settings(snapshot: Snapshot, query: NamedQuery) -> Json:
    if not query.computed:
        return configured(query, snapshot.settings)
    select = partial(snapshot.dataset(infer=False).select, graphs=UNREASONED)
    return QueryRun(NoteGraph(select, snapshot), query).bindings


def fields_of(snapshot: Snapshot, query: NamedQuery) -> Json:
    notices = [*unread_parameters(query.text), *on_unread_settings(query.settings)]
    try:
        settings = _from_settings(snapshot, query)
    except Kg2rdfError as error:  # the text may be half typed, and still has its fields
        settings, notices = {}, [*notices, str(error)]
    needed = {name for rows in query.computed for name in _COMPUTED_FROM.get(rows, ())}

    def field(parameter: Parameter) -> Json:
        name, kind, default = parameter.name, parameter.kind, parameter.default
        if is_configured := kind != "note" and name in settings:
            values = settings[name] if isinstance(settings[name], tuple) else [settings[name]]
            default = " ".join(f'"{value}"' if isinstance(value, str) else str(value) for value in values)
        return {
            "name": name,
            "kind": kind,
            "description": for_the_page(parameter.description),
            "default": default,
            "configured": is_configured,
            "required": default == _NO_NOTE or (default is None and name in needed),
            "choices": sorted(set(snapshot.model.ontology.canonical.values())) if kind == "edge" else [],
        }

    by_name = {parameter.name: parameter for parameter in query.parameters}
    return {"fields": list(map(field, by_name.values())), "notices": notices}
