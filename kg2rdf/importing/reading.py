"""Reads the file to import. Nothing that it names is fetched or opened."""

import json
import re
from pathlib import Path
from typing import Any
from xml.parsers import expat

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.text import read_text
from kg2rdf.core.store.rdffile import stable_blank_nodes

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
_XML_START = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE|[\w:.-]+\s+[\w:.-]+\s*=)").match
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*["}]').match
_DEEPEST = 200


def _format_of(path: Path, text: str) -> str:
    """The content decides between the families, since `.owl`, `.rdf` and `.txt` files hold any of them."""
    ending = path.suffix[1:].lower()
    if _XML_START(text):
        return "rdfxml"
    if _JSON_START(text) or ending in ("json", "jsonld"):
        return "jsonld"
    return ending if ending in _FORMATS else "turtle"


def _check_xml(text: str, path: Path) -> None:
    """Expat gives the line, notices a file cut short, and refuses entities that multiply."""
    try:
        expat.ParserCreate().Parse(text, True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        raise Kg2rdfError(f"This is not valid XML: {reason}. Mend it there.", path, error.lineno) from None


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


def read_resources(path: Path, format: str | None) -> Resources:
    """Every distinct statement of every graph in the file, by subject, in the file's order."""
    if format:
        choose("format", format, _FORMATS)
    text = read_text(path, "file to import")
    syntax = _FORMATS[format or _format_of(path, text)]
    if syntax == ox.RdfFormat.RDF_XML:
        text = re.sub(r"\A(\s*)<\?xml\s[^>]*\?>", r"\1", text)  # it is decoded now, whatever it declared
        _check_xml(text, path)
    elif syntax == ox.RdfFormat.JSON_LD:
        _check_json(text, path)
    try:
        triples = stable_blank_nodes(ox.parse(text, syntax, base_iri=path.absolute().as_uri()), "b")
    except SyntaxError as error:
        reason = re.sub(r"^Parser error[^:]*: ", "", error.msg).rstrip(".")
        remedy = "Mend it, or name its syntax with --format."
        raise Kg2rdfError(
            f"This is not valid {syntax.name}: {reason}. {remedy}", path, error.lineno
        ) from None
    resources: Resources = {}
    for triple in dict.fromkeys(triples):
        resources.setdefault(triple.subject, {}).setdefault(triple.predicate.value, []).append(triple.object)
    return resources


def literals(properties: Properties, *predicates: str) -> list[ox.Literal]:
    return [term for name in predicates for term in properties.get(name, ()) if isinstance(term, ox.Literal)]


def first_text(properties: Properties, predicate: str) -> str:
    return next((term.value for term in literals(properties, predicate)), "")
