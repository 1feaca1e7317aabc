"""Turns YAML values into the JSON that they stand for under a context.

JSON has no dates and no links, and YAML's `1.10` or `007` may be meant as text. The term's definition decides.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from kg2rdf.base import scalars
from kg2rdf.base.terms import XSD
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.contexts import Definitions, as_list, elsewhere, fault_of, is_namespace, laid_over
from kg2rdf.core.notes.links import Link, only_links

TEXT_KEYWORDS = ("@language", "@direction", "@index")
_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?").fullmatch
_MAPS = {"@index", "@id", "@type"}
_NO_DEFINITION: Mapping[str, Any] = {}


def definition_of(definitions: Definitions, key: str) -> Mapping[str, Any]:
    return found if isinstance(found := definitions.get(key), dict) else _NO_DEFINITION


def keyword_of(definitions: Definitions, key: str) -> str:
    """The keyword that a key is, or is an alias of."""
    for _ in range(4):  # an alias may be of another alias
        if key[:1] == "@":
            return key
        meaning = definition_of(definitions, key).get("@id", definitions.get(key))
        if not isinstance(meaning, str):
            break
        key = meaning
    return ""


def is_defined(definitions: Definitions, key: str) -> bool:
    """Whether the context gives the key a meaning, or says that it has none. `@vocab` is not looked at."""
    if key in definitions:
        return not is_namespace(definitions[key])
    return bool(re.fullmatch(r"@[a-z]+|[A-Za-z][\w.+-]*:\S+", key))


def has_vocab(definitions: Definitions) -> bool:
    return definitions.get("@vocab") is not None


def is_null(definitions: Definitions, key: str) -> bool:
    return definition_of(definitions, key).get("@id", definitions.get(key, "")) is None


def _scoped(definitions: Definitions, types: Iterable[str]) -> list[Any]:
    """The contexts of these types, in the order that they apply."""
    terms = (definition_of(definitions, name) for name in sorted(types))
    return [context for term in terms if "@context" in term for context in as_list(term["@context"])]


class Scope(NamedTuple):
    """The definitions in force in one mapping. A type's context does not reach the mappings inside it."""

    own: Definitions
    inside: Definitions


def scope_of(definitions: Definitions, pairs: Mapping[str, Node]) -> Scope:
    given = (node for key, node in pairs.items() if keyword_of(definitions, key) == "@type")
    contexts = _scoped(definitions, (str(item.value) for node in given for item in node.items()))
    own = laid_over(definitions, contexts)
    propagates = any(isinstance(context, dict) and context.get("@propagate") for context in contexts)
    return Scope(own, own if propagates else definitions)


def _plain_json(node: Node) -> Any:
    """The JSON that YAML stands for with no context. Its nulls are there only if the reader kept them."""
    if isinstance(text := node.value, dict):
        return {key: _plain_json(inner) for key, inner in text.items()}
    if isinstance(text, list):
        return [_plain_json(inner) for inner in text]
    if not node.plain:
        return text
    if node.datatype == "boolean" or (_JSON_NUMBER(text) and math.isfinite(float(text))):
        return json.loads(text.lower())
    return text or None


def _guessed(node: Node) -> Any:
    text = str(node.value)
    if not (node.plain and len(text) < 60 and (found := scalars.guess(text))):
        return text
    if found.datatype in ("decimal", "double"):
        return {"@value": float(found.text), "@type": f"{XSD}double"}
    return {"@value": found.text, "@type": XSD + found.datatype}


