"""The answer to a query of the editor: as a table with titles and links, or as a file."""

from itertools import islice
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.query_fields import Choices, checked_parameters
from kg2rdf.server.explorer.remedies import for_the_page
from kg2rdf.server.explorer.rendering.web import is_web_address
from kg2rdf.session.sandbox.queries import answer, client_query, on_outside_data
from kg2rdf.session.vault import Vault

MOST_ROWS = 1000
_LONGEST_CELL = 10_000


def _result(vault: Vault, text: str, choices: Choices) -> QueryResult:
    if not text.strip():
        raise Kg2rdfError("The query is empty. Write one, or choose a named query.")
    try:
        query = client_query(text, vault.session.settings)
        parameters = vault.session.read(lambda snapshot: checked_parameters(snapshot, query, choices))
        return answer(vault, text, parameters, choices.infer, choices.as_of)
    except Kg2rdfError as error:
        raise Kg2rdfError(for_the_page(error.message), error.path, error.line) from None


def _cell(iris: Iris, value: Any, shown: Any) -> str | Json:
    # As text: JSON has no NaN, and JavaScript rounds a long integer.
    text = "" if shown is None else str(shown).lower() if isinstance(shown, bool) else str(shown)
    if len(text) > _LONGEST_CELL:
        return f"{text[:_LONGEST_CELL]}… (cut from {len(text):,} characters; the download has them all)"
    if not isinstance(value, str):
        return text
    if value != shown and iris.is_own(value):
        path = iris.owner(value)
        return {"title": text, "path": path} if path or value.startswith(iris.missing("")) else text
    return {"title": text, "href": value} if is_web_address(value) else text


def table(vault: Vault, text: str, parameters: dict[str, str], infer: bool, as_of: str | None) -> Json:
    with progress.overheard() as heard:
        result = _result(vault, text, Choices(parameters, infer, as_of))
    iris, notices = vault.session.read(lambda now: (now.iris, on_outside_data(now, infer)))
    rows = zip(islice(result, MOST_ROWS), result.titled(), strict=False)
    return {
        "kind": result.kind,
        "holds": bool(result),
        "count": len(result),
        "hints": [for_the_page(hint) for hint in dict.fromkeys([*result.hints, *notices, *heard])],
        "variables": result.variables,
        "rows": [[_cell(iris, values[name], shown[name]) for name in values] for values, shown in rows],
    }


def download(vault: Vault, text: str, parameters: dict[str, str], infer: bool, as_of: str | None) -> str:
    result = _result(vault, text, Choices(parameters, infer, as_of))
    return result.serialize("turtle" if result.kind == "graph" else "csv")
