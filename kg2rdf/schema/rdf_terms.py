"""Gives the classes and properties of an RDF source their names, and reads a range as a kind."""

import re
import unicodedata
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import FIELD, OWL, RDF, RDFS, REL, TYPE, XSD, key_of
from kg2rdf.schema.rdf_source import RdfSource, local_name

Claim = dict[str, Any]
"""The keys of a field rule that one statement gives."""

SCHEMA_ORG = ("https://schema.org/", "http://schema.org/")
EVERYTHING = (f"{OWL}Thing", f"{RDFS}Resource")
_KINDS = {
    "text": "string normalizedString token language Name NCName NMTOKEN langString PlainLiteral HTML Text",
    "number": "decimal float double real rational Number Float",
    "integer": "integer int long short byte Integer nonNegativeInteger positiveInteger nonPositiveInteger"
    " negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte",
    "boolean": "boolean Boolean",
    "date": "date Date",
    "datetime": "dateTime dateTimeStamp DateTime",
    "duration": "duration dayTimeDuration yearMonthDuration Duration",
    "url": "anyURI URL",
    "": "Literal XMLLiteral JSON Time DataType",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_BOUNDS = {
    **{name: {"min": "0"} for name in ("nonNegativeInteger", "unsignedLong", "unsignedInt")},
    "positiveInteger": {"min": "1"},
    "nonPositiveInteger": {"max": "0"},
    "negativeInteger": {"max": "-1"},
    "byte": {"min": "-128", "max": "127"},
    "short": {"min": "-32768", "max": "32767"},
    "unsignedByte": {"min": "0", "max": "255"},
    "unsignedShort": {"min": "0", "max": "65535"},
}
_TAKEN_KEYS = ("type", "kg", "relationships", "related")
_MIXED_ACRONYM = re.compile(r"(?:[A-Z][a-z][B-Z]s?|[BM]Sc|[A-Z]{2,}s)(?=[A-Z][a-z]|[^A-Za-z]|$)")
"""PhD, IoT, MSc and URLs, which their small letters would otherwise cut in two."""


def _snake_case(text: str) -> str:
    text = _MIXED_ACRONYM.sub(lambda found: found[0].capitalize(), text)
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def _in_ascii(name: str) -> str:
    """An edge's name may have no other letters."""
    plain = _snake_case(unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())
    return plain if plain[:1].isalpha() else f"property_{plain}".rstrip("_")


class Terms:
    def __init__(self, source: RdfSource):
        self.source = source
        self.types: dict[Any, str] = {}
        self.keys: dict[Any, str] = {}
        self.aliases: dict[Any, tuple[str, ...]] = {}
        self._taken = {("field", key) for key in _TAKEN_KEYS}

    def _written(self, node: Any) -> str:
        """Its own name, or its label where that name is only a number, as BFO_0000050 is."""
        name = key_of(local_name(node.value)) if isinstance(node, ox.NamedNode) else ""
        label = self.source.graph.text(node, f"{RDFS}label")
        chosen = label if label and re.fullmatch(r"|[A-Za-z]*_?[0-9]{2,}", name) else name
        if _snake_case(label) == _snake_case(chosen):
            for value in self.source.graph.all(node, f"{RDFS}label"):
                if value.value == label:
                    self.source.use(node, f"{RDFS}label", value)
        return chosen

    def _free(self, node: Any, what: str, wanted: str) -> str:
        name, number = wanted, 1
        # `a_1` and `a1` would be one class.
        while (key := (what, name.replace("_", "") if what == "type" else name)) in self._taken:
            name = f"{wanted}_{(number := number + 1)}"
        self._taken.add(key)
        if name != wanted:
            self.source.lose(node, "name", "unused", f'"{wanted}" is taken, so the {what} is "{name}".')
        return name

    def type_name(self, node: Any, is_shape: bool = False) -> str:
        if node not in self.types:
            name = _snake_case(self._written(node))
            self.types[node] = self._free(node, "type", name.removesuffix("_shape" * is_shape) or "thing")
        return self.types[node]

    def key(self, node: Any) -> str:
        if node not in self.keys:
            written = self._written(node)
            wanted = _in_ascii(_snake_case(written))
            self.keys[node] = self._free(node, "field", wanted)
            is_alias = written and ("field", written) not in self._taken
            self.aliases[node] = (written,) if is_alias else ()
            self._taken.add(("field", written))
        return self.keys[node]

    def mappable(self, *nodes: Any) -> tuple[str, ...]:
        """The IRIs that `equivalent` and `broader` can take."""
        found = []
        for node in nodes:
            if not re.match(r"urn:|(?!file:)\w+://", node.value):
                self.source.lose(node, "IRI", "unused", "It is no URL or URN, so nothing is mapped to it.")
            elif not node.value.startswith((TYPE, REL, FIELD)):
                found.append(node.value)
        return tuple(dict.fromkeys(found))

    def is_datatype(self, node: Any) -> bool:
        return bool(
            node.value.startswith(XSD)
            or (node.value.startswith((RDF, RDFS, OWL, *SCHEMA_ORG)) and local_name(node.value) in _KIND_OF)
            or ox.NamedNode(f"{RDFS}Datatype") in self.source.graph.all(node, f"{RDF}type")
        )

    def choices(self, node: Any) -> list[Any]:
        """The named classes or datatypes that an expression is the union of. Empty for any other expression."""
        if isinstance(node, ox.NamedNode):
            return [node]
        members = self.source.members(node, f"{OWL}unionOf")
        if not members or not all(isinstance(member, ox.NamedNode) for member in members):
            return []
        self.source.take(node, f"{OWL}unionOf")
        self.source.is_a(node, f"{OWL}Class", f"{RDFS}Datatype")
        return members

    def range_claim(self, choices: list[Any], node: Any, construct: str) -> Claim:
        """A value is of any one of these classes or datatypes."""
        if not choices or any(choice.value in (f"{RDFS}Resource", f"{RDFS}Literal") for choice in choices):
            return {}
        kinds = {_KIND_OF.get(local_name(c.value), "") if self.is_datatype(c) else "link" for c in choices}
        kinds -= {narrow for narrow, wide in (("integer", "number"), ("date", "datetime")) if wide in kinds}
        kinds -= {"url"} if "text" in kinds else set()
        if len(kinds) > 1 or kinds == {""}:
            self.source.lose(node, construct, "looser", "No one kind fits it, so any value passes.")
            return {}
        if (kind := kinds.pop()) == "link":
            is_any = any(choice.value in EVERYTHING for choice in choices)
            return {"kind": kind} | ({} if is_any else {"to": tuple(map(self.type_name, choices))})
        name = local_name(choices[0].value) if len(choices) == 1 else ""
        return {"kind": kind} | _BOUNDS.get(name, {})
