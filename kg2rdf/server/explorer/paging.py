"""Cuts a long list into pages."""

from collections.abc import Sequence
from typing import TypeVar

from starlette.requests import Request

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.server.explorer.routing import whole_number

T = TypeVar("T")


def page_number(request: Request) -> int:
    if (page := whole_number(request, "page", 1)) < 1:
        raise Kg2rdfError("The first page is page=1.")
    return page


def one_page(items: Sequence[T], page: int, size: int) -> tuple[Sequence[T], dict[str, int]]:
    """Past the end it gives the last page, since an edit may shorten the list that somebody is reading."""
    pages = max(1, -(-len(items) // size))
    start = (min(page, pages) - 1) * size
    shown = items[start : start + size]
    place = {"page": min(page, pages), "pages": pages, "first": start + 1, "last": start + len(shown)}
    return shown, place | {"count": len(items)}
