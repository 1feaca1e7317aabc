"""A note under its JSON-LD context: its `@id`, and which of its keys the context reads."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any

from kg2rdf.base.settings import Limits
from kg2rdf.base.yamltree import Node, YamlError
from kg2rdf.core.mapping.contexts import Context, as_list, expand, laid_over
from kg2rdf.core.mapping.linked_terms import checked_iri
from kg2rdf.core.mapping.linked_values import (
    TEXT_KEYWORDS,
    JsonValues,
    definition_of,
    has_vocab,
    is_defined,
    is_null,
    keyword_of,
    scope_of,
)
from kg2rdf.core.notes.note import GRAPH_KEYS, Note

_PROBE = "urn:kg2rdf:probe:"
_OWN = ("@id", "@type", "@context", *TEXT_KEYWORDS)
"""The keywords that are no statement of their own."""


@lru_cache(maxsize=1 << 10)
def _probe(contexts: str, node: str) -> list[Any]:
    """The quads of a node in JSON, which show how the library reads a part of it. Faults are reported elsewhere."""
    try:
        return expand(contexts, [json.loads(node)])
    except SyntaxError:
        return []


class LinkedNote:
    """A note under its context. Like the rest of its facts, this depends on no other note."""

    def __init__(self, note: Note, context: Context, is_identifier: Callable[[str], bool]):
        self.note = note
        self.values = JsonValues(context.text, lambda link: f"[[{link.name}]]", is_identifier)
        self.outer = context.definitions
        own = self._with_nulls("@context") if "@context" in note.yaml_text else None
        if own and not str(own.value).endswith(context.name):
            local = self.values.local_context(own)
            self.values.contexts = ", ".join(filter(None, [context.text, *map(json.dumps, local)]))
            self.outer = laid_over(self.outer, local)
        self.scope = scope_of(self.outer, note.frontmatter)
        self.definitions = self.scope.own

    def _with_nulls(self, key: str) -> Node | None:
        """A key's value read again, for where a null means something."""
        from kg2rdf.base.yamlevents import compose  # a warm run would otherwise load PyYAML for nothing

        known = self.note.frontmatter.get(key)
        try:
            root = compose(self.note.yaml_text, 2, Limits(), keep_nulls=True).root
        except YamlError:
            return known
        return root.value.get(key, known) if root and isinstance(root.value, dict) else known

    def covers(self, key: str) -> bool:
        """Whether the context says what a key means, if only that it means nothing."""
        return is_defined(self.definitions, key) or (
            has_vocab(self.definitions) and key not in (*GRAPH_KEYS, "iri") and " " not in key
        )

    def _keyed(self, keyword: str) -> list[tuple[str, Node]]:
        pairs = ((key, node) for key, node in self.note.frontmatter.items() if not node.is_blank)
        return [(key, node) for key, node in pairs if keyword_of(self.definitions, key) == keyword]

    def scoped_types(self) -> dict[str, Any]:
        """Its `@type`, if that brings a context: whatever is read apart from the rest needs it too."""
        return {} if self.definitions is self.outer else self.types()[0]

    def _quads(self, pairs: dict[str, Any]) -> list[Any]:
        return _probe(self.values.contexts, json.dumps(self.scoped_types() | pairs))

    def _absolute(self, text: str) -> str:
        """An `@id` with its prefix or the context's `@base` written out."""
        if text.startswith(("http://", "https://", "@")):
            return text
        quads = self._quads({"@id": text, _PROBE: 1})
        return str(next((quad.subject.value for quad in quads if quad.predicate.value == _PROBE), text))

    @cached_property
    def declared(self) -> tuple[str, int]:
        """Its `@id` and the line. That is empty, `_:` and a name, an IRI, or `/` and a name under the vault's base."""
        faults, keyed = self.values.faults, self._keyed("@id")
        for key, node in keyed[1:]:
            faults.append((f'"{keyed[0][0]}" and "{key}" both give an @id, and the first counts', node.line))
        for key, node in keyed[:1]:
            if not isinstance(node.value, str) or "[[" in node.value:
                faults.append((f'"{key}" is its @id, and must be one IRI', node.line))
            elif (text := node.value.strip()).startswith("_:"):
                return text, node.line
            else:
                iri, fault = checked_iri(text := self._absolute(text))
                if iri or (":" not in text and checked_iri(_PROBE + text)[0] == _PROBE + text):
                    return iri or f"/{text}", node.line
                faults.append((fault, node.line))
        return "", 1

    def keys_of_edge(self, edge_type: str, entry: dict[str, Node]) -> list[str]:
        """Those that an entry of `relationships` is read under."""
        if "predicate" in entry:
            return [str(item.value).strip() for item in entry["predicate"].scalars()]
        return [edge_type] if is_defined(self.definitions, edge_type) else []

    def predicates(self, key: str) -> list[str]:
        """Those by which a link under this key leads from the note."""
        quads = self._quads({key: {"@id": _PROBE}})
        found = (quad.predicate.value for quad in quads if quad.object.value == _PROBE)
        return [iri for predicate in found if (iri := checked_iri(predicate)[0])]

    def _pieces_of(self, key: str, node: Node) -> list[Node]:
        term = definition_of(self.definitions, key)
        if term.get("@type") == "@json":
            return [self._with_nulls(key) or node]
        containers = [name for name in as_list(term.get("@container")) if name not in (None, "@set")]
        if key in ("tags", "aliases") and "@list" not in containers:
            found = self.note.frontmatter_tags() if key == "tags" else self.note.aliases()
            nested = [item for item in node.items() if isinstance(item.value, dict)]
            return [Node(fact.text, fact.line) for fact in found] + nested
        return [node] if containers else node.items()

    def pieces(self) -> Iterator[tuple[str, Node]]:
        """Each key with a value that can be read alone, so that its statements get its line."""
        note = self.note
        for key, node in note.frontmatter.items():
            if node.is_blank or key == "relationships" or is_null(self.definitions, key):
                continue
            keyword = keyword_of(self.definitions, key)
            if keyword == "@graph" and not self.declared[0]:  # with no @id, it is the default graph
                yield "@included", node
            elif self.covers(key) and keyword not in _OWN:
                yield from ((key, piece) for piece in self._pieces_of(key, node))
        for inline in note.inline_fields():
            if self.covers(inline.key) and not keyword_of(self.definitions, inline.key):
                yield inline.key, Node([item for item, _ in inline.items()], inline.line)

    def types(self) -> tuple[dict[str, Any], Node]:
        keyed = self._keyed("@type")
        whole = Node([item for _, node in keyed for item in node.items()], keyed[0][1].line if keyed else 1)
        return self.values.mapping({"@type": whole}, self.outer), whole
