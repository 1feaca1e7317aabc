"""Reads a note's properties as JSON-LD, under its context."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import RDF, XSD, literal, segment, typed
from kg2rdf.base.text import shorten
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node, YamlError
from kg2rdf.core.mapping.contexts import Context, as_list, expand, laid_over
from kg2rdf.core.mapping.linked_terms import checked_form, checked_iri
from kg2rdf.core.mapping.linked_values import (
    JsonValues,
    definition_of,
    is_defined,
    is_null,
    keyword_of,
    with_types,
)
from kg2rdf.core.notes.note import GRAPH_KEYS

if TYPE_CHECKING:
    from kg2rdf.core.mapping.facts import NoteFacts
    from kg2rdf.core.mapping.statements import Statement, Statements

_PIECE = "urn:kg2rdf:piece:"
_STRING, _FIRST = f"{XSD}string", f"{RDF}first"
_OWN = ("@id", "@type", "@context")


class LinkedNote:
    """A note under its context. Like the rest of its facts, this depends on no other note."""

    def __init__(self, facts: "NoteFacts", context: Context):
        self.facts = facts
        self.values = JsonValues(context.text, lambda link: f"[[{link.name}]]", facts.schema.is_identifier)
        self.outer = context.definitions
        if (own := self._own_context()) and not str(own.value).endswith(context.name):
            local = self.values.local_context(own)
            self.values.contexts = ", ".join(filter(None, [context.text, *map(json.dumps, local)]))
            self.outer = laid_over(self.outer, local)
        self.definitions = with_types(self.outer, facts.note.frontmatter)

    def _own_context(self) -> Node | None:
        """Read again, since a null means something there."""
        if (own := self.facts.note.frontmatter.get("@context")) is None:
            return None
        try:
            root = compose(self.facts.note.yaml_text, 2, Limits(), keep_nulls=True).root
        except YamlError:
            return own
        return root.value.get("@context", own) if root and isinstance(root.value, dict) else own

    def covers(self, key: str) -> bool:
        """Whether the context says what a key means, if only that it means nothing."""
        return is_defined(self.definitions, key) or (
            bool(self.definitions.get("@vocab")) and key not in (*GRAPH_KEYS, "iri") and " " not in key
        )

    def _keyed(self, keyword: str) -> list[tuple[str, Node]]:
        pairs = self.facts.note.frontmatter.items()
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
                    found = expand(self.values.contexts, [{"@id": text, "@type": _PIECE}])
                    text = str(found[0].subject.value) if found else text  # type: ignore[union-attr]
                iri, fault = checked_iri(text)
                if iri or (":" not in text and checked_iri(_PIECE + text)[0] == _PIECE + text):
                    return iri or f"/{text}", node.line
                faults.append((fault, node.line))
        return "", 1

    def keys_of_edge(self, edge_type: str, entry: dict[str, Node]) -> list[str]:
        """Those that an entry of `relationships` is read under."""
        if "predicate" in entry:
            return [str(item.value).strip() for item in entry["predicate"].scalars()]
        return [edge_type] if is_defined(self.definitions, edge_type) else []

    def _edges(self) -> Iterator[tuple[str, Node]]:
        listed = self.facts.note.frontmatter.get("relationships")
        for item in listed.value if listed and isinstance(listed.value, list) else ():
            for edge in self.facts.entry_edges(item):
                for key in (
                    self.keys_of_edge(edge.type, edge.entry) if edge.link and not edge.withdrawn else ()
                ):
                    if self.covers(key):
                        yield key, Node(f"[[{edge.target.text}]]", edge.line)
                    else:
                        self.values.faults.append((f'the context does not define "{key}"', edge.line))

    def pieces(self) -> Iterator[tuple[str, Node]]:
        """Each key with a value that can be read alone, so that its statements get its line."""
        note = self.facts.note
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
        yield from self._edges()

    def types(self) -> tuple[dict[str, Any], Node]:
        keyed = self._keyed("@type")
        whole = Node([item for _, node in keyed for item in node.items()], keyed[0][1].line if keyed else 1)
        return self.values.mapping({"@type": whole}, self.outer), whole


def _last_name(iri: str) -> str:
    return iri[max(map(iri.rfind, "/#:")) + 1 :]


class _Mapper:
    def __init__(self, out: "Statements", note: LinkedNote):
        self.out, self.note = out, note
        self.faults = note.values.faults
        self.blanks: dict[str, str] = {}
        self.lines: dict[Node, dict[str, int]] = {}

    def line(self, node: Node, text: str) -> int:
        """That of the scalar which gave the text. A base or a prefix may stand ahead of it now."""
        if isinstance(node.value, str):
            return node.line
        if node not in self.lines:
            scalars = [(str(item.value), item.line) for item in node.scalars()][::-1]
            self.lines[node] = {_last_name(written): line for written, line in scalars} | dict(scalars)
        return self.lines[node].get(text) or self.lines[node].get(_last_name(text), node.line)

    def expanded(self, graphs: list[dict[str, Any]], nodes: list[Node]) -> list[Any]:
        """If the whole does not parse, each piece is tried alone."""
        try:
            return expand(self.note.values.contexts, graphs)
        except SyntaxError as error:
            if graphs[1:]:
                return [
                    q for one in zip(graphs, nodes, strict=True) for q in self.expanded([one[0]], [one[1]])
                ]
            self.faults.append((error.msg.rstrip("."), nodes[0].line))
            return []

    def blank(self, label: str) -> str:
        """The vault's graph has no blank nodes. One with a label is the same in every note."""
        if f"_:{label}" not in self.note.values.blank_labels:
            return self.blanks.get(label) or self.blanks.setdefault(label, self.out.part("node"))
        return self.out.with_iri(f"_:{label}") or f"<{self.out.iris.base}blank/{segment(label)}>"

    def term(self, term: Any, node: Node) -> str:
        """Nothing, for one that RDF cannot hold."""
        import pyoxigraph as ox

        text, fault, found = term.value, "", ""
        if type(term) is ox.BlankNode:
            return self.blank(text)
        if type(term) is ox.NamedNode:
            iri, fault = checked_iri(text)
            found = iri and (self.out.with_iri(iri) or f"<{iri}>")
        elif term.language:
            try:
                return f"{literal(text)}@{ox.Literal('', language=term.language).language}"
            except ValueError:
                fault = f'"{term.language}" is not a language tag, such as en or pt-BR'
        elif (datatype := term.datatype.value) == _STRING:
            return literal(text)
        elif not (fault := checked_iri(datatype)[1]):
            form = checked_form(text, datatype)
            form = None if form != text and text in self.note.values.verbatim else form
            fault = f'"{shorten(text)}" is not an xsd:{datatype[len(XSD) :]}' if form is None else ""
            found = typed(text if form is None else form, checked_iri(datatype)[0])
        if fault:
            self.faults.append((fault, self.line(node, text)))
        return found

    def statements(self) -> "Iterator[Statement]":
        note, me = self.note, self.out.note[1:-1]
        note.values.iri_of = lambda link: self.out.resolve(link.name, link.line)[0][1:-1]
        types, type_node = note.types()
        # A type's own context has to be in force for every piece.
        head = {"@id": me} | (types if note.definitions is not note.outer else {})
        objects, nodes = [{"@id": me} | types], [type_node]
        for key, node in note.pieces():
            objects.append(head | {key: note.values.value(key, node, note.definitions)})
            nodes.append(node)
        graphs = [{"@id": f"{_PIECE}{number}", "@graph": one} for number, one in enumerate(objects)]
        for quad in self.expanded(graphs, nodes):
            if not (piece := quad.graph_name.value).startswith(_PIECE):
                self.faults.append(("a named graph is not read", 1))
                continue
            node = nodes[int(piece[len(_PIECE) :])]
            subject = self.out.note if quad.subject.value == me else self.term(quad.subject, node)
            predicate, fault = checked_iri(quad.predicate.value)
            self.faults += [(fault, node.line)] * bool(fault)
            value = self.term(quad.object, node)
            if predicate == _FIRST:  # a list with a gap would be no list
                value = value or literal(quad.object.value)
            if value and subject and predicate:
                yield subject, f"<{predicate}>", value, self.line(node, quad.object.value)


def linked_statements(out: "Statements", note: LinkedNote) -> "list[Statement]":
    """Each once. What cannot be read is among the note's faults afterwards."""
    first: dict[tuple[str, str, str], Statement] = {}
    for statement in _Mapper(out, note).statements():
        first.setdefault(statement[:3], statement)
    return list(first.values())
