"""What an analysis goes by beside the vault, so that the cache may keep its result."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from kg2rdf.core.store.named import NamedQuery, named_query, query_names
from kg2rdf.core.store.tokens import tokenise
from kg2rdf.session.cache.answers import remembered
from kg2rdf.session.cache.freshness import digest
from kg2rdf.session.snapshot import Snapshot

T = TypeVar("T")

_CHANGING = ("NOW", "RAND", "UUID", "BNODE")


@functools.cache
def _own_code() -> list[bytes]:
    return [digest(path.read_bytes()) for path in sorted(Path(__file__).parent.rglob("*.py"))]


def graph_queries() -> list[NamedQuery]:
    return [named_query(name) for name in query_names() if name.startswith("graph/")]


def _is_repeatable(query: NamedQuery) -> bool:
    """A keyword needs no space before it, as in FILTERNOW()."""
    return not any(token.kind == "word" and token.text.endswith(_CHANGING) for token in tokenise(query.text))


def remembered_analysis(
    snapshot: Snapshot, question: object, work: Callable[[], T], also: Iterable[NamedQuery] = ()
) -> T:
    """The result of `work`, which runs no queries but those under graph/ and `also`."""
    queries = [*graph_queries(), *also]
    texts = [(query.name, query.text) for query in queries]
    return remembered(
        snapshot, (question, texts, _own_code()), work, lambda: all(map(_is_repeatable, queries))
    )
