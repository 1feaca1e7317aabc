"""The explorer's data routes. Each view's module gives its own."""

from starlette.routing import Route

from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer import editor, neighbourhood, notes, overview, proofs, reports, searching, status


def data_routes(backend: Backend) -> list[Route]:
    modules = status, overview, searching, notes, proofs, neighbourhood, reports, editor
    return [route for module in modules for route in module.routes(backend)]
