"""Turns YAML values into the JSON that they stand for under a context.

JSON has no dates and no links, and YAML's `1.10` or `007` may be meant as text. The term's definition decides.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from kg2rdf.base import scalars
from kg2rdf.base.terms import XSD
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.contexts import Definitions, as_list, elsewhere, fault_of, is_namespace, laid_over
from kg2rdf.core.notes.links import Link, only_links

_TEXT_KEYWORDS = ("@language", "@direction", "@index")
_MAPS = {"@index", "@id", "@type"}
_NO_DEFINITION: Mapping[str, Any] = {}


def definition_of(definitions: Definitions, key: str) -> Mapping[str, Any]:
    return found if isinstance(found := definitions.get(key), dict) else _NO_DEFINITION


def keyword_of(definitions: Definitions, key: str) -> str:
    """The keyword that a key is, or is an alias of."""
    meaning = definition_of(definitions, key).get("@id", definitions.get(key) or key)
    return meaning if isinstance(meaning, str) and meaning[:1] == "@" else ""


def is_defined(definitions: Definitions, key: str) -> bool:
    """Whether the context gives the key a meaning, or says that it has none. `@vocab` is not looked at."""
    if key in definitions:
        return not is_namespace(definitions[key])
    return bool(re.fullmatch(r"@[a-z]+|[A-Za-z][\w.+-]*:\S+", key))


def is_null(definitions: Definitions, key: str) -> bool:
    return definition_of(definitions, key).get("@id", definitions.get(key, "")) is None


def with_types(definitions: Definitions, pairs: Mapping[str, Node]) -> Definitions:
    """The same with the contexts of a node's types laid over them."""
    given = (node for key, node in pairs.items() if keyword_of(definitions, key) == "@type")
    scoped = [definition_of(definitions, str(item.value)) for node in given for item in node.items()]
    return laid_over(definitions, [one["@context"] for one in scoped if "@context" in one])


def _context_json(node: Node, key: str = "") -> Any:
    if isinstance(node.value, dict):
        return {name: _context_json(inner, name) for name, inner in node.value.items()}
    if isinstance(node.value, list):
        return [_context_json(inner) for inner in node.value]
    is_native = key in ("@version", "@protected", "@prefix", "@propagate") and node.datatype
    return json.loads(node.value.lower()) if is_native and node.datatype[:4] != "date" else node.value or None  # type: ignore[index]


def _plain_json(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {key: _plain_json(inner) for key, inner in node.value.items()}
    if isinstance(node.value, list):
        return [_plain_json(inner) for inner in node.value]
    return (
        json.loads(node.value.lower()) if node.datatype in ("integer", "decimal", "boolean") else node.value
    )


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
        local = as_list(_context_json(node))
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
        typed, keywords = with_types(definitions, pairs), {keyword_of(definitions, key) for key in pairs}
        has_id = ""
        for key, node in pairs.items():
            keyword = keyword_of(definitions, key)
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
                found |= self._value_object(pairs, key, definitions, keywords)
            elif keyword in _TEXT_KEYWORDS:
                found[key] = node.data()
            elif not (is_defined(typed, key) or typed.get("@vocab")):
                self.undefined.add(key)
            elif keyword != "@context" and not is_null(typed, key):
                found[key] = self.value(key, node, typed)
        return found

    @staticmethod
    def _value_object(
        pairs: Mapping[str, Node], key: str, definitions: Definitions, keywords: set[str]
    ) -> dict[str, Any]:
        is_json = any(keyword_of(definitions, k) == "@type" and n.value == "@json" for k, n in pairs.items())
        is_text = not is_json and not keywords.isdisjoint(("@type", "@language"))
        return {key: pairs[key].data() if is_text else _plain_json(pairs[key])}

    def value(self, key: str, node: Node, definitions: Definitions) -> Any:
        term = definition_of(definitions, key)
        if term.get("@type") == "@json":
            return _plain_json(node)
        definitions = laid_over(definitions, term["@context"]) if "@context" in term else definitions
        containers = as_list(term.get("@container"))
        if isinstance(node.value, dict) and "@language" in containers:
            return node.data()
        if isinstance(node.value, dict) and any(container in _MAPS for container in containers):
            return {name: self._items(key, inner, definitions) for name, inner in node.value.items()}
        if isinstance(node.value, dict) and keyword_of(definitions, key) in ("@reverse", "@nest"):
            return self.mapping(node.value, definitions)
        return self._items(key, node, definitions)

    def _items(self, key: str, node: Node, definitions: Definitions) -> list[Any]:
        found: list[Any] = []
        for item in node.items():
            if isinstance(text := item.value, list):
                found.append(self._items(key, item, definitions))
            elif isinstance(text, dict) and any(
                keyword_of(definitions, k) in ("@list", "@set") for k in text
            ):
                found.append({k: self._items(key, inner, definitions) for k, inner in text.items()})
            elif isinstance(text, dict):
                found.append(self.mapping(text, definitions))
            elif "[" in text and (links := only_links(text, item.line)):
                found += ({"@id": self.iri_of(link)} for link in links)
            elif text.strip():
                found.append(self._scalar(key, item, definition_of(definitions, key)))
        return found

    def _scalar(self, key: str, item: Node, term: Mapping[str, Any]) -> Any:
        text = str(item.value)
        if term.get("@type") in ("@id", "@vocab"):
            self.blank_labels.add(text.strip())
            return text.strip()
        is_text = "@type" in term or "@language" in term or "@language" in as_list(term.get("@container"))
        return text if is_text or (self.is_identifier(key) and not item.datatype) else _guessed(item)
