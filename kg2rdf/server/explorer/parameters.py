"""Refuses a parameter that a view does not take, since leaving it out would show plausible wrong rows."""

from collections.abc import Collection

from starlette.requests import Request

from kg2rdf.base.errors import Kg2rdfError, did_you_mean


def refuse_others(
    request: Request, single: Collection[str], repeated: Collection[str] = (), prefix: str | None = None
) -> None:
    """Any name that starts with `prefix` is taken too."""
    known = [*single, *repeated]
    for name in request.query_params:
        if name not in known and not (prefix and name.startswith(prefix)):
            hint = did_you_mean(name, known) or f" It takes: {', '.join(known)}."
            raise Kg2rdfError(f'This page has no parameter "{name}".{hint}')
        if name not in repeated and len(request.query_params.getlist(name)) > 1:
            raise Kg2rdfError(f'"{name}" is given twice. Keep one.')