class JsonValues:
    def __init__(self, contexts: str, iri_of: Callable[[Link], str], is_identifier: Callable[[str], bool]):
        self.contexts = contexts
        self.iri_of = iri_of
        self.is_identifier = is_identifier
        self.faults: list[tuple[str, int]] = []
        self.blank_labels: set[str] = set()
        self.verbatim: set[str] = set()
        """The texts under `@value`, which are never respelt."""
        self.undefined: set[str] = set()
        """Nested keys that make no statement."""

    def local_context(self, node: Node) -> list[Any]:
        """A note's or a mapping's own `@context`, or none if it has a fault."""
        local = as_list(_plain_json(node))
        if address := next(elsewhere(local), None):
            self.faults.append((f'its @context "{address}" is elsewhere, and nothing is fetched', node.line))
        elif fault := fault_of(", ".join(filter(None, [self.contexts, *map(json.dumps, local)]))):
            self.faults.append((f"its @context is not valid: {fault}", node.line))
        else:
            return local
        return []

    def _names(self, node: Node) -> Iterator[str]:
        for item in node.items():
            if not isinstance(text := item.value, str):
                self.faults.append(("an @id or @type must be text", item.line))
            elif "[" in text and (links := only_links(text, item.line)):
                yield from map(self.iri_of, links)
            elif text := text.strip():
                self.blank_labels.add(text)
                yield text

    def mapping(self, pairs: Mapping[str, Node], definitions: Definitions) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if "@context" in pairs and (local := self.local_context(pairs["@context"])):
            found["@context"], definitions = local, laid_over(definitions, local)
        scope, has_id = scope_of(definitions, pairs), ""
        keywords = {key: keyword_of(scope.own, key) for key in pairs}
        for key, node in pairs.items():
            keyword = keywords[key]
            if keyword == "@id" and has_id:
                self.faults.append(
                    (f'"{has_id}" and "{key}" both give an @id, and the first counts', node.line)
                )
            elif keyword in ("@id", "@type"):
                names = list(self._names(node))
                found |= {key: names if names[1:] else names[0]} if names else {}
                has_id = key if keyword == "@id" else has_id
            elif keyword == "@value":
                self.verbatim.add(str(node.value))
                found[key] = self._under_value(node, {keywords[k]: n for k, n in pairs.items()})
            elif keyword in TEXT_KEYWORDS:
                if keyword != "@direction":  # a literal has no place for it
                    found[key] = node.data()
            elif not (is_defined(scope.own, key) or has_vocab(scope.own)):
                self.undefined.add(key)
            elif keyword != "@context" and not is_null(scope.own, key):
                found[key] = self.value(key, node, scope)
        return found

    @staticmethod
    def _under_value(node: Node, beside: Mapping[str, Node]) -> Any:
        """`beside` is by keyword."""
        is_json = "@type" in beside and beside["@type"].value == "@json"
        is_text = not is_json and ("@type" in beside or "@language" in beside)
        return node.data() if is_text else _plain_json(node)

    def value(self, key: str, node: Node, scope: Scope) -> Any:
        term = definition_of(scope.own, key)
        if term.get("@type") == "@json":
            return _plain_json(node)
        # What is under these keywords belongs to the same node, so its types' contexts still hold.
        is_same_node = keyword_of(scope.own, key) in ("@nest", "@reverse")
        inside = laid_over(scope.own if is_same_node else scope.inside, term.get("@context", []))
        if not isinstance(node.value, dict):
            return self._items(key, term, node, inside)
        containers = as_list(term.get("@container"))
        if "@language" in containers:
            return node.data()
        if any(container in _MAPS for container in containers):
            found = {}
            for name, inner in node.value.items():
                typed = laid_over(inside, _scoped(inside, [name])) if "@type" in containers else inside
                found[name] = self._items(key, term, inner, typed)
            return found
        return self._items(key, term, node, inside)[0]

    def _items(self, key: str, term: Mapping[str, Any], node: Node, inside: Definitions) -> list[Any]:
        found: list[Any] = []
        for item in node.items():
            if isinstance(text := item.value, list):
                found.append(self._items(key, term, item, inside))
            elif isinstance(text, dict) and any(keyword_of(inside, k) in ("@list", "@set") for k in text):
                kept = (k for k in text if keyword_of(inside, k) != "@index")
                found.append({k: self._items(key, term, text[k], inside) for k in kept})
            elif isinstance(text, dict):
                found.append(self.mapping(text, inside))
            elif "[" in text and (links := only_links(text, item.line)):
                found += ({"@id": self.iri_of(link)} for link in links)
            elif text.strip():
                found.append(self._scalar(key, item, term))
        return found

    def _scalar(self, key: str, item: Node, term: Mapping[str, Any]) -> Any:
        text = str(item.value)
        if term.get("@type") in ("@id", "@vocab"):
            self.blank_labels.add(text.strip())
            return text.strip()
        is_typed = term.get("@type", "@none") != "@none"
        is_text = is_typed or term.get("@language") or "@language" in as_list(term.get("@container"))
        return text if is_text or (self.is_identifier(key) and not item.datatype) else _guessed(item)
