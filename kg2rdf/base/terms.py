"""The namespaces of the RDF model, and terms written in N-Triples syntax.

The mapping and the validator pass terms around as N-Triples text, which is cheap to build, hash and
send between processes. These functions are the only way that a user's text becomes such a term.
"""

import functools
import json
import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

KG = "urn:kg2rdf:core#"
REL = "urn:kg2rdf:edge#"
TYPE = "urn:kg2rdf:type#"
FIELD = "urn:kg2rdf:field#"
ITEM = "urn:kg2rdf:item#"
LINK_NAME = "urn:kg2rdf:link-name#"
PART = "urn:kg2rdf:part#"
SHAPE = "urn:kg2rdf:shape#"
DEFAULT_BASE = "urn:kg2rdf:note:"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SH = "http://www.w3.org/ns/shacl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"

ASSERTED = "urn:kg2rdf:graph:asserted"
INFERRED = "urn:kg2rdf:graph:inferred"
VOCABULARY = "urn:kg2rdf:graph:vocabulary"
SHAPES = "urn:kg2rdf:graph:shapes"
DATA = "urn:kg2rdf:graph:data"
CONTENTS = "urn:kg2rdf:graph:contents"
FILES = "urn:kg2rdf:graph:files"

A, FIRST, REST, NIL = (f"<{RDF}{name}>" for name in ("type", "first", "rest", "nil"))

Triple = tuple[str, str, str]

_PREFIXES = {
    "kg": KG,
    "rel": REL,
    "type": TYPE,
    "field": FIELD,
    "item": ITEM,
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "sh": SH,
    "skos": SKOS,
    "dcterms": "http://purl.org/dc/terms/",
    "prov": "http://www.w3.org/ns/prov#",
    "schema": "https://schema.org/",
    "cito": "http://purl.org/spar/cito/",
}


def prefixes(base: str = DEFAULT_BASE) -> dict[str, str]:
    """The prefixes that every query may use undeclared."""
    return {"note": base, **_PREFIXES}


def compact(iri: str, base: str = DEFAULT_BASE) -> str:
    """An IRI with its prefix, for people to read."""
    return prefixed(iri, prefixes(base))


def prefixed(iri: str, namespaces: Mapping[str, str]) -> str:
    """The same, with the prefixes of a dataset that has more than the standard ones."""
    for name, namespace in namespaces.items():
        if iri.startswith(namespace):
            return f"{name}:{iri[len(namespace) :]}"
    return iri


_NEEDS_ESCAPE = re.compile('[\x00-\x1f"\\\\\x7f\x85\u2028\u2029\ud800-\udfff]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def _escape(match: re.Match[str]) -> str:
    char = match[0]
    return _ESCAPES.get(char) or ("\ufffd" if char >= "\ud800" else f"\\u{ord(char):04X}")


def literal(text: str) -> str:
    """A string literal. A lone surrogate, which RDF cannot hold, becomes U+FFFD."""
    return f'"{_NEEDS_ESCAPE.sub(_escape, text)}"'


def typed(text: str, datatype: str) -> str:
    return f"{literal(text)}^^<{datatype}>"


def text_of(term: str) -> str:
    """Of a literal."""
    return str(json.loads(term[: term.rindex('"') + 1]))


def triples_text(triples: Iterable[Triple]) -> str:
    return "".join([f"{s} {p} {o} .\n" for s, p, o in triples])


def is_iri(text: str) -> bool:
    import pyoxigraph as ox

    try:
        return bool(ox.NamedNode(text))
    except ValueError:
        return False


_SAFE = re.compile(r"[A-Za-z0-9_.~:-]*").fullmatch


def segment(text: str) -> str:
    """Text as one segment of an IRI: everything but unreserved characters and `:` is percent-encoded."""
    if _SAFE(text):
        return text if text.strip(".") else text.replace(".", "%2E")
    return quote(text, safe=":", errors="surrogatepass")


_UNSAFE_IN_NAME = re.compile(r"^[0-9-]|_(?=x[0-9A-F]{4,6}_?)|[^A-Za-z0-9_-]")
_ESCAPED_IN_NAME = re.compile(r"_x([0-9A-F]{4,6})_")


@functools.cache
def _is_xml_letter(char: str) -> bool:
    # Expat knows the fourth edition's short list of name characters, which every XML parser accepts.
    from xml.parsers import expat

    try:
        expat.ParserCreate().Parse(f"<{char}/>", True)
    except expat.ExpatError:
        return False
    return True


def _escape_in_name(match: re.Match[str]) -> str:
    char = match[0]
    return char if char.isalpha() and _is_xml_letter(char) else f"_x{ord(char):04X}_"


@functools.lru_cache(maxsize=4096)
def xml_name(key: str) -> str:
    """A key as an XML name: `due date` is `due_x0020_date`. `key_of` reverses it."""
    return _UNSAFE_IN_NAME.sub(_escape_in_name, key) or "_x110000_"


def key_of(name: str) -> str:
    def character(match: re.Match[str]) -> str:
        return chr(code) if (code := int(match[1], 16)) < 0x110000 else ""

    return _ESCAPED_IN_NAME.sub(character, name)


def edge_iri(name: str) -> str:
    return REL + xml_name(name)


def edge_name(iri: str) -> str:
    return key_of(iri.removeprefix(REL))


def field_iri(key: str) -> str:
    return FIELD + xml_name(key)


def link_name_iri(key: str) -> str:
    return LINK_NAME + xml_name(key)


def part_iri(owner: Iterable[str]) -> str:
    """The class of the mappings under a declared field, by its node type and the keys that lead to it."""
    return PART + ".".join(name and xml_name(name) for name in owner)


@functools.lru_cache(maxsize=1024)
def type_iri(name: str) -> str:
    """The class of a node type: `data_set` is `type:DataSet`."""
    words = re.split(r"[_\s-]+", name)
    return TYPE + xml_name("".join(word[:1].upper() + word[1:] for word in words))
