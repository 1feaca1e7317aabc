"""Reads the file to import. Nothing that it names is fetched or opened."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.core.store.rdffile import parse_rdf, read_source

Term = Any
"""An IRI, a blank node, a literal or a quoted triple."""
Properties = dict[str, list[Term]]
"""One subject's values, by the IRI of the property."""
Resources = dict[Term, Properties]

_FORMATS = {
    "turtle": ox.RdfFormat.TURTLE,
    "jsonld": ox.RdfFormat.JSON_LD,
    "nt": ox.RdfFormat.N_TRIPLES,
    "nq": ox.RdfFormat.N_QUADS,
    "trig": ox.RdfFormat.TRIG,
    "rdfxml": ox.RdfFormat.RDF_XML,
}
_WHAT = "file to import"
_DEEPEST = 200
_VANN = "http://purl.org/vocab/vann/"


class Source(NamedTuple):
    resources: Resources
    """Every distinct statement of every graph in the file, by subject, in the file's order."""
    prefixes: dict[str, str]
    lost: list[tuple[str, str]]
    """The property of each statement that could not be read, and the reason."""


def _check_json(text: str, path: Path) -> None:
    too_deep = Kg2rdfError(f"This nests over {_DEEPEST} levels deep. Flatten it, or use Turtle.", path)
    try:
        level = [json.loads(text, parse_int=str)]
    except json.JSONDecodeError as error:
        raise Kg2rdfError(
            f"This is not valid JSON: {error.msg}. Mend it there.", path, error.lineno
        ) from None
    except RecursionError:
        raise too_deep from None
    for _ in range(_DEEPEST):
        objects = [item for item in level if isinstance(item, dict)]
        for named in (item.get(key) for item in objects for key in ("@context", "@import")):
            for context in named if isinstance(named, list) else [named]:
                if isinstance(context, str):
                    at = text.find(json.dumps(context))
                    raise Kg2rdfError(
                        f'The context "{context}" is in another document, and an import fetches nothing. '
                        "Put that document's @context object in its place.",
                        path,
                        text.count("\n", 0, at) + 1 if at >= 0 else None,
                    )
        lists = [item for item in level if isinstance(item, list)]
        level = [inner for items in (*lists, *map(dict.values, objects)) for inner in items]
        if not level:
            return
    raise too_deep


def _own_namespace(resources: Resources, header: str) -> str:
    """That of most resources, however the file abbreviates it, if `header` is that namespace or lies in it."""
    iris = (subject.value for subject in resources if isinstance(subject, ox.NamedNode))
    namespaces = Counter(re.sub(r"[^/#]+$", "", iri) for iri in iris)
    namespace = namespaces.most_common(1)[0][0] if namespaces else ""
    return namespace if header.startswith(namespace) or header == namespace[:-1] else ""


def _preferred_prefixes(resources: Resources) -> dict[str, str]:
    """Those that the file recommends in VANN's terms."""
    preferred = {}
    for subject, found in resources.items():
        if name := first_text(found, f"{_VANN}preferredNamespacePrefix").strip():
            stated = found.get(f"{_VANN}preferredNamespaceUri", ())
            texts = (term.value for term in stated if isinstance(term, ox.Literal | ox.NamedNode))
            preferred[name] = next(texts, "") or _own_namespace(resources, subject.value)
    return preferred


def read_file(path: Path, format: str | None) -> Source:
    text, syntax = read_source(path, _WHAT, _FORMATS[choose("format", format, _FORMATS)] if format else None)
    if syntax == ox.RdfFormat.JSON_LD:
        _check_json(text, path)
    elif syntax == ox.RdfFormat.N3:  # what a formula quotes is not stated, so it must not become a note
        syntax = ox.RdfFormat.TURTLE
    remedy = "Mend it, or name its syntax with --format."
    triples, prefixes, lost = parse_rdf(
        text, syntax, path, _WHAT, remedy=remedy, notice=progress.notice, may_lose=True
    )
    resources: Resources = {}
    for triple in dict.fromkeys(triples):
        resources.setdefault(triple.subject, {}).setdefault(triple.predicate.value, []).append(triple.object)
    preferred = {name: iri for name, iri in _preferred_prefixes(resources).items() if name not in prefixes}
    return Source(resources, prefixes | preferred, lost)


def literals(properties: Properties, predicate: str) -> list[ox.Literal]:
    return [term for term in properties.get(predicate, ()) if isinstance(term, ox.Literal)]


def first_text(properties: Properties, predicate: str) -> str:
    return next((term.value for term in literals(properties, predicate)), "")
