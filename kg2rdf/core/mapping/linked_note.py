"""A note under its JSON-LD context: its `@id`, and which of its keys the context reads."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from kg2rdf.base.settings import Limits
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node, YamlError
from kg2rdf.core.mapping.contexts import Context, as_list, expand, laid_over
from kg2rdf.core.mapping.linked_terms import checked_iri
from kg2rdf.core.mapping.linked_values import (
    JsonValues,
    definition_of,
    is_defined,
    is_null,
    keyword_of,
    with_types,
)
from kg2rdf.core.notes.note import GRAPH_KEYS, Note

_PROBE = "urn:kg2rdf:probe:"
_OWN = ("@id", "@type", "@context")


class LinkedNote:
    """A note under its context. Like the rest of its facts, this depends on no other note."""

    def __init__(self, note: Note, context: Context, is_identifier: Callable[[str], bool]):
        self.note = note
        self.values = JsonValues(context.text, lambda link: f"[[{link.name}]]", is_identifier)
        self.outer = context.definitions
        if (own := self._own_context()) and not str(own.value).endswith(context.name):
            local = self.values.local_context(own)
            self.values.contexts = ", ".join(filter(None, [context.text, *map(json.dumps, local)]))
            self.outer = laid_over(self.outer, local)
        self.definitions = with_types(self.outer, note.frontmatter)

    def _own_context(self) -> Node | None:
        """Read again, since a null means something there."""
        if (own := self.note.frontmatter.get("@context")) is None:
            return None
        try:
            root = compose(self.note.yaml_text, 2, Limits(), keep_nulls=True).root
        except YamlError:
            return own
        return root.value.get("@context", own) if root and isinstance(root.value, dict) else own

    def covers(self, key: str) -> bool:
        """Whether the context says what a key means, if only that it means nothing."""
        return is_defined(self.definitions, key) or (
            bool(self.definitions.get("@vocab")) and key not in (*GRAPH_KEYS, "iri") and " " not in key
        )

    def _keyed(self, keyword: str) -> list[tuple[str, Node]]:
        pairs = self.note.frontmatter.items()
        return [
            (key, node) for key, node in pairs if keyword_of(self.outer, key) == keyword and not node.is_blank
        ]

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
                if not text.startswith(("http://", "https://")):
                    found = expand(self.values.contexts, [{"@id": text, "@type": _PROBE}])
                    text = str(found[0].subject.value) if found else text  # type: ignore[union-attr]
                iri, fault = checked_iri(text)
                if iri or (":" not in text and checked_iri(_PROBE + text)[0] == _PROBE + text):
                    return iri or f"/{text}", node.line
                faults.append((fault, node.line))
        return "", 1

    def keys_of_edge(self, edge_type: str, entry: dict[str, Node]) -> list[str]:
        """Those that an entry of `relationships` is read under."""
        if "predicate" in entry:
            return [str(item.value).strip() for item in entry["predicate"].scalars()]
        return [edge_type] if is_defined(self.definitions, edge_type) else []

    def pieces(self) -> Iterator[tuple[str, Node]]:
        """Each key with a value that can be read alone, so that its statements get its line."""
        note = self.note
        for key, node in note.frontmatter.items():
            if is_null(self.definitions, key):
                continue
            if self.covers(key) and key != "relationships" and keyword_of(self.outer, key) not in _OWN:
                term = definition_of(self.definitions, key)
                is_whole = term.get("@type") == "@json" or "@list" in as_list(term.get("@container"))
                if key in ("tags", "aliases") and not is_whole:
                    found = note.frontmatter_tags() if key == "tags" else note.aliases()
                    yield from ((key, Node(fact.text, fact.line)) for fact in found)
                elif not node.is_blank:
                    yield from ((key, item) for item in ([node] if is_whole else node.items()))
        for inline in note.inline_fields():
            if self.covers(inline.key) and not keyword_of(self.outer, inline.key):
                yield inline.key, Node([item for item, _ in inline.items()], inline.line)

    def types(self) -> tuple[dict[str, Any], Node]:
        keyed = self._keyed("@type")
        whole = Node([item for _, node in keyed for item in node.items()], keyed[0][1].line if keyed else 1)
        return self.values.mapping({"@type": whole}, self.outer), whole
